"""The unchanged rows that make a file's edits readable."""

from crg_ci.context.neighbours.model import Spare
from crg_ci.context.neighbours.surroundings import Surroundings
from crg_ci.graph.changes.rows import new_row
from crg_ci.graph.model import FileGraph
from crg_ci.options import Options
from crg_ci.syntax.model import FUNCTION_KINDS

SHORT_FUNCTION_ROWS = 10
NEAR_ROWS = {"standard": 2, "full": 3}


def wanted_rows(file: FileGraph, old: Surroundings, new: Surroundings, options: Options) -> set[int]:
    edits = file.change.edits
    if file.change.old is None:
        return set()
    rows: set[int] = set()
    for edit in edits:
        rows.update(new.leading_to(edit.new))
        if not edit.new:
            rows.update(new_row(edits, row) for row in old.leading_to(edit.old))
        if not (new.stands_alone(edit.new) and old.stands_alone(edit.old)):
            rows.update(new.near(edit.new, NEAR_ROWS[options.detail]))
    for symbol in file.symbols:
        definition = symbol.definition
        if symbol.change not in ("modified", "renamed") or definition.kind not in FUNCTION_KINDS:
            continue
        if options.detail == "full" or new.is_short(definition.rows, SHORT_FUNCTION_ROWS):
            rows.update(definition.rows)
    return {row for row in rows if row < len(new.lines)}


def spare_lines(file: FileGraph, old: Surroundings, new: Surroundings, options: Options) -> tuple[Spare, ...]:
    return ()
