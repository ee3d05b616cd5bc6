"""Keeps paths, names and messages as text, in a terminal and in GitHub's Markdown."""

import re

from crg_ci.text import printable

# Left for `re` to compile on first use: a terminal run never needs them.
_WORD = r"(\(?)(`[^`]+`|\S+?)([).,:;?]*)(?= |$)"
_PLAIN = r"(?![0-9a-fA-F]{7,}\b)(?:[A-Za-z]+(?:['-][A-Za-z]+)*|[0-9]+(?:[.,][0-9]+)*[%x]?)"


def terminal_text(text: str, encoding: str = "utf-8") -> str:
    """One line with no control characters, that the encoding can write. Give it to rich as a Text."""
    # A GitHub Actions runner obeys `##[command]` anywhere in a line.
    return printable(text).replace("##[", "##\\[").encode(encoding, "backslashreplace").decode(encoding)


def markdown_code(text: str) -> str:
    """A code span, the one place where GitHub makes no link, mention, emoji or formula of anything."""
    text = printable(text) or " "
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    padding = " " if text[0] in "` " or text[-1] in "` " else ""
    return f"{fence}{padding}{text}{padding}{fence}"


def markdown_text(text: str) -> str:
    """Prose on one line. A backslash doesn't stop a mention, so all but plain words become code spans."""
    escaped = re.sub(_WORD, _escape_word, printable(text).strip())
    return re.sub(r"^([0-9]+)([.)])(?= |$)", r"\1\\\2", escaped)


def markdown_cell(markdown: str) -> str:
    """Escaped text, made fit for a table, where a pipe ends the cell even inside a code span."""
    return markdown.replace("|", "\\|")


def markdown_link(markdown: str, url: str) -> str:
    from urllib.parse import quote

    return f"[{markdown}]({quote(url, safe=':/#?=%@+,', errors='replace')})"


def clip(text: str, length: int) -> str:
    """Keeps the end, which says most about a path."""
    return text if len(text) <= length else "..." + text[3 - length :]


def _escape_word(match: re.Match[str]) -> str:
    before, word, after = match.groups()
    if not re.fullmatch(_PLAIN, word):
        word = markdown_code(word[1:-1] if re.fullmatch("`[^`]+`", word) else word)
    return before + word + after
