"""Writes the context as compact JSON. docs/context.md describes the keys."""

import json
from collections.abc import Iterator

from crg_ci.context.as_text import counted
from crg_ci.context.model import Document, Excerpt, Group, Line, Neighbour, Piece
from crg_ci.text import printable

_LEGEND = "Lines start with + (added), - (removed), ~ (modified) or a space. `line` counts in the new file."


def write(document: Document) -> tuple[str, list[Piece]]:
    if not document.excerpts:
        return "", []
    context = {
        "legend": _LEGEND,
        "detail": document.detail,
        "files": [_file(excerpt) for excerpt in document.excerpts],
        "neighbours": [_group(group) for group in document.groups if group.neighbours or counted(group)],
        "untested": document.untested,
        "notes": [printable(note) for note in document.notes],
    }
    return _dump(context) + "\n", list(_pieces(document))


def _pieces(document: Document) -> Iterator[Piece]:
    for excerpt in document.excerpts:
        path = excerpt.file.change.path
        yield Piece(_dump(_file(excerpt._replace(lines=()))), "framing", path)
        for line in excerpt.lines:
            yield Piece(_dump(_line(line)) + ",", "scope" if line.mark == " " else "changed", path)
    for group in document.groups:
        yield from (
            Piece(_dump(_neighbour(found)) + ",", found.role, group.owner) for found in group.neighbours
        )


def _file(excerpt: Excerpt) -> dict[str, object]:
    change = excerpt.file.change
    hunks = [{"line": run[0].row + 1, "lines": [_line(line) for line in run]} for run in excerpt.runs()]
    return _given(path=printable(change.path), status=change.status, notes=excerpt.notes) | {"hunks": hunks}


def _line(line: Line) -> str:
    return line.mark + line.text


def _group(group: Group) -> dict[str, object]:
    return _given(
        relation=group.relation,
        of=printable(group.subject),
        note=group.note,
        shown=[_neighbour(neighbour) for neighbour in group.neighbours],
        left_out=len(counted(group)),
    )


def _neighbour(neighbour: Neighbour) -> dict[str, object]:
    return _given(
        path=printable(neighbour.path),
        line=neighbour.row + 1,
        within=neighbour.within,
        via=neighbour.via,
        test=neighbour.role == "tests",
        confidence=neighbour.confidence,
        code=neighbour.code,
    )


def _given(**values: object) -> dict[str, object]:
    return {key: value for key, value in values.items() if value}


def _dump(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
