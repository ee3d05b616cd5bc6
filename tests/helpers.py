"""Real git repositories, and the real program run on them."""

import json
import os
import re
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

SCRIPTS = Path(sysconfig.get_path("scripts"))
PROJECT = Path(__file__).parent.parent
GIT_VERSION = tuple(map(int, re.findall(rb"\d+", subprocess.check_output(["git", "version"]))[:2]))

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="imitates something with Linux's own means")
posix_only = pytest.mark.skipif(os.name == "nt", reason="needs POSIX file modes or scripts")

_UNWRITABLE_NAMES = {
    "win32": r'[\0-\x1f"*:<>?\\|\udc80-\udcff]|[ .](/|$)|.{160}',
    "darwin": r"[\udc80-\udcff]",
}
# Windows would write to a pipe in its legacy code page.
_PYTHON = [sys.executable, "-I", *(["-X", "utf8"] if os.name == "nt" else [])]


def run_crg(*args, cwd, env=None):
    return subprocess.run(
        [*_PYTHON, "-m", "crg_ci", *map(str, args)],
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
        """Maps paths to text or bytes; None deletes. A name that this system can't hold skips the test."""
        unwritable = _UNWRITABLE_NAMES.get(sys.platform)
        for name, content in files.items():
            if unwritable and isinstance(name, str) and re.search(unwritable, name):
                pytest.skip(f"this system allows no file named {name!a}")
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
