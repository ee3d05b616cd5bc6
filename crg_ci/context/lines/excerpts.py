"""Chooses a changed file's lines: every changed one, and as few others as make them readable."""

from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator

from crg_ci.context.lines.model import Excerpt, Line, Mark
from crg_ci.context.neighbours.scope import wanted_rows
from crg_ci.context.neighbours.surroundings import Surroundings
from crg_ci.graph.changes.rows import Rows
from crg_ci.graph.model import FileGraph
from crg_ci.options import Options
from crg_ci.repo.model import Blob, FileChange
from crg_ci.syntax import ParseCache
from crg_ci.text import plural, printable

_OUTLINE_MARKS: dict[str, Mark] = {"added": "+", "removed": "-", "modified": "~", "renamed": "~"}


def excerpt(file: FileGraph, parses: ParseCache, options: Options) -> Excerpt:
    change = file.change
    notes = tuple(_notes(change))
    if change.new is None:
        return Excerpt(file, notes, tuple(_signatures(file)), is_outline=True)
    if options.detail == "outline":
        added, removed = (sum(len(edit[side]) for edit in change.edits) for side in (1, 0))
        return Excerpt(
            file, (*notes, f"+{added} -{removed} lines"), tuple(_signatures(file)), is_outline=True
        )
    if not change.edits:
        return Excerpt(file, notes, ())
    before, after = parses.sides(change)
    new = Surroundings(change.new, after)
    old = (
        Surroundings(change.old, before and before.around(edit.old for edit in change.edits if edit.old))
        if change.old
        else new
    )
    added_rows = Rows(edit.new for edit in change.edits)
    unchanged = {row for row in wanted_rows(file, old, new, options) if row not in added_rows}
    lines = [Line(" ", row, text) for row, text in _readable(new, unchanged, options).items()]
    for edit in change.edits:
        lines += [Line("-", edit.new.start, old.lines[row], row) for row in edit.old]
        lines += [Line("+", row, new.lines[row]) for row in edit.new]
    lines.sort(key=lambda line: (line.row, line.mark != "-"))
    return Excerpt(file, notes, tuple(_bridged(lines, new)))


def _readable(new: Surroundings, rows: Iterable[int], options: Options) -> dict[int, str]:
    """The unchanged rows that say something, as they are to be shown."""
    if options.detail != "full":
        rows = [row for row in rows if not new.is_documentation(row)]
    texts = {row: new.without_comments(row) if options.strip_comments else new.lines[row] for row in rows}
    return {row: text for row, text in texts.items() if text.strip()}


def _bridged(lines: list[Line], new: Surroundings) -> Iterator[Line]:
    """Fills a gap of one blank or tiny line, which costs less than numbering the line after it."""
    expected = None
    for line in lines:
        if expected == line.row - 1 and not any(
            char.isalnum() or char in "\"'#/*" for char in new.lines[expected]
        ):
            yield Line(" ", expected, new.lines[expected].rstrip())
        yield line
        expected = line.row + (line.mark != "-")


def _signatures(file: FileGraph) -> Iterator[Line]:
    for symbol in file.symbols:
        definition = symbol.definition
        indent = "  " * definition.qualified_name.count(".")
        if symbol.previous and (symbol.signature_changed or symbol.change == "renamed"):
            yield Line("-", symbol.previous.row, indent + symbol.previous.signature)
            yield Line("+", definition.row, indent + definition.signature)
        else:
            yield Line(_OUTLINE_MARKS[symbol.change], definition.row, indent + definition.signature)


def _notes(change: FileChange) -> Iterator[str]:
    """What the lines alone don't show."""
    if change.new is None:
        yield f"deleted, {plural(sum(len(edit.old) for edit in change.edits), 'line')}"
    elif change.old is None:
        yield "new"
    elif change.old_path:
        yield f"renamed from {printable(change.old_path)}"
    if change.modes and change.old and change.new:
        yield "mode {} to {}".format(*change.modes)
    if change.old and change.new and change.old.data and change.new.data:
        before, after = _form(change.old), _form(change.new)
        yield from (f"now {now}" for was, now in zip(before, after, strict=True) if was != now)


def _form(blob: Blob) -> tuple[str, str, str]:
    data = blob.data
    crlf = data.count(b"\r\n")
    endings = "LF" if not crlf else "CRLF" if crlf == data.count(b"\n") else "mixed"
    return (
        f"with {endings} line endings",
        "with a BOM" if data.startswith(BOM_UTF8) else "without a BOM",
        "with a final newline" if data.endswith(b"\n") else "without a final newline",
    )
