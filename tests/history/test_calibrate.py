import tomllib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crg_ci.history.calibrate import calibrate
from crg_ci.history.summary import summarise
from crg_ci.options import Options
from tests.history.samples import row

# One commit for each saving from 1% to 100%.
SPREAD = [row(1000, 1000 - 10 * percent, diff=2000) for percent in range(1, 101)]
NEW_FILE = row(5000, 5200, added_files=1)
USUAL = row(10_000, 2000)


def suggestion(rows, **options):
    return tomllib.loads(calibrate(rows, Options(**options)).snippet)


def test_the_ladder_fails_commits_under_each_threshold():
    calibration = calibrate(SPREAD, Options(max_tokens=1))
    assert all(rung.failed == rung.min_savings - 1 for rung in calibration.ladder)
    assert calibration.configured.failed == 99


def test_the_suggestion_is_a_round_ceiling_that_stops_only_the_outliers():
    calibration = calibrate([USUAL] * 90 + [row(90_000, 17_300)] * 8 + [row(10**6, 400_000)] * 2, Options())
    assert calibration.configured is None
    assert (calibration.snippet, calibration.suggested.failed) == ("max-tokens = 20000\n", 2)


@pytest.mark.parametrize(
    ("rows", "configured", "limit"),
    [
        ([row(90, 40)] * 100, None, 10_000),
        ([USUAL] * 3, None, 30_000),
        ([], None, 30_000),
        ([row(10**6, 10**6)], None, 128_000),
        ([USUAL] * 100, 4000, 4000),
        ([USUAL] * 100, 1999, 10_000),
        ([row(90, 40)] * 100, 50, 10_000),
    ],
)
def test_the_ceiling_spares_small_changes_and_fits_the_window(rows, configured, limit):
    assert suggestion(rows, max_tokens=configured) == {"max-tokens": limit}


def test_breakage_is_offered_only_where_it_would_have_been_quiet():
    sound, broken = USUAL._replace(breakages=0), USUAL._replace(breakages=2)
    assert suggestion([sound] * 30)["fail-on-breakage"]
    assert suggestion([sound] * 99 + [broken])["fail-on-breakage"]
    assert "fail-on-breakage" not in suggestion([sound] * 30 + [broken])
    assert "fail-on-breakage" not in suggestion([sound] * 30 + [USUAL])
    assert suggestion([broken] * 30, fail_on_breakage=True)["fail-on-breakage"]


def test_those_who_gate_on_savings_get_the_highest_threshold_that_passes_95_percent():
    assert suggestion(SPREAD, baseline="diff", min_savings=90) == {
        "min-savings": 53,
        "max-tokens": 10_000,
        "baseline": "diff",
        "gate-min-tokens": 1000,
    }


def test_new_files_and_larger_changes_are_exempted_only_where_they_spoil_the_threshold():
    usual = [USUAL] * 80
    plain = {"min-savings": 80, "max-tokens": 10_000, "gate-min-tokens": 1000}
    assert suggestion([*usual, NEW_FILE], min_savings=1) == plain
    assert suggestion(usual + [NEW_FILE] * 20, min_savings=1) == plain | {"gate-ignore-added": True}
    assert suggestion(usual + [row(1500, 1500)] * 20, min_savings=1)["gate-min-tokens"] == 2000


def test_exempting_nearly_everything_is_no_advice():
    assert suggestion([NEW_FILE] * 20 + [USUAL], min_savings=50) == {"max-tokens": 10_000}


@settings(max_examples=40)
@given(
    st.lists(st.builds(row, st.integers(1, 50_000), st.integers(1, 30_000)), min_size=1, max_size=60),
    st.none() | st.integers(0, 30_000),
    st.none() | st.integers(0, 100),
)
def test_the_snippet_passes_95_percent_of_any_history_and_every_small_change(rows, max_tokens, min_savings):
    snippet = suggestion(rows, max_tokens=max_tokens, min_savings=min_savings)
    pasted = Options(**{key.replace("-", "_"): value for key, value in snippet.items()})
    assert pasted.max_tokens
    assert calibrate(rows, pasted).configured.failed <= 0.05 * len(rows)
    assert calibrate([row(999, 1200)], pasted).configured.failed == 0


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
