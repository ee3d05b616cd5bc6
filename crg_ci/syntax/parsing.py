"""Parsing and querying one file. Both let go of the interpreter's lock, so they can run beside other work."""

import threading
from functools import cache
from queue import SimpleQueue
from typing import NamedTuple

from tree_sitter import Node, Parser, QueryCursor

from crg_ci.syntax.captures import Match
from crg_ci.syntax.grammar import load_grammar, load_query
from crg_ci.syntax.language import Language

MAX_NESTING = 1000
"""Of syntax nodes. Finding one's way about a tree takes time by its depth."""
_THREADS = 2


class Parsed(NamedTuple):
    root: Node
    matches: list[Match]
    is_too_deep: bool
    """If so, the tree is that of an empty file."""


class Parsing:
    def __init__(self, language: Language, data: bytes) -> None:
        self._grammar = load_grammar(language.grammar)
        self._query = load_query(language.grammar, language.queries)
        self._data = language.mask(data)
        self._lock = threading.Lock()
        self._parsed: Parsed | None = None

    def start(self) -> None:
        if self._parsed is None:
            _backlog().put(self)

    def result(self) -> Parsed:
        """Whichever thread asks first does the work."""
        with self._lock:
            self._parsed = self._parsed or self._parse()
            return self._parsed

    def _parse(self) -> Parsed:
        parser = Parser(self._grammar)
        root = parser.parse(self._data).root_node
        is_too_deep = _is_too_deep(root)
        if is_too_deep:
            root = parser.parse(b"").root_node
        return Parsed(root, QueryCursor(self._query).matches(root), is_too_deep)


@cache
def _backlog() -> SimpleQueue[Parsing]:
    backlog: SimpleQueue[Parsing] = SimpleQueue()

    def work() -> None:
        while True:
            backlog.get().result()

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
