"""How worker processes are started, for `history` and `profile` alike."""

import multiprocessing
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager

# Never fork: the child would share this process's pipes to git, and its threads' locks.
SPAWN = multiprocessing.get_context("spawn")

_MOST_WORKERS = 60 if sys.platform == "win32" else sys.maxsize  # Windows can't wait on more pipes.


def worker_count(asked: int | None) -> int:
    """By default, one a core."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(asked or cores, _MOST_WORKERS)


@contextmanager
def starting_workers() -> Iterator[None]:
    """Sets what must hold from a worker's first instruction.

    It and its git processes ignore Ctrl-C, which is the parent's to handle. And it imports nothing from the
    working folder, where the measured repository may have a `signal.py` of its own.
    """
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.environ["PYTHONSAFEPATH"] = "1"
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
