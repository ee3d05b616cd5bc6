"""Folds whole lines that are added, removed or replaced in the same way in many places."""

from collections import defaultdict
from collections.abc import Sequence

from crg_ci.context.fold.arrivals import IsSecret
from crg_ci.context.fold.repeated import FEWEST_PLACES, PLACE_COST, RULE_COST
from crg_ci.context.fold.sheet import Hunk, Sheet, cost
from crg_ci.context.lines.model import Fold, Line, Rule

_LONG_HUNK = 8
"""Two places are enough for one of this many lines."""
_SURROUNDINGS_COST = 10


def fold_repeated_hunks(sheets: Sequence[Sheet], is_secret: IsSecret, fewest_lines: int = 1) -> None:
    places: dict[tuple[tuple[str, ...], tuple[str, ...]], list[tuple[Sheet, Hunk]]] = defaultdict(list)
    for sheet in sheets:
        for hunk in sheet.hunks:
            if not hunk.is_inside_block and len(hunk.old) + len(hunk.new) >= fewest_lines:
                places[tuple(sheet.removed(hunk)), tuple(sheet.added(hunk))].append((sheet, hunk))
    told: dict[Sheet, set[Hunk]] = defaultdict(set)
    for (removed, added), own in places.items():
        if _pays(removed + added, len(own)) and not any(_holds_secret(*place, is_secret) for place in own):
            rule = Rule(_wording(removed, added), removed, added)
            for sheet, hunk in own:
                sheet.tell("", Fold("repeated", hunk.new, hunk.old, rules=(rule,)))
                told[sheet].add(hunk)
    for sheet, hunks in told.items():
        sheet.hunks = [hunk for hunk in sheet.hunks if hunk not in hunks]


def _pays(lines: Sequence[str], places: int) -> bool:
    """A bracket or a blank line says nothing away from its place."""
    if places < (2 if len(lines) >= _LONG_HUNK else FEWEST_PLACES) or not any(
        map(str.isalnum, "".join(lines))
    ):
        return False
    return places * (cost(lines) + _SURROUNDINGS_COST - PLACE_COST) > 2 * RULE_COST + cost(lines)


def _holds_secret(sheet: Sheet, hunk: Hunk, is_secret: IsSecret) -> bool:
    return any(is_secret(hunk.source.change, Line("-", row, "", row)) for row in hunk.old) or any(
        is_secret(sheet.change, Line("+", row, "")) for row in hunk.new
    )


def _wording(removed: Sequence[str], added: Sequence[str]) -> str:
    edit = "replacement" if removed and added else "removal" if removed else "addition"
    return f"the same {edit} in each place"
