"""What the table and the Markdown report both say, as plain text that each of them escapes."""

from collections import Counter

from crg_ci.report import ChangeInfo, FileReport, Finding, Report, Saving, Verification

COUNTS = {"naive": "whole files", "diff": "the patch", "graph": "the context"}


def nothing_to_measure(change: ChangeInfo, skipped: int) -> tuple[str, str]:
    """The fact, and what to try."""
    if skipped:
        fact = f"Nothing to measure: every file in {change.description} is skipped."
        return fact, "--include GLOB measures a skipped text file."
    if change.head:
        return f"Nothing to measure: {change.description} changes no file.", ""
    return (
        f"Nothing to measure: there are no {change.description}.",
        "Stage a change, or name one with --commit HEAD or --base main.",
    )


def comparison(baseline: int, graph: int, saving: Saving | None) -> str:
    """The graph count against one baseline. The saving stops at 0, so growth is worked out here."""
    if saving is None or baseline <= 0:
        return "no baseline"
    if graph <= baseline:
        return f"{saving.saved_percent}% saved"
    return f"{round((graph - baseline) / baseline * 100) or 1}% larger"


def tokenizer(report: Report) -> str:
    return f"{'estimated' if report.tokenizer.estimated else 'counted'} with {report.tokenizer.name}"


def verification(exact: Verification) -> str:
    naive, diff, graph = exact.tokens
    return (
        f"Exact, with {exact.tokenizer}: {comparison(naive, graph, exact.savings.naive)} against naive, "
        f"{comparison(diff, graph, exact.savings.diff)} against diff."
    )


def basis(report: Report) -> str:
    """The settings that the figures rest on."""
    context = report.context
    facts = [f"{context.detail} detail", f"window {context.window:,}"]
    if context.budget is not None:
        facts.insert(1, f"budget {context.budget:,}")
    if report.cost:
        facts.append(f"${report.cost.price_per_million:g} a million tokens")
    return ", ".join(facts)


def dollars(amount: float) -> str:
    return "<$0.0001" if 0 < amount < 0.0001 else f"${amount:,.{4 if amount < 1 else 2}f}"


def composition(report: Report) -> str:
    parts = report.context.composition._asdict()
    return ", ".join(f"{name} {tokens:,}" for name, tokens in parts.items() if tokens)


def callers(report: Report) -> str:
    found, shown = report.context.callers_found, report.context.callers_shown
    return f"{shown:,} of {found:,} shown ({shown * 100 // found}%)" if found else "none found"


def caveats(report: Report) -> list[str]:
    """Whatever flatters the figures."""
    incomplete = (
        f"At {report.context.detail} detail the context lacks changed lines: it can't be reviewed alone."
    )
    complete = report.context.complete or report.status == "empty"
    return [*([] if complete else [incomplete]), *report.warnings]


def skip_reasons(report: Report) -> str:
    reasons = Counter(file.reason for file in report.skipped)
    return ", ".join(f"{reason} ({count:,})" for reason, count in reasons.most_common())


def costliest_first(report: Report) -> list[FileReport]:
    return sorted(report.files, key=lambda file: -file.tokens.graph)


def breakage_first(report: Report) -> list[Finding]:
    return sorted(report.findings, key=lambda finding: not finding.is_breakage)


def file_notes(file: FileReport) -> list[str]:
    status = [] if file.status == "modified" else [file.status]
    return [*status, *{"partial": ["syntax errors"], "text": ["text"]}.get(file.analysis, [])]
