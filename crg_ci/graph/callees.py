"""The definitions that a file's added lines call."""

from collections.abc import Iterator

from crg_ci.graph.model import Callee
from crg_ci.graph.resolver import Resolver
from crg_ci.graph.values import Found, Module
from crg_ci.repo.model import FileChange
from crg_ci.syntax import Layout, SourceFile
from crg_ci.syntax.definitions import definition_at
from crg_ci.syntax.model import DEFAULT_EXPORT, FUNCTION_KINDS, TYPE_KINDS, Reference
from crg_ci.syntax.references import calls_in

MAX_CALLS_A_FILE = 500


def added_calls(file: FileChange, source: SourceFile) -> list[Reference]:
    layout = Layout(source)
    calls = calls_in(source, (layout.span(edit.new) for edit in file.edits if edit.new))
    return [call for call, _ in zip(calls, range(MAX_CALLS_A_FILE), strict=False)]


def find_callees(resolver: Resolver, path: str, calls: list[Reference]) -> Iterator[Callee]:
    for call in calls:
        values = resolver.meanings(path, call.name, call.call)
        if len(values) == 1 and isinstance(values[0], Module):
            values = resolver.members.of(values[0], DEFAULT_EXPORT, path)
        found = [value for value in values if isinstance(value, Found) and _is_callable(value)]
        # Of a function's overloads and alternatives in one file, the last is the one with the body.
        for callee in {value.path: value for value in found}.values():
            shown = _constructor(resolver, callee) or callee
            definition = definition_at(resolver.workspace.source(shown.path), shown.binding.at)
            yield Callee(shown.path, definition, "resolved" if callee.sure else "possible", call.row)


def _is_callable(found: Found) -> bool:
    binding = found.binding
    return bool(binding.name) and (binding.kind in FUNCTION_KINDS or binding.kind in TYPE_KINDS)


def _constructor(resolver: Resolver, type_: Found) -> Found | None:
    source = resolver.workspace.source(type_.path)
    if type_.binding.kind not in TYPE_KINDS:
        return None
    named = source.bindings(source.language.constructor_name or type_.binding.name)
    own = [b for b in named if b.kind == "constructor" and b.scope == type_.binding.inner]
    return Found(type_.path, own[-1]) if own else None
