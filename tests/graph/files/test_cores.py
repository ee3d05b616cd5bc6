"""The same bytes come out whether files are read here or by workers."""

import pytest

from crg_ci import workers
from crg_ci.graph import limits, read_changed
from tests.context.reading import measure
from tests.graph.scenario import cases, stage

ODD_FILES = """
=== odd/deep.py
def deep(): return OPEN«1→2»CLOSE
=== odd/broken.py
def broken(:
    return «1→2»
=== odd/gone.py (deleted)
def gone(): pass
=== odd/old.py -> odd/new.py
from odd.gone import gone
def moved(): return gone()
""".replace("OPEN", "[" * 1100).replace("CLOSE", "]" * 1100)


def together(*names):
    """Each case in a folder of its own."""
    scenarios = [case.values[0] for case in cases(*names) if " -> " not in case.values[0]][:25]
    return "".join(text.replace("=== ", f"=== case{n}/") for n, text in enumerate(scenarios))


@pytest.mark.parametrize("names", [("python_members",), ("embedded", "javascript_members"), ("go", "java")])
def test_the_number_of_cores_changes_nothing(repo, monkeypatch, names):
    stage(repo, together(*names) + ODD_FILES)
    alone = measure(repo)
    assert any(symbol.callers for symbol in alone.report.symbols)

    tasks, in_order = set(), workers.in_order

    def noting(function, items, jobs):
        tasks.add((function.__name__, jobs))
        return in_order(function, items, jobs)

    monkeypatch.setattr(workers, "in_order", noting)
    monkeypatch.setattr(workers, "worker_count", lambda: 3)
    monkeypatch.setattr(limits, "BYTES_A_WORKER", 1)
    monkeypatch.setattr(limits, "BYTES_A_BATCH", 500)
    monkeypatch.setattr(read_changed, "TREE_BYTES", 0)
    assert measure(repo) == alone
    assert len(tasks) > 1 and {jobs for _, jobs in tasks} == {3}
