"""Lines that name a changed definition where no call can be resolved: templates, settings, facades."""

import re
from collections.abc import Iterator, Sequence

from crg_ci.graph.files.workspace import Workspace
from crg_ci.graph.model import ChangedSymbol, FileGraph
from crg_ci.graph.references.related.kinds import is_prose
from crg_ci.graph.references.related.spelling import (
    defined_by,
    is_comment,
    is_compound,
    is_import,
    may_declare,
)
from crg_ci.graph.references.related.texts import Line, Texts
from crg_ci.graph.relations import Evidence, Related
from crg_ci.syntax.languages import is_test_path
from crg_ci.words import search_word


def wanted(files: Sequence[FileGraph]) -> Iterator[tuple[str, bytes]]:
    return ((symbol.path, search_word(symbol.definition.name)) for symbol in _modified(files))


def find(files: Sequence[FileGraph], texts: Texts, workspace: Workspace) -> Iterator[Related]:
    for symbol in _modified(files):
        definition = symbol.definition
        word = search_word(definition.name)
        callers = {site[:2] for site in symbol.callers}
        lines = [
            line
            for line in texts.anywhere(word) or ()
            if line[:2] not in callers
            and not (line.path == symbol.path and line.row in definition.rows)
            and not (is_comment(line.text) or is_import(line.text))
        ]
        family = workspace.suffixes(symbol.path)
        parsed = [line for line in lines if workspace.suffixes(line.path) == family]
        unparsed = [
            line
            for line in lines
            if workspace.suffixes(line.path) != family
            and (symbol.signature_changed or not is_prose(line.path))
            and (is_compound(word) or _reads_as_code(line, word))
        ]
        has_namesake = any(may_declare(line.text, word) or word in defined_by(line.text) for line in parsed)
        is_called = any(site.confidence == "resolved" and not site.test for site in symbol.callers)
        # Where there is a grammar, the resolver's "no" stands, unless nothing else has the name or the call.
        unresolved = (
            [] if has_namesake or is_called else [line for line in parsed if _reads_as_code(line, word)]
        )
        signs: tuple[str, ...] = ("new signature",) if symbol.signature_changed else ()
        signs += () if is_called else ("no caller",)
        signs += ("defined elsewhere",) if has_namesake else ()
        for found, kind in ((unparsed, ("unparsed",)), (unresolved, ())):
            for line in found:
                evidence = Evidence(signs + kind, rivals=len(found))
                yield Related(
                    "mentions",
                    definition.qualified_name,
                    symbol.path,
                    definition.row,
                    line.path,
                    line.row,
                    line.code,
                    evidence,
                )


def _modified(files: Sequence[FileGraph]) -> Iterator[ChangedSymbol]:
    for file in files:
        for symbol in () if is_test_path(file.change.path) else file.symbols:
            if (
                symbol.change == "modified"
                and not symbol.definition.local
                and symbol.definition.kind != "constructor"
            ):
                yield symbol


def _reads_as_code(line: Line, word: bytes) -> bool:
    """`a.name`, `A::name`, `name(`, `{{ name`, `| name`, `on="name"`; but not `a.name.com` or `a name`."""
    name = re.escape(word)
    marked = rb"(?:[\w)\]](?:\.|::|->|[#@:])|\{\{-?\s*|<%%=?\s*|\|\s?|=[\"'{]|<)%b\b(?![./-]\w)|\b%b\(" % (
        name,
        name,
    )
    return bool(re.search(marked, line.text))
