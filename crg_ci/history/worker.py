"""What a worker does with each commit that is sent to it. It keeps one pipeline from commit to commit."""

import atexit
import traceback
from contextlib import ExitStack
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from crg_ci.errors import CrgError
from crg_ci.history.rows import Row
from crg_ci.options import Options
from crg_ci.pipeline import Pipeline
from crg_ci.repo import Repository, Selection

_opened = ExitStack()
atexit.register(_opened.close)


class Source(NamedTuple):
    path: Path
    options: Options


class Task(NamedTuple):
    source: Source
    row: Row
    """The commit's row before it is measured."""


def measure_commit(task: Task, debug: bool) -> Row:
    source, row = task
    try:
        return _measured(row, _pipeline(source))
    except Exception as error:  # noqa: BLE001 - the error boundary: one commit must not end the run.
        if debug:
            traceback.print_exc()
        _pipeline.cache_clear()  # git may have been left in the middle of an answer.
        return row.with_error(str(error) if isinstance(error, CrgError) else f"Internal error: {error!r}")


def _measured(row: Row, pipeline: Pipeline) -> Row:
    """The context is written twice from one graph: with folding and without."""
    review = pipeline.review(Selection(commit=row.commit))
    row = row.with_report(pipeline.measure_review(review).report)
    change, graph, _, intent = review
    fold = pipeline.options.fold
    other = pipeline.with_context(change, graph, intent, pipeline.options._replace(fold=not fold)).context
    counts = {fold: row.graph_tokens, not fold: pipeline.counter.count(other.text)}
    return row._replace(graph_tokens_unfolded=counts[False], graph_tokens_folded=counts[True])


@lru_cache(maxsize=1)
def _pipeline(source: Source) -> Pipeline:
    _opened.close()
    return Pipeline(_opened.enter_context(Repository.open(source.path)), source.options)
