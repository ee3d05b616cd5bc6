"""The change as text: each edit's lines, and what all of them remove and add."""

from codecs import BOM_UTF8
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from crg_ci.graph import limits
from crg_ci.graph.model import FileGraph
from crg_ci.graph.references.related.kinds import is_prose, is_quotable
from crg_ci.repo.model import Blob
from crg_ci.syntax.languages import is_test_path
from crg_ci.words import all_words

LONGEST_LINE = 400
"""Longer lines are data or minified code, which resemble anything."""
_ROWS_AROUND = 4


class TextEdit(NamedTuple):
    """Its lines are without their indentation."""

    path: str
    rows: range
    """In the new file."""
    old: tuple[bytes, ...]
    new: tuple[bytes, ...]
    above: tuple[bytes, ...]
    """A few lines before it, the nearest first."""
    below: tuple[bytes, ...]

    def row_of(self, offset: int) -> int:
        """That many lines into it, or as far as it goes."""
        return self.rows.start + min(offset, max(len(self.rows) - 1, 0))


class Edits:
    def __init__(self, files: Sequence[FileGraph], limits_met: limits.LimitsMet) -> None:
        self.files = sorted((file for file in files if is_quotable(file.change.path)), key=_importance)
        by_file = [list(_edits_of(file)) for file in self.files]
        self.times_removed = Counter(line for edit in chain(*by_file) for line in edit.old)
        """These two count lines in the files that were there before, and still are."""
        self.times_added = Counter(line for edit in chain(*by_file) for line in edit.new)
        turns = [(turn, edit) for edits in by_file for turn, edit in enumerate(edits)]
        turns.sort(key=lambda pair: (is_test_path(pair[1].path) or is_prose(pair[1].path), pair[0]))
        in_turns = [edit for _, edit in turns]
        self.studied = in_turns[: limits.RELATED_EDITS.most]
        """Those that are looked at closely. Every file gets its turn, and product code goes first."""
        for edit in in_turns[limits.RELATED_EDITS.most :]:
            limits_met.note(limits.RELATED_EDITS, edit.path)

    def gone(self, names: set[bytes]) -> set[bytes]:
        """Those of the words that no added line holds."""
        new_files = (file.change.new.data for file in self.files if file.change.new and not file.change.old)
        for text in chain([b"\n".join(self.times_added)], new_files):
            if not names:
                break
            names = names.difference(all_words(text.removeprefix(BOM_UTF8)))
        return names


def _importance(file: FileGraph) -> tuple[bool, bool]:
    return is_test_path(file.change.path), file.language is None


def _edits_of(file: FileGraph) -> Iterator[TextEdit]:
    change = file.change
    if not (change.old and change.new and change.edits):
        return
    old, new = _lines(change.old), _lines(change.new)
    for was, now in change.edits:
        above = _short(new[max(now.start - _ROWS_AROUND, 0) : now.start])[::-1]
        below = _short(new[now.stop : now.stop + _ROWS_AROUND])
        removed, added = _short(old[was.start : was.stop]), _short(new[now.start : now.stop])
        if removed != added:
            yield TextEdit(change.path, now, removed, added, above, below)


def _lines(blob: Blob) -> list[bytes]:
    return blob.data.removeprefix(BOM_UTF8).split(b"\n")


def _short(lines: list[bytes]) -> tuple[bytes, ...]:
    return tuple([line.strip() if len(line) <= LONGEST_LINE else b"" for line in lines])
