"""Writes the context as text. docs/context.md describes the format."""

from collections.abc import Iterator, Sequence

from crg_ci.context.lines.write import excerpt_as_text
from crg_ci.context.model import Document
from crg_ci.context.neighbours.write import groups_as_text, left_out_notes
from crg_ci.context.pieces import Piece
from crg_ci.text import printable

LEGEND = "Change to review: + added, - removed, @N skips to line N of the new file."
OUTLINE_LEGEND = "Outline of a change: + added, - removed, ~ modified definition, after its line number."

_MAX_NAMES = 6


def legend(document: Document) -> str:
    return OUTLINE_LEGEND if document.detail == "outline" else LEGEND


def write(document: Document) -> tuple[str, list[Piece]]:
    pieces = list(_pieces(document)) if document.excerpts else []
    return "".join(piece.text for piece in pieces), pieces


def _pieces(document: Document) -> Iterator[Piece]:
    yield Piece(legend(document) + "\n", "framing")
    for excerpt in document.excerpts:
        yield from excerpt_as_text(excerpt)
    yield from groups_as_text(document.groups)
    notes = [*left_out_notes(document.groups), *_untested(document.untested), *document.notes]
    if notes:
        yield Piece("## Notes\n" + "".join(printable(note) + "\n" for note in notes), "framing")


def _untested(names: Sequence[str]) -> Iterator[str]:
    if names:
        rest = f" and {len(names) - _MAX_NAMES} more" if len(names) > _MAX_NAMES else ""
        yield f"No test refers within two calls to: {', '.join(names[:_MAX_NAMES])}{rest}."
