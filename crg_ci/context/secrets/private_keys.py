"""The body of a private key, however it is quoted, joined or commented out."""

import re
from collections.abc import Iterator, Sequence

from crg_ci.context.secrets.model import Part, Span

_HEADER = r"BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-*"
_ROWS_BEFORE_A_BODY = 6
_SHORTEST_START = 16
_COMMENT_MARK = r"\s*(?://+|#+|\*|--(?= )|;+|>|%)"
_ESCAPE_OR_RUN = r"\\+[rnt]|((?:[A-Za-z0-9+/]|\\/)+=*|=[A-Za-z0-9+/]{4})"
_QUOTES = ('"', "'", "`")


def key_bodies(lines: Sequence[str]) -> Iterator[Part]:
    for row, line in enumerate(lines):
        if "PRIVATE KEY" in line:
            for header in re.finditer(_HEADER, line):
                yield from _body(lines, row, header.end())


def _body(lines: Sequence[str], first: int, column: int) -> list[Part]:
    # Lines without quotes are a string's only if the header's line left one open. Otherwise they are code.
    is_commented = re.match(_COMMENT_MARK + r"\s*-{0,5}BEGIN", lines[first])
    is_open = not is_commented and not any(quote in lines[first][column : column + 8] for quote in _QUOTES)
    found: list[tuple[int, Span]] = []
    for row in range(first, len(lines)):
        line, start = lines[row], column if row == first else 0
        footer = line.find("-----", start)
        columns = range(start, len(line) if footer < 0 else footer)
        spans = list(_runs(line, columns, is_open or row == first, has_begun=bool(found)))
        found += [(row, span) for span in spans]
        if footer >= 0 or (not spans and (line.strip() if found else row - first >= _ROWS_BEFORE_A_BODY)):
            break
    whole = "".join(lines[row][slice(*span)] for row, span in found)
    return [Part(row, span, whole) for row, span in found]


def _runs(line: str, columns: range, may_be_bare: bool, has_begun: bool) -> list[Span]:
    """The runs of base64 that are text. Those with only an escaped line break between them are one."""
    start, stop = columns.start, columns.stop
    mark = None if start else re.match(_COMMENT_MARK, line[:stop])
    if mark and (line[mark.end() :].startswith(" ") or not may_be_bare):
        start, may_be_bare = mark.end(), True
    bare_start = stop - len(line[start:stop].lstrip()) if may_be_bare else None
    spans: list[Span] = []
    for token in re.compile(_ESCAPE_OR_RUN).finditer(line, start, stop):
        begin, end = token.span()
        if not token[1] or token[1] == "+" or not (has_begun or spans or end - begin >= _SHORTEST_START):
            continue
        # A key that is pasted on one line has spaces for its line breaks.
        is_next = bool(spans) and not line[spans[-1][1] : begin].strip("\\rn " if start else "\\rn")
        opens = is_next or begin == bare_start or line.endswith((*_QUOTES, "\\n", "\\r"), 0, begin)
        closes = line.startswith((*_QUOTES, "\\"), end) or not line[end : min(end + 80, stop)].strip()
        if opens and (closes or (start and line[end] == " " and end - begin >= 60)):
            spans.append((spans.pop()[0] if is_next else begin, end))
    return spans
