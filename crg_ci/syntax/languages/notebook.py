"""Jupyter notebooks. A line of a cell is a line of the JSON file, and keeps that number."""

import json
import re
from collections.abc import Iterator

from crg_ci.syntax.embedding import Code, Embedding
from crg_ci.syntax.languages.python import PYTHON

_STRING = rb'"[^"\\]*+(?:\\.[^"\\]*+)*+"'
# A quote inside a JSON string is escaped, so these keys can't match in a cell's text or in an output.
_CELL_PART = re.compile(
    rb'(?<!\\)"cell_type"\s*:\s*"(?P<type>\w+)"|(?<!\\)"source"\s*:\s*(?P<source>\[(?:\s*%b\s*,?)*+\s*\])'
    % _STRING
)
_SHELL_OR_MAGIC = re.compile(rb"[ \t]*(?:\w+ *= *)?(?:![^=]|[%?]+\w)")
_PYTHON_MAGIC = re.compile(rb"([ \t]*)%(?:time|timeit|prun) +(?:-\w+ *\d* +)*")
_OTHER_LANGUAGE = re.compile(rb"%%(?!time|capture|prun)")


def _cells_as_text(data: bytes) -> bytes:
    """The code cells' lines, unescaped, with every other line empty."""
    lines = [b""] * (data.count(b"\n") + 1)
    for row, source in _code_cells(data):
        strings = [(row + above, re.findall(_STRING, line)) for above, line in enumerate(source.split(b"\n"))]
        cell = [(at, _unescaped(found[0])) for at, found in strings if len(found) == 1]
        if cell and not _OTHER_LANGUAGE.match(cell[0][1]):
            for at, line in cell:
                lines[at] = line
    return b"\n".join(lines)


def _code_cells(data: bytes) -> Iterator[tuple[int, bytes]]:
    """Each one's first row and its list of lines. A cell has one type and one source, in either order."""
    parts = list(_CELL_PART.finditer(data))
    row = counted = 0
    type_ = source = None
    for part in parts:
        type_, source = part["type"] or type_, part if part["source"] else source
        if type_ and source:
            row, counted = row + data.count(b"\n", counted, source.start("source")), source.start("source")
            if type_ == b"code":
                yield row, source["source"]
            type_ = source = None


def _unescaped(string: bytes) -> bytes:
    try:
        text: str = json.loads(string.decode("utf-8", "replace"), strict=False)
    except ValueError:
        return b""
    line = text.encode("utf-8", "replace").partition(b"\n")[0].rstrip()
    if timed := _PYTHON_MAGIC.match(line):
        return timed[1] + line[timed.end() :]
    return line


def _python_lines(text: bytes) -> Iterator[Code]:
    for line in re.finditer(rb"[^\n]+", text):
        if not _SHELL_OR_MAGIC.match(line[0]):
            yield Code(*line.span())


NOTEBOOK = PYTHON._replace(
    name="notebook", grammar=PYTHON.grammar._replace(embedding=Embedding(_python_lines, _cells_as_text))
)
