"""The one way to use several cores: worker processes that call a function on each item sent to them.

A worker is a new interpreter, fed through pipes by a thread of the parent. It is never forked, since the
child would share the parent's pipes to git. Nor is it `multiprocessing`'s, which would run an API user's
script again. Workers last as long as the loop over their results, which never depend on their number.
"""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

from crg_ci.workers.errors import WorkerDiedError as WorkerDiedError

if TYPE_CHECKING:
    from crg_ci.workers.crew import Crew

T = TypeVar("T")
R = TypeVar("R")

is_worker = False


def worker_count(asked: int | None = None) -> int:
    """By default, one a core. A worker has none of its own."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return 1 if is_worker else asked or cores


def as_finished(
    function: Callable[[T], R], runs: Iterable[Sequence[T]], jobs: int
) -> Generator[tuple[int, R | WorkerDiedError], None, None]:
    """Each item's index and result. One worker takes a whole run, so that its caches serve the next item."""
    with _crew(function, jobs) as crew:
        count = 0
        for run in runs:
            crew.give(list(enumerate(run, count)))
            count += len(run)
        for _ in range(count):
            yield crew.take()


def in_order(function: Callable[[T], R], items: Iterable[T], jobs: int) -> Generator[R, None, None]:
    """Like `map`, with only a few items a worker in memory at once. One job needs no process."""
    if jobs <= 1:
        yield from map(function, items)
        return
    early: dict[int, R | WorkerDiedError] = {}
    waiting: deque[tuple[int, T]] = deque()

    def next_result() -> R:
        index, item = waiting.popleft()
        while index not in early:
            early.update([crew.take()])
        result = early.pop(index)
        # Where no process can be started, as in an embedded interpreter, the work is still done.
        return function(item) if isinstance(result, WorkerDiedError) else result

    with _crew(function, jobs) as crew:
        for numbered in enumerate(items):
            crew.give([numbered])
            waiting.append(numbered)
            if len(waiting) > 3 * jobs:
                yield next_result()
        while waiting:
            yield next_result()


def batches(items: Iterable[T], size_of: Callable[[T], int], size: int) -> Generator[list[T], None, None]:
    batch: list[T] = []
    filled = 0
    for item in items:
        batch.append(item)
        filled += size_of(item)
        if filled >= size:
            yield batch
            batch, filled = [], 0
    if batch:
        yield batch


def _crew(function: Callable[[Any], Any], jobs: int) -> "Crew":
    from crg_ci.workers.crew import Crew

    return Crew(function, jobs)
