"""Token counters, and the arithmetic of savings."""

from crg_ci.tokens.counter import Counter, load_counter

__all__ = ["Counter", "load_counter"]
