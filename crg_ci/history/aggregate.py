"""The headline figures of a run."""

from collections.abc import Iterable, Mapping
from statistics import fmean, median

from crg_ci.history.numbers import Cell, read_numbers

RATIOS = ("naive_to_graph_ratio", "standard_to_graph_ratio")


def aggregate(rows: Iterable[Mapping[str, object]]) -> dict[str, int | float | None]:
    """Row counts, and the median and mean of both ratios over the `ok` rows: None where there are none.

    Rows have the history CSV's columns as keys. Values may be text, as `csv.DictReader` gives them.
    """
    rows = list(rows)
    statuses = [str(row.get("status")).strip().lower() for row in rows]
    figures: dict[str, int | float | None] = {
        "total_rows": len(rows),
        "ok_rows": statuses.count("ok"),
        "error_rows": statuses.count("error"),
    }
    for ratio in RATIOS:
        given = {
            f"Row {number}, {ratio}": row.get(ratio)
            for number, (row, status) in enumerate(zip(rows, statuses, strict=True), 1)
            if status == "ok"
        }
        texts = [
            Cell(text, place, whole=False) for place, text in given.items() if isinstance(text, str) and text
        ]
        values = read_numbers(texts) + [value for value in given.values() if isinstance(value, int | float)]
        figures[f"median_{ratio}"] = round(median(values), 1) if values else None
        figures[f"mean_{ratio}"] = round(fmean(values), 1) if values else None
    return figures
