"""Places outside the changed lines. Rows count from 0."""

from typing import Literal, NamedTuple

from crg_ci.context.pieces import Role
from crg_ci.graph.relations import Evidence
from crg_ci.report import Confidence

Relation = Literal["callers", "users", "dangling", "stale imports", "callees"]
Place = tuple[str, int]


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


class Spare(NamedTuple):
    """Unchanged lines of a changed file, which its excerpt gains together if they earn their tokens."""

    kind: str
    changed_at: int
    lines: tuple[tuple[int, str], ...]
    """Each row, with its text."""
    evidence: Evidence = Evidence()
