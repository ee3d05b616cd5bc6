"""The one way from a repository to a context and a report."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from crg_ci import gate
from crg_ci.build_report import ReportBuilder
from crg_ci.options import Options
from crg_ci.repo import Change, Repository, Selection
from crg_ci.report import Report
from crg_ci.syntax import ParseCache
from crg_ci.tokens import load_counter

if TYPE_CHECKING:
    from crg_ci.context import Context
    from crg_ci.graph import Graph


class Review(NamedTuple):
    change: Change
    graph: Graph
    context: Context


class Measurement(NamedTuple):
    report: Report
    context: str
    """The text that the graph count counts."""


class Pipeline:
    """Measures changes of one repository. Parses and counts are reused between them, in bounded memory."""

    def __init__(self, repository: Repository, options: Options) -> None:
        self.repository = repository
        self.options = options
        self.counter = load_counter(options.tokenizer, options.vocabulary_dir)
        self._reports = ReportBuilder(self.counter, options)
        self._parses = ParseCache()

    def review(self, selection: Selection) -> Review:
        options = self.options
        change = self.repository.read_change(
            selection, exclude=options.exclude, include=options.include, on_load=self._parses.start_on
        )
        # Imported only now, while the changed files are being parsed on another core.
        from crg_ci.context import build_context
        from crg_ci.graph import build_graph

        graph = build_graph(change, self._parses)
        return Review(change, graph, build_context(graph, options, self.counter.count))

    def measure(self, selection: Selection) -> Measurement:
        change, graph, context = self.review(selection)
        report = self._reports.write_up(change, graph, context)
        verdict = gate.evaluate(report, self.options, change.gate_waiver)
        return Measurement(report._replace(gate=verdict), context.text)
