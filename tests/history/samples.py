"""Rows, files and repositories for the history tests."""

import csv
import json

from crg_ci.history.rows import Row

HEADER = (
    "repo,commit,description,changed_files,naive_tokens,standard_tokens,graph_tokens,"
    "naive_to_graph_ratio,standard_to_graph_ratio,status,error"
)


def row(naive, graph, diff=None, **fields):
    defaults = {"repo": "shop", "commit": f"{naive}x{graph}", "description": "Change", "changed_files": 1}
    counts = {"naive_tokens": naive, "standard_tokens": diff or graph, "graph_tokens": graph}
    return Row(**defaults | fields, **counts, status="ok").with_ratios()


def module(functions, edited=()):
    return "".join(
        f"def step_{n}(value):\n    return value * {n} + {7 if n in edited else 0}\n\n\n"
        for n in range(functions)
    )


def grow(repo, edits):
    """A first commit and that many edits; the ids, newest first."""
    return [repo.commit({"steps.py": module(40, range(n))}, f"Edit {n}") for n in range(edits + 1)][::-1]


def read_csv(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def history(repo, *args):
    """The JSON summary and the CSV's rows."""
    path = repo.path.parent / "rows.csv"
    done = repo.crg("history", "--format", "json", "--csv", path, *args)
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout), read_csv(path)
