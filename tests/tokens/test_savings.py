import pytest

from crg_ci.report import Counts
from crg_ci.tokens.savings import saving, savings, window_fit


def test_savings_against_both_baselines():
    assert savings(Counts(naive=9000, diff=700, graph=600)) == ((8400, 93, 15.0), (100, 14, 1.2))


@pytest.mark.parametrize(
    ("baseline", "graph", "expected"),
    [(0, 5, None), (-1, 0, None), (100, 250, (0, 0, 0.4)), (100, 100, (0, 0, 1.0)), (7, 0, (7, 100, 7.0))],
)
def test_saving_at_the_edges(baseline, graph, expected):
    assert saving(baseline, graph) == expected


@pytest.mark.parametrize(
    ("tokens", "window", "fit"),
    [(0, 1, "low"), (50, 100, "low"), (51, 101, "medium"), (100, 100, "medium"), (101, 100, "high")],
)
def test_window_fit(tokens, window, fit):
    assert window_fit(tokens, window) == fit
