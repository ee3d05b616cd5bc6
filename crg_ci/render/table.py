"""The report for a terminal: short enough to see on every commit, however large the change."""

from collections.abc import Sequence

from crg_ci.render import wording
from crg_ci.render.layout import Line, Page, Span, plain_text, room_beside
from crg_ci.report import Counts, Report, Savings, Verification
from crg_ci.text import plural

_FILES = 5
_FINDING_PATH = 120
_FINDINGS = 3
_SKIPS = 3
_WARNINGS = 3
_LONGEST_BAR = 24
_LABEL = 9

_COUNT_STYLES = ("magenta", "blue", "cyan")
_FIT_STYLES = {"low": "", "medium": "yellow", "high": "red"}
_GATE_STYLES = {"off": "dim", "passed": "bold green", "failed": "bold red", "skipped": "bold yellow"}


def render(report: Report, encoding: str = "utf-8") -> str:
    return plain_text(styled_lines(report, encoding))


def styled_lines(report: Report, encoding: str = "utf-8") -> list[Line]:
    page = Page(encoding)
    if report.status == "empty":
        fact, hint = wording.nothing_to_measure(report.change, len(report.skipped))
        page.paragraph(Span("crg-ci: ", "bold"), fact)
        if hint:
            page.paragraph(Span(""), hint, 0)
        _skips(page, report)
    else:
        _measurement(page, report)
    _verdict(page, report)
    return page.lines


def _measurement(page: Page, report: Report) -> None:
    title = f"{report.change.description}, {plural(len(report.files), 'file')}, {wording.tokenizer(report)}"
    page.paragraph(Span("crg-ci: ", "bold"), title)
    page.blank()
    _counts(page, report)
    page.blank()
    if report.verification:
        _verification(page, report.tokens, report.verification)
        page.blank()
    _files(page, report)
    page.blank()
    _fact(page, "graph", wording.composition(report))
    _fact(page, "callers", wording.callers(report))
    _fact(page, "basis", wording.basis(report))
    _skips(page, report)
    page.blank()
    _findings(page, report)
    page.blank()


def _counts(page: Page, report: Report) -> None:
    tokens = report.tokens
    about = "~" if report.tokenizer.estimated else ""
    columns = [
        _names(),
        _column("tokens", [f"{about}{count:,}" for count in tokens]),
        _comparisons(tokens, report.savings),
        [_heading("window risk"), *(Span(fit, _FIT_STYLES[fit]) for fit in report.context.fits)],
    ]
    if report.cost:
        columns.append(_column("cost", [wording.dollars(amount) for amount in report.cost[1:]]))
    width = min(_LONGEST_BAR, room_beside(_rows(columns)))
    bars = [page.bar(count / max(*tokens, 1), width) if width > 0 else "" for count in tokens]
    columns.insert(2, [Span(""), *map(Span, bars, _COUNT_STYLES)])
    page.grid(_rows(columns), "<><<<>"[: len(columns)])


def _verification(page: Page, reported: Counts, exact: Verification) -> None:
    page.paragraph(Span("verified ", "bold"), f"with {exact.tokenizer}")
    columns = [
        _names(),
        _column("reported", [f"{count:,}" for count in reported]),
        _column("exact", [f"{count:,}" for count in exact.tokens]),
        _column("error", [f"{error:+.1f}%" for error in exact.error_percent]),
        _comparisons(exact.tokens, exact.savings),
    ]
    page.grid(_rows(columns), "<>>><")


def _comparisons(tokens: Counts, savings: Savings) -> list[Span]:
    cells = [_heading("graph against it")]
    for baseline, saving in ((tokens.naive, savings.naive), (tokens.diff, savings.diff)):
        ratio = f" ({saving.ratio:,}x)" if saving else ""
        text = wording.comparison(baseline, tokens.graph, saving) + ratio
        cells.append(Span(text, "green" if tokens.graph < baseline else "yellow"))
    return [*cells, Span("")]


def _files(page: Page, report: Report) -> None:
    files = wording.costliest_first(report)
    # A row that stands for one file might as well name it.
    shown = files if len(files) <= _FILES + 1 else files[:_FILES]
    rest = len(files) - len(shown)
    counts: list[Sequence[int]] = [file.tokens for file in shown]
    if rest:
        # What the totals leave, so that each column adds up however the files' counts were rounded.
        counts.append([max(0, total - sum(own)) for total, *own in zip(report.tokens, *counts, strict=True)])
    numbers = [
        [_heading(name) for name in wording.COUNTS],
        *([Span(f"{n:,}") for n in row] for row in counts),
    ]
    width = room_beside(numbers)
    names = [_heading("costliest files" if rest else "files")]
    for file in shown:
        notes = f" ({', '.join(notes_of)})" if (notes_of := wording.file_notes(file)) else ""
        names.append(Span(page.shorten(file.path, width - len(notes)) + notes))
    if rest:
        names.append(Span(plural(rest, "more file"), "dim"))
    page.grid([[name, *row] for name, row in zip(names, numbers, strict=True)], "<>>>")


def _skips(page: Page, report: Report) -> None:
    if len(report.skipped) > _SKIPS:
        _fact(page, "skipped", f"{plural(len(report.skipped), 'file')}: {wording.skip_reasons(report)}")
    elif report.skipped:
        _fact(page, "skipped", ", ".join(f"{file.path} ({file.reason})" for file in report.skipped))


def _findings(page: Page, report: Report) -> None:
    findings = wording.breakage_first(report)
    for finding in findings[:_FINDINGS]:
        label = Span(f"{finding.kind} ", "bold red" if finding.is_breakage else "yellow")
        page.paragraph(
            label, f"{page.shorten(finding.path, _FINDING_PATH)}:{finding.line}: {finding.message}"
        )
    _more(page, len(findings) - _FINDINGS, "finding")


def _verdict(page: Page, report: Report) -> None:
    caveats = wording.caveats(report)
    for caveat in caveats[:_WARNINGS]:
        page.paragraph(Span("warning: ", "bold yellow"), caveat)
    _more(page, len(caveats) - _WARNINGS, "warning")
    status, reasons = report.gate
    if status == "off" and report.status == "empty":
        return
    word = status.upper() if status == "failed" else status
    advice = "Set --min-savings, --max-tokens or --fail-on-breakage." if status == "off" else ""
    page.paragraph(Span(f"Gate {word}. ", _GATE_STYLES[status]), reasons[0] if len(reasons) == 1 else advice)
    for reason in reasons if len(reasons) > 1 else ():
        page.paragraph(Span("- "), reason)


def _more(page: Page, count: int, noun: str) -> None:
    if count > 0:
        page.lines.append([Span(f"{plural(count, f'more {noun}')}: --format markdown lists them.", "dim")])


def _fact(page: Page, label: str, text: str) -> None:
    page.paragraph(Span(label.ljust(_LABEL), "dim"), text, _LABEL)


def _names() -> list[Span]:
    return [Span(""), *(Span(name, "bold") for name in wording.COUNTS)]


def _heading(title: str) -> Span:
    return Span(title, "dim")


def _column(title: str, cells: Sequence[str]) -> list[Span]:
    return [_heading(title), *map(Span, cells)]


def _rows(columns: Sequence[Sequence[Span]]) -> list[tuple[Span, ...]]:
    return list(zip(*columns, strict=True))
