"""The change as text: each edit's lines, and what all of them remove and add."""

from codecs import BOM_UTF8
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from crg_ci.graph.model import FileGraph
from crg_ci.graph.references.related.kinds import is_quotable
from crg_ci.repo.model import Blob
from crg_ci.syntax.languages import is_test_path
from crg_ci.words import all_words

LONGEST_LINE = 400
"""Longer lines are data or minified code, which resemble anything."""


class TextEdit(NamedTuple):
    path: str
    rows: range
    """In the new file."""
    old: list[bytes]
    new: list[bytes]
    above: bytes
    """The unchanged line before it."""


class Edits:
    def __init__(self, files: Sequence[FileGraph]) -> None:
        # Product code goes first, so that it is the tests that a limit cuts off.
        self.files = sorted(
            (file for file in files if is_quotable(file.change.path)),
            key=lambda file: (is_test_path(file.change.path), file.language is None),
        )
        self.by_path = {
            file.change.path: list(_edits_of(file))
            for file in self.files
            if file.change.old and file.change.new
        }
        """Of the files that were there before, and still are."""
        self.removed_words = Counter(word for edit in self for word in all_words(b"\n".join(edit.old)))
        self.added_words: set[bytes] = set()
        for edit in self:
            self.added_words.update(all_words(b"\n".join(edit.new)))
        for file in self.files if self.removed_words or any(not f.change.new for f in files) else ():
            if file.change.new and not file.change.old:
                self.added_words.update(all_words(file.change.new.data))

    def __iter__(self) -> Iterator[TextEdit]:
        return (edit for edits in self.by_path.values() for edit in edits)


def _edits_of(file: FileGraph) -> Iterator[TextEdit]:
    change = file.change
    old, new = (_lines(change.old), _lines(change.new)) if change.edits else ([], [])
    for edit in change.edits:
        yield TextEdit(
            change.path,
            edit.new,
            [_short(old[row]) for row in edit.old],
            [_short(new[row]) for row in edit.new],
            _short(new[edit.new.start - 1]) if edit.new.start else b"",
        )


def _lines(blob: Blob | None) -> list[bytes]:
    return blob.data.removeprefix(BOM_UTF8).split(b"\n") if blob else []


def _short(line: bytes) -> bytes:
    return line.strip() if len(line) <= LONGEST_LINE else b""
