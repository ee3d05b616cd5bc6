"""How far approx and chars4 are from o200k_base, a text at a time, and how fast each counts.

    python benchmarks/approx_error.py [--vocabulary-dir DIR] CLONE...

Give it clones that approx was not fitted on.
"""

import time
from collections import defaultdict
from statistics import median, quantiles

from token_samples import CHANGES, read_arguments, samples_of

from crg_ci.tokens.counter import ESTIMATORS

FEWEST = 10


def row(name, samples):
    cells = [name, f"{len(samples):,}"]
    for estimate in ESTIMATORS.values():
        errors = [estimate(sample.text) / sample.tokens - 1 for sample in samples]
        sizes = [abs(error) for error in errors]
        cells += [f"{median(sizes):.1%}", f"{quantiles(sizes, n=10)[-1]:.1%}", f"{median(errors):+.1%}"]
    return f"| {' | '.join(cells)} |"


def megabytes_a_second(count, samples):
    start = time.process_time()
    for sample in samples:
        count(sample.text)
    seconds = time.process_time() - start
    return sum(len(sample.text.encode("utf-8", "replace")) for sample in samples) / seconds / 1e6


def main():
    clones, exact = read_arguments(__doc__)
    samples = [sample for clone in clones for sample in samples_of(clone, exact)]
    groups = defaultdict(list)
    for sample in samples:
        groups[sample.group].append(sample)
    print("| text | samples |", *(f"`{name}` median | 90th | bias |" for name in ESTIMATORS))
    print("|---" + "|--:" * (1 + 3 * len(ESTIMATORS)) + "|")
    print(row("**all files**", [sample for sample in samples if sample.group not in CHANGES]))
    for name in sorted(groups, key=lambda name: (name in CHANGES, name.lower())):
        if len(groups[name]) >= FEWEST:
            print(row(name, groups[name]))
    print()
    for name, count in (("approx", ESTIMATORS["approx"]), ("o200k_base", exact)):
        print(f"{name} counts {megabytes_a_second(count, samples):.0f} MB a second.")


if __name__ == "__main__":
    main()
