"""A monorepo: limits by area, `--only`, and the config that comes from elsewhere."""

import json

import pytest

import crg_ci

FILES = {
    "core/money.py": "def cents(x):\n    return x\n\n\ndef fee():\n    return 1\n",
    "web/page.py": "from core.money import cents, fee\n\n\ndef show():\n    return cents(fee())\n",
    "docs/a.md": "Hello\n",
}
EDIT = {"core/money.py": FILES["core/money.py"].replace("return x", "return x * 100"), "docs/a.md": "Hi\n"}
REMOVAL = {"core/money.py": "def cents(x):\n    return x\n"}
AREAS = """
[[area]]
name = "core"
paths = ["/core/"]
max-tokens = {most}
[[area]]
name = "web"
paths = "/web/"
fail-on-breakage = true
"""


@pytest.fixture
def monorepo(repo):
    repo.commit(FILES)
    return repo


def test_only_measures_some_paths_and_finds_callers_everywhere(monorepo):
    monorepo.stage(EDIT)
    report = crg_ci.analyze(monorepo.path, only=["/core/"])
    assert [file.path for file in report.files] == ["core/money.py"]
    assert report.skipped == (("docs/a.md", "outside --only"),)
    assert [caller.path for caller in report.symbols[0].callers] == ["web/page.py"]
    assert "Hi" not in monorepo.crg("context", "--only", "/core/").stdout


@pytest.mark.parametrize(("only", "code"), [("/core/", 1), ("/web/", 1), ("/docs/", 0)])
def test_breakage_counts_where_it_is_caused_and_where_it_stands(monorepo, only, code):
    monorepo.stage(REMOVAL | {"docs/a.md": "Hi\n"})
    assert monorepo.crg("--only", only, "--fail-on-breakage").returncode == code


def test_an_area_is_counted_as_only_would_count_it(monorepo):
    monorepo.stage(EDIT)
    alone = crg_ci.analyze(monorepo.path, only="/core/")
    monorepo.write({".crg-ci.toml": AREAS.format(most=1000)})
    report = crg_ci.analyze(monorepo.path)
    core, web = report.areas
    assert (core.tokens, core.savings, core.gate.status) == (alone.tokens, alone.savings, "passed")
    assert (web.tokens, web.gate.status, report.gate.status) == ((0, 0, 0), "skipped", "passed")


@pytest.mark.parametrize("form", ["table", "markdown"])
def test_one_failed_area_fails_the_run_and_has_a_row(monorepo, form):
    monorepo.stage(EDIT)
    monorepo.write({".crg-ci.toml": AREAS.format(most=5)})
    done = monorepo.crg("--format", form)
    assert done.returncode == 1 and "core: Reviewing this takes" in done.stdout
    assert any("core" in line and "failed" in line for line in done.stdout.splitlines()[1:])
    assert monorepo.crg("context").returncode == 0


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        ('[[area]]\nname = "a"', "area 'a' has no paths"),
        ('[[area]]\nname = "a"\npaths = []', "area 'a' has no paths"),
        ('[[area]]\npaths = ["a"]', "area number 1 has no name"),
        ('[area]\nname = "a"', "two brackets"),
        ('[[area]]\nname = "a"\npaths = ["a"]\nfold = true', "above the first [[area]]"),
        ('[[area]]\nname = "a"\npaths = ["a"]\nmax-token = 1', "The nearest is max-tokens"),
        ('[[area]]\nname = "a"\npaths = ["a"]\n' * 2, "two areas are named 'a'"),
    ],
)
def test_a_bad_area_names_its_cause(monorepo, config, cause):
    monorepo.write({".crg-ci.toml": config})
    done = monorepo.crg()
    assert done.returncode == 2 and cause in done.stderr


def test_extend_exclude_adds_to_the_config(monorepo):
    monorepo.stage(EDIT | {"b.txt": "b\n"})
    monorepo.write({"other.toml": 'exclude = ["/docs/"]'})
    done = monorepo.crg("--config", "other.toml", "--extend-exclude", "*.txt", "--format", "json")
    assert [file["path"] for file in json.loads(done.stdout)["files"]] == ["core/money.py"]


def test_a_missing_config_file_is_an_error(monorepo):
    done = monorepo.crg("--config", "gone.toml")
    assert done.returncode == 2 and "gone.toml" in done.stderr


def test_a_branch_with_its_uncommitted_and_untracked_files(monorepo):
    monorepo.git("switch", "-qc", "topic")
    monorepo.commit(EDIT | {".gitignore": "*.log\n"})
    monorepo.write({"web/page.py": "x = 1\n", "web/new.py": "y = 1\n", "run.log": "ignored\n"})
    status = monorepo.git("status", "--porcelain")
    report = crg_ci.analyze(monorepo.path, base="main", worktree=True, untracked=True)
    assert {file.path for file in report.files} == {*EDIT, ".gitignore", "web/page.py", "web/new.py"}
    assert "web/new.py" not in {
        f.path for f in crg_ci.analyze(monorepo.path, base="main", worktree=True).files
    }
    assert monorepo.git("status", "--porcelain") == status
    assert monorepo.crg("--untracked").returncode == 2


def test_a_passing_change_is_brief_and_quiet_is_one_line(monorepo):
    monorepo.stage(EDIT)
    assert len(monorepo.crg("--max-tokens", 1000).stdout.splitlines()) <= 14
    (line,) = monorepo.crg("--quiet", "--max-tokens", 1000).stdout.splitlines()
    assert line.endswith("Gate passed.")
    assert "core/money.py" in monorepo.crg("--quiet", "--max-tokens", 1).stdout


@pytest.mark.parametrize("columns", [60, 200])
def test_the_table_fits_the_terminal(monorepo, columns):
    monorepo.stage(EDIT | {"a/" * 60 + "deep.py": "x = 1\n"})
    text = monorepo.crg("--verbose", "--price", 3, env={"COLUMNS": str(columns)}).stdout
    assert max(map(len, text.splitlines())) <= columns and "deep.py" in text


def test_no_vocabulary_is_loaded_for_an_empty_change(monorepo, tmp_path):
    done = monorepo.crg("--tokenizer", "o200k_base", "--vocabulary-dir", tmp_path)
    assert done.returncode == 0 and "Nothing to measure" in done.stdout
    assert monorepo.crg("--tokenizer", "nope").returncode == 2


def test_no_untested(monorepo):
    monorepo.stage(EDIT)
    assert [finding.kind for finding in crg_ci.analyze(monorepo.path).findings] == ["untested"]
    assert crg_ci.analyze(monorepo.path, untested=False).findings == ()
    assert "No test" not in monorepo.crg("context", "--no-untested").stdout


@pytest.mark.parametrize("pattern", ["/web/", "web", "**/pa?e.[op]y", "/w*/", "*.py ", "w\\eb/"])
def test_paths_that_the_change_leaves_alone_are_no_mistake(monorepo, pattern):
    monorepo.stage({"docs/a.md": "Hi\n"})
    done = monorepo.crg("--only", pattern)
    assert "no file in staged changes is inside --only" in done.stdout and "warning" not in done.stdout


def test_paths_that_match_no_file_are_warned_of(monorepo):
    monorepo.stage(EDIT)
    report = crg_ci.analyze(monorepo.path, only="/Core/", area=[{"name": "web", "paths": ["/apps/web/"]}])
    assert report.warnings == (
        "No file in the repository matches --only: /Core/.",
        "No file in the repository matches area web: /apps/web/.",
    )
