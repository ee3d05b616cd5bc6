"""The findings that can fail a build: references and imports that the change leaves pointing at nothing."""

from collections.abc import Iterable, Iterator

from crg_ci.graph.model import ChangedSymbol, FileGraph
from crg_ci.report import Finding


def breakage(files: Iterable[FileGraph]) -> list[Finding]:
    """One finding a line; a stale import explains the dangling names on its line."""
    found: dict[tuple[str, int], Finding] = {}
    for finding in (
        each._replace(caused_by=file.change.path) for file in files for each in _breakage_in(file)
    ):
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
    for symbol in file.lost_exports:
        yield from _dangling(symbol, f"{symbol.path} no longer offers there")


def _dangling(symbol: ChangedSymbol, fate: str) -> Iterator[Finding]:
    message = f"refers to {(symbol.previous or symbol.definition).qualified_name}, which {fate}"
    return (
        Finding("dangling-reference", site.path, site.row + 1, message)
        for site in symbol.callers
        if site.dangling
    )
