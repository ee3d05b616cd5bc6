"""The summary for a terminal."""

from rich.cells import cell_len, set_cell_size

from crg_ci.history.summary import Summary
from crg_ci.history.views.blocks import Snippet, Table
from crg_ci.history.views.sections import headline, sections
from crg_ci.render.escape import terminal_text
from crg_ci.render.layout import Line, Page, Span, room_beside

_NARROWEST_TEXT = 8


def styled_lines(summary: Summary, encoding: str) -> list[Line]:
    page = Page(encoding)
    page.paragraph(Span("crg-ci history: ", "bold"), headline(summary))
    for section in sections(summary):
        page.blank()
        page.lines.append([Span(section.title, "bold")])
        for number, block in enumerate(section.blocks):
            if isinstance(block, Table):
                if number:
                    page.blank()
                _table(page, block)
            elif isinstance(block, Snippet):
                page.blank()
                page.lines += [
                    [Span(terminal_text(line, encoding), "cyan")] for line in block.toml.splitlines()
                ]
            else:
                page.paragraph(Span(""), block, 0)
    return page.lines


def _table(page: Page, table: Table) -> None:
    rows = [
        [Span(name, "dim") for name in table.header],
        *([Span(terminal_text(cell, page.encoding)) for cell in row] for row in table.rows),
    ]
    if (loose := table.alignments.find("~")) >= 0:
        width = max(_NARROWEST_TEXT, room_beside([row[:loose] + row[loose + 1 :] for row in rows]))
        for row in rows:
            if cell_len(row[loose].text) > width:
                row[loose] = Span(set_cell_size(row[loose].text, width - 3) + "...")
    page.grid(rows, table.alignments.replace("~", "<"))
