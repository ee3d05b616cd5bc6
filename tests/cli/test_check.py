import os
import re
import subprocess
import sys

import pytest

from crg_ci import report
from tests.cli.shop import EDIT, stage_edit
from tests.helpers import PROJECT
from tests.tokens.vocabulary import write_vocabularies


def test_nothing_staged_says_so_with_a_hint(repo):
    done = repo.crg("--min-savings", 50)
    assert done.returncode == 0
    assert all(words in done.stdout for words in ("Nothing to measure", "--commit", "--base", "Gate skipped"))


@pytest.mark.parametrize("form", ["table", "json", "markdown"])
def test_a_failed_gate_is_exit_1_with_its_reason_in_every_format(repo, form):
    done = stage_edit(repo).crg("--format", form, "--max-tokens", 1)
    assert (done.returncode, done.stderr) == (1, "")
    assert "max-tokens is 1" in done.stdout


@pytest.mark.parametrize("form", ["table", "json", "markdown"])
def test_verify_shows_the_exact_count_in_every_format(repo, tmp_path, form):
    vocabularies = ["--vocabulary-dir", write_vocabularies(tmp_path / "vocabularies")]
    exact = stage_edit(repo).report("--tokenizer", "cl100k_base", *vocabularies)["tokens"]["naive"]
    text = repo.crg("--format", form, "--tokenizer=chars4", "--verify-with=cl100k_base", *vocabularies).stdout
    assert "cl100k_base" in text and "error" in text and re.search(rf"\b{exact}\b", text)


def test_the_manual_names_every_key_of_the_json_report():
    manual = (PROJECT / "docs/report.md").read_text("utf-8")
    records = [value for value in vars(report).values() if hasattr(value, "_fields")]
    keys = {key for record in records for key in record._fields}
    assert "saved_percent" in keys
    assert [key for key in keys if f"`{key}`" not in manual and f"`{key}[]`" not in manual] == []


def test_flags_lift_the_config_files_gates(repo):
    stage_edit(repo).write({".crg-ci.toml": "max-tokens = 1\nfail-on-breakage = true"})
    assert repo.crg().returncode == 1
    assert repo.report("--max-tokens", "off")["gate"]["status"] == "passed"
    assert repo.report("--max-tokens", "off", "--no-fail-on-breakage")["gate"]["status"] == "off"


def test_a_subfolder_gives_the_same_report_under_the_same_config(repo):
    stage_edit(repo).write({".crg-ci.toml": "tokenizer = 'chars4'", "docs/.crg-ci.toml": "broken"})
    assert repo.report("-C", "docs") == repo.report()


def test_pre_commits_refs_pick_the_change_unless_a_flag_does(repo):
    stage_edit(repo).commit(EDIT)
    repo.stage({"staged.py": "x = 1\n"})
    refs = {"PRE_COMMIT_FROM_REF": "HEAD~1", "PRE_COMMIT_TO_REF": "HEAD"}
    assert repo.crg(env=refs).stdout == repo.crg("--base", "HEAD~1").stdout
    assert "staged.py" in repo.crg("--worktree", "--verbose", env=refs).stdout


def test_colour_changes_no_text(repo):
    repo.stage({"app/[slug]/:smile:.py": "x = 1\n", "a[/b].py": "y = 1\n"} if os.name != "nt" else EDIT)
    coloured = repo.crg("--verbose", env={"FORCE_COLOR": "1", "TERM": "xterm", "NO_COLOR": ""}).stdout
    plain = repo.crg("--verbose").stdout
    assert "\x1b[" in coloured and "\x1b" not in plain
    assert re.sub(r" *\n", "\n", re.sub(r"\x1b\[[\d;]*m", "", coloured)) == plain


@pytest.mark.parametrize(
    ("args", "expected"),
    [
        (["--verbose"], b"\\u65e5\\u672c.py"),
        (["--format=json"], b"\\u65e5\\u672c.py"),
        (["--format=markdown"], "日本.py".encode()),
        (["context"], "x = '☃'".encode()),
    ],
)
def test_a_cp1252_console(repo, args, expected):
    repo.stage({"日本.py": "x = '☃'\n"})
    env = {**os.environ, "PYTHONIOENCODING": "cp1252"}
    assert expected in subprocess.check_output(
        [sys.executable, "-m", "crg_ci", *args], cwd=repo.path, env=env
    )


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse the name")
@pytest.mark.parametrize("form", ["table", "json", "markdown"])
def test_a_name_that_is_not_utf8(repo, form):
    repo.stage({"caf\udce9.py": "x = 1\n"})
    done = repo.crg("--format", form, "--max-tokens", 1)
    assert done.returncode == 1 and re.search(r"caf\\(x|udc)e9\.py", done.stdout)
