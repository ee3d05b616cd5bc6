"""What a change leaves broken or untested."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from crg_ci.graph.callers import CallerSearch, reference_to, site_of
from crg_ci.graph.candidates import Candidates, Lead, module_word
from crg_ci.graph.model import ChangedSymbol, FileGraph, Site, Target
from crg_ci.graph.resolver import Resolver
from crg_ci.graph.values import Module, is_defined
from crg_ci.report import Finding
from crg_ci.syntax import language_for
from crg_ci.syntax.languages import is_test_path
from crg_ci.syntax.model import FUNCTION_KINDS, Imported, Link, Member
from crg_ci.syntax.project import folder_of, stem_of
from crg_ci.words import search_word


def gone_file_leads(gone: Iterable[str]) -> list[Lead]:
    leads = []
    for path in sorted(gone):
        language = language_for(path)
        words = [module_word(path, language.index_stems if language else ())]
        if language and language.namespace == "folder":
            words.append(folder_of(path).rpartition("/")[2])
        leads += [Lead(search_word(word), path) for word in words]
    return leads


def stale_imports(resolver: Resolver, candidates: Candidates, leads: list[Lead]) -> dict[str, list[Site]]:
    """By the path that is gone."""
    stale: dict[str, dict[tuple[str, int], Site]] = defaultdict(dict)
    words_by_path = candidates.choose(leads)
    for path, source in resolver.workspace.parsed_ahead(words_by_path):
        for link in source.links:
            if not link.optional and (gone := _gone_file(resolver, path, link, words_by_path[path])):
                site = site_of(path, source, reference_to(source, link))
                stale[gone].setdefault((path, link.origin.at if link.origin else 0), site)
    return {gone: list(sites.values()) for gone, sites in stale.items()}


def _gone_file(resolver: Resolver, path: str, link: Link, words: set[bytes]) -> str | None:
    if link.origin is None:
        return None
    workspace = resolver.workspace
    if workspace.language(path).namespace == "package":
        return _gone_from_package(resolver, path, link)
    module = workspace.locate(link.origin.module, path)
    names_a_gone_file = isinstance(link.target, Member) and search_word(link.target.name) in words
    if module and not module.gone and names_a_gone_file:
        values = resolver.targets(path, link.target)
        module = values[0] if len(values) == 1 and isinstance(values[0], Module) else None
    if module is None or not module.gone:
        return None
    # A package that loses its index file may still be imported as a folder.
    language = workspace.language(path)
    is_index = module_word(module.gone[0], language.index_stems) != module_word(module.gone[0], ())
    if (
        is_index
        and language.submodule(module.name, "")
        and workspace.project.has_folder(folder_of(module.gone[0]))
    ):
        return None
    return module.gone[0]


def _gone_from_package(resolver: Resolver, path: str, link: Link) -> str | None:
    """The file that declared an imported name, if it is gone and its package no longer has the name."""
    target, workspace = link.target, resolver.workspace
    while isinstance(target, Member) and isinstance(target.of, Member):
        target = target.of
    if not isinstance(target, Member) or not isinstance(target.of, Imported):
        return None
    for gone in sorted(gone for gone in workspace.gone if stem_of(gone) == target.name):
        source = workspace.source_before(gone)
        if source and source.package == target.of.module and not is_defined(resolver.targets(path, target)):
            return gone
    return None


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
    for symbol in file.symbols:
        old, new = symbol.previous or symbol.definition, symbol.definition
        fate = (
            f"was renamed to {new.name}" if symbol.change == "renamed" else f"was removed from {symbol.path}"
        )
        for site in symbol.callers:
            if site.dangling:
                message = f"refers to {old.qualified_name}, which {fate}"
                yield Finding("dangling-reference", site.path, site.row + 1, message)


def untested(files: Iterable[FileGraph]) -> Iterator[Finding]:
    for symbol in (symbol for file in files for symbol in file.symbols if symbol.untested):
        message = f"no test refers to {symbol.definition.qualified_name} within two calls"
        yield Finding("untested", symbol.path, symbol.definition.row + 1, message)
