"""Writes one file's lines, as text or as JSON."""

from collections.abc import Iterator

from crg_ci.context.lines.model import Excerpt, Line
from crg_ci.context.pieces import Piece, dump, given
from crg_ci.text import printable


def excerpt_as_text(excerpt: Excerpt) -> Iterator[Piece]:
    path = excerpt.file.change.path
    notes = f" ({'; '.join(excerpt.notes)})" if excerpt.notes else ""
    yield Piece(f"## {printable(path)}{notes}\n", "framing", path)
    for run in excerpt.runs():
        if excerpt.is_outline:
            yield Piece(f"{run[0].row + 1} {run[0].mark}{run[0].text}\n", "changed", path)
            continue
        yield Piece(f"@{run[0].row + 1}\n", "framing", path)
        for line in run:
            if line.mark == " ":
                yield Piece(f" {line.text}\n" if line.text else "\n", "scope", path)
            else:
                yield Piece(f"{line.mark}{line.text}\n", "changed", path)


def excerpt_as_json(excerpt: Excerpt) -> dict[str, object]:
    change = excerpt.file.change
    hunks = [{"line": run[0].row + 1, "lines": [_line(line) for line in run]} for run in excerpt.runs()]
    return given(path=printable(change.path), status=change.status, notes=excerpt.notes) | {"hunks": hunks}


def _line(line: Line) -> str:
    return line.mark + line.text


def excerpt_json_pieces(excerpt: Excerpt) -> Iterator[Piece]:
    path = excerpt.file.change.path
    yield Piece(dump(excerpt_as_json(excerpt._replace(lines=()))), "framing", path)
    for line in excerpt.lines:
        yield Piece(dump(_line(line)) + ",", "scope" if line.mark == " " else "changed", path)
