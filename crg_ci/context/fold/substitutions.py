"""The rules that could have turned one line into another. Each holds for the whole line, or is no rule."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from crg_ci.context.fold.align import common_start
from crg_ci.context.fold.indentation import indent_of
from crg_ci.context.fold.pairs import Span, differences, token_bounds
from crg_ci.context.fold.rewrites import Rewrite, call_at, rewrites
from crg_ci.text import is_printable, plural

LONGEST_LINE = 1000
_LONGEST_TEXT = 120
_MOST_IN_A_LINE = 4
_MOST_WIDENINGS = 6
_SHORTEST_INFIX = 3
_NAME_PART = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+|.")
_WORD = re.compile(r"\w")


class Replacement(NamedTuple):
    old: str
    new: str

    @property
    def head(self) -> str:
        return self.old

    @property
    def wording(self) -> str:
        return f"`{self.old}` becomes `{self.new}`" if self.new else f"`{self.old}` is removed"


class Infix(NamedTuple):
    """A part of names, as `Order` is of `listOrders` and `OrderId`."""

    old: str
    new: str
    is_infix: bool = True
    """Keeps it from equalling a `Replacement` of the same text."""

    @property
    def head(self) -> str:
        return self.old

    @property
    def wording(self) -> str:
        return f"`{self.old}` becomes `{self.new}` (inside names too)"


class Respacing(NamedTuple):
    """One level of indentation, as it was and as it is. With neither, the space at the line's end goes."""

    old_level: str = ""
    new_level: str = ""
    is_respacing: bool = True
    """Keeps it from equalling a `Replacement` of the same text."""

    @property
    def wording(self) -> str:
        if not self.old_level:
            return "whitespace at the end of the line is removed"
        old, new = (plural(len(level), "tab" if level == "\t" else "space") for level in self[:2])
        return f"each level of indentation was {old} and is now {new}"


Rewording = Replacement | Infix | Rewrite
Substitution = Rewording | Respacing


def respacing(old: str, new: str) -> Respacing | None:
    if old.rstrip(" \t") == new:
        return Respacing()
    was, now = indent_of(old), indent_of(new)
    if old[len(was) :] != new[len(now) :]:
        return None
    for old_level in ("\t", "  ", "   ", "    ", " " * 8):
        levels = (len(was) - len(was.lstrip(old_level))) // len(old_level)
        rest = was[levels * len(old_level) :]
        for new_level in ("\t", "  ", "   ", "    ", " " * 8):
            if levels and new_level * levels + rest == now:
                return Respacing(old_level, new_level)
    return None


@lru_cache(maxsize=4096)
def replacements(old: str, new: str) -> tuple[tuple[Rewording, ...], ...]:
    """Ways to explain the line: its differences with the words around them, joined, or as they are."""
    if max(len(old), len(new)) > LONGEST_LINE or old.split() == new.split():
        return ()
    spans = differences(old, new)
    ways: list[tuple[Rewording, ...]] = []
    for way in dict.fromkeys(_joined(old, spans, reach) for reach in (0, 1, 2)):
        if len(way) <= _MOST_IN_A_LINE:
            ways.append(tuple(dict.fromkeys(_widened(old, new, pair, way) for pair in way)))
    if len(spans) == 1 and ways[0][0].old != old[slice(*spans[0][0])]:
        ways.append((_widened(old, new, spans[0], spans, rightwards=True),))
    ways.append(tuple(dict.fromkeys(Replacement(old[slice(*was)], new[slice(*now)]) for was, now in spans)))
    infixes = [_infix(old[slice(*was)], new[slice(*now)]) for was, now in spans]
    if all(infixes):
        ways.append(tuple(dict.fromkeys(filter(None, infixes))))
    if len(spans) > 1:
        ways += [(rule,) for rule in rewrites(old, new, spans[0][0][0], spans[-1][0][1])]
    return tuple(
        way
        for way in dict.fromkeys(ways)
        if len(way) <= _MOST_IN_A_LINE and all(map(_is_plain, way)) and applied(way, old) == new
    )


