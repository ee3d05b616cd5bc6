"""Looks up a bare name: through the scopes around it, then imports, then the files that share its namespace."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

from crg_ci.graph.values import (
    FOREIGN,
    UNKNOWN,
    UNLOCATED,
    Found,
    Missing,
    Module,
    Value,
    Values,
    is_defined,
    merge,
)
from crg_ci.syntax import SourceFile
from crg_ci.syntax.languages import is_test_path
from crg_ci.syntax.model import (
    DEFAULT_EXPORT,
    FILE_SCOPE,
    FUNCTION_KINDS,
    MEMBER_HOLDERS,
    STAR,
    Binding,
    Call,
    Expr,
    Link,
    Name,
    Scope,
)
from crg_ci.syntax.project import stem_of

if TYPE_CHECKING:
    from crg_ci.graph.resolver import Resolver


class Names:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._workspace = resolver.workspace

    def look_up(self, path: str, name: Name, call: Call | None) -> Values:
        source = self._workspace.source(path)
        doubts: list[Value] = []
        for found in self._outwards(path, source, name):
            is_doubt = isinstance(found, _Doubt)
            found = self.applicable(path, found, call)
            if is_defined(found) or (found and not is_doubt):
                return found
            doubts += found
        return merge([doubts])

    def applicable(self, path: str, found: Values, call: Call | None) -> Values:
        """Where names are overloaded, those of the definitions that suit the use."""
        if len(found) < 2 or not self._workspace.language(path).overloads:
            return found
        defined = [value for value in found if isinstance(value, Found)]
        suited = [value for value in defined if (value.binding.kind in FUNCTION_KINDS) == bool(call)]
        if call and call.arguments is not None:
            suited = [value for value in suited if value.binding.parameters == call.arguments] or suited
        return tuple(suited) or found

    def in_module(self, module: Module, name: str) -> Values:
        """What a module offers under a name."""
        language = self._workspace.language(module.importer)
        found = self._in_files(module.files, name, module.importer)
        if is_defined(found) and not all(isinstance(value, Module) and value.gone for value in found):
            return found
        inside = language.submodule(module.name, name)
        submodule = self._workspace.locate(inside, module.importer) if inside else None
        if submodule and (submodule.files or submodule.gone or not module.files + module.gone):
            return (submodule,)
        if module.gone:
            return tuple(Missing(self._workspace.namespace(path), name) for path in module.gone)
        return found or (UNLOCATED,)

    def fixtures(self, path: str, parameter: Binding) -> list[Found]:
        """The fixture that a test's parameter asks for."""
        if not is_test_path(path):
            return []
        source = self._workspace.source(path)
        asking = source.opener(source.scope(parameter.scope))
        for provider in filter(self._workspace.project.has, source.language.fixture_files(path)):
            if parameter.name.encode() not in (self._workspace.data(provider) or b""):
                continue
            offered = self._workspace.source(provider)
            # A fixture in a class serves that class; one that overrides another may ask for it.
            around = (
                {scope.number for scope in source.scopes_at(parameter.at)}
                if provider == path
                else {FILE_SCOPE}
            )
            visible = [binding for binding in offered.bindings(parameter.name) if binding.scope in around]
            found = [
                value
                for value in self.follow(provider, visible)
                if isinstance(value, Found)
                and value.binding.kind == "fixture"
                and value.key != (path, asking.at)
            ]
            if found:
                return [max(found, key=lambda fixture: fixture.binding.scope)]
        return []

    def follow(self, path: str, bindings: Iterable[Binding]) -> Values:
        """The bindings, with imports replaced by what they import."""
        return merge(
            self._imported(path, binding.at, binding.name, binding.value)
            if binding.kind == "import"
            else (Found(path, binding),)
            for binding in bindings
        )

    def _imported(self, path: str, at: int, name: str, target: Expr) -> Values:
        return self._resolver.once(("link", path, at, name), lambda: self._resolver.targets(path, target))

    def _outwards(self, path: str, source: SourceFile, name: Name) -> Iterator[Values]:
        """The answer of each place where the name may be, nearest first."""
        language = source.language
        bindings = [binding for binding in source.bindings(name.name) if binding.owner is None]
        in_function = False
        for scope in source.scopes_at(name.at):
            here = [binding for binding in bindings if binding.scope == scope.number]
            if scope.kind not in MEMBER_HOLDERS or scope.kind == "module":
                yield self.follow(path, _visible(source, scope, here, name.at, in_function))
            elif language.members_in_scope == "class body" and not in_function:
                yield self.follow(path, [b for b in here if b.at < name.at and name.at not in b.hidden])
            if language.members_in_scope == "always":
                yield _Doubt(self._resolver.members.implicit(path, scope, name))
            in_function = in_function or scope.kind in FUNCTION_KINDS
        yield _Doubt(
            self._resolver.once(("outside", path, name.name), lambda: self._outside(path, name.name))
        )

    def _outside(self, path: str, name: str) -> Values:
        """A name that the file itself doesn't bind."""
        source = self._workspace.source(path)
        language = source.language
        places: list[Values] = [(Missing(self._workspace.namespace(path), name),)]
        if language.namespace != "file":
            places.append(self._in_files(self._workspace.siblings(path), name, path))
        if not is_defined(places[-1]):
            places.append(
                self._through_stars(path, [k for k in source.links_named(STAR) if not k.exported], name)
            )
        if language.namespace == "repository" and not is_defined(places[-1]) and not is_defined(places[1]):
            places.append(
                _one_or_guesses(self._in_files(self._workspace.repository_files(name, path), name, path))
            )
        if name in language.builtins and not any(map(is_defined, places)):
            return (FOREIGN,)
        return _defined_or_all(places)

    def _in_files(self, files: Sequence[str], name: str, user: str) -> Values:
        resolver, workspace = self._resolver, self._workspace
        places = [
            resolver.once(("offered", path, name), partial(self._offered, path, name))
            for path in workspace.declaring(files, name, user)
        ]
        if len(files) > 1:
            places.append((Missing(workspace.namespace(files[0]), name),))
        return _defined_or_all(places)

    def _offered(self, path: str, name: str) -> Values:
        """What one file lets others see under a name."""
        source = self._workspace.source_if_any(path)
        if source is None:
            return (UNLOCATED,)
        language = source.language
        if language.public == "exports":
            links = [link for link in source.links_named(name) if link.exported]
            found = merge(self._imported(path, link.at, f"export {name}", link.target) for link in links)
        else:
            with_imports = language.public == "definitions and imports"
            found = self.follow(
                path,
                (
                    binding
                    for binding in source.bindings(name)
                    if binding.scope == FILE_SCOPE
                    and not binding.owner
                    and (with_imports or binding.kind != "import")
                ),
            )
        return found or self._offered_indirectly(path, source, name)

    def _offered_indirectly(self, path: str, source: SourceFile, name: str) -> Values:
        language = source.language
        stars = [
            link
            for link in source.links_named(STAR)
            if link.exported or language.public == "definitions and imports"
        ]
        places: list[Values] = [(Missing(self._workspace.namespace(path), name),)]
        if name != DEFAULT_EXPORT:
            places.append(self._through_stars(path, stars, name))
            places.append(self._of_whole_export(path, source, name))
        if language.catch_all and any(b.scope == FILE_SCOPE for b in source.bindings(language.catch_all)):
            places.append((UNLOCATED,))
        return _defined_or_all(places)

    def _of_whole_export(self, path: str, source: SourceFile, name: str) -> Values:
        """A member of the one value that a module exports in its own place."""
        whole = [link for link in source.links_named(DEFAULT_EXPORT) if link.whole]
        values = merge(self._resolver.values(path, link.target) for link in whole)
        return merge(self._resolver.members.of(value, name, path) for value in values)

    def _through_stars(self, path: str, stars: list[Link], name: str) -> Values:
        sources = merge(self._imported(path, link.at, STAR, link.target) for link in stars)
        return _defined_or_all(
            [
                (UNLOCATED,) if source is UNKNOWN else self._resolver.members.of(source, name, path)
                for source in sources
            ]
        )


