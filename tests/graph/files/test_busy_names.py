import crg_ci
from tests.graph.scenario import analyze

MORE_THAN_THE_CAP = 600
LIB = "=== zoo/lib.py\ndef get(): return «1→2»\n"


def many(text, count=MORE_THAN_THE_CAP):
    return "".join(f"=== app/m{n}.py\n{text}  # {n}\n" for n in range(count))


def test_below_the_cap_every_caller_is_listed(repo):
    report = analyze(repo, LIB + many("from zoo.lib import get\nget()", 60))
    assert len(report.symbols[0].callers) == 60
    assert not report.warnings


def test_the_cap_is_reported_and_repeatable(repo):
    staged = analyze(repo, LIB + many("from zoo.lib import get\nget()"))
    assert 0 < len(staged.symbols[0].callers) < MORE_THAN_THE_CAP
    (warning,) = staged.warnings
    assert "get" in warning
    assert warning in crg_ci.get_review_context(repo.path)["notes"]
    assert not staged.findings, "a test may be among the files that were not read"
    committed = crg_ci.analyze(repo.path, commit=repo.commit())
    assert (committed.symbols, committed.warnings) == (staged.symbols, staged.warnings)


def test_the_likeliest_files_are_read_first(repo):
    true_caller = "=== zz/far/away.py\nfrom zoo.lib import get\nget()\n"
    report = analyze(repo, LIB + many("import os\nos.environ.get('A')") + true_caller)
    assert [(c.path, c.confidence) for c in report.symbols[0].callers] == [("zz/far/away.py", "resolved")]


def test_the_users_of_a_class_come_first_for_its_busy_method(repo):
    cache = "=== zoo/lib.py\nclass Cache:\n    def get(self): return «1→2»\n"
    barrel = "=== zoo/__init__.py\nfrom .lib import Cache\n"
    true_caller = "=== zz/far/away.py\nfrom zoo import Cache\nCache().get()\n"
    report = analyze(repo, cache + barrel + many("def f(x): x.get()") + true_caller)
    assert [c.path for c in report.symbols[0].callers if c.confidence == "resolved"] == ["zz/far/away.py"]


def test_calls_on_a_field_that_holds_the_class_come_first_too(repo):
    cache = "=== zoo/lib.py\nclass Cache:\n    def get(self): return «1→2»\n"
    app = "class App:\n    def __init__(self): self.store = Cache()\n"
    true_caller = "=== zz/far/away.py\nfrom zoo.lib import App\ndef f(app: App): app.store.get()\n"
    report = analyze(repo, cache + app + many("from zoo.lib import App\ndef f(x): x.get()") + true_caller)
    assert [c.path for c in report.symbols[0].callers if c.confidence == "resolved"] == ["zz/far/away.py"]


def test_a_busy_name_does_not_crowd_out_a_rare_one(repo):
    rare = (
        "=== zz/rare.py\ndef seldom(): return «1→2»\n=== zz/user.py\nfrom zz.rare import seldom\nseldom()\n"
    )
    report = analyze(repo, LIB + many("from zoo.lib import get\nget()") + rare)
    assert [c.path for s in report.symbols if s.name == "seldom" for c in s.callers] == ["zz/user.py"]


def test_the_last_few_files_are_read_though_the_others_held_no_caller(repo):
    decoys = "".join(
        f"=== a/M{n}.java\nclass M{n} {{ void f(Other o) {{ o.draw(); }} }}\n" for n in range(70)
    )
    report = analyze(repo, "=== View.java\nclass View {\n  void draw() { go(«1→2»); }\n}\n" + decoys)
    assert not report.warnings


def test_files_that_construct_a_type_do_not_crowd_out_the_one_that_declares_it(repo):
    users = (f"=== t/U{n}.cs\nclass U{n} {{ void F() => new Map().Add(); }}\n" for n in range(14))
    heir = "=== src/Others.cs\nclass Map : Base { }\n"
    base = "=== src/Base.cs\nclass Base {\n  public void Add() { Go(«1→2»); }\n}\n"
    (symbol,) = analyze(repo, base + heir + "".join(users)).symbols
    assert [caller.confidence for caller in symbol.callers] == ["resolved"] * 14
