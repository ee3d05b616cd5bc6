"""Settings for a process that crg-ci has to itself. The API leaves its caller's alone."""

import gc
import sys


def tune() -> None:
    # Syntax nodes are made by the hundred thousand, and none is in a cycle.
    gc.set_threshold(200_000)
    # A parse needs the interpreter's lock to start and to end, and by default waits 5 ms each time.
    sys.setswitchinterval(0.0005)
