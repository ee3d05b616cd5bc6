"""What a commit costs in `crg-ci history` against a run of its own, and how a run grows with its length.

    python benchmarks/history_speed.py CLONE

The clone needs 1,000 commits that aren't merges. Linux and macOS only.
"""

import argparse
import csv
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

CRG_CI = Path(sys.executable).with_name("crg-ci")
RSS_UNITS_A_MIB = 2**20 if sys.platform == "darwin" else 2**10


class Usage(NamedTuple):
    wall: float
    cpu: float
    """Of every process, git included."""
    mib: float
    """The peak of the largest process."""


def run(*args: object) -> tuple[Usage, bytes]:
    start = time.perf_counter()
    with subprocess.Popen([CRG_CI, *map(str, args)], stdout=subprocess.PIPE) as process:
        assert process.stdout
        output = process.stdout.read()
        _, status, used = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) not in (0, 1):
        sys.exit(f"crg-ci {' '.join(map(str, args))} failed")
    wall = time.perf_counter() - start
    return Usage(wall, used.ru_utime + used.ru_stime, used.ru_maxrss / RSS_UNITS_A_MIB), output


def history(clone: Path, revision: str, count: int, *flags: object) -> tuple[Usage, list[dict[str, str]]]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "rows.csv")
        usage, _ = run("-C", clone, "history", "-n", count, "--csv", path, *flags, revision)
        with path.open(encoding="utf-8", newline="") as file:
            rows = list(csv.DictReader(file))
    if len(rows) < count:
        sys.exit(f"{clone} has only {len(rows)} commits")
    if errors := [row for row in rows if row["status"] == "error"]:
        print(f"{len(errors)} of {count} commits failed, the first with: {errors[0]['error']}\n")
    return usage, rows


def separate_runs(clone: Path, rows: list[dict[str, str]]) -> Usage:
    """Also checks that each row equals the run of its own."""
    usages = []
    for row in rows:
        usage, output = run("-C", clone, "--commit", row["commit"], "--format", "json")
        usages.append(usage)
        in_history = [int(row[f"{count}_tokens"]) for count in ("naive", "standard", "graph")]
        if list(json.loads(output)["tokens"].values()) != in_history:
            sys.exit(f"history and --commit disagree on {row['commit']}")
    walls, cpus, peaks = zip(*usages, strict=True)
    return Usage(sum(walls), sum(cpus), max(peaks))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("clone", type=Path)
    parser.add_argument("--at", default="HEAD", metavar="REV", help="the newest commit (default: HEAD)")
    parser.add_argument("--short", type=int, default=100, metavar="N", help="the long run has ten times N")
    arguments = parser.parse_args()
    clone, at, few = arguments.clone, arguments.at, arguments.short

    history(clone, at, 2)  # Compiles the bytecode and warms the page cache.
    one_job, rows = history(clone, at, few, "--jobs", 1)
    short, parallel_rows = history(clone, at, few)
    if rows != parallel_rows:
        sys.exit("the rows depend on --jobs")
    separate = separate_runs(clone, rows)
    long, _ = history(clone, at, 10 * few)

    print("| run | wall, s | CPU, s | wall a commit, ms | largest process, MiB |\n|:--|--:|--:|--:|--:|")
    for name, count, usage in (
        (f"{few} runs of `crg-ci --commit`", few, separate),
        (f"`history -n {few} --jobs 1`", few, one_job),
        (f"`history -n {few}`", few, short),
        (f"`history -n {10 * few}`", 10 * few, long),
    ):
        each = usage.wall / count * 1000
        print(f"| {name} | {usage.wall:.1f} | {usage.cpu:.1f} | {each:.0f} | {usage.mib:.0f} |")
    print("\n| ratio | wall | CPU | memory |\n|:--|--:|--:|--:|")
    for name, usage, base in (
        ("one job to separate runs", one_job, separate),
        ("every core to separate runs", short, separate),
        (f"{10 * few:,} commits to {few}", long, short),
    ):
        ratios = " | ".join(f"{value / other:.2f}" for value, other in zip(usage, base, strict=True))
        print(f"| {name} | {ratios} |")


if __name__ == "__main__":
    main()
