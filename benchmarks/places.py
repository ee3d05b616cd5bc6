"""How often the context shows the place that a change forgot, beside `git diff` and `git diff -W`.

    python benchmarks/places.py [-v] CORPUS CASES.jsonl...

CORPUS holds a clone of each repository, at OWNER+NAME or OWNER+NAME/repo. mine_places.py writes such cases.
A place is shown if a line within two of it is printed. A size is the median of its count over the diff's.
"told" is the share of cases whose places to check name the place's file.
"""

import json
import re
import tempfile
from contextlib import contextmanager
from pathlib import Path
from statistics import mean, median
from typing import NamedTuple

from harness import argument_parser, git, patches, print_table

from crg_ci.options import Options
from crg_ci.pipeline import Pipeline
from crg_ci.repo import Repository, Selection

NEAR = range(-2, 3)


class Score(NamedTuple):
    context: bool
    diff: bool
    functions: bool
    told: bool
    context_size: float
    functions_size: float


def cases_in(path):
    return [json.loads(line) for line in Path(path).read_text(encoding="utf-8").splitlines()]


def wanted_by(case):
    """Paths with rows, which count from 0."""
    return {(at["path"], line - 1 + step) for at in case["places"] for line in at["lines"] for step in NEAR}


@contextmanager
def replayed(corpus, case):
    """The case's change as a commit, in a throwaway repository that borrows the clone's objects."""
    clone = Path(corpus, case["repository"].replace("/", "+"))
    clone = clone / "repo" if (clone / "repo").exists() else clone
    objects = git(clone, "rev-parse", "--path-format=absolute", "--git-path", "objects")
    with tempfile.TemporaryDirectory() as folder:
        git(folder, "init", "--template=")
        Path(folder, ".git/objects/info/alternates").write_bytes(objects)
        commit = case["commit"]
        if path := case.get("without"):
            git(folder, "read-tree", commit)
            git(folder, "update-index", "--index-info", data=git(folder, "ls-tree", f"{commit}^", "--", path))
            tree = git(folder, "write-tree", "--missing-ok").decode().strip()
            commit = git(folder, "commit-tree", tree, "-p", f"{commit}^", "-m", "change").decode().strip()
        yield folder, commit


def rows_in(files):
    for _, path, patch in files:
        for start, count in re.findall(r"(?m)^@@ \S+ \+(\d+),?(\d+)?", patch):
            yield from ((path, int(start) - 1 + step) for step in range(int(count or 1)))


def score(corpus, case):
    """None where all of the change is skipped."""
    with replayed(corpus, case) as (folder, commit), Repository.open(folder) as repository:
        pipeline = Pipeline(repository, Options())
        review = pipeline.review(Selection(commit=commit))
        report = pipeline.measure_review(review).report
        diff, functions = (list(patches(folder, commit, report, *flags)) for flags in ([], ["-W"]))
    if not report.tokens.diff:
        return None
    wanted = wanted_by(case)
    return Score(
        any(place in review.context.shown for place in wanted),
        *(not wanted.isdisjoint(rows_in(files)) for files in (diff, functions)),
        any(told.path == at["path"] for told in report.places for at in case["places"]),
        report.tokens.graph / report.tokens.diff,
        pipeline.counter.count("".join(patch for *_, patch in functions)) / report.tokens.diff,
    )


def summary(name, scores):
    context, diff, functions, told, *sizes = zip(*scores, strict=True)
    figures = mean(context), median(sizes[0]), mean(diff), mean(functions), median(sizes[1]), mean(told)
    return [name, len(scores), *(f"{figure:.2f}" for figure in figures)]


def rows_for(corpus, path, is_verbose):
    scored = [(case, found) for case in cases_in(path) if (found := score(corpus, case))]
    for key in ("repository", "class") if is_verbose else ():
        for name in sorted({case[key] for case, _ in scored}):
            yield summary(name, [found for case, found in scored if case[key] == name])
    yield summary(Path(path).stem, [found for _, found in scored])


def main():
    parser = argument_parser(__doc__)
    parser.add_argument("corpus", metavar="CORPUS")
    parser.add_argument("cases", nargs="+", metavar="CASES.jsonl")
    parser.add_argument("-v", "--verbose", action="store_true", help="list each repository and class too")
    arguments = parser.parse_args()
    print_table(
        ["cases", "count:", "context:", "its size:", "`git diff`:", "`git diff -W`:", "its size:", "told:"],
        (row for path in arguments.cases for row in rows_for(arguments.corpus, path, arguments.verbose)),
    )


if __name__ == "__main__":
    main()
