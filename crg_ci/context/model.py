"""The context between being chosen and being written. Rows count from 0."""

from typing import NamedTuple

from crg_ci.context.lines.model import Excerpt
from crg_ci.context.neighbours.model import Group, Place
from crg_ci.context.pieces import Piece
from crg_ci.options import Detail


class Document(NamedTuple):
    detail: Detail
    excerpts: tuple[Excerpt, ...]
    groups: tuple[Group, ...]
    untested: tuple[str, ...]
    notes: tuple[str, ...]


class Context(NamedTuple):
    text: str
    pieces: tuple[Piece, ...]
    """The text again, by what it is spent on."""
    shown: frozenset[Place]
    warnings: tuple[str, ...] = ()
