"""From changed paths to measured files: skip, pair up renames, and have git write the patches."""

from collections.abc import Sequence

from crg_ci.errors import RepositoryError
from crg_ci.repo import limits
from crg_ci.repo.model import Blob, FileChange, OnLoad
from crg_ci.repo.output import Delta, RawDiff, encode_path, parse_edits, parse_raw, split_patches
from crg_ci.repo.skips import LABELS, OVER_A_LIMIT, Rules
from crg_ci.repo.snapshot import TreeSnapshot
from crg_ci.repo.trees import Trees
from crg_ci.report import FileStatus
from crg_ci.text import plural

_TOO_LARGE = "Measure it in parts, or leave some out with --exclude."


class Comparison:
    def __init__(self, trees: Trees, rules: Rules, before: TreeSnapshot, after: TreeSnapshot) -> None:
        self._trees, self._rules, self._before, self._after = trees, rules, before, after
        self._blobs: dict[str, Blob] = {}
        self._sizes: dict[str, int] = {}
        self.skipped: dict[str, str] = {}
        self.warnings: list[str] = []

    def files(self, deltas: Sequence[Delta], on_load: OnLoad | None) -> list[FileChange]:
        """Each step drops what it can, so that the next, dearer one never sees it."""
        reasons = self._before.path_reasons([old for old, new in deltas if old and not new])
        reasons |= self._after.path_reasons([new for _, new in deltas if new])
        reasons = self._without_new_labels(reasons, deltas)
        wanted = [delta for delta in deltas if delta.path not in reasons]
        if len(wanted) > limits.CHANGE_FILES:
            message = f"The change has {len(wanted):,} files, over the limit of {limits.CHANGE_FILES:,}."
            raise RepositoryError(message, _TOO_LARGE)
        if wanted:
            # A skipped file may be one end of a rename.
            movable = _movable(deltas)
            self._sizes = self._trees.require([side for delta in wanted + movable for side in delta.sides])
            deltas = self._pair_renames(deltas, movable)
            reasons = self._without_new_labels(reasons, [delta for delta in deltas if delta.is_rename])
        kept = [delta for delta in deltas if self._keep(delta, reasons.get(delta.path) or self._unfit(delta))]
        kept = sorted(self._load(kept), key=lambda delta: encode_path(delta.path))
        if on_load:
            edited = (delta for delta in kept if len({side.oid for side in delta.sides}) == len(delta.sides))
            on_load((delta.path, self._blobs[delta.sides[-1].oid]) for delta in edited)
        patches = self._patches([delta for delta in kept if not delta.is_rename], "--no-renames")
        patches |= self._patches([delta for delta in kept if delta.is_rename], "-M")
        for delta in kept:
            if _ends(delta) not in patches:  # With fewer files to choose from, git paired it with another.
                patches |= self._patches([delta], "-M")
        if over := sorted(path for path, reason in self.skipped.items() if reason.startswith(OVER_A_LIMIT)):
            others = f" and {plural(len(over) - 1, 'other file')}" if len(over) > 1 else ""
            self.warnings.append(
                f"Not counted and not in the context, being over a limit: {over[0]}{others}."
            )
        return [self._file(delta, patches[_ends(delta)]) for delta in kept]

    def _without_new_labels(self, reasons: dict[str, str], deltas: Sequence[Delta]) -> dict[str, str]:
        """A file that was reviewed before the change is reviewed in it, whatever the change calls it."""
        labelled = [(old, new) for old, new in deltas if old and new and reasons.get(new.path) in LABELS]
        former = self._before.path_reasons([old for old, _ in labelled])
        fresh = {new.path for old, new in labelled if old.path not in former}
        return {path: reason for path, reason in reasons.items() if path not in fresh}

    def _pair_renames(self, deltas: Sequence[Delta], movable: Sequence[Delta]) -> list[Delta]:
        candidates = _movable([delta for delta in movable if not self._too_large(delta)])
        found = self._diff(candidates, "-M", "--no-abbrev").deltas
        deleted, added = sum(not new for _, new in found), sum(not old for old, _ in found)
        if deleted * added > limits.RENAME_CANDIDATES**2:
            self.warnings.append(
                f"{deleted:,} deleted by {added:,} added files is over git's rename limit "
                f"({limits.RENAME_CANDIDATES:,} by {limits.RENAME_CANDIDATES:,}), so some may be renames."
            )
        renames = [delta for delta in found if delta.is_rename]
        moved = {side.path for delta in renames for side in delta.sides}
        return renames + [delta for delta in deltas if delta.path not in moved]

    def _patches(self, deltas: Sequence[Delta], renames: str) -> dict[tuple[str, ...], bytes]:
        diff = self._diff(deltas, renames, "--patch", "--text", "-U3", "--abbrev=7")
        return dict(zip(map(_ends, diff.deltas), split_patches(diff), strict=True))

    def _unfit(self, delta: Delta) -> str | None:
        former = self._rules.by_former(delta.old, delta.path) if delta.old else None
        return former or self._too_large(delta)

    def _too_large(self, delta: Delta) -> str | None:
        return self._rules.by_size(delta.path, max(self._sizes[side.oid] for side in delta.sides))

    def _load(self, deltas: Sequence[Delta]) -> list[Delta]:
        kept, held = [], 0
        contents = self._trees.store.read_files([side for delta in deltas for side in delta.sides])
        for delta in deltas:
            blobs = [Blob(side.oid, next(contents)[1]) for side in delta.sides]
            data = [blob.data for blob in blobs]
            if self._keep(delta, self._rules.by_contents(delta.path, data)) and not self._is_generated(
                delta, data
            ):
                kept.append(delta)
                self._blobs.update((blob.oid, blob) for blob in blobs)
                held += sum(len(blob.data) for blob in blobs)
            if held > limits.CHANGE_BYTES:
                limit = limits.CHANGE_BYTES // limits.MIB
                raise RepositoryError(f"The change's files are over the limit of {limit} MiB.", _TOO_LARGE)
        return kept

    def _is_generated(self, delta: Delta, data: list[bytes]) -> bool:
        reason = self._rules.by_header(delta.path, data)
        if not reason or (self._after if delta.new else self._before).attributes.denies(reason, delta.path):
            return False
        self.skipped[delta.path] = reason
        return True

    def _keep(self, delta: Delta, reason: str | None) -> bool:
        if reason:
            self.skipped[delta.path] = reason
            self._after.withheld.add(delta.path)
            self._before.withheld.add(delta.sides[0].path)
        return not reason

    def _diff(self, deltas: Sequence[Delta], *flags: str) -> RawDiff:
        """Compares two trees that hold these files and no others."""
        if not deltas:
            return RawDiff([], [], b"")
        store = self._trees.store
        try:
            old = store.write_tree(old for old, _ in deltas if old)
            new = store.write_tree(new for _, new in deltas if new)
            command = (
                "diff-tree",
                "-r",
                "--raw",
                "-z",
                f"-l{limits.RENAME_CANDIDATES}",
                *flags,
                old,
                new,
                "--",
            )
            return parse_raw(store.git.run(*command, env=self._after.attributes.env))
        finally:
            store.drop_trees()

    def _file(self, delta: Delta, patch: bytes) -> FileChange:
        old, new = delta
        return FileChange(
            path=delta.path,
            old_path=old.path if old and delta.is_rename else None,
            status=_status(delta),
            old=self._blobs[old.oid] if old else None,
            new=self._blobs[new.oid] if new else None,
            edits=parse_edits(patch),
            patch=patch,
            modes=(old.mode, new.mode) if old and new and old.mode != new.mode else None,
        )


def _movable(deltas: Sequence[Delta]) -> list[Delta]:
    """The deletions and additions, if there are both."""
    deleted = [delta for delta in deltas if not delta.new]
    added = [delta for delta in deltas if not delta.old]
    return deleted + added if deleted and added else []


def _ends(delta: Delta) -> tuple[str, ...]:
    return tuple(side.path for side in delta.sides)


def _status(delta: Delta) -> FileStatus:
    if not delta.old:
        return "added"
    if not delta.new:
        return "deleted"
    return "renamed" if delta.is_rename else "modified"
