"""Precision and recall of the callers, against a compiler's.

    python benchmarks/callers.py [-v] ANSWERS CLONE [ANSWERS CLONE]...

Each line of an ANSWERS.jsonl is a commit with its changed functions:
    {"commit": SHA, "symbols": [{"path", "name", "line", "refs": [{"path", "line", "call"}], "unsure"}]}
An ANSWERS.json lists functions of one commit, each with a harmless edit. Ten edits make one change:
    {"commit": SHA, "functions": [{"path", "name", "line", "edit": {"line", "column", "text"},
        "calls": {PATH: [LINE]}, "refs": {PATH: [LINE]}, "unsure": {PATH: [LINE]}}]}
Places under `unsure` count neither way. A figure is a mean over the functions that it applies to:
    found       the function is reported as changed
    precision   the share of its `resolved` callers that are true references
    recall      the share of its true calls that are `resolved` callers
    recall_any  the same, with `possible` callers too
    shown       a true call is in the context
shown_precision is the share of all the callers in the contexts that are true references.
"""

import json
import tempfile
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from harness import argument_parser, git, name_of, print_table, source_line

from crg_ci.options import Options
from crg_ci.pipeline import Pipeline
from crg_ci.repo import Repository, Selection

FIGURES = ("found", "precision", "recall", "recall_any", "shown", "shown_precision")
EDITS_A_CHANGE = 10


class Comparison(NamedTuple):
    """One changed function. The sets hold (path, line)."""

    commit: str
    answer: dict
    found: bool
    calls: set
    reported: set
    resolved: set
    wrong: set
    shown: set
    shown_wrongly: set


def compare(commit, answer, symbols):
    wanted = answer["path"], answer["name"].lstrip("#")
    namesakes = [symbol for symbol in symbols if (symbol.path, symbol.name.lstrip("#")) == wanted]
    namesakes.sort(key=lambda symbol: abs(symbol.line - answer["line"]))
    callers = namesakes[0].callers if namesakes else ()
    references = {(ref["path"], ref["line"]) for ref in answer["refs"]}
    unsure = {(ref["path"], ref["line"]) for ref in answer["unsure"]}
    resolved = {(caller.path, caller.line) for caller in callers if caller.confidence == "resolved"} - unsure
    shown = {(caller.path, caller.line) for caller in callers if caller.shown} - unsure
    return Comparison(
        commit,
        answer,
        found=bool(namesakes),
        calls={(ref["path"], ref["line"]) for ref in answer["refs"] if ref["call"]},
        reported={(caller.path, caller.line) for caller in callers},
        resolved=resolved,
        wrong=resolved - references,
        shown=shown,
        shown_wrongly=shown - references,
    )


def comparisons_of(answers, clone):
    return (of_edits if Path(answers).suffix == ".json" else of_commits)(answers, clone)


def of_edits(answers, clone):
    drawn = json.loads(Path(answers).read_bytes())
    commit, functions = drawn["commit"], drawn["functions"]
    with tempfile.TemporaryDirectory() as copy:
        git(copy, "init")
        objects = git(clone, "rev-parse", "--path-format=absolute", "--git-path", "objects")
        Path(copy, ".git/objects/info/alternates").write_bytes(objects)
        for start in range(0, len(functions), EDITS_A_CHANGE):
            batch = functions[start : start + EDITS_A_CHANGE]
            change = Selection(commit=commit_edits(copy, commit, batch))
            with Repository.open(copy) as repository:
                symbols = Pipeline(repository, Options()).measure(change).report.symbols
            yield from (compare(commit, as_answer(function), symbols) for function in batch)


