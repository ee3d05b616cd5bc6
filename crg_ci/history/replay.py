"""Commits spread over worker processes, and their rows put back in order."""

import math
from collections import deque
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from multiprocessing.connection import wait

from crg_ci.history.rows import Row
from crg_ci.history.worker import Task, Worker

# Neighbouring commits share most of their blobs, so a worker's caches gain from a long run of them.
_LONGEST_RUN = 25


def replay(
    tasks: Sequence[Task], jobs: int, keep: Callable[[Row], None], advance: Callable[[], None], debug: bool
) -> None:
    """Hands each row to `keep` as soon as those before it are done; on an interrupt, every finished one."""
    early: dict[int, Row] = {}
    due = 0
    try:
        with closing(_measure(tasks, jobs, debug)) as finished:
            for index, row in finished:
                early[index] = row
                while due in early:
                    keep(early.pop(due))
                    due += 1
                advance()
    finally:
        for index in sorted(early):
            keep(early[index])


def _runs(count: int, jobs: int) -> deque[deque[int]]:
    """Task indexes in runs that shorten towards the end, so that the workers finish together."""
    runs: deque[deque[int]] = deque()
    start = 0
    while start < count:
        length = min(_LONGEST_RUN, math.ceil((count - start) / (2 * jobs)))
        runs.append(deque(range(start, start + length)))
        start += length
    return runs


def _measure(tasks: Sequence[Task], jobs: int, debug: bool) -> Generator[tuple[int, Row], None, None]:
    runs = _runs(len(tasks), jobs)
    busy: dict[Worker, deque[int]] = {}

    def assign(worker: Worker, run: deque[int]) -> None:
        busy[worker] = run
        worker.send(tasks[run[0]])

    try:
        while runs and len(busy) < jobs:
            assign(Worker(debug), runs.popleft())
        while busy:
            ready = wait([worker.connection for worker in busy])
            for worker in [worker for worker in busy if worker.connection in ready]:
                yield busy[worker].popleft(), worker.receive()
                run = busy.pop(worker)
                if run or runs:
                    assign(Worker(debug) if worker.connection.closed else worker, run or runs.popleft())
                else:
                    worker.stop()
    finally:
        for worker in busy:
            worker.stop()
