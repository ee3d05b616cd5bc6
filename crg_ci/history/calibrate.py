"""How the gate would have judged past commits, and settings that would have passed about 95% of them.

Every verdict comes from the real gate, which is shown a report rebuilt from the commit's row.
"""

import json
import math
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from operator import sub
from typing import NamedTuple

from crg_ci import gate
from crg_ci.history.rows import Row
from crg_ci.options import Options
from crg_ci.report import (
    SCHEMA,
    ChangeInfo,
    Composition,
    ContextInfo,
    Counts,
    FileReport,
    Finding,
    Fits,
    Gate,
    Report,
    TokenizerInfo,
)
from crg_ci.tokens.savings import savings

_LADDER = (10, 20, 30, 40, 50, 60, 70, 80, 90, 95)
_FAILURES_ALLOWED_PERCENT = 5
# Under this a threshold guards next to nothing, and it is better to exempt what no method can shrink.
_USEFUL_THRESHOLD = 10
_SMALL_CHANGES = (0, 500, 1000, 2000)
_GATE_SETTINGS = (
    *("min_savings", "baseline", "gate_min_tokens", "gate_ignore_added"),
    *("max_tokens", "fail_on_breakage"),
)
_NO_CONTEXT = ContextInfo(
    "", True, 0, 0, "low", "", 0, Fits("low", "low", "low"), Composition(*[0] * 6), None
)


class Trial(NamedTuple):
    """One gate over all the measured commits."""

    settings: dict[str, object]
    """By config key; those at their default are left out."""
    passed: int
    failed: int
    skipped: int


class Rung(NamedTuple):
    min_savings: int
    failed: int


class Calibration(NamedTuple):
    ladder: list[Rung]
    """The savings gate alone, with the configured baseline and exemptions."""
    configured: Trial | None
    suggested: Trial
    snippet: str


def calibrate(rows: Sequence[Row], options: Options) -> Calibration:
    reports = [_as_report(row) for row in rows]
    alone = _savings_gate(options)
    configured = _try(reports, options)
    suggested = _try(reports, _suggest(reports, options))
    return Calibration(
        ladder=[Rung(step, _try(reports, alone._replace(min_savings=step)).failed) for step in _LADDER],
        configured=configured if configured.passed + configured.failed + configured.skipped else None,
        suggested=suggested,
        snippet="".join(f"{key} = {json.dumps(value)}\n" for key, value in suggested.settings.items()),
    )


def _savings_gate(options: Options) -> Options:
    return options._replace(max_tokens=None, fail_on_breakage=False)


def _try(reports: Sequence[Report], options: Options) -> Trial:
    verdicts = Counter(gate.evaluate(report, options, None).status for report in reports)
    changed = [name for name in _GATE_SETTINGS if getattr(options, name) != Options._field_defaults[name]]
    settings = {name.replace("_", "-"): getattr(options, name) for name in changed}
    return Trial(settings, verdicts["passed"], verdicts["failed"], verdicts["skipped"])


def _suggest(reports: Sequence[Report], options: Options) -> Options:
    """The configured gate with the highest threshold that few enough commits fail."""
    allowed = len(reports) * _FAILURES_ALLOWED_PERCENT // 100
    sizes = sorted((report.tokens.graph for report in reports), reverse=True)
    if options.max_tokens is not None and sizes[allowed] > options.max_tokens:
        # The size limit gets half of the failures, to leave some for the threshold.
        options = options._replace(max_tokens=math.ceil(sizes[allowed // 2] / 100) * 100)
    allowed = max(allowed, _try(reports, options._replace(min_savings=None)).failed)
    exempting = (
        options._replace(gate_ignore_added=True, gate_min_tokens=max(small, options.gate_min_tokens))
        for small in _SMALL_CHANGES
    )
    tightened = []
    for candidate in (options, *exempting):
        threshold = _highest_threshold(reports, candidate, allowed)
        tightened.append(candidate._replace(min_savings=threshold))
        if threshold >= _USEFUL_THRESHOLD and _judges_most(reports, tightened[-1]):
            return tightened[-1]
    return tightened[0]


def _highest_threshold(reports: Sequence[Report], options: Options, allowed: int) -> int:
    def failures(threshold: int) -> int:
        return _try(reports, options._replace(min_savings=threshold)).failed

    return bisect_right(range(100), allowed, key=failures) - 1


def _judges_most(reports: Sequence[Report], options: Options) -> bool:
    """Exempting nearly everything would pass any threshold."""
    return _try(reports, _savings_gate(options)).skipped * 2 <= len(reports)


def _as_report(row: Row) -> Report:
    """All that the gate reads is right; the new files stand as one, and so do the others."""
    existing = row.existing_tokens if row.added_files else row.tokens
    files = []
    if row.added_files:
        files.append(FileReport("", None, "added", None, "text", Counts(*map(sub, row.tokens, existing))))
    if any(existing) or not files:
        files.append(FileReport("", None, "modified", None, "text", existing))
    return Report(
        schema=SCHEMA,
        status="measured",
        change=ChangeInfo(row.description, None, row.commit),
        tokenizer=TokenizerInfo(row.tokenizer, False),
        tokens=row.tokens,
        savings=savings(row.tokens),
        files=tuple(files),
        skipped=(),
        symbols=(),
        findings=(Finding("dangling-reference", "", 0, ""),) if row.breakages else (),
        context=_NO_CONTEXT,
        gate=Gate("off", ()),
        warnings=(),
    )
