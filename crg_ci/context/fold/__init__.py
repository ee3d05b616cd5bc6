"""Tells mechanical edits in a line, in place of their lines. docs/fold.md describes what is told."""

from collections.abc import Callable, Sequence

from crg_ci.context.lines.model import Excerpt, Line
from crg_ci.graph import Graph
from crg_ci.options import Options
from crg_ci.repo.model import FileChange, Snapshot


def fold(
    excerpts: Sequence[Excerpt],
    graph: Graph,
    options: Options,
    count: Callable[[str], int],
    is_secret: Callable[[FileChange, Line], bool],
    before: Snapshot | None = None,
) -> tuple[list[Excerpt], tuple[tuple[str, int], ...]]:
    """The excerpts, folded where that is shorter, and the tokens that each kind of folding saved."""
    return list(excerpts), ()
