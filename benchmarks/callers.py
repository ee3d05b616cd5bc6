"""Precision and recall of the callers, against a compiler's.

    python benchmarks/callers.py [-v] ANSWERS.jsonl CLONE [ANSWERS.jsonl CLONE]...

Each line of an answer file is a commit with its changed functions:
    {"commit": SHA, "symbols": [{"path", "name", "line", "refs": [{"path", "line", "call"}], "unsure"}]}
Places under `unsure` count neither way. A figure is a mean over the functions that it applies to:
    found       the function is reported as changed
    precision   the share of its `resolved` callers that are true references
    recall      the share of its true calls that are `resolved` callers
    recall_any  the same, with `possible` callers too
    shown       a true call is in the context
"""

import json
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from harness import argument_parser, name_of, print_table, source_line

from crg_ci.options import Options
from crg_ci.pipeline import Pipeline
from crg_ci.repo import Repository, Selection

FIGURES = ("found", "precision", "recall", "recall_any", "shown")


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


def compare(commit, answer, symbols):
    wanted = answer["path"], answer["name"].lstrip("#")
    namesakes = [symbol for symbol in symbols if (symbol.path, symbol.name.lstrip("#")) == wanted]
    namesakes.sort(key=lambda symbol: abs(symbol.line - answer["line"]))
    callers = namesakes[0].callers if namesakes else ()
    references = {(ref["path"], ref["line"]) for ref in answer["refs"]}
    unsure = {(ref["path"], ref["line"]) for ref in answer["unsure"]}
    resolved = {(caller.path, caller.line) for caller in callers if caller.confidence == "resolved"} - unsure
    return Comparison(
        commit,
        answer,
        found=bool(namesakes),
        calls={(ref["path"], ref["line"]) for ref in answer["refs"] if ref["call"]},
        reported={(caller.path, caller.line) for caller in callers},
        resolved=resolved,
        wrong=resolved - references,
        shown={(caller.path, caller.line) for caller in callers if caller.shown},
    )


def comparisons_of(answers, clone):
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
    )
    return [mean(column or [0]) for column in columns]


def faults(clone, each, most):
    answer = each.answer
    itself = {(answer["path"], answer["line"])}
    kinds = {
        "wrong": each.wrong,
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
