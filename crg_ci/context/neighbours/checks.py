"""The few related places that are likely enough to tell the change's author about."""

from typing import NamedTuple

from crg_ci.graph import Graph


class PlaceToCheck(NamedTuple):
    path: str
    line: int
    message: str
    """Completes a sentence that starts with `path:line`. It quotes names, never code."""


def places_to_check(graph: Graph) -> list[PlaceToCheck]:
    return []
