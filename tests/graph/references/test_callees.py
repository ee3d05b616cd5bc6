import pytest

from tests.graph.scenario import analyze

SCENARIOS = {
    "python": """
        === lib.py
        import os
        def vat(amount): pass
        class Cart:
            def total(self): pass
        def unused(): pass
        === other.py
        def vat(amount): pass
        class Bill:
            def total(self): pass
        === a.py
        from lib import Cart, unused, vat as tax
        def pay(cart: Cart):
            unused()
            return «0→tax(cart.total()) + tax(len("unused()"))»
    """,
    "typescript": """
        === lib.ts
        import 'os';
        export const vat = (amount: number) => 1;
        export class Cart {
          total() {}
        }
        export function unused() {}
        === other.ts
        export function vat() {}
        === index.ts
        export * from './lib';
        === a.ts
        import { Cart, unused, vat as tax } from './index.js';
        function pay(cart: Cart) {
          unused();
          return «0→tax(cart.total()) + parseInt('unused()')»;
        }
    """,
    "go": """
        === go.mod
        module m
        === lib.go
        package m
        func vat(amount int) int { return 1 }
        type Cart struct{}
        func (c Cart) total() int { return 1 }
        func unused() {}
        === other/lib.go
        package other
        func vat() {}
        === a.go
        package m
        func pay(cart Cart) int {
            unused()
            return «0→vat(cart.total()) + len("unused()")»
        }
    """,
}


@pytest.mark.parametrize("scenario", SCENARIOS.values(), ids=SCENARIOS)
def test_callees_are_what_the_changed_lines_call(repo, scenario):
    (symbol,) = analyze(repo, scenario).symbols
    assert sorted((c.path[:4], c.line, c.name, c.confidence) for c in symbol.callees) == [
        ("lib.", 2, "vat", "resolved"),
        ("lib.", 4, "total", "resolved"),
    ]


def test_a_guess_is_never_resolved_and_a_parameter_is_no_callee(repo):
    scenario = """
        === a.py
        def vat(): pass
        class Cart:
            def total(self): pass
        def pay(thing, vat):
            return «0→thing.total() + vat()»
    """
    (symbol,) = analyze(repo, scenario).symbols
    assert {(callee.name, callee.confidence) for callee in symbol.callees} <= {("total", "possible")}


def test_each_symbol_has_its_own_callees(repo):
    scenario = """
        === a.py
        class Cart: pass
        def vat(): pass
        def one(): return «0→Cart()»
        def two(): return «0→vat()»
    """
    callees = {s.name: [callee.name for callee in s.callees] for s in analyze(repo, scenario).symbols}
    assert callees == {"one": ["Cart"], "two": ["vat"]}
