"""Commits spread over worker processes, and their rows put back in order."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from functools import partial

from crg_ci.history.rows import Row
from crg_ci.history.worker import Task, measure_commit
from crg_ci.workers import WorkerDiedError, as_finished

# Neighbouring commits share most of their blobs, so a worker's caches gain from a long run of them.
_LONGEST_RUN = 25


def replay(
    tasks: Sequence[Task], jobs: int, keep: Callable[[Row], None], advance: Callable[[], None], debug: bool
) -> None:
    """Hands each row to `keep` as soon as those before it are done; on an interrupt, every finished one."""
    early: dict[int, Row] = {}
    due = 0
    try:
        with closing(as_finished(partial(measure_commit, debug=debug), _runs(tasks, jobs), jobs)) as finished:
            for index, row in finished:
                if isinstance(row, WorkerDiedError):
                    row = tasks[index].row.with_error(f"The process measuring this commit {row}.")
                early[index] = row
                while due in early:
                    keep(early.pop(due))
                    due += 1
                advance()
    finally:
        for index in sorted(early):
            keep(early[index])


def _runs(tasks: Sequence[Task], jobs: int) -> Iterator[Sequence[Task]]:
    """They shorten towards the end, so that the workers finish together."""
    start = 0
    while start < len(tasks):
        length = min(_LONGEST_RUN, math.ceil((len(tasks) - start) / (2 * jobs)))
        yield tasks[start : start + length]
        start += length
