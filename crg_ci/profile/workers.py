"""Files measured in batches by several processes, in order, with only a few batches in memory at once."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from functools import cache
from itertools import chain, islice

from crg_ci.options import Options
from crg_ci.processes import SPAWN, starting_workers
from crg_ci.profile.measure import Measured, Meter
from crg_ci.repo import Blob
from crg_ci.tokens import load_counter

# About as much work as starting a process.
BATCH_BYTES = 512 * 1024

Batch = list[tuple[str, bytes]]


def measure_all(
    files: Iterable[tuple[str, Blob]], options: Options, jobs: int
) -> Generator[Measured, None, None]:
    batches = _batches(files)
    first = list(islice(batches, jobs))
    if len(first) <= 1:
        for batch in chain(first, batches):
            yield from _measure(batch, options)
        return
    pool = _start_pool(len(first))
    pending: deque[Future[list[Measured]]] = deque()
    try:
        for batch in chain(first, batches):
            pending.append(pool.submit(_measure, batch, options))
            if len(pending) > 3 * len(first):
                yield from pending.popleft().result()
        while pending:
            yield from pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def _batches(files: Iterable[tuple[str, Blob]]) -> Iterator[Batch]:
    batch: Batch = []
    size = 0
    for path, blob in files:
        batch.append((path, blob.data))
        size += len(blob.data)
        if size >= BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _measure(batch: Batch, options: Options) -> list[Measured]:
    meter = _meter(options.tokenizer, options.vocabulary_dir)
    return [meter.measure(path, data) for path, data in batch]


@cache
def _meter(tokenizer: str, vocabulary_dir: str | None) -> Meter:
    return Meter(load_counter(tokenizer, vocabulary_dir).count)


def _start_pool(workers: int) -> ProcessPoolExecutor:
    pool = ProcessPoolExecutor(workers, SPAWN, _follow_parent)
    with starting_workers():
        for _ in range(workers):
            pool.submit(int)  # The first tasks are what starts them.
    return pool


def _follow_parent() -> None:
    """A pool's worker would otherwise wait for ever on a parent that was killed."""

    def exit_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Windows doesn't pass the setting on.
    threading.Thread(target=exit_with_parent, daemon=True).start()
