"""`crg-ci check`: measure a change, print the report, apply the gate."""

import sys
from typing import Any

import click

from crg_ci.cli import shared
from crg_ci.cli.output import write_styled
from crg_ci.options import ReportFormat
from crg_ci.report import Report

GATE_FAILED = 1

_EPILOG = """\b
Commands:
  check    this one, which runs when none is named
  context  print the review context
  history  the three counts over past commits, and advice on the threshold
  profile  token density of a repository, and which files fit a window
  github   the GitHub Action's entry

\b
Options from --format on are also keys in .crg-ci.toml, or under
[tool.crg-ci] in pyproject.toml. Flags win, and `off` lifts a limit.

Exit codes: 0 passed or nothing to measure, 1 gate failed, 2 usage, config or repository problem,
3 internal error.
"""


@click.command(epilog=_EPILOG)
@shared.repository_options
@shared.selection_options
@shared.setting_options(*shared.ALL_SETTINGS)
def command(**flags: Any) -> int:
    """Count what a change costs an LLM to review: as whole files (naive), as a patch (diff), and as the
    changed lines with their scope and callers (graph). With no change named, the staged one."""
    from crg_ci.pipeline import Pipeline

    with shared.open_repository(flags) as repository:
        options = shared.read_options(repository, flags)
        report, _ = Pipeline(repository, options).measure(shared.read_selection(repository, flags))
    print_report(report, options.format)
    return GATE_FAILED if report.gate.status == "failed" else 0


def print_report(report: Report, form: ReportFormat) -> None:
    if form == "table":
        from crg_ci.render import table

        write_styled(table.styled_lines(report, sys.stdout.encoding))
    elif form == "json":
        from crg_ci.render import json

        shared.write_output(json.render(report))
    else:
        from crg_ci.render import markdown

        shared.write_output(markdown.render(report))
