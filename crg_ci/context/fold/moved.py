"""Folds the blocks that leave one place and land in another."""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from crg_ci.context.fold.align import Pair, common_start
from crg_ci.context.fold.arrivals import EDIT_COST, Arrivals, gain
from crg_ci.context.fold.blocks import Block, Index, Origin, telling_rows
from crg_ci.context.fold.indentation import Shift
from crg_ci.context.fold.sheet import SENTENCE_COST, Hunk, Sheet, cost, without_pairs
from crg_ci.context.lines.model import Fold
from crg_ci.context.lines.write import numbers
from crg_ci.text import printable

_MOST_GLUE_ROWS = 6
_FEWEST_ROWS = 6
"""A shorter block that defines nothing is printed where it lands: what it does there is the change."""


class _Loose(NamedTuple):
    """Hunks with the blank rows and brackets between them, which git often matches with the wrong ones."""

    hunk: Hunk
    glue: list[Pair]


class _Move(NamedTuple):
    block: Block
    to: Sheet
    is_told_on_arrival: bool
    is_named: bool = False


def fold_moved(sheets: Sequence[Sheet], arrivals: Arrivals) -> None:
    # The hunks of a list that is told as reordered no longer follow its old rows.
    sheets = [
        sheet
        for sheet in sheets
        if not any(line.fold and line.fold.kind == "reordered" for line in sheet.told)
    ]
    loose = {sheet: list(_loosened(sheet)) for sheet in sheets}
    index = Index(has_lone_seeds=True)
    added = {line.strip() for sheet in sheets for each in loose[sheet] for line in sheet.added(each.hunk)}
    for sheet, hunks in loose.items() if added else ():
        origin = Origin(sheet, sheet.old, {row for each in hunks for row in each.hunk.old})
        for each in hunks:
            index.add(origin, each.hunk.old, added)
    leaving: dict[Sheet, list[_Move]] = defaultdict(list)
    landing: dict[Sheet, list[_Move]] = defaultdict(list)
    for sheet, hunks in loose.items():
        for hunk, glue in hunks:
            unchanged = {row: at for at, row in glue}
            for found in index.blocks(sheet.new, hunk.new, partial(_is_elsewhere, hunk)):
                for move in _worth_telling(sheet, found, unchanged, arrivals):
                    found.origin.free.difference_update(move.block.there)
                    leaving[found.origin.sheet].append(move)
                    landing[sheet] += [move] if move.is_told_on_arrival else []
    for sheet in sheets:
        if leaving[sheet] or landing[sheet]:
            left = deque(sorted(leaving[sheet], key=lambda move: move.block.there.start))
            landed = deque(landing[sheet])
            gone = {row for move in left for row in move.block.there}
            come = {row for move in landed for row in move.block.here}
            tight = [hunk for each in loose[sheet] for hunk in _tightened(each, gone, come)]
            sheet.hunks = [rest for hunk in tight for rest in _told(sheet, hunk, left, landed, arrivals)]


def _is_elsewhere(hunk: Hunk, origin: Origin, row: int, shift: Shift) -> bool:
    """A block that is indented anew where it stands has not moved."""
    return not (shift and origin.sheet is hunk.source and row in hunk.old)


def _worth_telling(
    sheet: Sheet, found: Block, unchanged: dict[int, int], arrivals: Arrivals
) -> Iterator[_Move]:
    if cost(sheet.new[row] for _, row in found.pairs if row not in unchanged) <= 2 * SENTENCE_COST:
        return
    for block in arrivals.safe_parts(sheet, found):
        rows = telling_rows(sheet.new, block.pairs)
        alike = sum(len(new) for _, new in block.repeated_edits(sheet.new))
        has_stayed = block.origin.sheet is sheet and any(unchanged.get(row) == at for at, row in block.pairs)
        alike += sum(not (has_stayed and row in unchanged) for _, row in block.pairs)
        is_mostly_the_same = 2 * alike > len(block.here)
        is_named = bool(arrivals.names(sheet, block.here))
        pays = gain(sheet, block, 2, unchanged) + EDIT_COST * is_named > 0
        if is_mostly_the_same and (rows >= _FEWEST_ROWS or is_named) and pays:
            yield _Move(block, sheet, True, is_named)
        elif not block.edits() and rows >= 2 and gain(sheet, block, 1, unchanged) > -SENTENCE_COST:
            yield _Move(block, sheet, False)


