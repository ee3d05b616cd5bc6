"""The CPU time that `--fold` adds to a run, and how it grows on files of near-equal lines.

    python benchmarks/fold_speed.py CLONE@COMMIT...   each commit with and without `--fold`
    python benchmarks/fold_speed.py                   made-up changes, at one size and at four times that

Each time is the least of several runs, which take turns.
"""

import random
import tempfile
from pathlib import Path

from harness import CRG_CI, argument_parser, git, print_table, stage, succeeded

ROW = "row,{},alpha,beta,gamma,0,0\n"


def rows(template, numbers):
    return "".join(map(template.format, numbers))


def shuffled(count):
    return random.Random(1).sample(range(count), count)


# A file's name, and its text before and after for a number of lines.
CHANGES = {
    "shuffled.csv": lambda n: (rows(ROW, range(n)), rows(ROW, shuffled(n))),
    "edited.csv": lambda n: (rows(ROW, range(n)), rows("row,{0},alpha,beta,gamma,{0},1\n", range(n))),
    "few-values.txt": lambda n: [rows("the value is {}\n", (k % m for k in shuffled(n))) for m in (7, 5)],
    "one-line.md": lambda n: ("a b " * 4 * n + "\n", "a b a c " * 2 * n + "\n"),
    "requoted.py": lambda n: (rows("x{0} = f('a', {0})\n", range(n)), rows('x{0} = f("a", {0})\n', range(n))),
}


def plain_and_folded(folder, flags, runs):
    turns = [
        [succeeded([CRG_CI, "check", *flags, fold], folder).cpu for fold in ("--no-fold", "--fold")]
        for _ in range(runs)
    ]
    return [min(times) for times in zip(*turns, strict=True)]


def on_commits(sources, runs):
    for source in sources:
        clone, _, commit = source.rpartition("@")
        plain, folded = plain_and_folded(clone, ["--commit", commit], runs)
        yield commit, f"{plain:.2f}", f"{folded:.2f}", f"{folded / plain:.2f}"


def on_made_up_changes(lines, runs):
    for name, texts in CHANGES.items():
        times = []
        for count in (lines, 4 * lines):
            with tempfile.TemporaryDirectory() as temporary:
                folder, (before, after) = Path(temporary), texts(count)
                git(folder, "init")
                stage(folder, {name: before.encode()})
                git(folder, "commit", "--message", "Before")
                stage(folder, {name: after.encode()})
                times += plain_and_folded(folder, [], runs)
        yield name, *(f"{time:.2f}" for time in times), f"{times[3] / times[1]:.1f}"


def main():
    parser = argument_parser(__doc__)
    parser.add_argument("sources", nargs="*", metavar="CLONE@COMMIT")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--lines", type=int, default=4000)
    given = parser.parse_args()
    if given.sources:
        print_table(
            ["commit", "plain, s:", "folded, s:", "folded/plain:"], on_commits(given.sources, given.runs)
        )
    else:
        sizes = (
            f"{way}, {n:,} lines:" for n in (given.lines, 4 * given.lines) for way in ("plain", "folded")
        )
        print_table(["change", *sizes, "growth:"], on_made_up_changes(given.lines, given.runs))


if __name__ == "__main__":
    main()
