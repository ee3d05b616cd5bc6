"""Lines and columns for a terminal, as styled spans.

rich measures the text and colours it, but doesn't lay it out: its console and table take 40 ms to import,
which a run whose output goes to a pipe or a log never has to pay.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from rich.cells import cell_len, chop_cells

from crg_ci.render.escape import terminal_text

# prek indents a hook's output by up to four columns.
WIDTH = 76
GAP = 2
_EIGHTHS = " ▏▎▍▌▋▊▉█"


class Span(NamedTuple):
    text: str
    style: str = ""


Line = list[Span]


class Page:
    """Collects lines no wider than WIDTH, in characters that the encoding can write."""

    def __init__(self, encoding: str) -> None:
        self.encoding = encoding
        self.lines: list[Line] = []

    def blank(self) -> None:
        if self.lines and self.lines[-1]:
            self.lines.append([])

    def paragraph(self, label: Span, text: str, indent: int = 2) -> None:
        """Text that runs on after a label, and wraps at spaces."""
        lead = label
        for row in _wrap(terminal_text(text, self.encoding), WIDTH - cell_len(label.text), WIDTH - indent):
            self.lines.append([lead, Span(row)])
            lead = Span(" " * indent)

    def grid(self, rows: Sequence[Sequence[Span]], alignments: str) -> None:
        """One of `<` and `>` for each column. Cells must be safe already: see `shorten`."""
        widths = _column_widths(rows)
        for row in rows:
            line = []
            for cell, width, alignment in zip(row, widths, alignments, strict=True):
                padding = Span(" " * (width - cell_len(cell.text)))
                line += [cell, padding] if alignment == "<" else [padding, cell]
                line.append(Span(" " * GAP))
            while line and not line[-1].text.strip():
                line.pop()
            self.lines.append(line)

    def shorten(self, path: str, width: int) -> str:
        """Safe text that fits the width, by giving up its start."""
        text = terminal_text(path, self.encoding)
        if cell_len(text) <= width:
            return text
        text = text[-width:]
        while text and cell_len(text) > width - 3:
            text = text[1:]
        return f"...{text}"

    def bar(self, share: float, width: int) -> str:
        """Anything above nothing shows."""
        eighths = max(1, round(share * width * 8)) if share else 0
        if terminal_text(_EIGHTHS, self.encoding) != _EIGHTHS:
            return "#" * -(-eighths // 8)
        return (_EIGHTHS[8] * (eighths // 8) + _EIGHTHS[eighths % 8]).rstrip()


def room_beside(rows: Sequence[Sequence[Span]]) -> int:
    """The width that these rows leave for one more column."""
    return WIDTH - sum(width + GAP for width in _column_widths(rows))


def plain_text(lines: Iterable[Line]) -> str:
    return "".join("".join(span.text for span in line).rstrip() + "\n" for line in lines)


def _column_widths(rows: Sequence[Sequence[Span]]) -> list[int]:
    return [max(cell_len(cell.text) for cell in column) for column in zip(*rows, strict=True)]


def _wrap(text: str, first_width: int, width: int) -> list[str]:
    rows = [""]
    for word in text.split():
        for piece in chop_cells(word, width):
            joined = f"{rows[-1]} {piece}".lstrip()
            if cell_len(joined) <= (width if len(rows) > 1 else first_width):
                rows[-1] = joined
            else:
                rows.append(piece)
    return rows
