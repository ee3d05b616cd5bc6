"""The few related places that are likely enough to tell the change's author about."""

from crg_ci.context.neighbours.discretion import Discretion
from crg_ci.context.neighbours.odds import odds, placed
from crg_ci.graph import Graph
from crg_ci.graph.relations import Related
from crg_ci.report import Place

LEAST_ODDS = 1.5
_MOST_PLACES = 3


def places_to_check(graph: Graph) -> tuple[Place, ...]:
    """Best first, one to a file, and none that a finding already names."""
    rated = [
        (chance, related)
        for file in graph.files
        for related in file.related
        if _is_stale(related) and (chance := odds(related.relation, placed(related))) >= LEAST_ODDS
    ]
    rated.sort(key=lambda pair: -pair[0])
    broken = {(finding.path, finding.line) for finding in graph.findings if finding.is_breakage}
    discretion = Discretion(file.change for file in graph.files)
    places: dict[str, Place] = {}
    for _, related in rated:
        is_new = related.path not in places and (related.path, related.row + 1) not in broken
        if len(places) < _MOST_PLACES and is_new and discretion.allows(related):
            places[related.path] = Place(related.path, related.row + 1, _message(related))
    return tuple(places.values())


def _is_stale(related: Related) -> bool:
    """Whether it still has something that the change replaced elsewhere, which one sentence can say."""
    signs = related.evidence.signs
    if related.relation == "twins":
        return "rewritten" in signs
    return related.relation == "leftovers" or "new signature" in signs


def _message(related: Related) -> str:
    """Completes a sentence that starts with `path:line`. It quotes names, never code."""
    at = f"{'' if related.path == related.owner else related.owner + ':'}{related.changed_at + 1}"
    if related.relation == "twins":
        has = "still has" if "equal" in related.evidence.signs else "is still like"
        return f"{has} the line that you changed at {at}"
    if related.relation == "leftovers":
        return f"still names {related.subject}, which you removed at {at}"
    verb = "also defines" if related.relation == "siblings" else "names"
    return f"{verb} {related.subject.rpartition('.')[2]}, whose signature you changed at {at}"
