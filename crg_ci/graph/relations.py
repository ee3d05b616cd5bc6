"""A place that the change may have forgotten, though nothing there calls it. Rows count from 0."""

from typing import Literal, NamedTuple

Relation = Literal["twins", "leftovers", "siblings", "uses", "definitions", "mentions"]


class Related(NamedTuple):
    relation: Relation
    subject: str
    """The name that ties the place to the change; empty where a whole line does."""
    changed_at: int
    """The changed row that it is related to."""
    path: str
    row: int
    code: str
    chance: float
    """An estimate, from 0 to 1, that the place needs an edit too."""