class _Doubt(tuple[Value, ...]):
    """An answer that settles nothing unless it holds a definition."""


def _visible(
    source: SourceFile, scope: Scope, bindings: list[Binding], at: int, deferred: bool
) -> list[Binding]:
    """Those of a scope's bindings that can be in force at an offset."""
    if not deferred:
        bindings = [binding for binding in bindings if at not in binding.hidden]
    earlier = [binding for binding in bindings if binding.at <= at]
    if deferred or not earlier or any(binding.inner is not None for binding in bindings):
        hoisted = source.language.hoists or scope.kind in ("file", "module")
        return [binding for binding in bindings if hoisted or binding.at <= at or binding.inner is not None]
    if len(earlier) == 1:
        return earlier
    reaching = []
    for binding in reversed(earlier[-8:]):
        reaching.append(binding)
        if source.surely_runs_before(binding.at, at):
            break
    return reaching


def _defined_or_all(places: list[Values]) -> Values:
    return merge(place for place in places if is_defined(place)) or merge(places)


def _one_or_guesses(found: Values) -> Values:
    """Definitions in unrelated files are each a guess. A header and its source file are related."""
    defined = [value for value in found if isinstance(value, Found)]
    if len({stem_of(value.path) for value in defined}) <= 1:
        return found
    return tuple(value._replace(sure=False) for value in defined)
