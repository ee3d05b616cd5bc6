import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crg_ci.gate import evaluate
from crg_ci.options import Options
from crg_ci.report import Finding, Gate
from tests.render.reports import file, report

NEW = file("new.py", 9000, 9500, 9200, "added")


def gate(measured, waiver=None, **settings):
    return evaluate(measured, Options(**settings), waiver)


@pytest.mark.parametrize(
    ("settings", "status"),
    [
        ({}, "off"),
        ({"min_savings": 0}, "passed"),
        ({"min_savings": 93}, "passed"),
        ({"min_savings": 93.2}, "failed"),
        ({"min_savings": 14, "baseline": "diff"}, "passed"),
        ({"min_savings": 15, "baseline": "diff"}, "failed"),
        ({"min_savings": 99, "gate_min_tokens": 9000}, "failed"),
        ({"min_savings": 99, "gate_min_tokens": 9001}, "skipped"),
        ({"min_savings": 99, "gate_min_tokens": 701, "baseline": "diff"}, "skipped"),
        ({"min_savings": 99, "gate_min_tokens": 9001, "max_tokens": 600}, "passed"),
        ({"min_savings": 99, "gate_min_tokens": 9001, "max_tokens": 599}, "failed"),
        ({"max_tokens": 0}, "failed"),
        ({"fail_on_breakage": True}, "passed"),
    ],
)
def test_status_for_93_percent_saved_and_600_tokens(settings, status):
    assert gate(report(file()), **settings).status == status


@pytest.mark.parametrize("settings", [{"min_savings": 0}, {"max_tokens": 1}, {"fail_on_breakage": True}])
def test_nothing_to_measure_or_a_waiver_is_skipped(settings):
    assert gate(report(), **settings).status == "skipped"
    assert gate(report(file()), "A merge.", **settings) == Gate("skipped", ("A merge.",))


def test_no_baseline_is_skipped():
    assert gate(report(file(naive=0)), min_savings=10).status == "skipped"


def test_new_files_can_be_left_out_of_the_savings_but_not_of_the_size():
    mixed = report(file(), NEW)
    assert "gate-ignore-added" in gate(mixed, min_savings=93).reasons[0]
    assert gate(mixed, min_savings=93, gate_ignore_added=True).status == "passed"
    assert gate(mixed, min_savings=94, gate_ignore_added=True).status == "failed"
    assert gate(report(NEW), min_savings=93, gate_ignore_added=True).status == "skipped"
    assert gate(mixed, max_tokens=1000, gate_ignore_added=True).status == "failed"


def test_the_rounding_of_new_files_does_not_reach_the_savings():
    many = report(file(), *[NEW] * 3000)
    rounded = many._replace(tokens=many.tokens._replace(diff=many.tokens.diff - 900))
    assert gate(rounded, min_savings=14, baseline="diff", gate_ignore_added=True).status == "passed"


def test_a_savings_failure_blames_the_files_that_miss_the_threshold_not_the_largest():
    (reason,) = gate(
        report(file("big.py", 9000, 900, 900), file("bad.py", 800, 800, 800)), min_savings=90
    ).reasons
    assert reason.startswith("83% is saved against naive, and min-savings is 90%")
    assert "bad.py" in reason and "big.py" not in reason and "lower min-savings" in reason


@given(st.integers(1, 5000), st.integers(1, 100))
def test_the_stated_excess_is_exactly_what_must_go(naive, minimum):
    (reason,) = gate(report(file(naive=naive, graph=naive)), min_savings=minimum).reasons
    allowed = naive - int(re.search(r"([\d,]+) tokens? too large", reason)[1].replace(",", ""))
    assert gate(report(file(naive=naive, graph=allowed)), min_savings=minimum).status == "passed"
    assert gate(report(file(naive=naive, graph=allowed + 1)), min_savings=minimum).status == "failed"


def test_a_size_failure_says_how_much_which_files_and_what_to_do():
    files = [file(f"{size}.py", graph=size) for size in (10, 500, 30, 60)]
    (reason,) = gate(report(*files), max_tokens=550).reasons
    assert "50 over" in reason and "500.py (500), 60.py (60), 30.py (30) and 1 more" in reason
    assert "set budget to 550" in reason
    assert "budget" not in gate(report(*files), max_tokens=100).reasons[0]


@pytest.mark.parametrize(
    ("kind", "status"), [("dangling-reference", "failed"), ("stale-import", "failed"), ("untested", "passed")]
)
def test_breakage(kind, status):
    verdict = gate(report(file(), findings=(Finding(kind, "pay.py", 30, ""),)), fail_on_breakage=True)
    assert verdict.status == status
    assert all("pay.py:30" in reason for reason in verdict.reasons)


def test_every_failed_check_gives_its_reason():
    assert len(gate(report(file()), min_savings=99, max_tokens=1).reasons) == 2
