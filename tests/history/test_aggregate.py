import pytest

from crg_ci.errors import UsageError
from crg_ci.history.aggregate import aggregate


def rows(*triples):
    keys = ("status", "naive_to_graph_ratio", "standard_to_graph_ratio")
    return [dict(zip(keys, triple, strict=True)) for triple in triples]


@pytest.mark.parametrize("spell", [float, str, lambda value: str(value).replace(".", ",")])
def test_only_ok_rows_count(spell):
    measured = [("ok", spell(naive), spell(diff)) for naive, diff in [(2.0, 0.5), (4.5, 1.0), (23.5, 3.0)]]
    assert aggregate(iter(rows(*measured, ("error", 9000, 9000), ("empty", "", "")))) == {
        "total_rows": 5,
        "ok_rows": 3,
        "error_rows": 1,
        "median_naive_to_graph_ratio": 4.5,
        "mean_naive_to_graph_ratio": 10.0,
        "median_standard_to_graph_ratio": 1.0,
        "mean_standard_to_graph_ratio": 1.5,
    }


def test_no_ok_rows_give_no_figures():
    assert list(aggregate(rows(("error", "", ""))).values()) == [1, 0, 1, None, None, None, None]


def test_a_number_is_never_taken_for_ambiguous_text():
    assert aggregate(rows(("ok", 3.333, 1.125)))["median_naive_to_graph_ratio"] == 3.3


@pytest.mark.parametrize("value", ["n/a", "nan", "-1", "1,234"])
def test_an_unreadable_ratio_is_named(value):
    with pytest.raises(UsageError, match=f"Row 2, naive_to_graph_ratio: '{value}'"):
        aggregate(rows(("ok", "2", "1"), ("ok", value, "1")))
