"""An estimate of the o200k_base count that needs no vocabulary: a linear fit over a text's shape.

Weights are whole hundredths of a token, so every machine agrees, and none is negative, so more text never
counts for less.
"""

from crg_ci.tokens import weights
from crg_ci.tokens.shape import shape_of

_PAIR_COSTS = b"".join(bytes(row).ljust(16, b"\0") for row in weights.PAIRS).ljust(256, b"\0")
_SCRIPT_COSTS = bytes(weights.SCRIPTS).ljust(256, b"\0")


def approx(text: str) -> int:
    if not text:
        return 0
    shape = shape_of(text)
    hundredths = (
        sum(shape.pairs.translate(_PAIR_COSTS))
        + sum(shape.scripts.translate(_SCRIPT_COSTS))
        + shape.indents * weights.INDENT
        + shape.long_numbers * weights.LONG_NUMBER
    )
    return max(1, (hundredths + 50) // 100)
