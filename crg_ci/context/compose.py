"""Puts excerpts and their best neighbours together, within the budget if there is one."""

from collections.abc import Callable, Sequence

from crg_ci.context import as_text
from crg_ci.context.lines.excerpts import excerpt
from crg_ci.context.lines.model import Excerpt
from crg_ci.context.model import Context, Document
from crg_ci.context.neighbours.model import Place
from crg_ci.context.neighbours.ranking import rank
from crg_ci.context.pieces import Piece
from crg_ci.graph import Graph
from crg_ci.options import Detail, Options
from crg_ci.repo import Change
from crg_ci.report import SkippedFile

Count = Callable[[str], int]


def build_context(
    graph: Graph, options: Options, count: Count, change: Change | None = None, intent: str = ""
) -> Context:
    excerpts = [excerpt(file, graph.parses, options) for file in graph.files]
    return compose(excerpts, graph, options, count, change.skipped if change else (), intent)


def compose(
    excerpts: Sequence[Excerpt],
    graph: Graph,
    options: Options,
    count: Count,
    skipped: tuple[SkippedFile, ...] = (),
    intent: str = "",
) -> Context:
    visible = _visible(excerpts)
    ranking = rank(excerpts, visible, options)
    untested = tuple(
        s.definition.qualified_name for each in excerpts for s in each.file.symbols if s.untested
    )

    def with_best(neighbours: int) -> Context:
        groups = ranking.best(neighbours)
        text, pieces = write(
            Document(options.detail, tuple(excerpts), groups, untested, graph.warnings, skipped, intent),
            options,
        )
        quoted = {(found.path, found.row) for group in groups for found in group.neighbours}
        return Context(text, tuple(pieces), frozenset(visible | quoted), complete=options.detail != "outline")

    if options.budget is None:
        return with_best(len(ranking.ranked))
    return _within_budget(with_best, len(ranking.ranked), options.budget, count, options.detail)


def write(document: Document, options: Options) -> tuple[str, list[Piece]]:
    if options.context_format == "text":
        return as_text.write(document)
    from crg_ci.context import as_json

    return as_json.write(document)


def _visible(excerpts: Sequence[Excerpt]) -> set[Place]:
    return {(each.file.change.path, line.row) for each in excerpts for line in each.lines if line.mark != "-"}


def _within_budget(
    with_best: Callable[[int], Context], most: int, budget: int, count: Count, detail: Detail
) -> Context:
    """The largest context tried that fits. A note on what is left out can outweigh it, so sizes may dip."""
    whole = with_best(most)
    if count(whole.text) <= budget:
        return whole
    best = with_best(0)
    size = count(best.text)
    if size > budget:
        best, size = min((best, size), (whole, count(whole.text)), key=lambda pair: pair[1])
        smaller = "`--detail standard` shows less around them, and " if detail == "full" else ""
        warning = (
            f"The change alone takes {size:,} tokens, over the budget of {budget:,}. "
            f"No changed line is dropped; {smaller}`crg-ci context --split DIR` cuts it into parts."
        )
        return best._replace(warnings=(warning,))
    low, high = 1, most - 1
    while low <= high:
        middle = (low + high) // 2
        tried = with_best(middle)
        if (tried_size := count(tried.text)) > budget:
            high = middle - 1
            continue
        low = middle + 1
        if tried_size >= size:
            best, size = tried, tried_size
    return best
