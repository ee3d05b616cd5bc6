"""A tokenizer's name in, a way to count out."""

from collections.abc import Callable
from typing import NamedTuple

from crg_ci.errors import TokenizerError
from crg_ci.tokens.approx import approx


class Counter(NamedTuple):
    name: str
    estimated: bool
    count: Callable[[str], int]  # type: ignore[assignment]


def chars4(text: str) -> int:
    return (len(text) + 3) // 4


ESTIMATORS = {"approx": approx, "chars4": chars4}


def load_counter(name: str, vocabulary_dir: str | None = None) -> Counter:
    if name in ESTIMATORS:
        return Counter(name, True, ESTIMATORS[name])
    raise TokenizerError(f"Unknown tokenizer {name!r}.")
