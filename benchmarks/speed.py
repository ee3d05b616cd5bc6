"""Whole-process time and peak memory of crg-ci, of two peers and of one `git grep`. Linux and macOS only.

    python benchmarks/speed.py [--flask CLONE] [--homeassistant WHEEL_OR_CLONE]
                               [--code-review-graph PROGRAM] [--diffctx PROGRAM]

The programs take turns, after one round that isn't counted. Times are medians; memory is the peak of the
largest process. Each peer works in a scratch clone of its own, with its cache and settings beside it. diffctx
keeps its cache between runs. code-review-graph starts each run from the graph of the parent commit, as it
would in a hook.
"""

import shutil
import sys
import tempfile
import zipfile
from functools import partial
from pathlib import Path
from statistics import median

from harness import CRG_CI, argument_parser, git, print_table, succeeded

FLASK_COMMIT = "fbb6f0bc4c60a0bada0e03c3480d0ccf30a3c1df"
# In homeassistant 2024.3.3: the name, and the file, old text and new text of a one-line edit to it.
EDITS = {
    "slugify": ("homeassistant/util/__init__.py", b'"unknown" if slug == "" else slug', b'slug or "unknown"'),
    "get": (
        "homeassistant/core.py",
        b"return self._states_data.get(entity_id) or self._states_data.get(",
        b"return self._states_data.get(entity_id, None) or self._states_data.get(",
    ),
}


def prepare_flask(clone, folder):
    git(".", "clone", "--no-checkout", clone, folder)
    git(folder, "checkout", "--detach", f"{FLASK_COMMIT}^")
    git(folder, "read-tree", "-m", "-u", FLASK_COMMIT)


def prepare_edit(source, name, folder):
    if source.is_dir():
        git(".", "clone", source, folder)
    else:
        with zipfile.ZipFile(source) as wheel:
            wheel.extractall(folder)
        git(folder, "init")
        git(folder, "add", "--force", ".")
        git(folder, "-c", "gc.auto=0", "-c", "maintenance.auto=false", "commit", "--message", source.stem)
        git(folder, "gc")
    path, old, new = EDITS[name]
    file = folder / path
    if not file.exists() or file.read_bytes().count(old) != 1:
        sys.exit(f"{source} is not homeassistant 2024.3.3.")
    file.write_bytes(file.read_bytes().replace(old, new))
    git(folder, "add", path)


def peer_clone(case, home):
    """A clone at the parent commit, a function that stages the change in it, and the peer's environment."""
    clone = home / "clone"
    git(".", "clone", "--shared", case, clone)
    patch = git(case, "diff", "--cached", "--binary")
    env = {"HOME": str(home), "XDG_CACHE_HOME": str(home / "cache")}
    return clone, partial(git, clone, "apply", "--index", data=patch), env


def diffctx(program, case, home):
    clone, stage, env = peer_clone(case, home)
    stage()
    return partial(succeeded, [program, ".", "--diff", "staged", "-q"], clone, env)


def code_review_graph(program, case, home):
    """How to make one run, and the build that has to come first."""
    clone, stage, env = peer_clone(case, home)
    graph, saved = clone / ".code-review-graph", home / "graph"
    build = succeeded([program, "build"], clone, env)
    shutil.copytree(graph, saved)
    stage()

    def run():
        shutil.rmtree(graph)
        shutil.copytree(saved, graph)
        first = succeeded([program, "update"], clone, env)
        then = succeeded([program, "detect-changes", "--brief", "--base", "HEAD"], clone, env)
        return then._replace(
            wall=first.wall + then.wall, cpu=first.cpu + then.cpu, mib=max(first.mib, then.mib)
        )

    return run, build


def race(case, arguments, scratch):
    is_large = case.name in EDITS
    programs = {"crg-ci": partial(succeeded, [arguments.crg_ci], case)}
    builds = {}
    if is_large:
        grep = ["git", "grep", "--cached", "-lw", case.name]  # Printing each match would flatter crg-ci.
        programs["`git grep`"] = partial(succeeded, grep, case)
    if not (is_large and arguments.skip_large_peers):
        if arguments.code_review_graph:
            run, build = code_review_graph(arguments.code_review_graph, case, scratch / "code-review-graph")
            programs["code-review-graph"], builds["code-review-graph's build"] = run, [build]
        if arguments.diffctx:
            programs["diffctx"] = diffctx(arguments.diffctx, case, scratch / "diffctx")
    rounds = [{name: run() for name, run in programs.items()} for _ in range(arguments.runs + 1)][1:]
    return {name: [each[name] for each in rounds] for name in programs} | builds


def rows_of(name, runs):
    ours = median(run.wall for run in runs["crg-ci"])
    for program, made in runs.items():
        walls = [run.wall for run in made]
        wall, cpu = median(walls), median(run.cpu for run in made)
        ratio = (
            f"{wall / ours:.1f} times crg-ci" if wall > ours else f"crg-ci is {ours / wall:.1f} times this"
        )
        figures = [f"{wall:.3f}", f"{min(walls):.3f} to {max(walls):.3f}", f"{cpu:.3f}"]
        peak = f"{max(run.mib for run in made):.0f}"
        yield [name, program, *figures, peak, "" if program == "crg-ci" else ratio]


def rows(arguments):
    cases = {"flask": partial(prepare_flask, arguments.flask)} if arguments.flask else {}
    if arguments.homeassistant:
        cases |= {name: partial(prepare_edit, arguments.homeassistant, name) for name in EDITS}
    for name, prepare in cases.items():
        with tempfile.TemporaryDirectory() as scratch:
            case = (arguments.keep or Path(scratch)) / name
            if not case.exists():
                case.parent.mkdir(parents=True, exist_ok=True)
                with tempfile.TemporaryDirectory(dir=case.parent) as beside:  # No half-made clone is kept.
                    prepare(Path(beside, name))
                    Path(beside, name).rename(case)
            if not git(case, "diff", "--cached", "--name-only"):
                sys.exit(f"Nothing is staged in {case}. Remove it to have it prepared again.")
            yield from rows_of(name, race(case, arguments, Path(scratch)))


def path(text):
    return Path(text).absolute()


def program(text):
    return path(shutil.which(text) or sys.exit(f"{text} is not a program."))


def main():
    parser = argument_parser(__doc__)
    parser.add_argument("--flask", type=path, metavar="CLONE", help="a clone of pallets/flask")
    parser.add_argument("--homeassistant", type=path, metavar="PATH", help="the 2024.3.3 wheel, or a clone")
    parser.add_argument("--crg-ci", type=program, default=CRG_CI, metavar="PROGRAM")
    parser.add_argument("--code-review-graph", type=program, metavar="PROGRAM")
    parser.add_argument("--diffctx", type=program, metavar="PROGRAM")
    parser.add_argument("--skip-large-peers", action="store_true", help="no peers on homeassistant")
    parser.add_argument(
        "--keep", type=path, metavar="DIR", help="keep the staged clones here, and reuse them"
    )
    parser.add_argument("--runs", type=int, default=7, metavar="N", help="counted rounds (default: 7)")
    arguments = parser.parse_args()
    if not (arguments.flask or arguments.homeassistant):
        parser.error("give --flask, --homeassistant or both")
    figures = ["wall, s:", "range, s:", "CPU, s:", "peak, MiB:"]
    print_table(["case", "program", *figures, "wall time"], rows(arguments))


if __name__ == "__main__":
    main()
