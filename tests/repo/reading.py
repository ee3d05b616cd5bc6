"""Short ways to read a change, and to check it against git itself."""

import contextlib
import hashlib
import os
import subprocess

from crg_ci.repo import Repository, Selection
from crg_ci.repo.model import Where
from tests.helpers import GitRepo

HOSTILE_CONFIG = {
    "color.ui": "always",
    "core.abbrev": "12",
    "core.bigFileThreshold": "1",
    "core.quotePath": "false",
    "diff.algorithm": "patience",
    "diff.context": "9",
    "diff.default.xfuncname": "^(.*9.*)$",
    "diff.external": "false",
    "diff.ignoreSubmodules": "all",
    "diff.indentHeuristic": "false",
    "diff.interHunkContext": "50",
    "diff.mnemonicPrefix": "true",
    "diff.noprefix": "true",
    "diff.orderFile": "no-such-file",
    "diff.python.binary": "true",
    "diff.python.textconv": "false",
    "diff.relative": "true",
    "diff.renameLimit": "1",
    "diff.renames": "copies",
    "diff.submodule": "log",
    "diff.suppressBlankEmpty": "true",
    "grep.column": "true",
    "grep.fullName": "true",
    "grep.lineNumber": "true",
    "grep.patternType": "perl",
    "submodule.recurse": "true",
}
HOSTILE_ENVIRONMENT = {
    "GIT_DIFF_OPTS": "-u9",
    "GIT_EXTERNAL_DIFF": "false",
    "GIT_FLUSH": "0",
    "GIT_ICASE_PATHSPECS": "1",
    "GIT_TRACE": "1",
    "LANGUAGE": "de",
    "LC_ALL": "tr_TR.ISO-8859-9",
}


def make_config_hostile(repo):
    everything_binary = repo.path / ".git/info/attributes"
    everything_binary.parent.mkdir(exist_ok=True)
    everything_binary.write_text("* -diff linguist-generated\n")
    for key, value in {**HOSTILE_CONFIG, "core.attributesFile": everything_binary}.items():
        repo.git("config", key, value)


@contextlib.contextmanager
def opened(repo, *, exclude=(), include=(), **selection):
    """A change whose snapshots can still be read."""
    with Repository.open(repo.path) as repository:
        yield repository.read_change(Selection(**selection), exclude=exclude, include=include)


def read(repo, **arguments):
    with opened(repo, **arguments) as change:
        return change


def paths(change):
    return [file.path for file in change.files]


def patch(change):
    return b"".join(file.patch for file in change.files)


def git_diff(repo, *args):
    command = ["git", "diff", "-M", "-U3", "--abbrev=7", *args]
    return subprocess.run(command, cwd=repo.path, capture_output=True, check=True).stdout


def numbered(count, word="line"):
    return "".join(f"{word} {number}\n" for number in range(count))


def clone(source, path, *flags):
    source.git("config", "uploadpack.allowFilter", "true")
    source.git("config", "uploadpack.allowAnySHA1InWant", "true")
    source.git("clone", "-q", *flags, source.path.as_uri(), path)
    return GitRepo(path)


def conflict(repo, *command):
    """Leaves a.py unresolved, and other.py brought in from the branch `side`."""
    repo.commit({"a.py": "x = 0\n"})
    repo.git("switch", "-qc", "side")
    repo.commit({"a.py": "x = 1\n", "other.py": "y = 1\n"})
    repo.git("switch", "-q", "main")
    repo.commit({"a.py": "x = 2\n"})
    repo.git(*command, check=False)
    assert repo.git("ls-files", "--unmerged")


def fingerprint(folder):
    """Every name under the folder, with its mode and bytes."""
    found = {}
    for path in folder.rglob("*"):
        content = path.read_bytes() if path.is_file() and not path.is_symlink() else b""
        link = os.readlink(path) if path.is_symlink() else None
        found[path] = (path.lstat().st_mode, link, hashlib.sha256(content).hexdigest())
    return found


def files_naming(snapshot, words, suffixes):
    found = snapshot.start_search({word.encode() for word in words}, Where(tuple(suffixes)))()
    return [path for path, _ in snapshot.read_many(sorted(set().union(*found.values())))]
