"""How the index or the work tree differs from HEAD."""

import os
import shutil
from typing import NamedTuple

from crg_ci.errors import RepositoryError
from crg_ci.repo.git import Git
from crg_ci.repo.locate import Location
from crg_ci.repo.output import Delta, encode_path, parse_raw
from crg_ci.repo.skips import Rules
from crg_ci.repo.store import ObjectStore
from crg_ci.text import plural

RAW = ("--raw", "-z", "--no-abbrev", "--no-renames", "--no-relative", "--ignore-submodules=none")
CONFLICT = "unresolved conflict"


class Differences(NamedTuple):
    deltas: list[Delta]
    unread: dict[str, str]
    """Changed paths that have no blob to compare, with the reason."""


def staged(git: Git, base: str, env: dict[str, str] | None = None) -> Differences:
    diff = parse_raw(git.run("diff-index", "--cached", "--ita-invisible-in-index", *RAW, base, "--", env=env))
    return Differences(diff.deltas, dict.fromkeys(diff.unmerged, CONFLICT))


def in_work_tree(git: Git, base: str, location: Location, store: ObjectStore, rules: Rules) -> Differences:
    """Stages every edit as `git commit -a` would, but in a copy of the index, with the blobs in the store."""
    index = store.folder / "work-tree-index"
    try:
        shutil.copy2(location.index, index)  # with its time, by which git tells what it must look at again
    except FileNotFoundError:
        index.unlink(missing_ok=True)
    except OSError as error:
        raise RepositoryError(f"Can't copy the index: {error.strerror}.") from None
    env = store.redirect | {"GIT_INDEX_FILE": str(index)}
    settings = ("core.splitIndex=false", "core.safecrlf=false", f"lfs.storage={store.folder / 'lfs'}")
    update = (*(part for setting in settings for part in ("-c", setting)), "update-index")

    git.run(*update, "-q", "--unmerged", "--ignore-submodules", "--refresh", env=env, ok=(0, 1))
    edited = parse_raw(git.run("diff-files", *RAW, "--ignore-submodules=dirty", env=env))
    paths = {delta.path for delta in edited.deltas} - set(edited.unmerged)
    gone = {delta.path for delta in edited.deltas if delta.new is None} & paths
    reasons = {path: rules.by_size(path, _size(git, path)) for path in paths - gone}
    too_large = {path: reason for path, reason in reasons.items() if reason}
    for flags, chosen in (
        (["--force-remove"], gone),
        (["--add", "--remove"], reasons.keys() - too_large.keys()),
    ):
        if chosen:
            names = b"".join(encode_path(path) + b"\0" for path in sorted(chosen))
            git.run(*update, *flags, "-z", "--stdin", input=names, env=env)
    deltas, conflicts = staged(git, base, env)
    return Differences([delta for delta in deltas if delta.path not in too_large], too_large | conflicts)


def _size(git: Git, path: str) -> int:
    try:
        return os.lstat(os.path.join(os.fsencode(git.folder), encode_path(path))).st_size
    except OSError:
        return 0


def gate_waiver(location: Location, differences: Differences) -> str | None:
    if conflicts := list(differences.unread.values()).count(CONFLICT):
        return f"Conflicts are unresolved in {plural(conflicts, 'file')}, so the change is not whole yet."
    # git runs the pre-merge-commit hook before it writes MERGE_HEAD, but names the other side in a variable.
    if (location.git_dir / "MERGE_HEAD").exists() or any(
        name.startswith("GITHEAD_") for name in location.env
    ):
        return "A merge is in progress, so the change holds the other branch's work."
    return None
