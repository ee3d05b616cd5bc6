"""Finds runs of added lines that stand somewhere else too, perhaps indented anew or edited on the way."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from crg_ci.context.fold.align import Pair, between, matches
from crg_ci.context.fold.indentation import Shift, shift_between
from crg_ci.context.fold.sheet import Sheet

_SEED_ROWS = 3
_MOST_CANDIDATES = 8
"""For one seed. In a file of near-equal lines there would be thousands."""
_LONGEST_EDIT = 12
_TELLING_LENGTH = 24
_SURE_ROWS = 6
_LONE_SEED_LENGTH = 16
_FEWEST_REPEATS = 3
_WORD = re.compile(r"\w+")
_TOKEN = re.compile(r"\w+|\S")


class Origin:
    """A text that blocks may come from, and the rows of it that they may take."""

    def __init__(self, sheet: Sheet, lines: Sequence[str], free: set[int]) -> None:
        self.sheet, self.lines, self.free = sheet, lines, free


class Block(NamedTuple):
    origin: Origin
    shift: Shift
    pairs: list[Pair]
    """The rows that are the same there and here. Those in between were edited on the way."""

    @property
    def there(self) -> range:
        return range(self.pairs[0][0], self.pairs[-1][0] + 1)

    @property
    def here(self) -> range:
        return range(self.pairs[0][1], self.pairs[-1][1] + 1)

    def edits(self) -> list[tuple[range, range]]:
        return list(between(self.pairs, self.there, self.here))

    def repeated_edits(self, lines: Sequence[str]) -> list[tuple[range, range]]:
        """Those that trade the same words as others do, so that a rule is likely to tell them."""

        def traded(at: int, row: int) -> frozenset[str]:
            return frozenset(_TOKEN.findall(self.origin.lines[at])) ^ frozenset(_TOKEN.findall(lines[row]))

        trades = {edit: list(map(traded, *edit)) for edit in self.edits() if len(edit[0]) == len(edit[1])}
        uses = Counter(trade for own in trades.values() for trade in own if trade)
        return [edit for edit, own in trades.items() if all(uses[trade] >= _FEWEST_REPEATS for trade in own)]


MaySeed = Callable[[Origin, int, Shift], bool]


class Index:
    def __init__(self, has_lone_seeds: bool = False) -> None:
        """With lone seeds, it also finds a block in which a rename has left no three rows together."""
        self._has_lone_seeds = has_lone_seeds
        self._places: dict[tuple[str, ...], deque[tuple[Origin, int]]] = defaultdict(deque)

    def add(self, origin: Origin, rows: range, wanted: set[str] | None = None) -> None:
        """`wanted` are the lines that will be looked for, stripped."""
        texts = list(map(str.strip, origin.lines[rows.start : rows.stop]))
        for row, seed in zip(rows, zip(texts, texts[1:], texts[2:], strict=False), strict=False):
            if seed[0] and (wanted is None or wanted.issuperset(seed)):
                self._places[seed].append((origin, row))
        for row, text in zip(rows, texts, strict=True) if self._has_lone_seeds else ():
            if len(text) >= _LONE_SEED_LENGTH and (wanted is None or text in wanted):
                self._places[text,].append((origin, row))

    def blocks(self, lines: Sequence[str], rows: range, may_seed: MaySeed) -> Iterator[Block]:
        """In order. The caller may take a block's rows from its origin before it asks for the next."""
        floor = row = rows.start
        while row + _SEED_ROWS <= rows.stop:
            seed = self._longest(lines, row, rows.stop, may_seed)
            if seed is None and self._has_lone_seeds:
                seed = self._longest(lines, row, rows.stop, may_seed, seed_rows=1)
            block = seed and self._grown(seed, lines, range(floor, rows.stop), may_seed)
            if block and len(block.pairs) >= _SEED_ROWS:
                floor = row = block.here.stop
                yield block
            else:
                row += 1

    def _longest(
        self, lines: Sequence[str], row: int, stop: int, may_seed: MaySeed, seed_rows: int = _SEED_ROWS
    ) -> Block | None:
        places = self._places.get(tuple(map(str.strip, lines[row : row + seed_rows])))
        if seed_rows == 1 and places and len(places) > 1:
            return None
        while places and places[0][1] not in places[0][0].free:
            places.popleft()
        best = None
        for origin, at in islice(places or (), _MOST_CANDIDATES):
            shift = shift_between(origin.lines[at], lines[row])
            if shift is not None and may_seed(origin, at, shift):
                block = Block(origin, shift, [])
                block.pairs.extend(_equal_rows(block, lines, at, range(row, stop)))
                if len(block.pairs) >= (len(best.pairs) + 1 if best else seed_rows):
                    best = block
        return best

    def _grown(self, block: Block, lines: Sequence[str], room: range, may_seed: MaySeed) -> Block:
        for step in (-1, 1):
            block.pairs.reverse()
            while True:
                at, row = block.pairs[-1]
                ahead = range(row + step, room.stop if step > 0 else room.start - 1, step)
                if more := list(_equal_rows(block, lines, at + step, ahead)):
                    block.pairs.extend(more)
                    continue
                rival = step > 0 and self._longest(
                    lines, row + 1, min(row + 1 + _SURE_ROWS, room.stop), may_seed
                )
                resumed = _past_an_edit(block, lines, at + step, ahead)
                resumed = self._past_edited_rows(block, lines, at + step, ahead) or resumed
                if not resumed or (rival and len(rival.pairs) == _SURE_ROWS and resumed[1] > row + 1):
                    break
                block.pairs.extend(_within_the_edit(block, lines, (at, row), resumed)[::step])
                block.pairs.append(resumed)
        return block

    def _past_edited_rows(self, block: Block, lines: Sequence[str], at: int, ahead: range) -> Pair | None:
        """The next equal rows, if each up to them has kept most of its words, and stands nowhere else."""
        origin = block.origin
        for row in ahead[:_LONGEST_EDIT]:
            if at not in origin.free:
                break
            if block.shift.applied(origin.lines[at]) == lines[row]:
                return at, row
            old, new = (set(_WORD.findall(line)) for line in (origin.lines[at], lines[row]))
            if 2 * len(old & new) < max(len(old), len(new), 1) or (lines[row].strip(),) in self._places:
                break
            at += ahead.step
        return None


