"""Writes the context as compact JSON. docs/context.md describes the keys."""

from collections.abc import Iterator

from crg_ci.context.lines.write import excerpt_as_json, excerpt_json_pieces
from crg_ci.context.model import Document
from crg_ci.context.neighbours.write import groups_as_json, groups_json_pieces
from crg_ci.context.pieces import Piece, dump
from crg_ci.text import printable

_LEGEND = "Lines start with + (added), - (removed), ~ (modified) or a space. `line` counts in the new file."


def write(document: Document) -> tuple[str, list[Piece]]:
    if not document.excerpts:
        return "", []
    context = {
        "legend": _LEGEND,
        "detail": document.detail,
        "files": [excerpt_as_json(excerpt) for excerpt in document.excerpts],
        "neighbours": groups_as_json(document.groups),
        "untested": document.untested,
        "notes": [printable(note) for note in document.notes],
    }
    return dump(context) + "\n", list(_pieces(document))


def _pieces(document: Document) -> Iterator[Piece]:
    for excerpt in document.excerpts:
        yield from excerpt_json_pieces(excerpt)
    yield from groups_json_pieces(document.groups)
