"""A report as a few plain lines for an agent: what needs action comes first."""

from collections import Counter
from collections.abc import Sequence

from crg_ci.report import ChangeInfo, Report, SkippedFile
from crg_ci.text import plural, printable

_LISTED = 30


def verdict(report: Report) -> str:
    broken = [f"{each.path}:{each.line} {each.message}" for each in report.findings if each.is_breakage]
    if report.status == "empty" and not broken:
        return nothing_changed(report.change, report.skipped)
    untested = [f"{each.path}:{each.line} {each.message}" for each in report.findings if not each.is_breakage]
    _, diff, graph = report.tokens
    lines = [
        f"Check {report.gate.status}: {report.change.description}, {plural(len(report.files), 'file')}.",
        *report.gate.reasons,
        *_section("Broken, to fix", broken),
        *_section("Places to check", [f"{each.path}:{each.line} {each.message}" for each in report.places]),
        *_section("Untested", untested),
        *_section("Warnings", report.warnings),
        f"Review cost: {graph:,} tokens; the diff takes {diff:,}.",
        *([_skips(report.skipped)] if report.skipped else []),
    ]
    return "".join(f"{printable(line)}\n" for line in lines)


def nothing_changed(change: ChangeInfo, skipped: Sequence[SkippedFile]) -> str:
    if skipped:
        return f"Nothing to review in {change.description}. {_skips(skipped)}\n"
    advice = "For committed work, give `base` (such as main) or `commit` (such as HEAD)."
    return f"Nothing to review: {change.description} holds no edit. {advice}\n"


def _section(title: str, items: Sequence[str]) -> list[str]:
    more = [f"- and {len(items) - _LISTED:,} more"] if len(items) > _LISTED else []
    return [f"{title}:", *(f"- {item}" for item in items[:_LISTED]), *more] if items else []


def _skips(skipped: Sequence[SkippedFile]) -> str:
    reasons = Counter(file.reason.replace("--only", "`paths`") for file in skipped)
    return f"Files skipped: {', '.join(f'{reason} ({count:,})' for reason, count in reasons.most_common())}."
