"""Settings for a process that crg-ci has to itself. The API leaves its caller's alone."""

import gc


def tune() -> None:
    # Syntax nodes are made by the hundred thousand, and none is in a cycle.
    gc.set_threshold(200_000)
