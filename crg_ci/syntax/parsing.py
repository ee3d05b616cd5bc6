"""Parsing one file, within bounds. A parse lets go of the interpreter's lock, so it runs beside Python."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import accumulate
from typing import Literal, NamedTuple

import tree_sitter
from tree_sitter import Node, Parser, QueryCursor, Tree

from crg_ci.repo.model import Edit
from crg_ci.syntax.background import Background
from crg_ci.syntax.captures import Match
from crg_ci.syntax.grammar import compile_query, load_grammar
from crg_ci.syntax.language import Language

MAX_NESTING = 1000
"""Of syntax nodes. Finding one's way about a tree takes time by its depth."""
PARSE_SECONDS = 3
"""For a small file, which takes a thousandth of that. A larger one gets more."""
_BYTES_A_SECOND = 200_000
_MAX_REPAIRS = 3
"""One repair may bring the need for another to light, as with a macro inside a macro."""
_MOST_EDITS_FOR_REUSE = 200
"""Each edit to a tree takes time by the tree's width, so past this a fresh parse is quicker."""

Refusal = Literal["too deep", "too slow"]


class Later(NamedTuple):
    """The version that some edits turn a file into. Given its tree, only the edited parts are parsed."""

    parsing: "Parsing"
    edits: Sequence[Edit]


class Parsing:
    """Starts when it is made."""

    def __init__(self, language: Language, data: bytes, later: Later | None = None) -> None:
        grammar = language.grammar
        self._grammar = load_grammar(grammar.wheel)
        code = grammar.mask(grammar.embedding.code_only(data) if grammar.embedding else data)
        self._is_verbatim = code == data and data.endswith(b"\n")
        # Some scanners never stop on a file that ends in the middle of a line.
        self._code = code if code.endswith(b"\n") else code + b"\n"
        is_near = later and later.parsing._is_verbatim and len(later.edits) <= _MOST_EDITS_FOR_REUSE
        reuses = is_near and self._is_verbatim
        self._tree = Background(partial(self._parse, grammar.repair, later if reuses else None))
        self._query = compile_query(grammar.wheel, grammar.queries)
        self._outcome: tuple[Node, Refusal | None] | None = None

    @property
    def root(self) -> Node:
        """Of an empty file, where the real one is refused."""
        return self._finished()[0]

    @property
    def refusal(self) -> Refusal | None:
        return self._finished()[1]

    def matches(self, spans: Sequence[tuple[int, int]] | None = None) -> list[Match]:
        """Never in the background: a query takes the interpreter's lock again for every match."""
        cursor, root = QueryCursor(self._query.result()), self.root
        matches = []
        for span in [(0, len(self._code) + 1)] if spans is None else spans:
            cursor.set_byte_range(*span)
            matches += cursor.matches(root)
        return matches

    def _parse(self, repair: Callable[[Node, bytes], bytes] | None, later: Later | None) -> Tree:
        tree, code = _parse(self._grammar, self._code, later), self._code
        for _ in range(_MAX_REPAIRS):
            if not repair or (repaired := repair(tree.root_node, code)) == code:
                break
            tree, code, self._is_verbatim = Parser(self._grammar).parse(repaired), repaired, False
        return tree

    def _finished(self) -> tuple[Node, Refusal | None]:
        if self._outcome is None:
            tree = self._tree_in_time()
            if tree and not _is_too_deep(tree.root_node):
                self._outcome = tree.root_node, None
            else:
                refusal: Refusal = "too deep" if tree else "too slow"
                self._outcome = Parser(self._grammar).parse(b"").root_node, refusal
        return self._outcome

    def _tree_in_time(self) -> Tree | None:
        """A grammar's scanner can't be interrupted, so one that takes too long is left behind."""
        in_time = self._tree.finishes_within(PARSE_SECONDS + len(self._code) / _BYTES_A_SECOND)
        return self._tree.result() if in_time else None


def _parse(grammar: tree_sitter.Language, code: bytes, later: Later | None) -> Tree:
    reusable = _reusable(code, later) if later else None
    tree = Parser(grammar).parse(code, reusable) if reusable else None
    # Recovery from an error depends on the tree that is reused, and a result must not.
    return tree if tree and not tree.root_node.has_error else Parser(grammar).parse(code)


def _reusable(code: bytes, later: Later) -> Tree | None:
    """The later version's tree, told of the edits that lead back to this one."""
    tree = later.parsing._tree_in_time()
    if tree is None or tree.root_node.has_error or not later.parsing._is_verbatim:
        return None
    tree = tree.copy()
    ours, theirs = _places(code), _places(later.parsing._code)
    # First to last, so that everything above an edit is already as it is in this version.
    for old, new in later.edits:
        (start, start_point), (end, end_point) = ours(old.start), ours(old.stop)
        (first, _), (last, (row, column)) = theirs(new.start), theirs(new.stop)
        replaced_point = (row + old.start - new.start, column)
        tree.edit(start, start + last - first, end, start_point, replaced_point, end_point)
    return tree


def _places(data: bytes) -> Callable[[int], tuple[int, tuple[int, int]]]:
    """The offset and the point at which each row starts; past the last, those of the file's end."""
    lines = data.split(b"\n")
    lengths = list(accumulate(map(len, lines), initial=0))
    end = len(data), (len(lines) - 1, len(lines[-1]))
    return lambda row: (lengths[row] + row, (row, 0)) if row < len(lines) else end


def _is_too_deep(root: Node) -> bool:
    """Only branches with enough nodes to reach the limit are followed."""
    level = [root]
    for depth in range(MAX_NESTING):
        level = [
            child
            for node in level
            for child in node.children
            if child.descendant_count >= MAX_NESTING - depth
        ]
        if not level:
            return False
    return True
