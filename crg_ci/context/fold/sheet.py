"""A changed file while it is being folded. Each step takes hunks away, and tells what they held."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from crg_ci.context.fold.align import between
from crg_ci.context.fold.indentation import Shift
from crg_ci.context.lines.model import Fold, Line
from crg_ci.graph.model import FileGraph
from crg_ci.repo.model import Edit
from crg_ci.text import split_lines

SENTENCE_COST = 14
"""About the tokens of a line that tells a fold, with the line number that has to follow it."""


class Hunk(NamedTuple):
    """Lines that are still to be printed."""

    source: "Sheet"
    """Whose old rows these are: another file's, for an edit inside a block that came from there."""
    old: range
    new: range
    is_inside_block: bool = False
    stands_alone: bool = False
    """Rows of data or prose, which need none around them."""
    shortened: str = ""
    """For one such row, the part of its old text that is printed."""


class Sheet:
    def __init__(self, file: FileGraph) -> None:
        self.file, self.change, self.path = file, file.change, file.change.path
        self.edits: tuple[Edit, ...] = file.change.edits
        """Every difference, printed or told."""
        self.hunks = [Hunk(self, *edit) for edit in self.edits]
        self.told: list[Line] = []
        self.notes: list[str] = []
        self.shifts: dict[int, Shift] = {}
        """For the new rows within a block that is told as indented anew."""

    @cached_property
    def old(self) -> list[str]:
        return split_lines(self.change.old.data) if self.change.old else []

    @cached_property
    def new(self) -> list[str]:
        return split_lines(self.change.new.data) if self.change.new else []

    @cached_property
    def as_it_is_now(self) -> "Sheet":
        """Has this one's new lines as its old ones, for the blocks that repeat them."""
        return Sheet(self.file._replace(change=self.change._replace(old=self.change.new, edits=())))

    @cached_property
    def has_mixed_endings(self) -> bool:
        """Then no note says which line has which, and lines that read the same may differ."""
        data = self.change.new.data if self.change.new else b""
        return 0 < data.count(b"\r\n") < data.count(b"\n")

    @property
    def old_path(self) -> str:
        return self.change.old_path or self.path

    @property
    def is_folded(self) -> bool:
        has_lone_rows = any(hunk.stands_alone for hunk in self.hunks)
        is_only_noted = bool(self.change.old and self.change.new and not self.edits)
        is_told = bool(self.told or self.notes or has_lone_rows or is_only_noted)
        return is_told or self.edits is not self.change.edits

    def tell(self, sentence: str, fold: Fold) -> None:
        old_row = None if fold.rows else fold.old_rows.start
        self.told.append(Line("=", fold.rows.start, sentence, old_row, fold=fold))

    def removed(self, hunk: Hunk) -> list[str]:
        return hunk.source.old[hunk.old.start : hunk.old.stop]

    def added(self, hunk: Hunk) -> list[str]:
        return self.new[hunk.new.start : hunk.new.stop]

    def cost_of(self, old: range, new: range) -> int:
        return cost(self.old[old.start : old.stop]) + cost(self.new[new.start : new.stop])


def cost(lines: Iterable[str]) -> int:
    """About the tokens of these lines, reckoned so that the choice of tokenizer changes no fold."""
    return sum(len(line.strip()) // 4 + 2 for line in lines)


def without_pairs(hunk: Hunk, pairs: Iterable[tuple[int, int]]) -> Iterator[Hunk]:
    """What is left of a hunk around some of its old and new rows, which are in order."""
    return (hunk._replace(old=old, new=new) for old, new in between(pairs, hunk.old, hunk.new))
