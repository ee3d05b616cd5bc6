"""Lines that still hold a name, key, flag or file name that the change removes or replaces."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from crg_ci.graph.model import FileGraph
from crg_ci.graph.references.related.edits import Edits, TextEdit
from crg_ci.graph.references.related.spelling import (
    defined_by,
    is_comment,
    is_compound,
    is_import,
    is_name,
    may_declare,
    oddness,
    tokens,
)
from crg_ci.graph.references.related.texts import Texts
from crg_ci.graph.relations import Evidence, Related
from crg_ci.text import decode
from crg_ci.words import all_words, search_word

_KEY = rb"(?<![\w.-])(?:--)?[A-Za-z]\w*(?:-\w+)+|--[a-z]\w+|(?<=[\"'`])[A-Za-z]\w*(?:[.:]\w+)+(?=[\"'`])"
_LEAST_ODDNESS = 5
_ODD_ENOUGH_ALONE = 10
_MOST_RIVALS = 30


class _Gone(NamedTuple):
    name: bytes
    path: str
    row: int
    signs: tuple[str, ...]

    @property
    def word(self) -> bytes:
        return search_word(decode(self.name))


class Leftovers:
    def __init__(self, edits: Edits) -> None:
        self._edits = edits
        self._keys = Counter(key for edit in edits for key in re.findall(_KEY, b"\n".join(edit.old)))
        added_keys = {key for edit in edits for key in re.findall(_KEY, b"\n".join(edit.new))}
        self._back = edits.added_words | added_keys
        self._gone: dict[bytes, _Gone] = {}
        for file in edits.files:
            for gone in (*self._definitions(file), *self._file_name(file)):
                self._gone.setdefault(gone.name, gone)
        for edit in edits:
            for gone in self._words(edit):
                if len(gone.signs) > len(self._gone.setdefault(gone.name, gone).signs):
                    self._gone[gone.name] = gone

    def wanted(self) -> Iterator[tuple[str, bytes]]:
        return (
            (gone.path, gone.word) for gone in sorted(self._gone.values(), key=lambda gone: -len(gone.signs))
        )

    def find(self, texts: Texts) -> Iterator[Related]:
        for gone in self._gone.values():
            lines = texts.anywhere(gone.word) or []
            if gone.name != gone.word:
                whole = re.compile(rb"(?<![\w-])%b(?![\w-])" % re.escape(gone.name))
                lines = [line for line in lines if whole.search(line.text)]
            if len(lines) > _MOST_RIVALS:
                continue
            defining = [
                line
                for line in lines
                if gone.name in defined_by(line.text) or may_declare(line.text, gone.name)
            ]
            signs = gone.signs + (("defined elsewhere",) if defining else ())
            signs += ("kept here",) if any(line.path == gone.path for line in lines) else ()
            signs += () if is_compound(gone.name) else ("plain word",)
            edited = max(self._edits.removed_words[gone.name], self._keys[gone.name], 1)
            for line in lines:
                own = signs + (("import",) if is_import(line.text) else ())
                evidence = Evidence(own, edited, len(lines))
                yield Related(
                    "leftovers",
                    decode(gone.name),
                    gone.path,
                    gone.row,
                    line.path,
                    line.row,
                    line.code,
                    evidence,
                )

    def _definitions(self, file: FileGraph) -> Iterator[_Gone]:
        for symbol in file.symbols:
            definition = symbol.previous or symbol.definition
            name = search_word(definition.name)
            if symbol.change in ("removed", "renamed") and self._is_telling(name):
                yield _Gone(name, symbol.path, symbol.definition.row, ("definition", "declared"))

    def _file_name(self, file: FileGraph) -> Iterator[_Gone]:
        change = file.change
        name = (change.old_path or change.path).rpartition("/")[2]
        if change.new is None or name != change.path.rpartition("/")[2]:
            yield _Gone(name.encode("utf-8", "replace"), change.path, 0, ("file", "declared"))

    def _words(self, edit: TextEdit) -> Iterator[_Gone]:
        slots = None
        for line in edit.old:
            names = [name for name in (*all_words(line), *re.findall(_KEY, line)) if self._is_telling(name)]
            if not names or is_comment(line):
                continue
            if slots is None:
                kept = set(all_words(b" ".join(edit.old)))
                slots = {slot for new in edit.new for word, slot in _slots(new) if word not in kept}
            replaced = {word for word, slot in _slots(line) if slot in slots}
            declared = defined_by(line)
            for name in names:
                signs: tuple[str, ...] = ("replaced",) if name in replaced else ()
                signs += ("declared",) if name in declared else ()
                signs += ("quoted",) if re.search(rb"[\"'`]%b[\"'`]" % re.escape(name), line) else ()
                if signs or (is_compound(name) and oddness(name) >= _ODD_ENOUGH_ALONE):
                    yield _Gone(name, edit.path, edit.rows.start, signs)

    def _is_telling(self, name: bytes) -> bool:
        return name not in self._back and is_name(name) and oddness(name) >= _LEAST_ODDNESS


def _slots(line: bytes) -> Iterator[tuple[bytes, tuple[bytes, bytes]]]:
    """Each word, with the tokens on either side of it."""
    padded = [b"", *tokens(line), b""]
    for before, word, after in zip(padded, padded[1:], padded[2:], strict=False):
        if word[:1].isalpha() or word[:1] == b"_":
            yield word, (before, after)
