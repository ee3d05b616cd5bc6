"""Folds large added blocks that copy the old tree, or an earlier part of the change."""

import posixpath
from bisect import bisect_left
from collections.abc import Iterator, Sequence

from crg_ci.context.fold.arrivals import Arrivals, gain
from crg_ci.context.fold.blocks import Block, Index, Origin, telling_rows
from crg_ci.context.fold.sheet import Hunk, Sheet
from crg_ci.context.lines.model import FoldKind
from crg_ci.graph.model import FileGraph
from crg_ci.repo.generated import says_generated
from crg_ci.repo.model import FileChange, Snapshot
from crg_ci.repo.notebook import is_notebook

# A copy is new code, and a line that should have been edited in it is a common fault. So a short one is
# printed, and so is one that is much edited.
_FEWEST_ROWS = {"copied": 20, "duplicated": 8}
_MOST_EDITED = 0.25

_RELATIVES_OF_A_FILE = 12
_MOST_RELATIVES = 200


def fold_copied(sheets: Sequence[Sheet], arrivals: Arrivals, before: Snapshot) -> None:
    if not any(_is_large(hunk, "copied") for sheet in sheets for hunk in sheet.hunks):
        return
    index = Index()
    for sheet in (*sheets, *_relatives(sheets, before)):
        index.add(Origin(sheet, sheet.old, set(range(len(sheet.old)))), range(len(sheet.old)))
    for sheet in sheets:
        sheet.hunks = [rest for hunk in sheet.hunks for rest in _told(sheet, hunk, index, arrivals, "copied")]


def fold_duplicated(sheets: Sequence[Sheet], arrivals: Arrivals) -> None:
    index = Index()
    for sheet in sheets:
        origin, hunks = Origin(sheet, sheet.new, set()), []
        for hunk in sheet.hunks:
            for rest in list(_told(sheet, hunk, index, arrivals, "duplicated")):
                hunks.append(rest)
                if _is_large(rest, "duplicated"):
                    origin.free.update(rest.new)
                    index.add(origin, rest.new)
        sheet.hunks = hunks


def _is_large(hunk: Hunk, kind: FoldKind) -> bool:
    return not hunk.is_inside_block and len(hunk.new) >= _FEWEST_ROWS[kind]


def _told(sheet: Sheet, hunk: Hunk, index: Index, arrivals: Arrivals, kind: FoldKind) -> Iterator[Hunk]:
    """Tells the hunk's blocks, and gives what is left of it."""
    old, row = hunk.old, hunk.new.start
    if _is_large(hunk, kind):
        replaced = hunk.old if kind == "copied" else ()
        for found in index.blocks(
            sheet.new, hunk.new, lambda origin, at, _: origin.sheet is not sheet or at not in replaced
        ):
            parts = arrivals.safe_parts(sheet, found) if _is_worth_telling(sheet, found, kind) else ()
            for block in (part for part in parts if _is_worth_telling(sheet, part, kind)):
                if old or row < block.here.start:
                    yield hunk._replace(old=old, new=range(row, block.here.start))
                yield from arrivals.tell(sheet, block, kind)
                old, row = range(old.stop, old.stop), block.here.stop
    if old or row < hunk.new.stop:
        yield hunk._replace(old=old, new=range(row, hunk.new.stop))


def _is_worth_telling(sheet: Sheet, block: Block, kind: FoldKind) -> bool:
    return (
        len(block.pairs) >= (1 - _MOST_EDITED) * max(len(block.here), len(block.there))
        and telling_rows(sheet.new, block.pairs) >= _FEWEST_ROWS[kind]
        and gain(sheet, block, 1) > 0
    )


def _relatives(sheets: Sequence[Sheet], before: Snapshot) -> Iterator[Sheet]:
    """The unchanged files that a new one is most likely a copy of: its namesakes, and those beside it."""
    new = [
        s.path for s in sheets if s.change.old is None and any(_is_large(hunk, "copied") for hunk in s.hunks)
    ]
    if not new:
        return
    families: dict[tuple[str, str], list[str]] = {key: [] for path in new for key in _families(path)}
    endings = tuple({posixpath.splitext(path)[1] or posixpath.basename(path) for path in new})
    changed = {sheet.old_path for sheet in sheets}
    for path in before.paths():
        if path.endswith(endings) and path not in changed and not is_notebook(path):
            for key in families.keys() & _families(path):
                families[key].append(path)
    chosen = dict.fromkeys(
        relative for path in new for key in _families(path) for relative in _nearest(path, families[key])
    )
    for path, blob in before.read_many(list(chosen)[:_MOST_RELATIVES]):
        if not says_generated(path, blob.data):
            yield Sheet(FileGraph(FileChange(path, None, "modified", blob, blob, (), b""), None, "text"))


def _families(path: str) -> list[tuple[str, str]]:
    folder, name = posixpath.split(path)
    return [("", name), (f"{folder}/", posixpath.splitext(name)[1])]


def _nearest(path: str, family: list[str]) -> list[str]:
    """Those that come just before and after it by name."""
    at = bisect_left(family, path)
    return family[max(at - _RELATIVES_OF_A_FILE // 2, 0) : at + _RELATIVES_OF_A_FILE // 2]
