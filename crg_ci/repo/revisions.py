"""From what the user named to the two commits or trees that are compared."""

import re
from typing import NamedTuple

from crg_ci.errors import RepositoryError, UsageError
from crg_ci.repo.git import Git
from crg_ci.repo.model import Selection
from crg_ci.repo.output import decode_path
from crg_ci.repo.store import ObjectStore
from crg_ci.report import ChangeInfo
from crg_ci.text import printable

_FULL_ID = re.compile(r"[0-9a-f]{40}|[0-9a-f]{64}")
_DEEPEN = "Fetch more history: `git fetch --deepen=N` or `--unshallow`."


class Span(NamedTuple):
    info: ChangeInfo
    before: str
    after: str | None
    """Commit or tree ids. None is the index or the work tree."""


class Revisions:
    def __init__(self, git: Git, store: ObjectStore) -> None:
        self._git, self._store = git, store

    def span(self, selection: Selection) -> Span:
        _check(selection)
        if selection.commit is not None:
            commit = self.resolve(selection.commit, "commit")
            parent = self._first_parent(commit)
            info = ChangeInfo(f"commit {commit[:7]}", parent, commit)
            return Span(info, parent or self._store.empty_tree, commit)
        if selection.base is not None and selection.worktree:
            branch = self._range(selection.base, "HEAD", selection.from_merge_base)
            description = f"{branch.info.description} with uncommitted changes"
            return Span(ChangeInfo(description, branch.info.base, None), branch.before, None)
        if selection.base is not None:
            head = "HEAD" if selection.head is None else selection.head
            return self._range(selection.base, head, selection.from_merge_base)
        current = self.head()
        info = ChangeInfo("uncommitted changes" if selection.worktree else "staged changes", current, None)
        return Span(info, current or self._store.empty_tree, None)

    def head(self) -> str | None:
        """None before the first commit."""
        return self._look_up("HEAD")

    def resolve(self, name: str, kind: str) -> str:
        oid = self._look_up(name)
        if oid and (peeled := self._store.peel(oid, kind)):
            return peeled
        if name == "HEAD" and not oid:
            raise RepositoryError("HEAD names no commit yet.", "Commit first, or name another branch.")
        hint = "Check the spelling, or fetch it."
        if ".." in name:
            hint = "For a range, give its ends as --base and --head."
        elif self._is_shallow():
            hint = f"This clone is shallow. {_DEEPEN}"
        raise RepositoryError(f"'{printable(name)}' is not a commit in this repository.", hint)

    def _look_up(self, name: str) -> str | None:
        if len(name) == len(self._store.empty_tree) and _FULL_ID.fullmatch(name):
            return name
        if name.startswith("-") or "\0" in name:
            return None
        oid = decode_path(self._git.run("rev-parse", "--verify", "--quiet", name, ok=(0, 1, 128))).strip()
        return oid if _FULL_ID.fullmatch(oid) else None

    def _first_parent(self, commit: str) -> str | None:
        # Read from the commit itself: at the edge of a shallow clone, git's walk pretends that there is none.
        named = re.match(rb"tree \w+\nparent (\w+)\n", self._store.read(commit) or b"")
        if not named:
            return None
        parent = named[1].decode()
        if not self._store.peel(parent, "commit"):
            raise RepositoryError(f"The parent of commit {commit[:7]} is not in this shallow clone.", _DEEPEN)
        return parent

    def _range(self, base: str, head: str, from_merge_base: bool) -> Span:
        names = [printable(name[:7] if _FULL_ID.fullmatch(name) else name) for name in (base, head)]
        if not from_merge_base:
            ids = [self._look_up(name) for name in (base, head)]
            commits = [self._store.peel(oid, "commit") if oid else None for oid in ids]
            before, after = commits[0] or self.resolve(base, "tree"), commits[1] or self.resolve(head, "tree")
            return Span(ChangeInfo("..".join(names), commits[0], commits[1]), before, after)
        start, tip = self.resolve(base, "commit"), self.resolve(head, "commit")
        fork = self._git.run("merge-base", start, tip, ok=(0, 1)).decode().strip()
        if not fork:
            hint = (
                f"This clone is shallow. {_DEEPEN}" if self._is_shallow() else "Name a base that they share."
            )
            raise RepositoryError(f"{names[0]} and {names[1]} have no merge base.", hint)
        return Span(ChangeInfo("...".join(names), fork, tip), fork, tip)

    def _is_shallow(self) -> bool:
        return self._git.run("rev-parse", "--is-shallow-repository").strip() == b"true"


def _check(selection: Selection) -> None:
    given = {
        "--commit": selection.commit is not None,
        "--base": selection.base is not None,
        "--worktree": selection.worktree,
    }
    chosen = [flag for flag, is_given in given.items() if is_given]
    if selection.worktree and selection.head is not None:
        raise UsageError("--head and --worktree name different ends of the change.", "Give one of them.")
    if len(chosen) > 1 and selection.commit is not None:
        raise UsageError(f"{' and '.join(chosen)} name different changes.", "Give one of them.")
    if selection.head is not None and selection.base is None:
        raise UsageError("--head needs --base.", "For one commit, use --commit.")
