"""How a file's lines relate: which lead to which, and which are comments."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from tree_sitter import Node

from crg_ci.syntax.definitions import definitions, rows_of
from crg_ci.syntax.model import FUNCTION_KINDS
from crg_ci.syntax.source import BRANCH, SourceFile
from crg_ci.syntax.words import all_words
from crg_ci.text import decode

_COMMENT_OR_DOCSTRING_START = re.compile(rb"#|//|/\*|=begin|^[ \t]*[rRuU]?[\"']", re.MULTILINE)
_HAS_WORD = re.compile(rb"\w")


class Comment(NamedTuple):
    start: int
    end: int
    is_docstring: bool


class Layout:
    def __init__(self, source: SourceFile) -> None:
        self.source = source
        self._lines = source.data.split(b"\n")
        self._starts = [0, *accumulate(len(line) + 1 for line in self._lines)]

    def line(self, row: int) -> bytes:
        return self._lines[row]

    def span(self, rows: range) -> tuple[int, int]:
        return self._starts[rows.start], self._starts[rows.stop]

    def first_offset(self, row: int) -> int:
        """Where the row's text starts."""
        return min(self._starts[row] + self._indent(row), len(self.source.data))

    def openings(self, row: int) -> Iterator[range]:
        """The blocks, branches and brackets around a row, innermost first: each one's rows up to its body."""
        indent = self._indent(row)
        for node in reversed(self.source.nodes_around(self.first_offset(row))[1:]):
            first = node.start_point[0]
            if first >= row or not _HAS_WORD.search(self._lines[first]) or _is_comment(node):
                continue
            if self._indent(first) < indent or (self._indent(first) == indent and _is_branch(node)):
                row, indent = first, self._indent(first)
                yield range(first, _last_row_before_body(node) + 1)

    def are_whole_blocks(self, rows: range) -> bool:
        """Whether the rows start and end with constructs of several lines each, outside any function."""
        first, last = (self.source.nodes_around(self.first_offset(row)) for row in (rows[0], rows[-1]))
        opens = any(rows.start == rows_of(node).start < rows_of(node)[-1] < rows.stop for node in first)
        closes = any(rows.start <= rows_of(node).start < rows_of(node)[-1] == rows[-1] for node in last)
        before = self.source.scopes_at(max(self._starts[rows.start] - 1, 0))
        return (
            opens
            and closes
            and not any(scope.kind in FUNCTION_KINDS or scope.kind == "object" for scope in before)
        )

    def is_documentation(self, row: int) -> bool:
        """A docstring's row, or that of a comment outside any function."""
        at = self.first_offset(row)
        comment = self._comment_at(at)
        if comment is None or self.without_comments(row).strip():
            return False
        return comment.is_docstring or not any(s.kind in FUNCTION_KINDS for s in self.source.scopes_at(at))

    def without_comments(self, row: int) -> str:
        start = self._starts[row]
        return decode(self._cut_comments(start, start + len(self._lines[row]))).rstrip()

    def code(self) -> str:
        """The whole file, less its comments and docstrings and the lines that held nothing else."""
        kept = []
        for row, line in enumerate(self._lines):
            start = self._starts[row]
            code = self._cut_comments(start, start + len(line))
            if code == line:
                kept.append(line)
            elif code.strip():
                kept.append(code.rstrip())
        return decode(b"\n".join(kept))

    def signatures(self) -> str:
        outer = [found for found in definitions(self.source) if not found.local]
        return "".join(" " * self._indent(found.row) + found.signature + "\n" for found in outer)

    def identifiers(self) -> Counter[str]:
        """How often each stands in the code, comments and strings aside."""
        counts: Counter[bytes] = Counter()
        names = self.source.language.names
        cursor = self.source.root.walk()
        while True:
            if cursor.goto_first_child():
                continue
            node = cursor.node
            if node and (node.type in names or node.type.endswith("identifier")):
                counts.update(all_words(self.source.data[node.start_byte : node.end_byte]))
            while not cursor.goto_next_sibling():
                if not cursor.goto_parent():
                    return Counter({decode(word): count for word, count in counts.items()})

    def _indent(self, row: int) -> int:
        line = self._lines[row]
        return len(line) - len(line.lstrip(b" \t"))

    def _comment_at(self, at: int) -> Comment | None:
        index = bisect_right(self._comments, at, key=lambda comment: comment.start) - 1
        return self._comments[index] if index >= 0 and at < self._comments[index].end else None

    def _cut_comments(self, start: int, end: int) -> bytes:
        comments, data = self._comments, self.source.data
        index = bisect_left(comments, start + 1, key=lambda comment: comment.end)
        kept = b""
        while index < len(comments) and comments[index].start < end:
            kept += data[start : comments[index].start]
            start = comments[index].end
            index += 1
        return kept + data[start:end]

    @cached_property
    def _comments(self) -> list[Comment]:
        source = self.source
        comments: list[Comment] = []
        at = 0
        while match := _COMMENT_OR_DOCSTRING_START.search(source.data, at):
            at = match.end()
            node = source.root.named_descendant_for_byte_range(at - 1, at)
            if node and not _is_comment(node):
                node = node.parent
            if node and (_is_comment(node) or source.language.is_docstring(node)):
                comments.append(Comment(node.start_byte, node.end_byte, not _is_comment(node)))
                at = max(at, node.end_byte)
        return comments


def _is_comment(node: Node) -> bool:
    return node.type.endswith("comment")


def _is_branch(node: Node) -> bool:
    return bool(BRANCH.search(node.type))


def _last_row_before_body(node: Node) -> int:
    condition = node.child_by_field_name("condition")
    return (
        rows_of(condition)[-1]
        if condition and condition.start_point[0] == node.start_point[0]
        else node.start_point[0]
    )
