"""The first look at each changed file: its changed definitions and added calls, on every core if large."""

from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from itertools import chain
from typing import NamedTuple

from crg_ci import workers
from crg_ci.graph import limits
from crg_ci.graph.changes.symbols import changed_symbols
from crg_ci.graph.files.read_ahead import jobs_for
from crg_ci.graph.files.workspace import Workspace
from crg_ci.graph.model import ChangedSymbol, FileGraph
from crg_ci.graph.references.callees import added_calls
from crg_ci.repo.model import FileChange
from crg_ci.report import Analysis
from crg_ci.syntax import ParseCache, language_of
from crg_ci.syntax.cache import TREE_BYTES, look_ahead
from crg_ci.syntax.complete import complete
from crg_ci.syntax.foresight import Outcome, Reading, adopt
from crg_ci.syntax.model import Reference
from crg_ci.syntax.parsing import Refusal
from crg_ci.words import search_word


class _Look(NamedTuple):
    analysis: Analysis
    symbols: tuple[ChangedSymbol, ...] = ()
    calls: Sequence[Reference] = ()
    refusal: Refusal | None = None


def read_changed(
    workspace: Workspace, files: Sequence[FileChange]
) -> Iterator[tuple[FileGraph, list[Reference]]]:
    edited = [file for file in files if file.edits and language_of(file)]
    size, size_of_new = sum(map(_size, edited)), sum(_size(file) for file in edited if not file.old)
    # The context needs an edited file's tree again, so as long as the trees can be kept, they are made here.
    jobs = jobs_for(size if size > TREE_BYTES else size_of_new)
    parses = workspace.parses
    with closing(_by_workers(edited, parses, jobs) if jobs > 1 else _here(edited, parses)) as looks:
        for file in files:
            language = language_of(file)
            look = next(looks) if language and file.edits else _Look("graph" if language else "text")
            if look.refusal:
                workspace.limits_met.note(limits.REFUSALS[look.refusal], file.path)
            if len(look.calls) == limits.CALLS_A_FILE.most:
                workspace.limits_met.note(limits.CALLS_A_FILE, file.path)
            name = language.name if language else None
            yield FileGraph(file, name, look.analysis, look.symbols), list(look.calls)


def _size(file: FileChange) -> int:
    blob = file.new or file.old
    return len(blob.data) if blob else 0


def _here(files: Sequence[FileChange], parses: ParseCache) -> Generator[_Look, None, None]:
    for file in look_ahead(files, lambda file: parses.sides(file)[1]):
        yield _look_at(file, parses)
        before = parses.sides(file)[0]
        if before and not any(edit.old for edit in file.edits):
            parses.done_with(before)


def _by_workers(files: Sequence[FileChange], parses: ParseCache, jobs: int) -> Generator[_Look, None, None]:
    batches = workers.batches((file._replace(patch=b"") for file in files), _size, limits.BYTES_A_BATCH)
    with closing(workers.in_order(_look_at_batch, batches, jobs)) as results:
        for file, (look, reading, old_outcome) in zip(files, chain.from_iterable(results), strict=True):
            before, after = parses.sides(file)
            if after and reading:
                adopt(after, reading)
            if before:
                before.outcome = before.outcome or old_outcome
            yield look


def _look_at_batch(files: list[FileChange]) -> list[tuple[_Look, Reading | None, Outcome | None]]:
    results = []
    for file in files:
        parses = ParseCache()
        after = parses.sides(file)[1]
        look, before = _look_at(file, parses), parses.sides(file)[0]
        if after:
            # A file is searched for its own changed names, and for those that it imports.
            names = (
                *(symbol.definition.name for symbol in look.symbols),
                *(link.name for link in after.links),
            )
            complete(after, set(map(search_word, names)))
        reading = Reading(after.facts, after.outcome) if after else None
        results.append((look, reading, before.outcome if before else None))
    return results


def _look_at(file: FileChange, parses: ParseCache) -> _Look:
    if new := parses.sides(file)[1]:
        new.start_parsing()  # First, so that the old side can reuse its tree.
    old = parses.sides(file)[0]
    if refusal := (new and new.refusal) or (old and old.refusal):
        return _Look("text", refusal=refusal)
    is_partial = any(source.has_errors for source in (new or old,) if source)
    symbols = tuple(changed_symbols(file, old, new))
    return _Look("partial" if is_partial else "graph", symbols, added_calls(file, new) if new else ())