def _equal_rows(block: Block, lines: Sequence[str], at: int, rows: range) -> Iterator[Pair]:
    origin = block.origin
    for row in rows:
        if at not in origin.free or block.shift.applied(origin.lines[at]) != lines[row]:
            return
        yield at, row
        at += rows.step


def _past_an_edit(block: Block, lines: Sequence[str], at: int, ahead: range) -> Pair | None:
    """The nearest rows from which both texts go on alike."""
    origin, step = block.origin, ahead.step
    places: dict[str, int] = {}
    for there in range(at, at + step * _LONGEST_EDIT, step):
        if there not in origin.free:
            break
        places.setdefault(origin.lines[there].strip(), there)
    for index, row in enumerate(ahead[:_LONGEST_EDIT]):
        if (text := lines[row].strip()) and text in places:
            equal = _equal_rows(block, lines, places[text], ahead[index : index + _SEED_ROWS])
            if sum(len(lines[each].strip()) for _, each in equal) >= _TELLING_LENGTH:
                return places[text], row
    return None


def _within_the_edit(block: Block, lines: Sequence[str], one: Pair, other: Pair) -> list[Pair]:
    first, last = sorted((one, other))
    old = [line.strip() for line in block.origin.lines[first[0] + 1 : last[0]]]
    new = [line.strip() for line in lines[first[1] + 1 : last[1]]]
    pairs = (
        (first[0] + 1 + a, first[1] + 1 + b) for a, b in matches(old, new, range(len(old)), range(len(new)))
    )
    return [(at, row) for at, row in pairs if block.shift.applied(block.origin.lines[at]) == lines[row]]


def telling_rows(lines: Sequence[str], pairs: Iterable[Pair]) -> int:
    """How many have a word in them."""
    return sum(any(map(str.isalnum, lines[row])) for _, row in pairs)
