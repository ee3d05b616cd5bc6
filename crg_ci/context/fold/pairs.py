"""Pairs each removed line with the added line that is its edited form, and finds the words that differ."""

import re
from collections.abc import Iterator
from itertools import accumulate, takewhile
from typing import NamedTuple

from crg_ci.context.fold.align import Pair, between, common_start, matches, shared_places, unique_anchors
from crg_ci.context.fold.arrivals import IsSecret
from crg_ci.context.fold.indentation import Shift
from crg_ci.context.fold.sheet import Hunk, Sheet, without_pairs
from crg_ci.context.lines.model import Line

_WORD = re.compile(r"\w+")
_TOKEN = re.compile(r"\w+(?:\.\d\w*)*|\s+|.")
"""A version is one token."""

Span = tuple[int, int]


class Edited(NamedTuple):
    sheet: Sheet
    hunk: Hunk
    old_row: int
    row: int

    @property
    def old(self) -> str:
        return self.hunk.source.old[self.old_row]

    @property
    def shifted(self) -> str | None:
        """The old line, indented as the block around it is."""
        return self.sheet.shifts.get(self.row, Shift()).applied(self.old)

    @property
    def new(self) -> str:
        return self.sheet.new[self.row]

    def holds_secret(self, is_secret: IsSecret) -> bool:
        removed, added = Line("-", self.row, self.old, self.old_row), Line("+", self.row, self.new)
        return is_secret(self.hunk.source.change, removed) or is_secret(self.sheet.change, added)

    def is_wrapped_anew(self) -> bool:
        """Whether a word at one of its ends has changed places with a line beside it."""
        old_words, new_words = _WORD.findall(self.old), _WORD.findall(self.new)
        for ours, theirs, lines, row, rows in (
            (old_words, new_words, self.sheet.new, self.row, self.hunk.new),
            (new_words, old_words, self.hunk.source.old, self.old_row, self.hunk.old),
        ):
            for end, beside in ((-1, row + 1), (0, row - 1)):
                if (
                    beside in rows
                    and ours
                    and ours[end] not in theirs
                    and ours[end] in _WORD.findall(lines[beside])
                ):
                    return True
        return False


def edited_lines(sheet: Sheet) -> Iterator[Edited]:
    for hunk in sheet.hunks:
        if hunk.old and hunk.new:
            yield from (Edited(sheet, hunk, *pair) for pair in _paired(sheet, hunk))


def take_out(sheet: Sheet, lines: list[Edited]) -> None:
    """They have been told, and are in order."""
    pairs: dict[Hunk, list[Pair]] = {}
    for line in lines:
        pairs.setdefault(line.hunk, []).append((line.old_row, line.row))
    sheet.hunks = [rest for hunk in sheet.hunks for rest in without_pairs(hunk, pairs.get(hunk, ()))]


def _paired(sheet: Sheet, hunk: Hunk) -> list[Pair]:
    if len(hunk.old) == len(hunk.new) == 1:
        return [(hunk.old.start, hunk.new.start)]
    old, new = hunk.source.old, sheet.new
    texts = ((old, hunk.old), (new, hunk.new))
    anchors = unique_anchors(
        shared_places(*([(lines[row].strip(), row) for row in rows] for lines, rows in texts))
    )
    old_words, new_words = ({row: set(_WORD.findall(lines[row])) for row in rows} for lines, rows in texts)

    def are_alike(pair: Pair) -> bool:
        ours, theirs = old_words[pair[0]], new_words[pair[1]]
        return 2 * len(ours & theirs) >= min(len(ours), len(theirs))

    pairs = list(anchors)
    for olds, news in between(anchors, hunk.old, hunk.new):
        words = (
            [(word, row) for row in rows for word in side[row]]
            for side, rows in ((old_words, olds), (new_words, news))
        )
        by_words = list(filter(are_alike, unique_anchors(shared_places(*words)))) if olds and news else []
        pairs += by_words
        for left, right in between(by_words, olds, news):
            top = list(zip(left, right, strict=False))
            if len(left) != len(right):
                top = list(takewhile(are_alike, top))
                pairs += takewhile(
                    are_alike, zip(left[len(top) :][::-1], right[len(top) :][::-1], strict=False)
                )
            pairs += top
    return sorted(pairs)


def differences(old: str, new: str) -> list[tuple[Span, Span]]:
    """The characters that differ, widened to whole words."""
    olds, news = _TOKEN.findall(old), _TOKEN.findall(new)
    start = common_start(olds, news)
    end = common_start(olds[start:][::-1], news[start:][::-1])
    a, b = range(start, len(olds) - end), range(start, len(news) - end)
    old_at, new_at = (list(accumulate(map(len, tokens), initial=0)) for tokens in (olds, news))
    gaps = between(matches(olds, news, a, b), a, b)
    return [((old_at[x.start], old_at[x.stop]), (new_at[y.start], new_at[y.stop])) for x, y in gaps]


def token_bounds(line: str) -> list[int]:
    return list(accumulate(map(len, _TOKEN.findall(line)), initial=0))
