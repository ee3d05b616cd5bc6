"""Grammars and their queries, each loaded when first needed."""

import importlib
import os
import threading
from functools import cache

import tree_sitter

from crg_ci.syntax.language import Language

_COMPILING = threading.Lock()
_QUERY_FOLDER = os.path.join(os.path.dirname(__file__), "languages")


@cache
def load_grammar(location: str) -> tree_sitter.Language:
    module, _, function = location.partition(":")
    return tree_sitter.Language(getattr(importlib.import_module(module), function)())


def load_query(grammar: str, files: tuple[str, ...]) -> tree_sitter.Query:
    with _COMPILING:
        return _compile(grammar, files)


@cache
def _compile(grammar: str, files: tuple[str, ...]) -> tree_sitter.Query:
    patterns = []
    for name in files:
        with open(os.path.join(_QUERY_FOLDER, name), encoding="utf-8") as file:
            patterns.append(file.read())
    return tree_sitter.Query(load_grammar(grammar), "\n".join(patterns))


def has_inline_tests(language: Language) -> bool:
    query = load_query(language.grammar.wheel, language.grammar.queries)
    return any(query.capture_name(index) == "test" for index in range(query.capture_count))
