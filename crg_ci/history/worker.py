"""A process that measures the commits sent to it, one at a time, with one pipeline."""

import gc
import signal
import sys
import traceback
from contextlib import ExitStack, suppress
from itertools import count
from multiprocessing.connection import Connection
from pathlib import Path
from typing import NamedTuple

from crg_ci.errors import CrgError
from crg_ci.history.rows import Row
from crg_ci.interpreter import tune
from crg_ci.options import Options
from crg_ci.pipeline import Pipeline
from crg_ci.processes import SPAWN, starting_workers
from crg_ci.repo import Repository, Selection

_SECONDS_TO_STOP = 1
_COMMITS_A_COLLECTION = 20


class Source(NamedTuple):
    path: Path
    options: Options


class Task(NamedTuple):
    source: Source
    row: Row
    """The commit's row before it is measured."""


class Worker:
    def __init__(self, debug: bool) -> None:
        self.connection, theirs = SPAWN.Pipe()
        self._process = SPAWN.Process(target=_serve, args=(theirs, debug), daemon=True)
        with theirs, starting_workers():
            self._process.start()

    def send(self, task: Task) -> None:
        self._task = task
        with suppress(OSError):  # `receive` tells of a worker that has died.
            self.connection.send(task)

    def receive(self) -> Row:
        """If the process died at its task, the row is an error and the connection is closed."""
        try:
            row: Row = self.connection.recv()
        except (EOFError, OSError):
            self._process.join()
            self.connection.close()
            cause = f"The process measuring this commit died with exit code {self._process.exitcode}."
            return self._task.row.with_error(cause)
        return row

    def stop(self) -> None:
        """Gently first: a signal that met the worker while it was tidying up would leave files behind."""
        self.connection.close()
        for insist in (self._process.terminate, self._process.kill):
            self._process.join(_SECONDS_TO_STOP)
            insist()


def _serve(connection: Connection, debug: bool) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Windows doesn't pass the setting on.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))  # Unwinding removes the temporary folder.
    tune()
    opened: Source | None = None
    with ExitStack() as repositories, suppress(EOFError, OSError):
        for served in count(1):
            if served % _COMMITS_A_COLLECTION == 0:
                gc.collect()  # Once tuned, the collector would let finished commits pile up.
            source, row = connection.recv()
            try:
                if source != opened:
                    repositories.close()
                    pipeline = Pipeline(
                        repositories.enter_context(Repository.open(source.path)), source.options
                    )
                    opened = source
                row = row.with_report(pipeline.measure(Selection(commit=row.commit)).report)
            except Exception as error:  # noqa: BLE001 - the error boundary: one commit must not end the run.
                if debug:
                    traceback.print_exc()
                row = row.with_error(
                    str(error) if isinstance(error, CrgError) else f"Internal error: {error!r}"
                )
                opened = None  # git may have been left in the middle of an answer.
            connection.send(row)
