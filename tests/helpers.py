"""Real git repositories, and the real program run on them."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

PROJECT = Path(__file__).parent.parent
GIT_VERSION = tuple(map(int, re.findall(rb"\d+", subprocess.check_output(["git", "version"]))[:2]))

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="imitates something with Linux's own means")


def run_crg(*args, cwd, env=None):
    return subprocess.run(
        [sys.executable, "-I", "-m", "crg_ci", *map(str, args)],
        cwd=cwd,
        env={**os.environ, **(env or {})},
        capture_output=True,
        encoding="utf-8",
    )


class GitRepo:
    def __init__(self, path):
        self.path = Path(path)

    @classmethod
    def init(cls, path, *flags):
        Path(path).mkdir(parents=True, exist_ok=True)
        repo = cls(path)
        repo.git("init", "-q", "-b", "main", *flags)
        return repo

    def git(self, *args, check=True):
        done = subprocess.run(["git", *map(str, args)], cwd=self.path, capture_output=True)
        assert done.returncode == 0 or not check, done.stderr
        return done.stdout.decode("utf-8", "surrogateescape").strip()

    def write(self, files):
        """Maps paths to text or bytes; None deletes."""
        for name, content in files.items():
            path = self.path / name
            if content is None:
                path.unlink()
            else:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content.encode() if isinstance(content, str) else content)

    def stage(self, files):
        self.write(files)
        self.git("add", "-A")

    def commit(self, files=None, message="change"):
        self.stage(files or {})
        self.git("commit", "-q", "--allow-empty", "-m", message)
        return self.git("rev-parse", "HEAD")

    def crg(self, *args, env=None):
        return run_crg(*args, cwd=self.path, env=env)

    def report(self, *args):
        done = self.crg("--format", "json", *args)
        assert done.returncode in (0, 1), done.stderr
        return json.loads(done.stdout)
