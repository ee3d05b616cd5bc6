import doctest
import json
import subprocess
import sys

import git
import pytest

import crg_ci
from tests.cli.shop import EDIT, SHOP, stage_edit
from tests.helpers import GIT_VERSION, PROJECT, GitRepo
from tests.tokens.vocabulary import write_vocabularies


def test_the_documented_examples(tmp_path, monkeypatch):
    stage_edit(GitRepo.init(tmp_path / "shop"))
    write_vocabularies(tmp_path / "vocabularies")
    monkeypatch.chdir(tmp_path)
    failed, attempted = doctest.testfile(
        str(PROJECT / "docs/api.md"), module_relative=False, encoding="utf-8"
    )
    assert attempted and not failed


def test_the_import_is_light():
    script = "import sys, crg_ci; print(*(name for name in sys.modules if name.startswith('crg_ci')))"
    assert subprocess.check_output([sys.executable, "-I", "-c", script], text=True).split() == ["crg_ci"]


def test_every_export_exists_and_nothing_else_does():
    assert [getattr(crg_ci, name).__name__ for name in crg_ci.__all__] == crg_ci.__all__
    assert not hasattr(crg_ci, "analyse")


def test_the_api_and_the_command_line_agree(repo):
    stage_edit(repo).write({".crg-ci.toml": "tokenizer = 'chars4'\nmax-tokens = 1"})
    assert crg_ci.analyze(repo.path, price=3).to_dict() == repo.report("--price", 3)
    printed = repo.crg("context", "--context-format", "json", "--detail", "outline").stdout
    assert crg_ci.get_review_context(repo.path, detail="outline") == json.loads(printed)


def test_every_way_to_name_a_change(repo):
    first = repo.commit(SHOP)
    repo.write(EDIT)
    assert crg_ci.analyze(repo.path).status == "empty"
    assert crg_ci.get_review_context(repo.path) == {"files": []}
    tokens = crg_ci.analyze(repo.path, worktree=True).tokens
    second = repo.commit()
    assert crg_ci.analyze(repo.path, commit=second).tokens == tokens
    assert crg_ci.analyze(repo.path, base=first, head=second).tokens == tokens


@pytest.mark.parametrize("form", ["--object-format=sha1", "--object-format=sha256", "--ref-format=reftable"])
def test_a_gitpython_repo_stands_for_its_path(tmp_path, form):
    if "reftable" in form and GIT_VERSION < (2, 45):
        pytest.skip("reftable came with git 2.45")
    repo = stage_edit(GitRepo.init(tmp_path / "shop", form))
    repo.git("clone", "-q", "--bare", ".", tmp_path / "bare.git")
    with git.Repo(repo.path) as opened, git.Repo(tmp_path / "bare.git") as bare:
        assert crg_ci.analyze(opened) == crg_ci.analyze(repo.path)
        assert crg_ci.get_review_context(opened) == crg_ci.get_review_context(repo.path)
        assert crg_ci.analyze(bare, commit="HEAD") == crg_ci.analyze(repo.path, commit="HEAD")
    with pytest.raises(crg_ci.UsageError, match=r"a path or a git\.Repo, not int"):
        crg_ci.analyze(5)


def test_measuring_a_change_never_loads_gitpython(repo):
    script = "import sys, crg_ci; crg_ci.analyze(); print('git' in sys.modules)"
    printed = subprocess.check_output([sys.executable, "-I", "-c", script], cwd=stage_edit(repo).path)
    assert printed.split() == [b"False"]


@pytest.mark.parametrize(
    ("arguments", "error", "words"),
    [
        ({"max_tokens": True}, crg_ci.UsageError, "^max_tokens must be a number"),
        ({"commit": 5}, crg_ci.UsageError, "name of a commit"),
        ({"commit": "HEAD", "base": "HEAD"}, crg_ci.UsageError, "different changes"),
        ({"commit": "nope"}, crg_ci.RepositoryError, "nope"),
        ({"tokenizer": "nope"}, crg_ci.TokenizerError, "nope"),
    ],
)
@pytest.mark.parametrize("function", ["analyze", "get_review_context"])
def test_bad_input_raises_our_errors(repo, function, arguments, error, words):
    with pytest.raises(error, match=words):
        getattr(crg_ci, function)(repo.path, **arguments)
