import tomllib

from hypothesis import given, settings
from hypothesis import strategies as st

from crg_ci.history.calibrate import calibrate
from crg_ci.history.summary import summarise
from crg_ci.options import Options
from tests.history.samples import row

# One commit for each saving from 1% to 100%.
SPREAD = [row(1000, 1000 - 10 * percent, diff=2000) for percent in range(1, 101)]
NEW_FILE = row(500, 520, added_files=1)


def test_the_ladder_fails_commits_under_each_threshold():
    calibration = calibrate(SPREAD, Options(max_tokens=1))
    assert all(rung.failed == rung.min_savings - 1 for rung in calibration.ladder)
    assert calibration.configured.failed == 99


def test_the_suggestion_is_the_highest_threshold_that_passes_95_percent():
    calibration = calibrate(SPREAD, Options(baseline="diff"))
    assert calibration.configured is None
    assert calibration.snippet == 'min-savings = 53\nbaseline = "diff"\n'
    assert calibration.suggested.failed == 5


def test_new_files_and_small_changes_are_exempted_only_where_they_spoil_the_threshold():
    usual = [row(10_000, 2000)] * 80
    assert calibrate([*usual, NEW_FILE], Options()).snippet == "min-savings = 80\n"
    assert (
        calibrate(usual + [NEW_FILE] * 20, Options()).snippet
        == "min-savings = 80\ngate-ignore-added = true\n"
    )
    assert "gate-min-tokens = 1000" in calibrate(usual + [row(700, 700)] * 20, Options()).snippet


def test_exempting_nearly_everything_is_no_advice():
    assert calibrate([NEW_FILE] * 20 + [row(10_000, 2000)], Options()).snippet == "min-savings = 0\n"


@settings(max_examples=40)
@given(
    st.lists(st.builds(row, st.integers(1, 5000), st.integers(1, 3000)), min_size=1, max_size=60),
    st.none() | st.integers(0, 3000),
)
def test_the_snippet_passes_95_percent_of_any_history(rows, max_tokens):
    snippet = tomllib.loads(calibrate(rows, Options(max_tokens=max_tokens)).snippet)
    pasted = Options(**{key.replace("-", "_"): value for key, value in snippet.items()})
    assert calibrate(rows, pasted).configured.failed <= 0.05 * len(rows)


def test_rules_that_old_rows_cannot_be_judged_by_are_named():
    summary = summarise(SPREAD, Options(min_savings=5, gate_ignore_added=True, fail_on_breakage=True))
    assert summary.warnings == [
        "gate-ignore-added is not applied to 100 rows with no added_files column.",
        "fail-on-breakage is not applied to 100 rows with no breakages column.",
    ]


def test_outlines_are_not_calibrated():
    summary = summarise([row(100, 1, detail="outline"), row(100, 9, detail="full")], Options())
    assert summary.calibration is None
    assert "differ in detail (full, outline)" in summary.warnings[0]