def applied(rules: Sequence[Rewording], line: str) -> str:
    """All at once, wherever the old text stands as whole words, and within the arguments that are kept."""
    found = [(at, rule) for rule in rules for at in places(rule.head, line, isinstance(rule, Infix))]
    found.sort(key=lambda each: (each[0], -len(each[1].old)))
    parts, end = [], 0
    for at, rule in found:
        if at < end:
            continue
        if not isinstance(rule, Rewrite):
            parts += [line[end:at], rule.new]
            end = at + len(rule.old)
        elif (call := call_at(line, at, rule.head)) and call.form == rule.old:
            parts += [line[end:at], rule.filled([applied(rules, each) for each in call.arguments])]
            end = call.stop
    return "".join(parts) + line[end:]


def places(text: str, line: str, anywhere: bool = False) -> Iterator[int]:
    at = line.find(text)
    while at >= 0:
        if anywhere or not (_is_inside_a_word(line, at) or _is_inside_a_word(line, at + len(text))):
            yield at
        at = line.find(text, at + 1)


def _is_inside_a_word(line: str, at: int) -> bool:
    return bool(at and _WORD.match(line, at - 1) and _WORD.match(line, at))


def _infix(old: str, new: str) -> Infix | None:
    """Two names, less the words that they start and end with alike, and less a plural's ending."""
    if not (old.isidentifier() and new.isidentifier()):
        return None
    olds, news = _NAME_PART.findall(old), _NAME_PART.findall(new)
    start = common_start(olds, news)
    end = common_start(olds[start:][::-1], news[start:][::-1])
    old, new = ("".join(parts[start : len(parts) - end]) for parts in (olds, news))
    if old.endswith("s") and new.endswith("s"):
        old, new = old[:-1], new[:-1]
    return Infix(old, new) if len(old) >= _SHORTEST_INFIX and new else None


def _joined(old: str, spans: Iterable[tuple[Span, Span]], reach: int) -> tuple[tuple[Span, Span], ...]:
    """With `reach` 0, across a mark; with 1, across a word too; with 2, across anything."""
    joined: list[tuple[Span, Span]] = []
    for was, now in spans:
        if joined:
            gap = old[joined[-1][0][1] : was[0]]
            if reach == 2 or (len(re.findall(r"\w+", gap)) <= reach and len(gap) <= (1, 20)[reach]):
                first_was, first_now = joined.pop()
                was, now = (first_was[0], was[1]), (first_now[0], now[1])
        joined.append((was, now))
    return tuple(joined)


def _widened(
    old: str, new: str, pair: tuple[Span, Span], others: Sequence[tuple[Span, Span]], rightwards: bool = False
) -> Replacement:
    """With enough around it to hold a word, and to stand nowhere that the line is unchanged."""
    (start, stop), (new_start, new_stop) = pair
    bounds = token_bounds(old)
    first, last = bisect_left(bounds, start), bisect_left(bounds, stop)
    for _ in range(_MOST_WIDENINGS):
        text = old[bounds[first] : bounds[last]]
        if _WORD.search(text) and all(
            any(at <= was[0] and was[1] <= at + len(text) for was, _ in others) for at in places(text, old)
        ):
            break
        follows_a_word = (
            first and not rightwards and _WORD.search(old[bounds[max(first - 2, 0)] : bounds[first]])
        )
        if last == len(bounds) - 1 or (follows_a_word and start - bounds[first] <= 20):
            first = max(first - 1, 0)
        else:
            last += 1
    before, after = old[bounds[first] : start], old[stop : bounds[last]]
    return Replacement(before + old[start:stop] + after, before + new[new_start:new_stop] + after)


def _is_plain(rule: Rewording) -> bool:
    """One that opens or closes a bracket is only half of an edit."""
    text = rule.old + rule.new
    return (
        bool(rule.old.strip())
        and max(len(rule.old), len(rule.new)) <= _LONGEST_TEXT
        and _open_brackets(rule.old) == _open_brackets(rule.new)
        and is_printable(text)
        and "`" not in text
    )


def _open_brackets(text: str) -> int:
    return sum(map(text.count, "([{")) - sum(map(text.count, ")]}"))
