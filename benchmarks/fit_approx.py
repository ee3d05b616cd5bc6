"""Fit `approx` to o200k_base on some clones, and rewrite crg_ci/tokens/weights.py.

    python benchmarks/fit_approx.py [--vocabulary-dir DIR] CLONE...

Judge the result with approx_error.py, on other clones.
"""

import collections
import random
from pathlib import Path

import numpy as np
from token_samples import Sample, read_arguments, samples_of

from crg_ci.tokens.shape import KINDS, SCRIPTS, shape_of

WEIGHTS = Path(__file__).parent.parent / "crg_ci/tokens/weights.py"
PAIR_CODES = [16 * before + own for before in range(len(KINDS)) for own in range(len(KINDS))]
MARKS = [""] * 12 + ["{} ", "{}: ", "{}+", "{}- "]  # some excerpts have line numbers
MOST = 2.55  # tokens: a weight is stored in a byte, in hundredths
PRIOR, PULL = 0.4, 0.01  # a pair that the clones hardly hold is drawn to 0.4 tokens


def excerpts(samples, exact):
    """A few lines at a time. Whole files alone are too alike to tell one weight from another."""
    chance = random.Random(0)
    for sample in samples:
        lines = sample.text.splitlines(keepends=True)
        for length in (1, 1, 2, 2, 4, 8):
            start = chance.randrange(len(lines))
            mark = chance.choice(MARKS)
            text = "".join(
                mark.format(n) + line for n, line in enumerate(lines[start : start + length], start)
            )
            if chance.random() < 0.5:  # not every text that is counted ends a line
                text = text[: chance.randint(len(text) // 2, len(text))]
            if (tokens := exact(text)) >= 3:
                yield Sample(f"{sample.group} excerpt", text, tokens)


def features(text):
    shape = shape_of(text)
    pairs = np.bincount(np.frombuffer(shape.pairs, np.uint8), minlength=256)
    scripts = np.bincount(np.frombuffer(shape.scripts, np.uint8), minlength=len(SCRIPTS))
    return np.concatenate([pairs[PAIR_CODES], scripts, [shape.indents, shape.long_numbers]])


def fit(samples):
    """Least relative error, by reweighted least squares, so that odd files don't pull the rest."""
    rows = np.array([features(sample.text) / sample.tokens for sample in samples])
    sizes = collections.Counter(sample.group for sample in samples)
    shares = np.array([sizes[sample.group] ** -0.5 for sample in samples])
    shares /= shares.mean()
    weights = np.zeros(rows.shape[1])
    errors = np.full(len(rows), 0.03)
    for _ in range(4):
        pull = shares * 0.03 / np.maximum(errors, 0.02)
        gram = (rows.T * pull) @ rows + PULL * np.eye(len(weights))
        solve_bounded(gram, rows.T @ pull + PULL * PRIOR, weights)
        errors = abs(rows @ weights - 1)
    return [round(weight * 100) for weight in weights]


def solve_bounded(gram, target, weights):
    for _ in range(500):
        for i in range(len(weights)):
            weights[i] = min(max(weights[i] + (target[i] - gram[i] @ weights) / gram[i, i], 0), MOST)


def as_module(weights):
    rest = iter(weights)
    lines = [
        '"""What `approx` charges, in hundredths of a token. Written by benchmarks/fit_approx.py."""',
        "",
        "# A row is the kind of the character before, a column the character's own, in the same order.",
        "# fmt: off",
        "PAIRS = (",
        *(f"    ({', '.join(f'{next(rest):3}' for _ in KINDS)}),  # {kind}" for kind in KINDS),
        ")",
        "# fmt: on",
        "SCRIPTS = (",
        *(f"    {next(rest)},  # {script}" for script in SCRIPTS),
        ")",
        f"INDENT = {next(rest)}",
        f"LONG_NUMBER = {next(rest)}",
    ]
    return "\n".join(lines) + "\n"


def main():
    clones, exact = read_arguments(__doc__)
    samples = [sample for clone in clones for sample in samples_of(clone, exact)]
    WEIGHTS.write_text(as_module(fit([*samples, *excerpts(samples, exact)])), newline="\n")
    print(f"Fitted on {len(samples):,} texts of {sum(sample.tokens for sample in samples):,} tokens.")


if __name__ == "__main__":
    main()
