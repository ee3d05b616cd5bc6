"""What `crg-ci check` does, apart from reading its flags."""

import sys
from collections.abc import Mapping
from typing import Any

from crg_ci.cli.flags import open_repository, read_options, read_selection
from crg_ci.cli.output import write_output, write_styled
from crg_ci.options import ReportFormat
from crg_ci.pipeline import Pipeline
from crg_ci.report import Report

GATE_FAILED = 1


def check(flags: Mapping[str, Any]) -> int:
    with open_repository(flags) as repository:
        options = read_options(repository, flags)
        report, _ = Pipeline(repository, options).measure(read_selection(repository, flags))
    print_report(report, options.format)
    return GATE_FAILED if report.gate.status == "failed" else 0


def print_report(report: Report, form: ReportFormat) -> None:
    if form == "table":
        from crg_ci.render import table

        write_styled(table.styled_lines(report, sys.stdout.encoding))
    elif form == "json":
        from crg_ci.render import json

        write_output(json.render(report))
    else:
        from crg_ci.render import markdown

        write_output(markdown.render(report))
