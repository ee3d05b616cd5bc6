"""Settings for a process that crg-ci has to itself. The API leaves its caller's alone."""

import gc
import sys


def tune() -> None:
    # Syntax nodes are made by the hundred thousand, and none is in a cycle.
    gc.set_threshold(200_000)
    # Threads that parse need the lock only for moments, and would otherwise wait 5 ms for each.
    sys.setswitchinterval(0.0001)
