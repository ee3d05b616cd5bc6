"""Other definitions of a changed function: overrides, implementations, a declaration in a header."""

from collections.abc import Iterator, Sequence

from crg_ci.graph.model import ChangedSymbol, FileGraph
from crg_ci.graph.references.related.spelling import may_declare
from crg_ci.graph.references.related.texts import Line, Texts
from crg_ci.graph.relations import Evidence, Related
from crg_ci.graph.resolve.resolver import Resolver
from crg_ci.syntax.definitions import definitions_named
from crg_ci.syntax.languages import is_test_path
from crg_ci.syntax.model import FUNCTION_KINDS, Definition
from crg_ci.syntax.project import shared_depth
from crg_ci.words import all_words, search_word

_MOST_RIVALS = 12
_FILES_PARSED = 4
"""In other files, only a signature that equals the changed one makes a sibling."""


class Siblings:
    def __init__(self, files: Sequence[FileGraph]) -> None:
        self._symbols = [
            symbol
            for file in files
            if file.change.old and not is_test_path(file.change.path)
            for symbol in file.symbols
            if symbol.definition.kind in FUNCTION_KINDS - {"constructor"} and not symbol.definition.local
        ]
        self._symbols.sort(key=lambda symbol: not _has_new_form(symbol))
        self._parsed: set[str] = set()

    def wanted(self) -> Iterator[tuple[str, bytes]]:
        return ((symbol.path, _word(symbol)) for symbol in self._symbols)

    def find(self, texts: Texts, resolver: Resolver) -> Iterator[Related]:
        workspace = resolver.workspace
        changed: dict[bytes, list[ChangedSymbol]] = {}
        for symbol in self._symbols:
            changed.setdefault(_word(symbol), []).append(symbol)
        for word, symbols in changed.items():
            symbol = symbols[0]
            own = {(each.path, each.definition.row) for each in symbols}
            lines = [
                line
                for line in texts.anywhere(word) or texts.in_file(symbol.path, word)
                if line[:2] not in own
                and workspace.suffixes(line.path) == workspace.suffixes(symbol.path)
                and may_declare(line.text, word)
            ]
            lines.sort(key=lambda line: (is_test_path(line.path), -shared_depth(line.path, symbol.path)))
            found = [
                (line, signs)
                for line in lines[:_MOST_RIVALS]
                if (signs := self._ties(symbol, line, resolver))
            ]
            for line, signs in found:
                signs += ("new signature",) if _has_new_form(symbol) else ()
                signs += ("added",) if symbol.change == "added" else ()
                evidence = Evidence(signs, len(symbols), len(found))
                name = (symbol.previous or symbol.definition).qualified_name
                yield Related(
                    "siblings",
                    name,
                    symbol.path,
                    symbol.definition.row,
                    line.path,
                    line.row,
                    line.code,
                    evidence,
                )

    def _ties(self, symbol: ChangedSymbol, line: Line, resolver: Resolver) -> tuple[str, ...]:
        before = symbol.previous or symbol.definition
        signs: tuple[str, ...] = ("same signature",) if _has_parameters_of(line.text, before) else ()
        if before.member and symbol.change != "removed" and self._may_parse(line.path, resolver):
            source = resolver.workspace.source_if_any(line.path)
            namesakes = definitions_named(source, before.name) if source else []
            other = next((found for found in namesakes if found.row == line.row), None)
            if other and _family(resolver, line.path, other) & _family(
                resolver, symbol.path, symbol.definition
            ):
                signs += ("kin",)
        return signs

    def _may_parse(self, path: str, resolver: Resolver) -> bool:
        if path not in resolver.workspace.changed and len(self._parsed) < _FILES_PARSED:
            self._parsed.add(path)
        return path in self._parsed or path in resolver.workspace.changed


def _word(symbol: ChangedSymbol) -> bytes:
    return search_word((symbol.previous or symbol.definition).name)


def _has_new_form(symbol: ChangedSymbol) -> bool:
    return symbol.signature_changed or symbol.change in ("removed", "renamed")


def _has_parameters_of(line: bytes, definition: Definition) -> bool:
    """As far as the line goes. Having none in common with it says nothing."""
    word = search_word(definition.name)
    theirs, ours = (
        all_words(text.partition(word)[2].partition(b")")[0])
        for text in (line, definition.signature.encode())
    )
    is_whole = b")" in line.partition(word)[2]
    return (theirs == ours if is_whole else theirs == ours[: len(theirs)]) and len(word) + sum(
        map(len, theirs)
    ) > 10


def _family(resolver: Resolver, path: str, member: Definition) -> set[object]:
    """The member's type, and all that it inherits from."""
    members = resolver.members
    owners = members.owners(resolver.declared_at(path, member.at))
    return {members.identity(type_) for owner in owners for type_ in (owner, *members.lineage(owner))}
