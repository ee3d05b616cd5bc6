"""The steps from a change to its graph."""

from collections.abc import Iterable, Iterator

from crg_ci.graph.changes.lost_exports import lost_exports
from crg_ci.graph.changes.symbols import changed_symbols
from crg_ci.graph.files.candidates import Candidates, Lead
from crg_ci.graph.files.workspace import Workspace
from crg_ci.graph.findings import stale_imports as stale
from crg_ci.graph.findings.breakage import breakage
from crg_ci.graph.findings.untested import untested, with_indirect_tests
from crg_ci.graph.model import ChangedSymbol, FileGraph, Graph, Site, Target
from crg_ci.graph.references.callees import MAX_CALLS_A_FILE, added_calls, find_callees
from crg_ci.graph.references.callers import MAX_REFERENCES_A_FILE, CallerSearch
from crg_ci.graph.resolve.resolver import Resolver
from crg_ci.repo.model import Change, FileChange
from crg_ci.syntax import ParseCache, language_for
from crg_ci.syntax.cache import look_ahead
from crg_ci.syntax.model import Reference
from crg_ci.syntax.parsing import MAX_NESTING
from crg_ci.text import plural
from crg_ci.words import search_word

_NAMES_IN_A_WARNING = 3


def build_graph(change: Change, parses: ParseCache) -> Graph:
    workspace = Workspace(change, parses)
    resolver, candidates = Resolver(workspace), Candidates(workspace)
    files, calls, dropped = [], {}, {}
    for changed in look_ahead(
        change.files, lambda file: filter(None, parses.sides(file) if file.edits else ())
    ):
        file, calls[changed.path] = _read(changed, parses)
        dropped[changed.path] = lost_exports(workspace, file)
        files.append(file)
    gone_leads = stale.gone_file_leads(workspace.gone)
    targets = [target for file in files for symbol in file.symbols for target in _targets(symbol)]
    targets += [target for found in dropped.values() for target in found]
    sites = CallerSearch(resolver, candidates, targets).run(
        also=[*gone_leads, *_declaration_leads(targets, calls, workspace)]
    )
    stale_imports = stale.stale_imports(resolver, candidates, gone_leads)
    calling = workspace.parsed_ahead(path for path in calls if calls[path])
    callees = {path: tuple(find_callees(resolver, path, calls[path])) for path, _ in calling}
    files = [
        file._replace(
            symbols=tuple(
                symbol._replace(callers=tuple(site for t in _targets(symbol) for site in sites.get(t, ())))
                for symbol in file.symbols
            ),
            callees=callees.get(file.change.path, ()),
            stale_imports=tuple(stale_imports.get(file.change.old_path or file.change.path, ())),
            stranded_imports=tuple(stale.stranded_imports(workspace, file.change)),
            lost_exports=tuple(_still_wanted(dropped[file.change.path], sites)),
        )
        for file in files
    ]
    files = with_indirect_tests(files, resolver, candidates)
    warnings = (
        *_warnings(files, calls, candidates),
        *workspace.limits_met.warnings(),
        *change.after.warnings(),
    )
    return Graph(tuple(files), (*breakage(files), *untested(files)), warnings, parses)


def _read(file: FileChange, parses: ParseCache) -> tuple[FileGraph, list[Reference]]:
    language = language_for(file.path)
    if language is None:
        return FileGraph(file, None, "text"), []
    if not file.edits:
        return FileGraph(file, language.name, "graph"), []
    old, new = parses.sides(file)
    if any(source and source.is_too_deep for source in (old, new)):
        return FileGraph(file, language.name, "text"), []
    symbols = tuple(changed_symbols(file, old, new))
    is_partial = any(source.has_errors for source in (new or old,) if source)
    calls = added_calls(file, new) if new else []
    return FileGraph(file, language.name, "partial" if is_partial else "graph", symbols), calls


def _targets(symbol: ChangedSymbol) -> Iterator[Target]:
    if symbol.change != "removed":
        yield Target(symbol.path, symbol.definition)
    if symbol.change in ("removed", "renamed"):
        yield Target(symbol.path, symbol.previous or symbol.definition, removed=True)


def _still_wanted(dropped: list[Target], sites: dict[Target, list[Site]]) -> Iterator[ChangedSymbol]:
    for target in dropped:
        if dangling := tuple(site for site in sites.get(target, ()) if site.dangling):
            yield ChangedSymbol(target.path, target.definition, "removed", callers=dangling)


def _declaration_leads(
    targets: list[Target], calls: dict[str, list[Reference]], workspace: Workspace
) -> Iterator[Lead]:
    """Where imports name no files, only a search finds changed members' types, and what lines call."""
    names = [(target.path, target.definition.qualified_name.partition(".")[0]) for target in targets]
    names += [(path, reference.name.name) for path, references in calls.items() for reference in references]
    for path, name in names:
        if not workspace.language(path).modules.namespace.imports_name_files:
            yield Lead(search_word(name), path)


def _warnings(
    files: list[FileGraph], calls: dict[str, list[Reference]], candidates: Candidates
) -> Iterator[str]:
    if partial := [file.change.path for file in files if file.analysis == "partial"]:
        count = plural(len(partial), "file")
        yield f"{count} did not parse cleanly, so neighbours may be missing: {_some(partial)}."
    if candidates.capped:
        busy = (
            f"{word} ({read:,} of {total:,} files)"
            for word, (read, total) in sorted(candidates.capped.items())
        )
        yield f"The search for callers hit its cap, so some may be missing: {_some(busy)}."
    if candidates.crowded:
        crowded = _some(sorted(candidates.crowded))
        yield f"Only a file's first {MAX_REFERENCES_A_FILE:,} references are looked at: {crowded}."
    if deep := [file.change.path for file in files if file.language and file.analysis == "text"]:
        yield f"Nested deeper than the limit of {MAX_NESTING:,}, and so read as text: {_some(deep)}."
    if busy_files := [path for path, references in calls.items() if len(references) == MAX_CALLS_A_FILE]:
        yield f"Callees are those of a file's first {MAX_CALLS_A_FILE} added calls: {_some(busy_files)}."


def _some(names: Iterable[str]) -> str:
    listed = list(names)
    rest = len(listed) - _NAMES_IN_A_WARNING
    return ", ".join(listed[:_NAMES_IN_A_WARNING]) + (f" and {rest:,} more" if rest > 0 else "")
