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

pytestmark = pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals, sessions and permissions")


def heed_signals():
    """A shell has its background jobs ignore Ctrl-C, as `nohup` does a hang-up, and children inherit that."""
    for number in (signal.SIGINT, signal.SIGHUP):
        signal.signal(number, signal.SIG_DFL)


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
            preexec_fn=heed_signals,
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


@pytest.mark.parametrize(
    ("name", "command", "code", "words"),
    [
        *(
            ("SIGINT", command, 130, "crg-ci: interrupted\n")
            for command in ("rev-parse", "diff-index", "cat-file", "diff-tree")
        ),
        ("SIGHUP", "diff-index", 129, ""),
        ("SIGTERM", "diff-index", 143, ""),
    ],
)
def test_a_signal_while_git_runs(start, tmp_path, name, command, code, words):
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
    os.killpg(process.pid, getattr(signal, name))
    assert process.communicate(timeout=30) == ("", words)
    assert process.returncode == code


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_a_full_disk_is_exit_2_on_either_stream(shop):
    shop.stage(EDIT)
    with open("/dev/full", "wb") as full:
        mute = subprocess.run([*PROGRAM, "--commit", "nope"], cwd=shop.path, stderr=full)
        told = subprocess.run(PROGRAM, cwd=shop.path, stdout=full, stderr=subprocess.PIPE)
    assert (mute.returncode, told.returncode) == (2, 2)
    assert b"Can't write the output: No space left" in told.stderr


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
