"""A worker's side: it answers until its parent closes the pipe, or dies."""

import gc
import os
import pickle
import signal
import sys
from contextlib import suppress
from itertools import count

from crg_ci import workers
from crg_ci.interpreter import tune

_ITEMS_A_COLLECTION = 20


def serve() -> None:
    workers.is_worker = True
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))  # Unwinding removes the temporary folder.
    tune()
    try:
        _answer()
    finally:
        # What is left is the tidying up, which a signal would cut short.
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        gc.freeze()  # The parent waits for the exit, and a last collection would be most of it.


def _answer() -> None:
    with suppress(EOFError, OSError, pickle.UnpicklingError), open(os.dup(1), "wb") as answers:
        os.dup2(2, 1)  # A stray print must not garble an answer.
        for served in count(1):
            function, item = pickle.load(sys.stdin.buffer)
            try:
                answer = False, function(item)
            except Exception as error:  # noqa: BLE001 - the parent raises it.
                answer = True, error
            answers.write(pickle.dumps(answer, pickle.HIGHEST_PROTOCOL))
            answers.flush()
            if served % _ITEMS_A_COLLECTION == 0:
                gc.collect()  # Once tuned, the collector would let finished items pile up.
