"""What can't be seen is said, and no length of a chain loses a caller."""

import pytest

import crg_ci
from crg_ci.repo.snapshot import GREP_FILES
from tests.graph.scenario import analyze, check_callers

LIB = "=== lib.py\ndef add_up(): return «1→2»\n"
TOO_LARGE = "x = 1234567890\n" * 300_000
OTHER_FILES = "".join(f"=== m{n}.py\nx = {n}\n" for n in range(GREP_FILES + 1))


def test_a_chain_of_renaming_re_exports(repo):
    hops = "".join(f"=== m{n + 1}.ts\nexport {{ f{n} as f{n + 1} }} from './m{n}';\n" for n in range(8))
    user = "=== app.ts\nimport { f8 } from './m8';\nf8(); // <- resolved"
    check_callers(repo, "=== m0.ts\nexport function f0() { return «1→2» }\n" + hops + user)


def test_the_constructor_of_sixty_subclasses(repo):
    base = "=== base.py\nclass Base:\n    def __init__(self): self.a = «1→2»\n"
    heirs = (
        f"=== h{n}.py\nfrom base import Base\nclass H{n}(Base): pass  # <- optional\n" for n in range(60)
    )
    users = (f"=== u{n}.py\nfrom h{n} import H{n}\nH{n}()  # <- resolved\n" for n in range(60))
    check_callers(repo, base + "".join((*heirs, *users)))


@pytest.mark.parametrize(
    "rest",
    ["x = " + "[" * 1200 + "]" * 1200, TOO_LARGE, TOO_LARGE + OTHER_FILES],
    ids=["too deep", "too large", "too large, among many"],
)
def test_an_unchanged_caller_that_is_not_read_is_named(repo, rest):
    report = analyze(repo, LIB + "=== huge.py\nfrom lib import add_up\nadd_up()\n" + rest)
    assert any("huge.py" in warning for warning in report.warnings)


@pytest.mark.parametrize(
    ("path", "line"),
    [("job.pyx", "x = add_up()"), ("page.html", "{{ add_up() }}"), ("report.qmd", "add_up()")],
)
def test_a_name_in_a_file_without_a_grammar_is_shown(repo, path, line):
    analyze(repo, LIB + f"=== {path}\n{line}")
    assert path in str(crg_ci.get_review_context(repo.path))


@pytest.mark.parametrize(
    ("code", "is_warned_of"),
    [
        ("int f(void) {\n  OFFSET(unsigned char, struct a);\n  return «1→2»;\n}", False),
        ("int f(void) {\n  LIST_FOREACH(a, b) { g(); }\n  return «1→2»;\n}", False),
        ("int f(void) {\n  return «1→2 +* )»;\n}", True),
        ("int f(void) {\n  if (a) {\n  return 1;\n}\nint g(void) { return «1→2»; }", True),
        ("int @ f(void) ) {\n  return «1→2»;\n}", True),
    ],
)
def test_a_syntax_error_is_warned_of_where_it_may_lose_a_definition(repo, code, is_warned_of):
    assert bool(analyze(repo, "=== a.c\n" + code).warnings) == is_warned_of


def test_generic_signatures_without_semicolons_hide_no_function(repo):
    check_callers(
        repo,
        """
        === a.ts
        export interface Factory {
            // Nameless.
            <T extends Function | undefined>(fn: T): T
            // Named.
            <T extends Function | undefined>(name: string, fn: T): T
            <T>(name: string): T
        }
        export function make() { return «1→2» }
        make() // <- resolved
        """,
    )


def test_the_first_caller_is_one_that_every_build_compiles(repo):
    analyze(
        repo,
        """
        === lib.c
        int size(void) { return «1→2»; }
        === a.c
        #ifdef _AIX
        int rare(void) { return size(); }
        #endif
        === b.c
        #ifndef SMALL
        int usual(void) { return size(); }
        #endif
        """,
    )
    groups = str(crg_ci.get_review_context(repo.path))
    assert "usual" in groups.partition("rare")[0]


OVERLOADS = "=== A.java\nclass A {\n  A w(A a) { return «a→this»; }\n  A w(int n) { return this; }\n}\n"
HEIR = "=== B.java\nclass B extends A {\n  A w(String s) { return this; }\n  A go() { return %s; }\n}"
RUST = "=== a.rs\nstruct A;\nimpl A {\n  fn w(&self) -> A { «a→b» }\n}\nfn go(a: A) { a%s.w(); }"
LONG_EXPRESSIONS = {
    "nested overloads": OVERLOADS + HEIR % ("w(" * 120 + "this" + ")" * 120),
    "chained overloads": OVERLOADS + HEIR % ("this" + ".w(this)" * 120),
    "sums of overloads": OVERLOADS + HEIR % ("w(" + "w(1 + " * 100 + "1" + ")" * 101),
    "chained unwrapping": RUST % (".clone().unwrap()" * 60),
}


@pytest.mark.parametrize("scenario", LONG_EXPRESSIONS.values(), ids=LONG_EXPRESSIONS)
def test_a_long_expression_is_worked_out_or_guessed_at(repo, scenario):
    (symbol,) = analyze(repo, scenario).symbols
    assert symbol.callers


def test_a_long_chain_of_subscripts(repo):
    node = "=== node.py\nclass Node:\n    rest: list['Node']\n    def visit(self): return «1→2»\n"
    chain = ".rest[0]" * 18
    user = f"=== app.py\nfrom node import Node\ndef walk(top: Node):\n    top{chain}.visit()  # <- resolved\n"
    check_callers(repo, node + user)


def test_overloads_on_a_type_that_many_files_give_the_same_alias(repo):
    aliases = "".join(
        f'=== api{n}.h\n#include "verb.h"\nnamespace app {{ using Verb = app::net::Verb; }}\n'
        for n in range(10)
    )
    includes = "".join(f'#include "api{n}.h"\n' for n in range(10))
    check_callers(
        repo,
        "=== verb.h\nnamespace app { namespace net { enum class Verb { Get }; } }\n"
        + aliases
        + f"""=== send.cpp
{includes}namespace app {{
void send(int port, Verb verb) {{ go(«1→2»); }}
void send(const char* host, Verb verb) {{}}
void ping(Verb verb) {{ send(80, verb); }} // <- resolved
}}
""",
    )
