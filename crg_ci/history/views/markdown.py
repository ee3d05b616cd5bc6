"""The summary in GitHub's Markdown."""

from crg_ci.history.summary import Summary
from crg_ci.history.views.blocks import Block, Snippet, Table
from crg_ci.history.views.sections import headline, sections
from crg_ci.render.escape import markdown_cell, markdown_code, markdown_text


def render_markdown(summary: Summary) -> str:
    parts = ["## crg-ci history", markdown_text(f"{headline(summary)}.")]
    for section in sections(summary):
        parts += [f"### {section.title}", *map(_block, section.blocks)]
    return "\n\n".join(parts) + "\n"


def _block(block: Block) -> str:
    if isinstance(block, Snippet):
        return f"```toml\n{block.toml}```"
    if isinstance(block, Table):
        rule = ["--:" if alignment == ">" else ":--" for alignment in block.alignments]
        rows = [list(map(_cell, row, block.alignments)) for row in block.rows]
        return "\n".join(f"| {' | '.join(row)} |" for row in (block.header, rule, *rows))
    return markdown_text(block)


def _cell(text: str, alignment: str) -> str:
    if alignment == ">" or not text:
        return text
    return markdown_cell(markdown_code(text) if alignment == "~" else markdown_text(text))
