"""The report for programs."""

import json

from crg_ci.report import Report


def render(report: Report) -> str:
    """All ASCII, so that any console can show it and a file name that isn't UTF-8 survives."""
    return json.dumps(report.to_dict(), indent=2) + "\n"
