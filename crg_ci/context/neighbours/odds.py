"""The odds that a place needs an edit which the change didn't make, if the change has such a fault at all.

Each kind of place has its odds, and each sign multiplies them. `benchmarks/fit_places.py` measures both.
"""

from functools import lru_cache

from crg_ci.graph.references.related.kinds import is_prose, suffix_of
from crg_ci.graph.relations import Evidence, Related
from crg_ci.syntax.languages import is_test_path

KINDS = {
    "leftovers": 0.28,
    "twins": 0.085,
    "siblings": 0.071,
    "uses": 0.068,
    "peers": 0.027,
    "definitions": 0.025,
    "mentions": 0.019,
    "callers": 0.018,
    "callees": 0.013,
    "tests": 0.012,
    "insertions": 0.0097,
    "short function": 0.0038,
    "near": 0.00056,
}
SIGNS = {
    "absent": 6.2,
    "again": 3.5,
    "brand new": 3.3,
    "equal": 3.2,
    "small edit": 2.5,
    "rewritten": 2.2,
    "assigned": 2.1,
    "both sides": 2.1,
    "quoted": 2.0,
    "new signature": 2.0,
    "definition": 1.8,
    "replaced": 1.5,
    "field": 1.4,
    "kept here": 0.72,
    "remark": 0.72,
    "an import": 0.71,
    "other suffix": 0.66,
    "from a test": 0.63,
    "test": 0.41,
    "prose": 0.4,
    "common": 0.35,
    "long edit": 0.31,
    "in function": 0.21,
    "same file": 0.12,
}
EDITED_POWER = 0.61
RIVALS_POWER = -1.3
LIKENESS_POWER = 0.71
MOST_EDITS = 8
"""More repeats of an edit add nothing to the evidence."""


def odds(kind: str, evidence: Evidence) -> float:
    result = KINDS[kind]
    for sign in evidence.signs:
        result *= SIGNS.get(sign, 1)
    result *= min(evidence.edited, MOST_EDITS) ** EDITED_POWER * evidence.rivals**RIVALS_POWER
    result *= evidence.likeness**LIKENESS_POWER
    # Rounded, since platforms differ in the last digit of a power, and that must not reorder places.
    return float(f"{result:.4g}")


def placed(related: Related) -> Evidence:
    """Its evidence, with the signs of where it stands."""
    signs = _signs_of_paths(related.owner, related.path)
    return related.evidence._replace(signs=related.evidence.signs + signs)


@lru_cache(maxsize=4096)
def _signs_of_paths(owner: str, path: str) -> tuple[str, ...]:
    signs = {
        "same file": path == owner,
        "test": is_test_path(path),
        "from a test": is_test_path(owner),
        "prose": is_prose(path),
        "other suffix": suffix_of(path) != suffix_of(owner),
    }
    return tuple(sign for sign, holds in signs.items() if holds)
