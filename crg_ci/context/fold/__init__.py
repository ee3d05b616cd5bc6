"""Tells mechanical edits in a line, in place of their lines. docs/fold.md describes what is told.

Each changed file is a `Sheet` of hunks. The steps below run in turn, each on the hunks that the others left.
"""

from collections.abc import Callable
from typing import NamedTuple

from crg_ci.context.fold.arrivals import Arrivals, IsSecret
from crg_ci.context.fold.copied import fold_copied, fold_duplicated
from crg_ci.context.fold.excerpts import folded_excerpt
from crg_ci.context.fold.long_lines import fold_long_lines
from crg_ci.context.fold.moved import fold_moved
from crg_ci.context.fold.reformatted import fold_reformatted
from crg_ci.context.fold.reordered import fold_reordered
from crg_ci.context.fold.repeated import fold_repeated_lines
from crg_ci.context.fold.repeated_hunks import fold_repeated_hunks
from crg_ci.context.fold.savings import Savings, unfolded_excerpt
from crg_ci.context.fold.sheet import Sheet
from crg_ci.context.lines.model import Excerpt
from crg_ci.graph import Graph
from crg_ci.options import Options
from crg_ci.repo.model import Snapshot
from crg_ci.repo.notebook import is_notebook


class Folding(NamedTuple):
    excerpts: dict[str, Excerpt]
    """By path, for the files in which anything is folded. They are yet to be masked."""
    saved: tuple[tuple[str, int], ...]
    """Tokens, by kind of folding."""


def fold(
    graph: Graph,
    before: Snapshot,
    options: Options,
    count: Callable[[str], int],
    is_secret: IsSecret,
    for_parts: bool = False,
) -> Folding:
    """With `for_parts`, no fold refers to added lines, which another part may hold."""
    sheets = [Sheet(file) for file in graph.files if not is_notebook(file.change.path)]
    surviving = [sheet for sheet in sheets if sheet.change.new]
    savings, arrivals = Savings(sheets, count), Arrivals(graph.parses, is_secret)
    with savings.of("reformatted"):
        for sheet in surviving:
            fold_reformatted(sheet, graph.parses)
    with savings.of("moved"):
        for sheet in surviving:
            fold_reordered(sheet, is_secret)
        fold_moved(sheets, arrivals)
        fold_copied(sheets, arrivals, before)
    with savings.of("repeated"):
        # Rules for words would tell several lines that are replaced alike in bits.
        fold_repeated_hunks(surviving, is_secret, fewest_lines=3)
        fold_repeated_lines(surviving, is_secret)
        fold_repeated_hunks(surviving, is_secret)
        if not for_parts:
            fold_duplicated(surviving, arrivals)
    with savings.of("long_lines"):
        for sheet in surviving:
            fold_long_lines(sheet, is_secret)
    folded = {sheet: folded_excerpt(sheet, graph.parses, options) for sheet in sheets if sheet.is_folded}
    saved = savings.by_kind(folded, lambda sheet: unfolded_excerpt(sheet, graph.parses, options))
    return Folding({sheet.path: each for sheet, each in folded.items()}, tuple(saved.items()))
