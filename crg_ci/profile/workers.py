"""Files measured in batches by several processes, in order, with only a few batches in memory at once."""

import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from functools import cache
from itertools import chain, islice

from crg_ci.options import Options
from crg_ci.profile.measure import Measured, Meter
from crg_ci.repo import Blob
from crg_ci.tokens import load_counter

# About as much work as starting a process.
BATCH_BYTES = 512 * 1024
_MOST_WORKERS = 61 if sys.platform == "win32" else sys.maxsize

Batch = list[tuple[str, bytes]]


def measure_all(
    files: Iterable[tuple[str, Blob]], options: Options, jobs: int
) -> Generator[Measured, None, None]:
    batches = _batches(files)
    first = list(islice(batches, min(jobs, _MOST_WORKERS)))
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
    # A worker must not import from the working folder: the repository may have a `signal.py` of its own.
    os.environ["PYTHONSAFEPATH"] = "1"
    # Never fork: the child would share this process's pipes to git, and the progress bar's locks.
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _follow_parent)
    # The first tasks start the workers, which inherit that Ctrl-C is ignored: it is the parent's to handle.
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        for _ in range(workers):
            pool.submit(int)
    finally:
        signal.signal(signal.SIGINT, handler)
    return pool


def _follow_parent() -> None:
    """A pool's worker would otherwise wait for ever on a parent that was killed."""

    def exit_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Windows doesn't pass the setting on.
    threading.Thread(target=exit_with_parent, daemon=True).start()
