"""The context between being chosen and being written. Rows count from 0."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from crg_ci.graph.model import FileGraph
from crg_ci.options import Detail
from crg_ci.report import Confidence

Role = Literal["changed", "scope", "callers", "callees", "tests", "framing"]
Relation = Literal["callers", "users", "dangling", "stale imports", "callees"]
Mark = Literal["+", "-", " ", "~"]
Place = tuple[str, int]


class Line(NamedTuple):
    mark: Mark
    row: int
    """In the new file; for a removed line, where it would be. In a deleted file, where it was."""
    text: str
    old_row: int | None = None


class Excerpt(NamedTuple):
    file: FileGraph
    notes: tuple[str, ...]
    lines: tuple[Line, ...]
    is_outline: bool = False
    """Each line is a whole signature, which may stand for several rows."""

    def runs(self) -> Iterator[list[Line]]:
        """Lines that follow each other in the file."""
        run: list[Line] = []
        for line in self.lines:
            if run and (self.is_outline or line.row != run[-1].row + (run[-1].mark != "-")):
                yield run
                run = []
            run.append(line)
        if run:
            yield run


class Neighbour(NamedTuple):
    role: Role
    path: str
    row: int
    confidence: Confidence
    code: str
    within: str | None = None
    via: str | None = None


class Group(NamedTuple):
    """The neighbours of one symbol or file, best first, less those that an excerpt shows."""

    relation: Relation
    subject: str
    note: str
    owner: str
    """The changed file that brought them in."""
    neighbours: tuple[Neighbour, ...]
    left_out: tuple[Neighbour, ...] = ()


class Document(NamedTuple):
    detail: Detail
    excerpts: tuple[Excerpt, ...]
    groups: tuple[Group, ...]
    untested: tuple[str, ...]
    notes: tuple[str, ...]


class Piece(NamedTuple):
    text: str
    role: Role
    owner: str | None = None


class Context(NamedTuple):
    text: str
    pieces: tuple[Piece, ...]
    """The text again, by what it is spent on."""
    shown: frozenset[Place]
    warnings: tuple[str, ...] = ()
