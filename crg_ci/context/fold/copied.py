"""Folds large added blocks that copy the old tree, or an earlier part of the change."""

from collections.abc import Iterator, Sequence

from crg_ci.context.fold.arrivals import Arrivals, gain
from crg_ci.context.fold.blocks import Block, Index, Origin, telling_rows
from crg_ci.context.fold.copied_rows import RowIndex, told_by_row
from crg_ci.context.fold.relatives import relatives
from crg_ci.context.fold.sheet import Hunk, Sheet
from crg_ci.context.lines.model import FoldKind
from crg_ci.repo.model import Snapshot

# A copy is new code, and a line that should have been edited in it is a common fault. So a short one is
# printed, and so is one that is much edited.
_FEWEST_ROWS = {"copied": 20, "duplicated": 8}
_MOST_EDITED = 0.25


def fold_copied(sheets: Sequence[Sheet], arrivals: Arrivals, before: Snapshot) -> None:
    large = [(sheet, hunk) for sheet in sheets for hunk in sheet.hunks if _is_large(hunk, "copied")]
    if not large:
        return
    added = {line.strip() for sheet, hunk in large for line in sheet.added(hunk)}
    wordy = {line for line in added if any(map(str.isalnum, line))}
    # New code in an old file is seldom a copy of its neighbours, and reading them takes time.
    paths = dict.fromkeys(sheet.path for sheet, _ in large if not (sheet.change.old and sheet.file.language))
    origins = [
        sheet
        for sheet in (*sheets, *relatives(list(paths), {sheet.old_path for sheet in sheets}, before))
        if sum(map(wordy.__contains__, map(str.strip, sheet.old))) >= _FEWEST_ROWS["copied"]
    ]
    index = Index()
    for sheet in origins:
        index.add(Origin(sheet, sheet.old, set(range(len(sheet.old)))), range(len(sheet.old)), added)
    rows = RowIndex(origins)
    for sheet in dict.fromkeys(sheet for sheet, _ in large):
        sheet.hunks = [rest for hunk in sheet.hunks for rest in _told(sheet, hunk, index, arrivals, "copied")]
        if not sheet.file.language:
            sheet.hunks = [rest for hunk in sheet.hunks for rest in told_by_row(sheet, hunk, rows)]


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
