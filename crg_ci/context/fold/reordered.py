"""Folds a flat list of rows that is put in another order: sorted messages or dependencies, say."""

from collections import defaultdict, deque
from collections.abc import Iterator

from crg_ci.context.fold.arrivals import IsSecret
from crg_ci.context.fold.indentation import indent_of
from crg_ci.context.fold.sheet import SENTENCE_COST, Hunk, Sheet, cost
from crg_ci.context.lines.model import Fold, Line
from crg_ci.context.lines.write import numbers

_FEWEST_MOVED = 12
_NUMBER_COST = 3


def fold_reordered(sheet: Sheet, is_secret: IsSecret) -> None:
    """Not in code, where the order of statements is the meaning."""
    if sheet.file.language or sheet.told or sheet.has_mixed_endings or len(sheet.hunks) < 2:
        return
    sheet.hunks = [rest for hunks in _flat_lists(sheet) for rest in _told(sheet, hunks, is_secret)]


def _flat_lists(sheet: Sheet) -> Iterator[list[Hunk]]:
    """Hunks whose rows, and those between them, are all indented alike."""
    group: list[Hunk] = []
    indents: set[str] = set()
    for hunk in sheet.hunks:
        own = {indent_of(line) for line in (*sheet.removed(hunk), *sheet.added(hunk))}
        gap = sheet.new[group[-1].new.stop : hunk.new.start] if group else ()
        if group and len(indents | own | set(map(indent_of, gap))) > 1:
            yield group
            group = []
        group.append(hunk)
        indents = own
    yield group


def _told(sheet: Sheet, hunks: list[Hunk], is_secret: IsSecret) -> list[Hunk]:
    """Tells the new order if that pays, and gives what is left to print."""
    moved = {line for hunk in hunks for line in sheet.removed(hunk) if line.strip()}
    moved &= {line for hunk in hunks for line in sheet.added(hunk)}
    if len(hunks) < 2 or len(moved) < _FEWEST_MOVED:
        return hunks
    old, new = range(hunks[0].old.start, hunks[-1].old.stop), range(hunks[0].new.start, hunks[-1].new.stop)
    places: dict[str, deque[int]] = defaultdict(deque)
    for row in old:
        places[sheet.old[row]].append(row)
    origins = {row: places[sheet.new[row]].popleft() for row in new if places[sheet.new[row]]}
    runs: list[range] = []
    for at in origins.values():
        runs.append(range(runs.pop().start if runs and runs[-1].stop == at else at, at + 1))
    removed = sorted(set(old).difference(origins.values()))
    is_sorted = sorted(sheet.new[row] for row in origins) == [sheet.new[row] for row in origins]
    spent = 2 * SENTENCE_COST + (0 if is_sorted else _NUMBER_COST * len(runs))
    # A few long runs are blocks, which are told with what stands around them.
    if len(runs) < _FEWEST_MOVED or spent > cost(moved):
        return hunks
    if any(is_secret(sheet.change, Line("-", row, "", row)) for row in removed):
        return hunks
    order = "sorted" if is_sorted else f"in the order {','.join(map(numbers, runs))}"
    sheet.tell(f"old lines {numbers(old)}, {order}", Fold("reordered", new, old, (sheet.old_path, old)))
    return list(_edits(sheet, removed, [row for row in new if row not in origins], new.start))


def _edits(sheet: Sheet, removed: list[int], added: list[int], first_row: int) -> Iterator[Hunk]:
    """A removed row stands above the added one that starts with the same word, or else at the top."""
    by_start = {sheet.new[row].split(None, 1)[0]: row for row in added if sheet.new[row].strip()}
    above: dict[int, list[int]] = defaultdict(list)
    for at in removed:
        above[by_start.get("".join(sheet.old[at].split(None, 1)[:1]), first_row)].append(at)
    is_added = set(added)
    for row in sorted({*above, *added}):
        for at in above[row]:
            yield Hunk(sheet, range(at, at + 1), range(row, row), is_inside_block=True, stands_alone=True)
        if row in is_added:
            yield Hunk(sheet, range(0), range(row, row + 1), is_inside_block=True, stands_alone=True)
