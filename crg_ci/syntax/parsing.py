"""Parsing one file. That and compiling a query let go of the interpreter's lock, so they run beside it."""

import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache, cached_property
from itertools import accumulate
from queue import SimpleQueue

from tree_sitter import Node, Parser, Query, QueryCursor, Tree

from crg_ci.repo.model import Edit
from crg_ci.syntax.captures import Match
from crg_ci.syntax.grammar import load_grammar, load_query
from crg_ci.syntax.language import Language

MAX_NESTING = 1000
"""Of syntax nodes. Finding one's way about a tree takes time by its depth."""
PARSE_SECONDS = 3
"""For a small file, which takes a thousandth of that. A larger one gets more."""
_THREADS = 2


class Parsing:
    def __init__(
        self, language: Language, data: bytes, later: tuple["Parsing", Sequence[Edit]] | None = None
    ) -> None:
        """Given the version that some edits turn this one into, only the edited parts are parsed anew."""
        self._later = later
        self._language, self._data = language, data
        self._grammar = load_grammar(language.grammar.wheel)
        self._lock = threading.Lock()
        self._tree: Tree | None = None

    def start(self) -> None:
        if self._tree is None:
            _backlog().put(self._query)
            _backlog().put(self._whole_tree)

    @cached_property
    def is_too_deep(self) -> bool:
        return _is_too_deep(self._whole_tree().root_node)

    def root(self) -> Node:
        """Of an empty file, where the real one is too deep."""
        return (Parser(self._grammar).parse(b"") if self.is_too_deep else self._whole_tree()).root_node

    def matches(self, spans: Sequence[tuple[int, int]] | None = None) -> list[Match]:
        """Never in the background: a query takes the interpreter's lock again for every match."""
        cursor, root = QueryCursor(self._query()), self.root()
        matches = []
        for span in [(0, len(self._data) + 1)] if spans is None else spans:
            cursor.set_byte_range(*span)
            matches += cursor.matches(root)
        return matches

    def _query(self) -> Query:
        return load_query(self._language.grammar.wheel, self._language.grammar.queries)

    def _whole_tree(self) -> Tree:
        """Whichever thread asks first does the work."""
        with self._lock:
            if self._tree is None:
                parser, data = Parser(self._grammar), self._language.grammar.mask(self._data)
                reusable = self._reusable() if data == self._data else None
                self._tree = parser.parse(data, reusable) if reusable else parser.parse(data)
                self._later = None
            return self._tree

    def _reusable(self) -> Tree | None:
        """The later version's tree, told of the edits that lead back to this one."""
        if self._later is None:
            return None
        later, edits = self._later
        if (
            later._whole_tree().root_node.has_error
            or later._language.grammar.mask(later._data) != later._data
        ):
            return None
        tree = later._whole_tree().copy()
        ours, theirs = _places(self._data), _places(later._data)
        # First to last, so that everything above an edit is already as it is in this version.
        for old, new in edits:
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


@cache
def _backlog() -> SimpleQueue[Callable[[], object]]:
    backlog: SimpleQueue[Callable[[], object]] = SimpleQueue()

    def work() -> None:
        while True:
            # Whoever needs the result does the work again, and meets the error where it can be reported.
            with suppress(Exception):
                backlog.get()()

    for _ in range(_THREADS):
        threading.Thread(target=work, daemon=True).start()
    return backlog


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
