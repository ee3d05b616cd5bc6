"""Where the names on the changed lines are used, and where they are defined."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from crg_ci.graph.model import FileGraph
from crg_ci.graph.references.related.edits import Edits, TextEdit
from crg_ci.graph.references.related.kinds import is_prose
from crg_ci.graph.references.related.spelling import (
    defined_by,
    is_comment,
    is_compound,
    is_import,
    names_in,
    oddness,
)
from crg_ci.graph.references.related.texts import Line, Texts
from crg_ci.graph.relations import Evidence, Related, Relation
from crg_ci.syntax.model import FUNCTION_KINDS
from crg_ci.text import decode

_LINES_AN_EDIT = 20
_NAMES_A_FILE = 40
_MOST_RIVALS = 10
_ODD_ENOUGH_TO_SEARCH = 12


class _Name(NamedTuple):
    word: bytes
    path: str
    row: int
    function: range
    """The rows of the function that it stands in, if any."""
    is_assigned: bool
    is_field: bool
    is_sought: bool
    """In other files too. Where there is a grammar, the callees and callers answer for all but fields."""


class Uses:
    def __init__(self, edits: Edits) -> None:
        self._names: list[_Name] = []
        self._times: Counter[tuple[str, bytes]] = Counter()
        for file in edits.files:
            if not is_prose(file.change.path):
                names: dict[tuple[bytes, range], _Name] = {}
                for name in (
                    name for edit in edits.by_path.get(file.change.path, ()) for name in _names(file, edit)
                ):
                    self._times[name.path, name.word] += 1
                    if name.is_assigned > names.setdefault((name.word, name.function), name).is_assigned:
                        names[name.word, name.function] = name
                ranked = sorted(names.values(), key=lambda name: (not name.is_assigned, -oddness(name.word)))
                self._names += ranked[:_NAMES_A_FILE]

    def wanted(self) -> Iterator[tuple[str, bytes]]:
        return ((name.path, name.word) for name in self._names if name.is_sought)

    def find(self, texts: Texts) -> Iterator[Related]:
        for name in self._names:
            in_file = [line for line in texts.in_file(name.path, name.word) if _is_code(line)]
            local = [line for line in in_file if line.row in name.function]
            yield from self._offer(name, local, ("in function",), len(in_file))
            is_local = (
                name.function
                and not name.is_field
                and any(name.word in defined_by(line.text) for line in local)
            )
            if not is_local and (name.is_field or is_compound(name.word) or not name.function):
                yield from self._offer(
                    name, [line for line in in_file if line.row not in name.function], (), len(in_file)
                )
            if name.is_sought:
                lines = [
                    line
                    for line in texts.anywhere(name.word) or ()
                    if line.path != name.path and _is_code(line)
                ]
                yield from self._offer(name, lines, (), len(lines))

    def _offer(self, name: _Name, lines: list[Line], signs: tuple[str, ...], total: int) -> Iterator[Related]:
        if len(lines) > _MOST_RIVALS:
            return
        signs += ("assigned",) if name.is_assigned else ()
        signs += ("field",) if name.is_field else ()
        signs += () if is_compound(name.word) else ("plain word",)
        signs += ("common",) if total > 3 * _MOST_RIVALS else ()
        for line in lines:
            relation: Relation = "definitions" if name.word in defined_by(line.text) else "uses"
            own = signs + (("later",) if line.path == name.path and line.row > name.row else ())
            evidence = Evidence(own, self._times[name.path, name.word], len(lines))
            yield Related(
                relation, decode(name.word), name.path, name.row, line.path, line.row, line.code, evidence
            )


def _names(file: FileGraph, edit: TextEdit) -> Iterator[_Name]:
    functions = (
        symbol.definition.rows
        for symbol in file.symbols
        if symbol.change != "removed" and symbol.definition.kind in FUNCTION_KINDS
    )
    function = next((rows for rows in functions if edit.rows.start in rows), range(0))
    if function and function.start in edit.rows and function[-1] in edit.rows:
        return
    rows = [*edit.rows[:_LINES_AN_EDIT], *[edit.rows.start] * _LINES_AN_EDIT]
    for row, line in zip(rows, edit.new[:_LINES_AN_EDIT] + edit.old, strict=False):
        if is_comment(line) or is_import(line):
            continue
        assigned = defined_by(line)
        fields = set(re.findall(rb"(?:\.|->|@|\.#)(\w+)\b(?!\()", line))
        for word in dict.fromkeys(names_in(line)):
            is_field = word in fields or (word in assigned and not function)
            is_sought = oddness(word) >= _ODD_ENOUGH_TO_SEARCH and (
                file.language is None or (is_field and word in assigned)
            )
            yield _Name(word, edit.path, row, function, word in assigned, is_field, is_sought)


def _is_code(line: Line) -> bool:
    return not (is_comment(line.text) or is_import(line.text) or is_prose(line.path))
