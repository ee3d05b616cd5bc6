import os
import sys

import pytest

from crg_ci.errors import RepositoryError
from crg_ci.repo import Repository
from crg_ci.repo.git import Git, Server
from crg_ci.repo.output import read_header
from tests.helpers import GIT_VERSION, GitRepo, run_crg


@pytest.fixture
def git(repo):
    return Repository.open(repo.path).git


def test_a_failure_carries_gits_words_on_one_line(git):
    with pytest.raises(RepositoryError, match=r"^git: .*'nope'[^\n]*$"):
        git.run("log", "nope")
    assert git.run("log", "nope", ok=(128,)) == b""


def test_a_slow_command_is_given_up_on(git):
    with pytest.raises(RepositoryError, match=r"no answer in 0\.1 seconds"):
        git.run("-c", "alias.nap=!sleep 2", "nap", timeout=0.1)


def test_a_server_that_dies_says_why_and_starts_afresh(git, repo, tmp_path):
    commit = repo.commit()
    server = Server(git, tmp_path / "log", "cat-file", "--batch-check")
    with pytest.raises(RepositoryError, match="no upstream"):
        server.ask([b"HEAD\n", b"@{upstream}\n"], read_header)
    assert server.ask([b"HEAD\n"], read_header)[0][0] == commit
    server.close()


def trap(path, mark):
    path.write_text(f'#!/bin/sh\n: > "{mark.as_posix()}"\n', newline="\n")
    path.chmod(0o755)


@pytest.mark.parametrize("args", [["--worktree"], ["history", "--jobs", "1"]])
def test_a_git_in_the_repository_is_never_started(repo, tmp_path, args):
    """These entries of PATH have any system search the working folder first, as Windows always does."""
    repo.commit({"a.py": "x = 1\n"})
    for name in ("git", "git.exe"):
        trap(repo.path / name, tmp_path / "ran")

    done = repo.crg(*args, env={"PATH": os.pathsep.join([".", "", os.environ["PATH"]])})

    assert (done.returncode, (tmp_path / "ran").exists()) == (0, False), done.stderr


def test_on_windows_the_program_is_git_exe_by_its_full_path(tmp_path, monkeypatch):
    (tmp_path / "bin").mkdir()
    for name in ("git.exe", "bin/git", "bin/git.exe"):
        trap(tmp_path / name, tmp_path / "ran")
    with monkeypatch.context() as patch:
        patch.chdir(tmp_path)
        patch.setenv("PATH", str(tmp_path / "bin"))
        patch.setattr(sys, "platform", "win32")
        program = Git(tmp_path, {}).program

    assert program == str(tmp_path / "bin/git.exe")


def test_hooks_in_the_config_are_switched_off_by_name(repo, git):
    repo.git("config", "hook.a=b.c.event", "post-index-change")

    git.disable_configured_hooks()

    assert git.run("config", "hook.a=b.c.enabled") == b"false\n"


@pytest.mark.skipif(GIT_VERSION < (2, 54), reason="hooks in the config came with git 2.54")
@pytest.mark.parametrize("args", [["--worktree"], ["--commit", "HEAD~1"]])
@pytest.mark.parametrize("lacking", ["blob:none", "tree:0"])
def test_no_hook_in_the_config_runs(repo, tmp_path, args, lacking):
    for number in range(3):
        repo.commit({"a.py": f"x = {number}\n"})
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.git("clone", "-q", f"--filter={lacking}", repo.path.as_uri(), tmp_path / "clone")
    clone = GitRepo(tmp_path / "clone")
    clone.git("config", "hook.mark.command", f"touch '{(tmp_path / 'ran').as_posix()}' #")
    for event in ("post-index-change", "reference-transaction"):
        clone.git("config", "--add", "hook.mark.event", event)
    clone.write({"a.py": "x = 9\n"})

    assert clone.report(*args)["files"] and not (tmp_path / "ran").exists()
    clone.git("add", "a.py")
    assert (tmp_path / "ran").exists()


@pytest.mark.skipif(GIT_VERSION < (2, 38), reason="safe.bareRepository came with git 2.38")
def test_a_bare_repository_opens_when_it_is_named_and_not_when_it_is_walked_into(repo, tmp_path):
    repo.commit({"a.py": "x = 1\n"})
    repo.git("clone", "-q", "--bare", ".", tmp_path / "bare.git")
    (tmp_path / "config").write_text("[safe]\nbareRepository = explicit\n")
    env = {"GIT_CONFIG_GLOBAL": str(tmp_path / "config")}

    for args in (["--commit", "HEAD"], ["history"]):
        done = run_crg("-C", "bare.git", *args, cwd=tmp_path, env=env)
        assert done.returncode == 0, done.stderr
    inside = run_crg("--commit", "HEAD", cwd=tmp_path / "bare.git", env=env)
    assert inside.returncode == 2 and "-C PATH" in inside.stderr