def commit_edits(copy, parent, functions):
    git(copy, "read-tree", parent)
    for path in {function["path"] for function in functions}:
        lines = git(copy, "cat-file", "blob", f"{parent}:{path}").split(b"\n")
        edits = [function["edit"] for function in functions if function["path"] == path]
        for edit in sorted(edits, key=lambda edit: edit["column"], reverse=True):
            row, column = edit["line"] - 1, edit["column"]
            lines[row] = edit["text"].encode().join((lines[row][:column], lines[row][column:]))
        blob = git(copy, "hash-object", "-w", "--stdin", data=b"\n".join(lines)).decode().strip()
        mode = git(copy, "ls-files", "--stage", "--", path).decode().split()[0]
        git(copy, "update-index", "--cacheinfo", mode, blob, path)
    tree = git(copy, "write-tree", "--missing-ok").decode().strip()
    return git(copy, "commit-tree", tree, "-p", parent, "-m", "Edit functions").decode().strip()


def as_answer(function):
    def places(key):
        listed = function[key].items()
        return [
            {"path": path, "line": line, "call": key == "calls"} for path, lines in listed for line in lines
        ]

    return function | {"refs": places("calls") + places("refs"), "unsure": places("unsure")}


def of_commits(answers, clone):
    with Repository.open(clone) as repository:
        pipeline = Pipeline(repository, Options())
        for case in map(json.loads, Path(answers).read_bytes().splitlines()):
            symbols = pipeline.measure(Selection(commit=case["commit"])).report.symbols
            yield from (compare(case["commit"], answer, symbols) for answer in case["symbols"])


def figures(comparisons):
    called = [each for each in comparisons if each.calls]
    columns = (
        [each.found for each in comparisons],
        [1 - len(each.wrong) / len(each.resolved) for each in comparisons if each.resolved],
        [len(each.calls & each.resolved) / len(each.calls) for each in called],
        [len(each.calls & each.reported) / len(each.calls) for each in called],
        [bool(each.calls & each.shown) for each in called],
        [place not in each.shown_wrongly for each in comparisons for place in each.shown],
    )
    return [mean(column or [0]) for column in columns]


def faults(clone, each, most):
    answer = each.answer
    itself = {(answer["path"], answer["line"])}
    kinds = {
        "wrong": each.wrong,
        "shown, but wrong": each.shown_wrongly,
        "missed": each.calls - each.reported,
        "only possible": (each.calls & each.reported) - each.resolved,
        "no call shown": itself if each.calls and not each.calls & each.shown else (),
    }
    for kind, places in kinds.items() if each.found else [("not found", itself)]:
        for path, line in sorted(places)[:most]:
            source = f"`` {source_line(clone, each.commit, path, line)} ``"
            where = f"{path}:{line}"
            yield [name_of(clone), each.commit[:8], answer["name"], kind, len(places), where, source]


def main():
    parser = argument_parser(__doc__)
    parser.add_argument("pairs", nargs="+", metavar="ANSWERS CLONE")
    parser.add_argument("-v", "--verbose", action="store_true", help="list the misses and the wrong callers")
    parser.add_argument("--most", type=int, metavar="N", help="under -v, N places of a kind for a function")
    arguments = parser.parse_args()
    if len(arguments.pairs) % 2:
        parser.error("give a clone after each answer file")

    pairs = zip(arguments.pairs[::2], arguments.pairs[1::2], strict=True)
    results = [(clone, list(comparisons_of(answers, clone))) for answers, clone in pairs]
    rows = [(name_of(clone), len(found), figures(found)) for clone, found in results]
    if len(rows) > 1:
        _, counts, scores = zip(*rows, strict=True)
        rows.append(("mean", sum(counts), [mean(column) for column in zip(*scores, strict=True)]))
    print_table(
        ["repository", "functions:", *(f"{figure}:" for figure in FIGURES)],
        ([name, count, *(f"{score:.3f}" for score in scores)] for name, count, scores in rows),
    )
    if arguments.verbose:
        print_table(
            ["repository", "commit", "function", "fault", "places:", "at", "source"],
            (
                row
                for clone, found in results
                for each in found
                for row in faults(clone, each, arguments.most)
            ),
        )


if __name__ == "__main__":
    main()
