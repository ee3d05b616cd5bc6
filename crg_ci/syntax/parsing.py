"""Parsing one file. That and compiling a query let go of the interpreter's lock, so they run beside it."""

import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache, cached_property
from queue import SimpleQueue

from tree_sitter import Node, Parser, Query, QueryCursor

from crg_ci.syntax.captures import Match
from crg_ci.syntax.grammar import load_grammar, load_query
from crg_ci.syntax.language import Language

MAX_NESTING = 1000
"""Of syntax nodes. Finding one's way about a tree takes time by its depth."""
_THREADS = 2


class Parsing:
    def __init__(self, language: Language, data: bytes) -> None:
        self._language, self._data = language, data
        self._grammar = load_grammar(language.grammar)
        self._lock = threading.Lock()
        self._root: Node | None = None

    def start(self) -> None:
        if self._root is None:
            _backlog().put(self._query)
            _backlog().put(self._whole_tree)

    @cached_property
    def is_too_deep(self) -> bool:
        return _is_too_deep(self._whole_tree())

    def root(self) -> Node:
        """Of an empty file, where the real one is too deep."""
        return Parser(self._grammar).parse(b"").root_node if self.is_too_deep else self._whole_tree()

    def matches(self, spans: Sequence[tuple[int, int]] | None = None) -> list[Match]:
        """Never in the background: a query takes the interpreter's lock again for every match."""
        cursor, root = QueryCursor(self._query()), self.root()
        matches = []
        for span in [(0, len(self._data) + 1)] if spans is None else spans:
            cursor.set_byte_range(*span)
            matches += cursor.matches(root)
        return matches

    def _query(self) -> Query:
        return load_query(self._language.grammar, self._language.queries)

    def _whole_tree(self) -> Node:
        """Whichever thread asks first does the work."""
        with self._lock:
            if self._root is None:
                self._root = Parser(self._grammar).parse(self._language.mask(self._data)).root_node
            return self._root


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
