"""Cuts a context into self-contained parts that each fit the budget."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from crg_ci.context.compose import Count, compose
from crg_ci.context.lines.excerpts import excerpt
from crg_ci.context.lines.model import Excerpt, Line
from crg_ci.context.neighbours.surroundings import Surroundings
from crg_ci.errors import UsageError
from crg_ci.graph import Graph
from crg_ci.graph.changes.rows import Rows
from crg_ci.graph.model import ChangedSymbol, FileGraph
from crg_ci.options import Options


class Split(NamedTuple):
    parts: tuple[str, ...]
    warnings: tuple[str, ...]


class _Chunk(NamedTuple):
    """Lines of one file that stay together."""

    excerpt: Excerpt
    lines: tuple[Line, ...]
    headers: tuple[Line, ...] = ()
    definition: str | None = None


def split_context(graph: Graph, options: Options, count: Count) -> Split:
    if options.budget is None:
        raise UsageError("Splitting needs a budget.", "Add --budget N.")
    return _Splitter(graph, options, options.budget, count).split()


class _Splitter:
    def __init__(self, graph: Graph, options: Options, budget: int, count: Count) -> None:
        self._graph, self._options, self._budget, self._count = graph, options, budget, count
        self._unbounded = options._replace(budget=None)
        self._warnings: list[str] = []

    def split(self) -> Split:
        parts = [text for chunks in self._packed() for text in self._written(chunks)]
        return Split(tuple(parts), tuple(self._warnings))

    def _packed(self) -> Iterator[list[_Chunk]]:
        """Fills parts in turn, and starts a new one rather than cut related files that would fit in it."""
        part: list[_Chunk] = []
        used = 0
        for files in _related(self._graph.files):
            chunks = [chunk for file in files for chunk in self._chunks(file)]
            framing = self._size([chunks[0]._replace(lines=(), headers=())])
            sizes = [max(self._size([chunk]) - framing, 1) for chunk in chunks]
            if part and used + framing + sum(sizes) > self._budget >= framing + sum(sizes):
                yield part
                part = []
            used = used + framing if part else framing
            for chunk, size in zip(chunks, sizes, strict=True):
                if part and used + size > self._budget:
                    yield part
                    part, used = [], framing
                part.append(chunk)
                used += size
        if part:
            yield part

    def _chunks(self, file: FileGraph) -> list[_Chunk]:
        whole = excerpt(file, self._graph.parses, self._options)
        change, chunk = file.change, _Chunk(whole, whole.lines)
        if change.new is None or whole.is_outline or not whole.lines or self._size([chunk]) <= self._budget:
            return [chunk]
        before, after = self._graph.parses.sides(change)
        new = Surroundings(change.new, after)
        old = Surroundings(change.old, before) if change.old else new
        added = Rows(edit.new for edit in change.edits)
        chunks = []
        for definition, lines in _by_definition(whole, old, new):
            if any(line.mark != " " for line in lines):
                row = next((line.row for line in lines if line.mark != "-" and line.text.strip()), None)
                rows = sorted(new.leading_to(range(row, row + 1))) if row is not None else []
                headers = tuple(Line("+" if row in added else " ", row, new.lines[row]) for row in rows)
                chunks.append(_Chunk(whole, tuple(lines), headers, definition))
        return chunks

    def _written(self, chunks: list[_Chunk]) -> list[str]:
        """Sizes don't quite add up, so a part that turns out too large is halved."""
        context = compose(_excerpts(chunks), self._graph, self._options, self._count)
        if not context.warnings:
            return [context.text]
        first = chunks[0]
        if len(chunks) > 1:
            halves = chunks[: len(chunks) // 2], chunks[len(chunks) // 2 :]
        elif first.definition is None and len(first.lines) > 1:
            middle = len(first.lines) // 2
            halves = (
                [first._replace(lines=first.lines[:middle])],
                [first._replace(lines=first.lines[middle:])],
            )
        else:
            path = first.excerpt.file.change.path
            what = f"{path}::{first.definition}" if first.definition else f"A line of {path}"
            size = self._count(context.text)
            self._warnings.append(
                f"{what} has a part of its own, over the budget: {size:,} of {self._budget:,} tokens."
            )
            return [context.text]
        changed = [half for half in halves if any(_holds_a_change(chunk) for chunk in half)]
        return [text for half in changed for text in self._written(half)]

    def _size(self, chunks: list[_Chunk]) -> int:
        return self._count(compose(_excerpts(chunks), self._graph, self._unbounded, self._count).text)


def _holds_a_change(chunk: _Chunk) -> bool:
    return not chunk.lines or any(line.mark != " " for line in chunk.lines)


def _by_definition(
    whole: Excerpt, old: Surroundings, new: Surroundings
) -> list[tuple[str | None, list[Line]]]:
    """A function's removed and added lines go together. Others are cut where a block starts."""
    groups: dict[str | int, list[Line]] = defaultdict(list)
    renamed = {
        s.previous.qualified_name: s.definition.qualified_name for s in whole.file.symbols if s.previous
    }
    block = 0
    after_gap = True
    for line in whole.lines:
        function = new.function_at(line.row) if line.old_row is None else old.function_at(line.old_row)
        block += bool(function or (after_gap and line.text[:1].strip()))
        after_gap = not line.text.strip()
        name = function and function.qualified_name
        groups[(renamed.get(name, name) if line.mark == "-" else name) if name else block].append(line)
    return [(key if isinstance(key, str) else None, grouped) for key, grouped in groups.items()]


def _excerpts(chunks: list[_Chunk]) -> list[Excerpt]:
    excerpts = []
    for _, group in groupby(chunks, key=lambda chunk: chunk.excerpt.file.change.path):
        own = list(group)
        whole = own[0].excerpt
        lines = [line for chunk in own for line in chunk.lines]
        if len(lines) < len(whole.lines) or len(own) > 1:
            rows = {line.row for line in lines if line.mark != "-"}
            headers = {header for chunk in own for header in chunk.headers if header.row not in rows}
            file = _narrowed(whole, lines)
            if not whole.is_outline:
                lines = sorted(
                    [*lines, *headers], key=lambda line: (line.row, line.mark != "-", line.old_row or 0)
                )
            whole = whole._replace(file=file, lines=tuple(lines))
        excerpts.append(whole)
    return excerpts


def _narrowed(whole: Excerpt, lines: list[Line]) -> FileGraph:
    """The file with only the symbols and callees of some of its lines."""
    file = whole.file
    removed = [line.row if line.old_row is None else line.old_row for line in lines if line.mark == "-"]
    added = {line.row for line in lines if line.mark in "+~"}
    old_rows, new_rows = (Rows(range(row, row + 1) for row in sorted(rows)) for rows in (removed, added))

    def is_here(symbol: ChangedSymbol) -> bool:
        if symbol.change == "removed":
            return symbol.definition.row in old_rows
        return bool(
            new_rows.overlap(symbol.definition.rows)
            or (symbol.previous and old_rows.overlap(symbol.previous.rows))
        )

    if next((line for line in whole.lines if line.mark != " "), None) not in lines:
        file = file._replace(stale_imports=(), stranded_imports=(), lost_exports=())
    return file._replace(
        symbols=tuple(filter(is_here, file.symbols)),
        callees=tuple(callee for callee in file.callees if callee.called_at in added),
    )


def _related(files: Sequence[FileGraph]) -> Iterator[list[FileGraph]]:
    """Changed files that call each other, each after one that it is linked to."""
    by_path = {file.change.path: file for file in files}
    links = defaultdict(set)
    for path, file in by_path.items():
        callers = (
            site.path for symbol in file.symbols for site in symbol.callers if site.confidence == "resolved"
        )
        for other in by_path.keys() & {*callers, *(callee.path for callee in file.callees)}:
            links[path].add(other)
            links[other].add(path)
    for start in list(by_path):
        together, pending = [], [start]
        while pending:
            if linked := by_path.pop(pending.pop(), None):
                together.append(linked)
                pending += sorted(links[linked.change.path], reverse=True)
        if together:
            yield together
