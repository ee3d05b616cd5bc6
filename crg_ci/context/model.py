"""The context between being chosen and being written. Rows count from 0."""

from typing import NamedTuple

from crg_ci.context.lines.model import Excerpt
from crg_ci.context.neighbours.model import Group, Place
from crg_ci.context.pieces import Piece
from crg_ci.options import Detail
from crg_ci.report import SkippedFile


class Document(NamedTuple):
    detail: Detail
    excerpts: tuple[Excerpt, ...]
    groups: tuple[Group, ...]
    untested: tuple[str, ...]
    notes: tuple[str, ...]
    skipped: tuple[SkippedFile, ...] = ()
    intent: str = ""


class Context(NamedTuple):
    text: str
    pieces: tuple[Piece, ...]
    """The text again, by what it is spent on."""
    shown: frozenset[Place]
    warnings: tuple[str, ...] = ()
    complete: bool = True
    """False where changed lines were dropped: under `--detail outline`, or to fit `--cap`."""
    folded: tuple[tuple[str, int], ...] = ()
    """The tokens that each kind of folding saved."""
    masked: int = 0
    """How many likely credentials the text masks."""
    uncapped: "Context | None" = None
    """What would have been printed, where `--cap` cut anything. The gate judges this one."""
