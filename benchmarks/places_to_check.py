"""How often a report has places to check on ordinary commits, and each such place, to be judged.

    python benchmarks/places_to_check.py [-n N] CLONE...

Over each clone's last N commits, merges aside.
"""

from harness import argument_parser, last_commits, name_of, print_table, source_line

from crg_ci.options import Options
from crg_ci.pipeline import Pipeline
from crg_ci.repo import Repository, Selection


def places_by_commit(clone, count):
    with Repository.open(clone) as repository:
        pipeline = Pipeline(repository, Options())
        reports = (
            (each, pipeline.measure(Selection(commit=each)).report) for each in last_commits(clone, count)
        )
        return {commit: report.places for commit, report in reports if report.status == "measured"}


def summary(name, by_commit):
    return [name, len(by_commit), sum(map(bool, by_commit)), sum(map(len, by_commit))]


def main():
    parser = argument_parser(__doc__)
    parser.add_argument("clones", nargs="+", metavar="CLONE")
    parser.add_argument("-n", type=int, default=50, help="commits a clone (default: 50)")
    arguments = parser.parse_args()
    found = {clone: places_by_commit(clone, arguments.n) for clone in arguments.clones}
    rows = [summary(name_of(clone), by_commit.values()) for clone, by_commit in found.items()]
    rows.append(summary("all", [places for by_commit in found.values() for places in by_commit.values()]))
    print_table(["repository", "commits:", "with places:", "places:"], rows)
    print_table(
        ["repository", "commit", "place", "its line"],
        (
            [name_of(clone), commit[:8], f"{path}:{line} {message}", source_line(clone, commit, path, line)]
            for clone, by_commit in found.items()
            for commit, places in by_commit.items()
            for path, line, message in places
        ),
    )


if __name__ == "__main__":
    main()
