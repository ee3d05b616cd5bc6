"""Unchanged lines that still read as an edited line did: the same edit, not made there.

An edit is known by the phrases that it takes away, each three tokens long. `send(fd, size)` to
`send(fd, used)` takes away `fd , size` and `, size )`. A twin holds such phrases, and much of the rest.
An insertion takes nothing away, so its twins are the copies of the line above it that lack the new lines.
"""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from crg_ci.graph.references.related.edits import Edits, TextEdit
from crg_ci.graph.references.related.spelling import is_comment, is_import, is_name, oddness, tokens
from crg_ci.graph.references.related.texts import Line, Texts
from crg_ci.graph.relations import Evidence, Related

Phrase = tuple[bytes, ...]

# A longer edit is a rewrite or a removal, which nobody repeats line by line.
_LONGEST_EDIT = 12
_LINES_AN_EDIT = 4
_LEAST_ODDNESS = 5
_LEAST_LIKENESS = 0.2
_MOST_RIVALS = 12


class _Pattern(NamedTuple):
    edit: TextEdit
    row: int
    line: bytes
    lost: frozenset[Phrase]
    gained: frozenset[Phrase]
    words: tuple[bytes, ...]
    """Its oddest, which a twin is found by."""


class Twins:
    def __init__(self, edits: Edits) -> None:
        self._patterns: dict[tuple[bytes, bool], _Pattern] = {}
        self._times_lost: Counter[Phrase] = Counter()
        self._times_added = Counter(line for edit in edits if not edit.old for line in set(edit.new))
        added = {line for edit in edits for line in edit.new}
        for edit in edits:
            if len(edit.old) <= _LONGEST_EDIT:
                for pattern in _rewritten(edit, added) if edit.old else _inserted(edit):
                    self._times_lost.update(pattern.lost)
                    self._patterns.setdefault((pattern.line, not edit.old), pattern)

    def wanted(self) -> Iterator[tuple[str, bytes]]:
        patterns = sorted(self._patterns.values(), key=lambda pattern: not pattern.edit.old)
        return ((pattern.edit.path, word) for pattern in patterns for word in pattern.words)

    def find(self, texts: Texts) -> Iterator[Related]:
        for pattern in self._patterns.values():
            path = pattern.edit.path
            lines = dict.fromkeys(
                line for word in pattern.words for line in texts.anywhere(word) or texts.in_file(path, word)
            )
            is_common = all(texts.anywhere(word) is None for word in pattern.words)
            found = (
                self._unedited(pattern, list(lines))
                if pattern.edit.old
                else self._lacking(pattern, list(lines), texts)
            )
            for line, evidence in found:
                if is_common:
                    evidence = evidence._replace(signs=(*evidence.signs, "common"))
                if evidence.rivals <= _MOST_RIVALS:
                    yield Related("twins", "", path, pattern.row, line.path, line.row, line.code, evidence)

    def _unedited(self, pattern: _Pattern, lines: list[Line]) -> Iterator[tuple[Line, Evidence]]:
        alike = []
        for line in lines:
            phrases = _phrases(line.text)
            if (held := phrases & pattern.lost) and len(phrases & pattern.gained) < len(held):
                likeness = (_likeness(pattern.line, line.text) * len(held) / len(pattern.lost)) ** 0.5
                if likeness >= _LEAST_LIKENESS:
                    alike.append((likeness, line, held))
        alike.sort(key=lambda each: -each[0])
        del alike[2 * _MOST_RIVALS :]
        for likeness, line, held in alike:
            signs: tuple[str, ...] = ("equal",) if line.text == pattern.line else ()
            signs += ("rewritten",) if pattern.edit.new else ()
            signs += ("import",) if is_import(line.text) else ()
            edited = max(self._times_lost[phrase] for phrase in held)
            rivals = sum(other >= 0.85 * likeness for other, *_ in alike)
            yield line, Evidence(signs, edited, rivals, likeness)

    def _lacking(self, pattern: _Pattern, lines: list[Line], texts: Texts) -> Iterator[tuple[Line, Evidence]]:
        edit = pattern.edit
        news = max(edit.new, key=len)
        copies = [
            line for line in lines if line.text == edit.above and line[:2] != (edit.path, edit.rows.start - 1)
        ]
        if len(copies) <= _MOST_RIVALS:
            lacking = [line for line in copies if news not in texts.below(line, len(edit.new) + 2)]
            for line in lacking:
                yield line, Evidence(("inserted",), self._times_added[news], len(lacking))


def _rewritten(edit: TextEdit, added: set[bytes]) -> Iterator[_Pattern]:
    if b"".join(b"".join(edit.old).split()) == b"".join(b"".join(edit.new).split()):
        return
    before = frozenset().union(*map(_phrases, edit.old))
    after = frozenset().union(*map(_phrases, edit.new[: 3 * _LONGEST_EDIT]))
    patterns = []
    for index, line in enumerate(edit.old):
        lost = _phrases(line) - after
        if line not in added and not is_comment(line) and (words := _oddest(line, lost)):
            row = min(edit.rows.start + index, max(edit.rows.start, edit.rows.stop - 1))
            patterns.append(_Pattern(edit, row, line, lost, after - before, words))
    patterns.sort(key=lambda pattern: -oddness(pattern.words[0]))
    yield from patterns[:_LINES_AN_EDIT]


def _inserted(edit: TextEdit) -> Iterator[_Pattern]:
    words = _oddest(edit.above, _phrases(edit.above))
    if words and len(edit.new) <= _LONGEST_EDIT and not (is_comment(edit.above) or is_import(edit.above)):
        yield _Pattern(edit, edit.rows.start, edit.above, frozenset(), frozenset(), words[:1])


def _oddest(line: bytes, lost: frozenset[Phrase]) -> tuple[bytes, ...]:
    """The oddest word where the line was edited, and the oddest of all."""
    words = [
        word
        for word in tokens(line)
        if is_name(word) and oddness(word) >= _LEAST_ODDNESS and word[:1] not in b":-=!<>"
    ]
    if not lost or not words:
        return ()
    times = Counter(word for phrase in lost for word in phrase)
    edited = max(words, key=lambda word: oddness(word) * times[word])
    return tuple(dict.fromkeys((edited, max(words, key=oddness))))


@lru_cache(maxsize=4096)
def _phrases(line: bytes) -> frozenset[Phrase]:
    padded = [b"", *tokens(line), b""]
    return frozenset(zip(padded, padded[1:], padded[2:], strict=False))


def _likeness(line: bytes, other: bytes) -> float:
    """The share of their text that stands in both, so that a long name counts for more than a bracket."""
    one, two = ({phrase[1] for phrase in _phrases(each)} for each in (line, other))
    return sum(map(len, one & two)) / sum(map(len, one | two))
