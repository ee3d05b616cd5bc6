import pytest

import crg_ci
from tests.graph.scenario import analyze, cases, check_breakage

SUBJECTS = ("exports", "calls", "members", "everyday", "unproven", "harmless", "guards")


@pytest.mark.parametrize(
    "scenario",
    cases("breakage", *(f"breakage_{each}" for each in SUBJECTS)),
)
def test_breakage(repo, scenario):
    check_breakage(repo, scenario)


@pytest.mark.parametrize("scenario", [case for case in cases("breakage_unproven") if "Ruby" in case.id])
def test_line_ends_change_no_proof(repo, scenario):
    write = repo.write
    repo.write = lambda files: write(
        {path: text and text.replace("\n", "\r\n") for path, text in files.items()}
    )
    check_breakage(repo, scenario)


BROKEN = """
    === lib.py
    «def target(): pass→»
    def near(): pass
    === gone.py (deleted)
    print(1)
    === a.py
    import gone
    import lib
    lib.target()
"""


@pytest.mark.parametrize(
    "args", [(), ("--format", "markdown"), ("context",), ("context", "--context-format", "json")], ids=str
)
def test_breakage_is_in_every_output_and_fails_nothing_unasked(repo, args):
    analyze(repo, BROKEN)
    done = repo.crg(*args)
    assert done.returncode == 0
    assert all(word in done.stdout for word in ("a.py", "target", "gone"))


def test_a_message_names_what_is_missing(repo):
    messages = {finding.kind: finding.message for finding in analyze(repo, BROKEN).findings}
    assert "target" in messages["dangling-reference"]
    assert "gone" in messages["stale-import"]


def test_an_unstaged_repair_does_not_hide_breakage(repo):
    staged = analyze(repo, BROKEN).findings
    repo.write({"a.py": "import lib\n"})
    assert crg_ci.analyze(repo.path).findings == staged
    assert not crg_ci.analyze(repo.path, worktree=True).findings


def test_a_definition_that_moved_into_a_skipped_file_is_not_missing(repo):
    scenario = """
        === go.mod
        module m
        === .gitattributes
        *_gen.go linguist-generated
        === lib.go
        package m
        «func Target() {}→»
        func use() { Target() }
        === lib_gen.go (added)
        package m
        func Target() {}
    """
    check_breakage(repo, scenario)


def test_a_module_that_moved_into_a_skipped_file_is_not_missing(repo):
    scenario = """
        === .gitattributes
        schema.ts linguist-generated
        === schema.js (deleted)
        export function parse() {}
        === schema.ts (added)
        export const parse = (text: string): unknown => JSON.parse(text);
        === a.ts
        import { parse } from './schema';
        parse('');
    """
    check_breakage(repo, scenario)


CHAIN = """
    === lib.py
    def target(): return «1→2»
    === one.py
    from lib import target
    def first(): return target()
    === two.py
    from one import first
    def second(): return first()
    === tests/test_it.py
"""


def untested(report):
    return [finding for finding in report.findings if finding.kind == "untested"]


@pytest.mark.parametrize(
    ("test", "is_untested"),
    [
        ("import lib\n    def test_it(): lib.target()", False),
        ("import one\n    def test_it(): one.first()", False),
        ("import two\n    def test_it(): two.second()", True),
        ("def test_it(): print('target()')  # first()", True),
        ("def target(): pass\n    def test_it(): target()", True),
    ],
    ids=["one call", "two calls", "three calls", "only in text", "a namesake"],
)
def test_untested_means_no_test_within_two_calls(repo, test, is_untested):
    report = analyze(repo, f"{CHAIN}    {test}\n", fail_on_breakage=True)
    assert [(f.path, f.line) for f in untested(report)] == [("lib.py", 1)] * is_untested
    assert report.gate.status == "passed"


def test_untested_is_not_worded_as_coverage(repo):
    (finding,) = untested(analyze(repo, CHAIN))
    assert "target" in finding.message
    assert "two calls" in finding.message
    assert "cover" not in finding.message.lower()


def test_changed_tests_and_removed_code_are_not_untested(repo):
    scenario = """
        === lib.py
        «def gone(): pass→»
        === tests/test_it.py
        def helper(): return «1→2»
        def test_it(): assert «1→2»
    """
    assert not untested(analyze(repo, scenario))


SOURCES = {
    "py": ("lib.py", "def target(): return «1→2»", "from lib import target\ndef test_it(): target()"),
    "ts": (
        "lib.ts",
        "export const target = () => «1→2»;",
        "import {{ target }} from '{}lib';\nfunction run() {{ target(); }}",
    ),
    "go": (
        "lib.go",
        "package m\nfunc Target() int { return «1→2» }",
        "package m\nfunc TestIt() {{ Target() }}",
    ),
}


@pytest.mark.parametrize(
    ("path", "is_test"),
    [
        *(
            (path, True)
            for path in ("test_lib.py", "lib_test.py", "tests/check.py", "conftest.py", "tests.py")
        ),
        *((path, True) for path in ("lib.test.ts", "lib.spec.ts", "__tests__/lib.ts", "test/main.ts")),
        ("lib_test.go", True),
        *((path, False) for path in ("latest.py", "contest/a.py", "testimony.py", "attest.ts", "latest.go")),
    ],
)
def test_what_counts_as_a_test(repo, path, is_test):
    lib, source, caller = SOURCES[path[-2:]]
    report = analyze(
        repo, f"=== {lib}\n{source}\n=== {path}\n{caller.format('../' if '/' in path else './')}\n"
    )
    assert [caller.test for caller in report.symbols[0].callers] == [is_test]
    assert bool(untested(report)) != is_test


def test_a_deleted_file_that_git_has_long_ignored_may_be_built(repo):
    repo.commit({"conf.js": "export const a = 1;\n", "u.js": "import { a } from './conf';\n"})
    repo.commit({".gitignore": "conf.js\n"})
    repo.stage({"conf.js": None})
    assert not [finding for finding in crg_ci.analyze(repo.path).findings if finding.is_breakage]


def test_a_likely_break_is_a_line_in_the_context_and_no_finding(repo):
    scenario = """
        === Badge.java
        «→@lombok.Data»
        class Badge { «void setLevel(int level) {}→» }
        === Desk.java
        class Desk { void promote(Badge badge) { badge.setLevel(2); } }
    """
    assert analyze(repo, scenario, fail_on_breakage=True).gate.status == "passed"
    context = repo.crg("context").stdout
    assert "May be broken: still using Badge.setLevel" in context
    assert "badge.setLevel(2)" in context


NOT_EVEN_LIKELY = {
    "a syntax error": "=== a.py\ndef run(«→n»): pass\n=== u.py\nfrom a import run\nx = [run() 1 2]",
    "another language": "=== A.java\nclass A { static void go(«→int n») {} }\n=== u.kt\nfun f() = A.go()",
}


@pytest.mark.parametrize("scenario", NOT_EVEN_LIKELY.values(), ids=NOT_EVEN_LIKELY)
def test_a_call_that_cannot_be_read_is_not_called_broken(repo, scenario):
    assert analyze(repo, scenario).symbols
    assert "broken" not in repo.crg("context").stdout.lower()


def test_a_file_too_deep_to_read_may_define_the_name(repo):
    deep = "[" * 1100 + "]" * 1100
    scenario = f"=== a.py\nclass A:\n    «def go(self): pass→pass»\nA().go()\n=== deep.py\ngo = {deep}"
    assert analyze(repo, scenario, fail_on_breakage=True).gate.status == "passed"
