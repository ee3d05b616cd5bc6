"""The lines of one changed file. Rows count from 0."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from crg_ci.graph.model import FileGraph

Mark = Literal["+", "-", " ", "~"]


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
