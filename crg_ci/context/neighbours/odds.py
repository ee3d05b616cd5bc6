"""The odds that a place needs an edit which the change didn't make, if the change has such a fault at all.

Each kind of place has its odds, and each sign multiplies them. `benchmarks/fit_places.py` measures both.
"""

from functools import lru_cache

from crg_ci.graph.references.related.kinds import is_prose
from crg_ci.graph.references.related.spelling import is_comment
from crg_ci.graph.relations import Evidence, Related
from crg_ci.syntax.languages import is_test_path
from crg_ci.syntax.project import folder_of

KINDS = {
    "leftovers": 0.24,
    "twins": 0.16,
    "siblings": 0.064,
    "uses": 0.039,
    "callers": 0.03,
    "mentions": 0.03,
    "definitions": 0.012,
    "callees": 0.007,
    "tests": 0.0065,
    "short function": 0.006,
    "near": 0.003,
    "further": 0.0015,
}
SIGNS = {
    "equal": 3.2,
    "rewritten": 2.9,
    "inserted": 2.5,
    "field": 2.4,
    "replaced": 2.1,
    "assigned": 1.9,
    "same signature": 1.6,
    "definition": 1.6,
    "same folder": 1.2,
    "import": 0.7,
    "comment": 0.66,
    "plain word": 0.57,
    "kept here": 0.5,
    "other suffix": 0.45,
    "in function": 0.44,
    "common": 0.27,
    "prose": 0.27,
    "test": 0.25,
    "same file": 0.17,
}
EDITED_POWER = 0.5
RIVALS_POWER = -1.5
LIKENESS_POWER = 0.9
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
    if not is_prose(related.path) and is_comment(related.code.encode()):
        signs += ("comment",)
    return related.evidence._replace(signs=related.evidence.signs + signs)


@lru_cache(maxsize=4096)
def _signs_of_paths(owner: str, path: str) -> tuple[str, ...]:
    signs = {
        "same file": path == owner,
        "same folder": path != owner and folder_of(path) == folder_of(owner),
        "test": is_test_path(path),
        "from a test": is_test_path(owner),
        "prose": is_prose(path),
        "other suffix": path.rpartition(".")[2] != owner.rpartition(".")[2],
    }
    return tuple(sign for sign, holds in signs.items() if holds)
