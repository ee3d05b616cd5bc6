"""Fits the odds of crg_ci/context/neighbours/odds.py to some cases, and prints its tables.

    python benchmarks/fit_places.py CORPUS CASES.jsonl...

The arguments are those of places.py. Judge the result with that, on other cases. A file counts as often as
it is named: a forgotten file is never the changed one, so such cases alone underrate what stands nearby.

The model is a logistic regression of whether a candidate stands at the case's place. A penalty draws each
sign's factor towards 1, and a sign that seldom helps or harms is left out.
"""

import math
from collections import Counter

import numpy as np
from harness import argument_parser
from places import cases_in, replayed, wanted_by

from crg_ci.context.lines.excerpts import excerpt
from crg_ci.context.neighbours.candidates import gather
from crg_ci.context.neighbours.model import Need, Spare
from crg_ci.context.neighbours.odds import KINDS, MOST_EDITS
from crg_ci.options import Options
from crg_ci.pipeline import Pipeline
from crg_ci.repo import Repository, Selection

POWERS = ("EDITED_POWER", "RIVALS_POWER", "LIKENESS_POWER")
USUAL_ODDS = 0.03
PENALTY = 1.5
LEAST_FACTOR = 1.3
# These choose the places to check, and say nothing that other signs don't.
UNWEIGHED = {"same function", "word lost", "defined elsewhere", "misfit", "namesake", "same signature"}


def excerpts_of(corpus, case):
    with replayed(corpus, case) as (folder, commit), Repository.open(folder) as repository:
        graph = Pipeline(repository, Options()).review(Selection(commit=commit)).graph
        return [excerpt(file, graph.parses, Options()) for file in graph.files]


def examples(excerpts, case):
    """For each candidate, its features and whether it is right. None where the place is shown anyway."""
    wanted = wanted_by(case)
    visible = {(each.file.change.path, line.row) for each in excerpts for line in each.lines}
    for claim, home, item in gather(excerpts, visible, Options())[1] if wanted.isdisjoint(visible) else ():
        if isinstance(item, Spare):
            places = {(excerpts[home].file.change.path, row) for row, _ in item.lines} - visible
        else:
            places = {(item.path, item.row)}
        if places and claim.need == Need.OPTIONAL:
            signs, edited, rivals, likeness = claim.evidence
            powers = zip(POWERS, map(math.log, (min(edited, MOST_EDITS), rivals, likeness)), strict=True)
            yield dict.fromkeys((claim.kind, *signs), 1) | dict(powers), not wanted.isdisjoint(places)


def regression(names, found):
    """By Newton's method. Returns each name's weight, a logarithm."""
    features = np.array([[each.get(name, 0) for name in names] for each, _ in found])
    right = np.array([is_right for _, is_right in found])
    weights = np.zeros(len(names))
    penalty = np.array([PENALTY / 10 if name in KINDS else PENALTY for name in names])
    for _ in range(20):
        chance = 1 / (1 + np.exp(-features @ weights) / USUAL_ODDS)
        curve = (features.T * (chance * (1 - chance))) @ features + np.diag(penalty)
        weights += np.linalg.solve(curve, features.T @ (right - chance) - penalty * weights) / 2
    return dict(zip(names, weights, strict=True))


def fit(found):
    """The odds of the kinds, the factors of the signs, and the powers."""
    signs = sorted({name for each, _ in found for name in each} - {*KINDS, *POWERS, *UNWEIGHED})
    weights = regression([*KINDS, *POWERS, *signs], found)
    signs = [sign for sign in signs if abs(weights[sign]) >= math.log(LEAST_FACTOR)]
    weights = regression([*KINDS, *POWERS, *signs], found)
    return (
        {kind: USUAL_ODDS * math.exp(weights[kind]) for kind in KINDS},
        {sign: math.exp(weights[sign]) for sign in signs},
        {power: weights[power] for power in POWERS},
    )


def as_source(kinds, signs, powers):
    for name, table in ("KINDS", kinds), ("SIGNS", signs):
        yield f"{name} = {{"
        yield from (f'    "{key}": {table[key]:.2g},' for key in sorted(table, key=table.get, reverse=True))
        yield "}"
    yield from (f"{name} = {power:.2g}" for name, power in powers.items())


def main():
    parser = argument_parser(__doc__)
    parser.add_argument("corpus", metavar="CORPUS")
    parser.add_argument("cases", nargs="+", metavar="CASES.jsonl")
    arguments = parser.parse_args()
    found = []
    for path, times in Counter(arguments.cases).items():
        for case in cases_in(path):
            found += list(examples(excerpts_of(arguments.corpus, case), case)) * times
    print("\n".join(as_source(*fit(found))))


if __name__ == "__main__":
    main()
