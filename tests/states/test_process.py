"""The program among others: pipes, signals, permissions and a second run."""

import os
import shutil
import signal
import subprocess
import sys
import time

import pytest

from tests.repo.reading import fingerprint, numbered
from tests.states.shop import EDIT, outcome

PROGRAM = [sys.executable, "-I", "-m", "crg_ci"]


@pytest.fixture
def start(shop, tmp_path_factory):
    """Starts the program on a staged change. It must leave nothing behind, in the repository or out of it."""
    shop.stage(EDIT)
    temporary = tmp_path_factory.mktemp("temporary")

    def run(*args, env=(), stdout=subprocess.PIPE):
        run.untouched = fingerprint(shop.path)
        return subprocess.Popen(
            [*PROGRAM, *args],
            cwd=shop.path,
            env={**os.environ, "TMPDIR": str(temporary), **dict(env)},
            stdout=stdout,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            start_new_session=True,
            # A shell has its background jobs ignore Ctrl-C, and their children inherit that.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )

    yield run
    assert fingerprint(shop.path) == run.untouched
    assert os.listdir(temporary) == []


@pytest.mark.parametrize(("args", "code"), [([], 0), (["context"], 0), (["--max-tokens", "1"], 1)])
def test_a_closed_pipe_is_quiet_and_keeps_the_verdict(shop, start, args, code):
    shop.stage({"long.txt": numbered(20_000)})
    reader, writer = os.pipe()
    os.close(reader)
    process = start(*args, stdout=writer)
    os.close(writer)
    assert (process.communicate()[1], process.returncode) == ("", code)


@pytest.mark.parametrize("command", ["rev-parse", "diff-index", "cat-file", "diff-tree"])
def test_ctrl_c_while_git_runs(start, tmp_path, command):
    waiting, slow_git = tmp_path / "waiting", tmp_path / "bin/git"
    slow_git.parent.mkdir()
    slow_git.write_text(
        f'#!/bin/sh\ncase " $* " in *" {command} "*) : > "{waiting}"; exec sleep 60;; esac\n'
        f'exec "{shutil.which("git")}" "$@"\n'
    )
    slow_git.chmod(0o755)
    process = start(env={"PATH": f"{slow_git.parent}{os.pathsep}{os.environ['PATH']}"})
    while not waiting.exists():
        assert process.poll() is None, process.communicate()
        time.sleep(0.01)
    time.sleep(0.1)
    os.killpg(process.pid, signal.SIGINT)
    assert process.communicate(timeout=30) == ("", "crg-ci: interrupted\n")
    assert process.returncode == 130


def test_runs_at_once_while_git_holds_the_index(shop, start, plain):
    shop.write({".git/index.lock": ""})
    processes = [start("context", *flags) for flags in ([], [], ["--worktree"], ["--worktree"])]
    assert [process.communicate() for process in processes] == [(plain[1], "")] * 4


def test_a_read_only_repository(shop, plain):
    shop.write(EDIT)
    subprocess.run(["chmod", "-R", "a-w", shop.path], check=True)
    try:
        assert outcome(shop, "--worktree") == plain
    finally:
        subprocess.run(["chmod", "-R", "u+w", shop.path], check=True)


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        ({".git/index": "junk"}, "index"),
        ({".git/config": "[broken"}, "config"),
        ({".git/HEAD": ""}, "not a git"),
    ],
)
def test_a_damaged_repository_is_a_short_error(shop, damage, words):
    shop.write(damage)
    done = shop.crg()
    assert (done.returncode, done.stdout) == (2, "")
    assert words in done.stderr
    assert len(done.stderr.splitlines()) <= 2


def test_without_git(shop, tmp_path):
    done = shop.crg(env={"PATH": str(tmp_path)})
    assert (done.returncode, "git is not on PATH" in done.stderr) == (2, True)
