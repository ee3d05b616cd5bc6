"""What the terminal, Markdown and the page all say, as plain text that each of them escapes."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from crg_ci.history.calibrate import Calibration, Trial
from crg_ci.history.rows import Row
from crg_ci.history.summary import Figures, Summary
from crg_ci.options import Baseline
from crg_ci.render.wording import COUNTS, comparison, dollars
from crg_ci.text import plural

_ERRORS_SHOWN = 3


class Table(NamedTuple):
    header: list[str]
    rows: list[list[str]]
    alignments: str
    """For each column `>` (a figure), `<` (text), or `~` (text that may be cut short to fit)."""


class Snippet(NamedTuple):
    toml: str


Block = str | Table | Snippet


class Section(NamedTuple):
    title: str
    blocks: list[Block]


def headline(summary: Summary) -> str:
    if not summary.rows:
        return "no commits to measure"
    names = list(dict.fromkeys(row.repo for row in summary.rows))
    where = names[0] if len(names) == 1 else f"{len(names)} repositories"
    statuses = Counter(row.status for row in summary.rows)
    tally = f"{statuses['ok']:,} measured, {statuses['empty']:,} empty, {plural(statuses['error'], 'error')}"
    counters = [
        f"{'estimated' if each.estimated else 'counted'} with {each.name}" for each in summary.tokenizers
    ]
    return "; ".join([f"{plural(len(summary.rows), 'commit')} of {where}: {tally}", *counters])


def sections(summary: Summary) -> list[Section]:
    found = []
    if overall := summary.overall:
        found += [Section("Ratio for each commit", [_ratios(overall)]), Section("Totals", [_totals(overall)])]
        several = len(summary.repositories) > 1
        if several:
            found.append(Section("Repositories", _repositories(summary.repositories)))
        found.append(Section("Worst commits", [_worst(summary.worst, summary.baseline, several)]))
        if summary.calibration:
            found += _calibration(summary.calibration, summary.baseline, overall.ok_rows)
    if failed := [row for row in summary.rows if row.status == "error"]:
        found.append(Section("Errors", _errors(failed)))
    if summary.warnings:
        found.append(Section("Warnings", [*summary.warnings]))
    return found


def brief(count: int) -> str:
    """Three digits at most: 1.51M."""
    rounded = float(f"{count:.3g}")
    for size, suffix in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if rounded >= size:
            return f"{rounded / size:g}{suffix}"
    return str(count)


def _ratios(figures: Figures) -> Table:
    spreads = {"naive/graph": figures.naive_to_graph_ratio, "diff/graph": figures.standard_to_graph_ratio}
    rows = [[name, *(f"{value:,.1f}" for value in spread)] for name, spread in spreads.items()]
    return Table(["", "min", "25%", "median", "75%", "max", "mean"], rows, "<>>>>>>")


def _totals(figures: Figures) -> Table:
    naive, diff, graph = figures.tokens
    against = [
        comparison(naive, graph, figures.savings.naive),
        comparison(diff, graph, figures.savings.diff),
        "",
    ]
    header = ["", "", "tokens", "graph against it"]
    rows = [
        [name, meaning, f"{tokens:,}", verdict]
        for (name, meaning), tokens, verdict in zip(COUNTS.items(), figures.tokens, against, strict=True)
    ]
    if figures.cost:
        header.append(f"at ${figures.cost.price_per_million:g} a million")
        for row, amount in zip(rows, figures.cost[1:], strict=True):
            row.append(dollars(amount))
    return Table(header, rows, "<<>>>"[: len(header)])


def _repositories(repositories: dict[str, Figures]) -> list[Block]:
    rows = [
        [
            name,
            f"{figures.ok_rows:,}",
            *map(brief, figures.tokens),
            comparison(figures.tokens.naive, figures.tokens.graph, figures.savings.naive).removesuffix(
                " saved"
            ),
            f"{figures.naive_to_graph_ratio.median:,.1f}",
            f"{figures.standard_to_graph_ratio.median:,.1f}",
        ]
        for name, figures in repositories.items()
    ]
    header = ["", "commits", "naive", "diff", "graph", "saved", "naive/graph", "diff/graph"]
    return [
        "Total tokens, the share of naive that is saved, and median ratios.",
        Table(header, rows, "~>>>>>>>"),
    ]


def _worst(worst: Sequence[Row], baseline: Baseline, with_repo: bool) -> Table:
    rows = []
    for row in worst:
        tokens = getattr(row.tokens, baseline)
        verdict = comparison(tokens, row.graph_tokens, row.saving(baseline))
        subject = f"{row.repo}: {row.description}" if with_repo else row.description
        rows.append([row.commit[:7], f"{tokens:,}", f"{row.graph_tokens:,}", verdict, subject])
    return Table(["commit", baseline, "graph", "", "subject"], rows, "<>>>~")


def _calibration(calibration: Calibration, baseline: Baseline, total: int) -> list[Section]:
    ladder, configured, suggested, snippet = calibration
    table = Table(
        ["min-savings", *(f"{rung.min_savings}%" for rung in ladder)],
        [["would fail", *(str(rung.failed) for rung in ladder)]],
        "<" + ">" * len(ladder),
    )
    verdict = "No gate is configured."
    if configured:
        settings = ", ".join(_setting(key, value) for key, value in configured.settings.items())
        verdict = f"The configured gate ({settings}) would have failed {_share(configured.failed, total)}."
    return [
        Section(f"Calibration: {plural(total, 'commit')}, against {baseline}", [table, verdict]),
        Section("Suggested gate", [_advice(suggested, total), Snippet(snippet)]),
    ]


def _setting(key: str, value: object) -> str:
    if value is True:
        return key
    return f"{key} {value:g}" if isinstance(value, float) else f"{key} {value}"


def _share(count: int, total: int) -> str:
    return f"{count:,} of {plural(total, 'commit')} ({count / total:.0%})"


def _advice(suggested: Trial, total: int) -> str:
    exempt = f", {suggested.skipped:,} of them as exempt" if suggested.skipped else ""
    advice = f"This would have passed {_share(total - suggested.failed, total)}{exempt}."
    if not suggested.settings["min-savings"]:
        advice += " No higher threshold fits this history, so max-tokens may serve better."
    return f"{advice} Make it the gate in .crg-ci.toml, or under [tool.crg-ci] in pyproject.toml:"


def _errors(failed: Sequence[Row]) -> list[Block]:
    shown: list[Block] = [f"{row.repo} {row.commit[:7]}: {row.error}" for row in failed[:_ERRORS_SHOWN]]
    if more := len(failed) - len(shown):
        shown.append(f"And {more:,} more, which --csv and --format json list.")
    return shown
