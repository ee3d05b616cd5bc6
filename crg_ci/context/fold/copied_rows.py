"""Folds added rows of data that another file has too, in whatever order: untranslated messages, say."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property

from crg_ci.context.fold.align import between
from crg_ci.context.fold.sheet import SENTENCE_COST, Hunk, Sheet, cost
from crg_ci.context.lines.model import Fold
from crg_ci.context.lines.write import numbers
from crg_ci.text import printable

_FEWEST_ROWS = 20
_SHORTEST_ROW = 16
_NUMBER_COST = 3


class RowIndex:
    def __init__(self, origins: Sequence[Sheet]) -> None:
        self._origins = origins
        self._rows: dict[Sheet, dict[str, int]] = {}

    @cached_property
    def _first_to_have(self) -> dict[str, Sheet]:
        return {line: sheet for sheet in reversed(self._origins) for line in sheet.old}

    def likeliest(self, lines: Sequence[str]) -> tuple[Sheet, dict[str, int]] | None:
        """The file that has most of them, and its rows by their text."""
        votes = Counter(filter(None, (self._first_to_have.get(line) for line in lines if _is_telling(line))))
        for origin, _ in votes.most_common(1):
            if origin not in self._rows:
                self._rows[origin] = {line: row for row, line in reversed(list(enumerate(origin.old)))}
            return origin, self._rows[origin]
        return None


def told_by_row(sheet: Sheet, hunk: Hunk, index: RowIndex) -> Iterator[Hunk]:
    """Tells the hunk's copied rows, if most are, and gives what is left of it."""
    found = len(hunk.new) >= _FEWEST_ROWS and not hunk.is_inside_block and index.likeliest(sheet.added(hunk))
    if not found or found[0] is sheet:
        yield hunk
        return
    origin, rows = found
    taken: list[int] = []
    runs: list[range] = []
    for row in hunk.new:
        line = sheet.new[row]
        if runs and origin.old[runs[-1].stop : runs[-1].stop + 1] == [line] and taken[-1] == row - 1:
            runs[-1] = range(runs[-1].start, runs[-1].stop + 1)
            taken.append(row)
        elif _is_telling(line) and line in rows:
            runs.append(range(rows[line], rows[line] + 1))
            taken.append(row)
    here = range(taken[0], taken[-1] + 1)
    printed = [new for _, new in between(zip(taken, taken, strict=True), here, here)]
    spent = SENTENCE_COST + _NUMBER_COST * (len(runs) + len(printed))
    if len(taken) < max(_FEWEST_ROWS, len(here) // 2) or 2 * spent > cost(sheet.new[row] for row in taken):
        yield hunk
        return
    path = origin.old_path
    sentence = f"copied line by line from {printable(path)}:{','.join(map(numbers, runs))}"
    sheet.tell(sentence, Fold("copied", here, range(0), (path, runs[0]), is_named=True))
    nothing = range(hunk.old.stop, hunk.old.stop)
    if hunk.old or hunk.new.start < here.start:
        yield hunk._replace(new=range(hunk.new.start, here.start))
    yield from (Hunk(sheet, nothing, new, is_inside_block=True, stands_alone=True) for new in printed)
    if here.stop < hunk.new.stop:
        yield Hunk(sheet, nothing, range(here.stop, hunk.new.stop))


def _is_telling(line: str) -> bool:
    return len(line.strip()) >= _SHORTEST_ROW
