"""Blob in; definitions, references and imports out. The only layer that knows tree-sitter."""

from crg_ci.syntax.cache import ParseCache
from crg_ci.syntax.language import Language
from crg_ci.syntax.languages import language_for, language_of
from crg_ci.syntax.layout import Layout
from crg_ci.syntax.source import SourceFile

__all__ = ["Language", "Layout", "ParseCache", "SourceFile", "language_for", "language_of"]
