"""Decides whether a reference means one of the definitions sought: surely, possibly, or not."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import NamedTuple

from crg_ci.graph.resolver import Resolver
from crg_ci.graph.values import (
    UNKNOWN,
    UNLOCATED,
    Found,
    Missing,
    Module,
    Values,
    is_defined,
    is_missing,
    merge,
)
from crg_ci.report import Confidence
from crg_ci.syntax.model import DEFAULT_EXPORT, FUNCTION_KINDS, Definition, Link, Member, Reference

# A guess that would fit more definitions than this says nothing, and is kept for those in its own file.
_MAX_NAMESAKES = 10


class Target(NamedTuple):
    path: str
    definition: Definition
    removed: bool = False

    @property
    def spelled(self) -> str:
        """The name that callers write: for a constructor, its type's."""
        parts = self.definition.qualified_name.split(".")
        is_constructor = self.definition.kind == "constructor" and len(parts) > 1 and not self.removed
        return parts[-2] if is_constructor else self.definition.name


class Verdict(NamedTuple):
    target: Target
    confidence: Confidence
    dangling: bool = False


class Judge:
    def __init__(self, resolver: Resolver, targets: Collection[Target]) -> None:
        self._resolver = resolver
        self._workspace = resolver.workspace
        self._names: set[str] = set()
        self._aliases: set[tuple[str, Target]] = set()
        self._namesakes: dict[str, list[Target]] = defaultdict(list)
        self._live: dict[tuple[str, int], Target] = {}
        self._removed: dict[tuple[str, str], Target] = {}
        self._removed_names = {target.definition.name for target in targets if target.removed}
        self._constructors: dict[tuple[str, int], list[Target]] = defaultdict(list)
        for target in targets:
            definition = target.definition
            self._names |= {definition.name, target.spelled}
            self._namesakes[definition.name].append(target)
            if target.removed:
                self._removed[self._workspace.namespace(target.path), definition.qualified_name] = target
                continue
            self._live[target.path, definition.at] = target
            if definition.kind == "constructor":
                for owner in self._owners(target):
                    self._constructors[owner.key].append(target)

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

    def link(self, path: str, link: Link) -> list[Verdict]:
        values = self._called(self._resolver.meanings(path, link.target))
        return [*self._by_definition(values, constructs=True), *self._by_absence(values)]

    def reference(self, path: str, reference: Reference) -> list[Verdict]:
        if reference.name.name not in self._names:
            return []
        if reference.parameter:
            parameter = self._workspace.source(path).binding_at(reference.name.at)
            return list(self._by_definition(tuple(self._resolver.names.fixtures(path, parameter)), False))
        values = self._resolver.meanings(path, reference.name, reference.call)
        if reference.call:
            values = self._called(values)
        verdicts = [*self._by_definition(values, bool(reference.call)), *self._by_absence(values)]
        if call := reference.call:
            verdicts = self._by_arguments(verdicts, call.arguments)
        decided = {verdict.target for verdict in verdicts}
        namesakes = self._namesakes.get(reference.name.name, [])
        if len(namesakes) > _MAX_NAMESAKES:
            namesakes = self._in_file(path, reference.name.name)
        guesses = [t for t in namesakes if t not in decided and self._may_mean(path, reference, values, t)]
        return verdicts + [Verdict(target, "possible") for target in guesses]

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

    def _by_definition(self, values: Values, constructs: bool) -> Iterator[Verdict]:
        for value in values:
            if isinstance(value, Found):
                confidence: Confidence = "resolved" if value.sure else "possible"
                if value.key in self._live:
                    yield Verdict(self._live[value.key], confidence)
                if constructs:
                    yield from (
                        Verdict(target, confidence) for target in self._constructors.get(value.key, ())
                    )

    def _by_absence(self, values: Values) -> Iterator[Verdict]:
        if is_defined(values):
            return
        for value in values:
            if isinstance(value, Missing) and (target := self._removed.get(value[:2])):
                dangling = is_missing(values) and not self._may_be_supplied(target, value)
                yield Verdict(target, "resolved" if dangling else "possible", dangling)

    def _may_be_supplied(self, target: Target, missing: Missing) -> bool:
        """Whether the receiver may be of a subtype that has the member, or the name the language's own."""
        name = target.definition.name
        if self._workspace.language(target.path).is_implicit(name):
            return True
        if missing.owner is None:
            return False
        members = self._resolver.members
        for path in self._workspace.declaring(
            self._workspace.repository_files(name, target.path), name, target.path
        ):
            source = self._workspace.source_if_any(path)
            for binding in source.bindings(name) if source else ():
                if any(
                    missing.owner in members.ancestors(owner)
                    for owner in members.owners(Found(path, binding))
                ):
                    return True
        return False

    def _by_arguments(self, verdicts: list[Verdict], arguments: int | None) -> list[Verdict]:
        """Drops a constructor where another of its type takes just that many arguments."""

        def is_outdone(target: Target) -> bool:
            if arguments is None or target.removed or target.definition.kind != "constructor":
                return False
            source = self._workspace.source(target.path)
            own = source.binding_at(target.definition.at)
            counts = {other.parameters for other in source.bindings(own.name) if other.scope == own.scope}
            return own.parameters != arguments and arguments in counts

        return [verdict for verdict in verdicts if not is_outdone(verdict.target)]

    def _may_mean(self, path: str, reference: Reference, values: Values, target: Target) -> bool:
        definition = target.definition
        if definition.local and not definition.member:
            return False
        if not definition.member:
            return UNLOCATED in values or self._may_be_passed_around(path, reference, values, target)
        if definition.kind == "constructor":
            return False
        if UNKNOWN in values and (reference.call or definition.kind not in FUNCTION_KINDS - {"property"}):
            return isinstance(reference.name, Member) or not is_defined(values)
        return not target.removed and self._may_dispatch_to(values, target)

    def _may_be_passed_around(self, path: str, reference: Reference, values: Values, target: Target) -> bool:
        if not reference.call or target.removed or not self._workspace.language(path).loose_functions:
            return False
        return UNKNOWN in values or is_missing(values)

    def _may_dispatch_to(self, values: Values, target: Target) -> bool:
        """Whether the receiver's declared type is one that the target's type can stand in for."""
        members = self._resolver.members
        declared = [value.owner for value in values if isinstance(value, Missing) and value.owner]
        declared = declared[:1]
        for value in values:
            if isinstance(value, Found):
                declared += members.owners(value)
        if not declared:
            return False
        if self._workspace.language(target.path).structural and any(
            owner.binding.kind in ("interface", "object") for owner in declared
        ):
            return True
        ancestors = {
            ancestor.key for owner in self._owners(target) for ancestor in members.ancestors(owner)[1:]
        }
        return any(owner.key in ancestors for owner in declared)

    def _owners(self, target: Target) -> list[Found]:
        binding = self._workspace.source(target.path).binding_at(target.definition.at)
        return self._resolver.members.owners(Found(target.path, binding))
