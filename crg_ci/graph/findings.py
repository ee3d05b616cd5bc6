"""What a change leaves broken or untested."""

from collections.abc import Iterable, Iterator

from crg_ci.graph.callers import CallerSearch
from crg_ci.graph.candidates import Candidates
from crg_ci.graph.model import ChangedSymbol, FileGraph, Site, Target
from crg_ci.graph.resolver import Resolver
from crg_ci.report import Finding
from crg_ci.syntax.languages import is_test_path
from crg_ci.syntax.model import FUNCTION_KINDS


def needs_tests(symbol: ChangedSymbol, resolver: Resolver) -> bool:
    """Whether it is changed code that tests could refer to by name, and none does."""
    definition = symbol.definition
    if symbol.change == "removed" or definition.kind not in FUNCTION_KINDS or definition.local:
        return False
    if is_test_path(symbol.path) or any(site.test for site in symbol.callers):
        return False
    source = resolver.workspace.source(symbol.path)
    spelled = Target(symbol.path, definition).spelled
    return not source.language.is_implicit(spelled) and not source.is_marked("test", definition.at)


def indirect_tests(
    resolver: Resolver, candidates: Candidates, symbols: list[ChangedSymbol]
) -> list[tuple[Site, ...]]:
    """For each symbol, the tests that refer to one of its callers."""
    between = [
        {Target(site.path, site.within): site for site in symbol.callers if site.within} for symbol in symbols
    ]
    targets = list(dict.fromkeys(target for callers in between for target in callers))
    sites = CallerSearch(resolver, candidates, targets, only_tests=True).run() if targets else {}
    return [
        tuple(
            test._replace(via=target.definition.name, confidence=min(test.confidence, caller.confidence))
            for target, caller in callers.items()
            for test in sites.get(target, ())
            if test.test
        )
        for callers in between
    ]


def breakage(files: Iterable[FileGraph]) -> list[Finding]:
    """One finding a line; a stale import explains the dangling names on its line."""
    found: dict[tuple[str, int], Finding] = {}
    for finding in (finding for file in files for finding in _breakage_in(file)):
        if finding.kind == "stale-import" or (finding.path, finding.line) not in found:
            found[finding.path, finding.line] = finding
    return [found[place] for place in sorted(found)]


def _breakage_in(file: FileGraph) -> Iterator[Finding]:
    change = file.change
    fate = f"moved to {change.path}" if change.old_path else "was deleted"
    for site in file.stale_imports:
        message = f"imports {change.old_path or change.path}, which {fate}"
        yield Finding("stale-import", site.path, site.row + 1, message)
    for site in file.stranded_imports:
        yield Finding(
            "stale-import",
            site.path,
            site.row + 1,
            f"imports by a path that is relative to {change.old_path}, where this file was",
        )
    for symbol in file.symbols:
        renamed = f"was renamed to {symbol.definition.name}"
        yield from _dangling(
            symbol, renamed if symbol.change == "renamed" else f"was removed from {symbol.path}"
        )
    for symbol in file.withdrawn:
        yield from _dangling(symbol, f"{symbol.path} no longer offers there")


def _dangling(symbol: ChangedSymbol, fate: str) -> Iterator[Finding]:
    message = f"refers to {(symbol.previous or symbol.definition).qualified_name}, which {fate}"
    return (
        Finding("dangling-reference", site.path, site.row + 1, message)
        for site in symbol.callers
        if site.dangling
    )


def untested(files: Iterable[FileGraph]) -> Iterator[Finding]:
    for symbol in (symbol for file in files for symbol in file.symbols if symbol.untested):
        message = f"no test refers to {symbol.definition.qualified_name} within two calls"
        yield Finding("untested", symbol.path, symbol.definition.row + 1, message)