def _loosened(sheet: Sheet) -> Iterator[_Loose]:
    told_rows = {line.row for line in sheet.told}
    last: _Loose | None = None
    for hunk in sheet.hunks:
        if last:
            old, new = range(last.hunk.old.stop, hunk.old.start), range(last.hunk.new.stop, hunk.new.start)
            is_short = len(old) == len(new) <= _MOST_GLUE_ROWS and told_rows.isdisjoint(new)
            if is_short and sum(any(map(str.isalnum, sheet.new[row])) for row in new) <= 2:
                last.glue.extend(zip(old, new, strict=True))
                old, new = (
                    range(last.hunk.old.start, hunk.old.stop),
                    range(last.hunk.new.start, hunk.new.stop),
                )
                last = _Loose(Hunk(sheet, old, new), last.glue)
                continue
            yield last
        last = _Loose(hunk, [])
    if last:
        yield last


def _tightened(loose: _Loose, gone: set[int], come: set[int]) -> Iterator[Hunk]:
    """The glue that no block has taken is unchanged again."""
    return without_pairs(
        loose.hunk, [(old, new) for old, new in loose.glue if old not in gone and new not in come]
    )


def _told(
    sheet: Sheet, hunk: Hunk, leaving: deque[_Move], landing: deque[_Move], arrivals: Arrivals
) -> Iterator[Hunk]:
    """Tells the hunk's blocks, and gives what is left of it."""
    old, new = hunk.old.start, hunk.new.start
    while old < hunk.old.stop or new < hunk.new.stop:
        old_stop = min(leaving[0].block.there.start, hunk.old.stop) if leaving else hunk.old.stop
        new_stop = min(landing[0].block.here.start, hunk.new.stop) if landing else hunk.new.stop
        if old == old_stop < hunk.old.stop:
            moves = [leaving.popleft()]
            while (
                sheet.change.new
                and leaving
                and leaving[0].block.there.start == moves[-1].block.there.stop < hunk.old.stop
            ):
                moves.append(leaving.popleft())
            _tell_departure(sheet, moves, new)
            old = moves[-1].block.there.stop
        elif new == new_stop < hunk.new.stop:
            block = landing.popleft().block
            yield from arrivals.tell(sheet, block, "moved")
            new = block.here.stop
        else:
            yield from _trimmed(Hunk(sheet, range(old, old_stop), range(new, new_stop)))
            old, new = old_stop, new_stop


def _trimmed(hunk: Hunk) -> Iterator[Hunk]:
    """Once the blocks between them are gone, equal rows may face each other."""
    sheet, olds, news = hunk.source, hunk.old, hunk.new
    if sheet.has_mixed_endings or not sheet.shifts.keys().isdisjoint(news):
        return iter((hunk,))
    old, new = sheet.removed(hunk), sheet.added(hunk)
    start = common_start(old, new)
    end = common_start(old[start:][::-1], new[start:][::-1])
    same = [*range(start), *range(-end, 0)]
    return without_pairs(hunk, [(olds[index], news[index]) for index in same])


def _tell_departure(sheet: Sheet, moves: Sequence[_Move], row: int) -> None:
    """Of blocks that followed each other."""
    starts: dict[Sheet, list[str]] = defaultdict(list)
    for move in moves:
        starts[move.to].append(str(move.block.here.start + 1))
    places = (
        f"line{'s' * (len(rows) > 1)} {', '.join(rows)}"
        if to is sheet
        else f"{printable(to.path)}:{','.join(rows)}"
        for to, rows in starts.items()
    )
    first = moves[0]
    gone = range(first.block.there.start, moves[-1].block.there.stop)
    is_named = all(move.is_named for move in moves)
    fold = Fold("moved away", range(row, row), gone, (first.to.path, first.block.here), is_named=is_named)
    sheet.tell(f"old lines {numbers(gone)} moved to {' and '.join(places)}", fold)
