"""Decides whether a reference means one of the definitions sought: surely, possibly, or not."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import NamedTuple

from crg_ci.graph.model import Target
from crg_ci.graph.references.guesses import may_mean, owners_of
from crg_ci.graph.resolve.injection import suppliers
from crg_ci.graph.resolve.resolver import Resolver
from crg_ci.graph.resolve.values import (
    Found,
    Missing,
    Module,
    Values,
    is_defined,
    merge,
)
from crg_ci.report import Confidence
from crg_ci.syntax import SourceFile
from crg_ci.syntax.model import DEFAULT_EXPORT, TYPE_KINDS, Call, Link, Reference

# A guess that would fit more definitions than this says nothing, and is kept for those in its own file.
_MAX_NAMESAKES = 10


class Match(NamedTuple):
    target: Target
    confidence: Confidence
    dangling: bool = False
    """Only suspected: `findings/proof/` decides."""
    likely: bool = False
    """For a guess, whether guesses of its kind are mostly true."""


class Matcher:
    def __init__(self, resolver: Resolver, targets: Collection[Target]) -> None:
        self._resolver = resolver
        self._workspace = resolver.workspace
        self._names: set[str] = set()
        self._aliases: set[tuple[str, Target]] = set()
        self._namesakes: dict[str, list[Target]] = defaultdict(list)
        self._live: dict[tuple[str, int], Target] = {}
        self._removed: dict[tuple[str, str], Target] = {}
        self._removed_names = {target.definition.name for target in targets if target.removed}
        self._constructors: dict[object, list[Target]] = defaultdict(list)
        for target in targets:
            definition = target.definition
            self._names |= {definition.name, target.spelled}
            self._namesakes[definition.name].append(target)
            if target.removed:
                namespace = (
                    self._workspace.namespace(target.path) if target.namespace is None else target.namespace
                )
                self._removed[namespace, definition.qualified_name] = target
                continue
            self._live[target.path, definition.at] = target
            if definition.kind == "constructor":
                for owner in owners_of(resolver, target):
                    self._constructors[resolver.members.identity(owner)].append(target)

    def knows(self, name: str) -> bool:
        return name in self._names

    def was_removed(self, name: str) -> bool:
        return name in self._removed_names

    def add_name(self, name: str, target: Target) -> bool:
        """Takes note of an alias. False if it is known already."""
        is_new = name != target.spelled and (name, target) not in self._aliases
        self._aliases.add((name, target))
        self._names.add(name)
        return is_new

    def link(self, path: str, link: Link) -> list[Match]:
        values = self._called(self._resolver.meanings(path, link.target))
        return [*self._by_definition(values, Call(link.target)), *self._by_absence(values)]

    def heirs(self, path: str, source: SourceFile) -> Iterator[tuple[str, Target]]:
        """The file's classes that inherit one of the constructors sought."""
        for type_ in (
            source.derived_types() if self._constructors and source.language.types.constructor_name else ()
        ):
            yield from (
                (type_.name, found.target) for found in self._by_construction(Found(path, type_), Call(None))
            )

    def reference(self, path: str, reference: Reference) -> list[Match]:
        if reference.name.name not in self._names:
            return []
        if reference.parameter:
            parameter = self._workspace.source(path).binding_at(reference.name.at)
            return list(self._by_definition(tuple(suppliers(self._resolver, path, parameter)), None))
        values = self._resolver.meanings(path, reference.name, reference.call)
        if reference.call:
            values = self._called(values)
        matches = [*self._by_definition(values, reference.call), *self._by_absence(values)]
        # A variable that holds a definition under another name is its own user, and is listed once.
        matches = [match for match in matches if self._goes_by(match.target, reference.name.name)]
        decided = {match.target for match in matches}
        namesakes = self._namesakes.get(reference.name.name, [])
        if len(namesakes) > _MAX_NAMESAKES:
            namesakes = self._in_file(path, reference.name.name)
        guesses = [
            t for t in namesakes if t not in decided and may_mean(self._resolver, path, reference, values, t)
        ]
        return matches + [Match(target, "possible") for target in guesses]

    def _goes_by(self, target: Target, name: str) -> bool:
        return name in (target.definition.name, target.spelled) or (name, target) in self._aliases

    def _in_file(self, path: str, name: str) -> list[Target]:
        bindings = self._workspace.source(path).bindings(name)[:_MAX_NAMESAKES]
        return [self._live[path, binding.at] for binding in bindings if (path, binding.at) in self._live]

    def _called(self, values: Values) -> Values:
        """Calling a module calls what it exports in its own place."""
        return merge(
            self._resolver.members.of(value, DEFAULT_EXPORT, value.importer)
            if isinstance(value, Module)
            else (value,)
            for value in values
        )

    def _by_definition(self, values: Values, call: Call | None) -> Iterator[Match]:
        for value in values:
            if isinstance(value, Found):
                if value.key in self._live:
                    yield Match(self._live[value.key], "resolved" if value.sure else "possible")
                if call and self._constructors and value.binding.kind in TYPE_KINDS:
                    yield from self._by_construction(value, call)

    def _by_construction(self, type_: Found, call: Call) -> Iterator[Match]:
        members = self._resolver.members
        for target in self._constructors.get(members.identity(members.constructed(type_)), ()):
            source = self._workspace.source(target.path)
            own = source.binding_at(target.definition.at)
            home = Found(target.path, source.opener(source.scope(own.scope)))
            for chosen in members.constructors(home, call):
                if isinstance(chosen, Found) and chosen.binding.at == own.at:
                    yield Match(target, "resolved" if type_.sure and chosen.sure else "possible")

    def _by_absence(self, values: Values) -> Iterator[Match]:
        if is_defined(values):
            return
        for value in values:
            if isinstance(value, Missing) and (target := self._removed.get(value[:2])):
                yield Match(target, "possible", dangling=True)
