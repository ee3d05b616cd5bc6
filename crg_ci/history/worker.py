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
        return row.with_report(_pipeline(source).measure(Selection(commit=row.commit)).report)
    except Exception as error:  # noqa: BLE001 - the error boundary: one commit must not end the run.
        if debug:
            traceback.print_exc()
        _pipeline.cache_clear()  # git may have been left in the middle of an answer.
        return row.with_error(str(error) if isinstance(error, CrgError) else f"Internal error: {error!r}")


@lru_cache(maxsize=1)
def _pipeline(source: Source) -> Pipeline:
    _opened.close()
    return Pipeline(_opened.enter_context(Repository.open(source.path)), source.options)
