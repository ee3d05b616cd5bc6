"""What a call gives back."""

from __future__ import annotations

from typing import TYPE_CHECKING

from crg_ci.graph.resolve.values import FOREIGN, UNKNOWN, Found, Many, Module, Value, Values, merge
from crg_ci.syntax.model import (
    DEFAULT_EXPORT,
    FUNCTION_KINDS,
    MEMBER_HOLDERS,
    Call,
    Generic,
    Member,
    Name,
    Results,
    This,
)

if TYPE_CHECKING:
    from crg_ci.graph.resolve.resolver import Resolver

_MAX_RETURNS = 6


def result_of(resolver: Resolver, path: str, call: Call) -> Values:
    callee = call.callee.base if isinstance(call.callee, Generic) else call.callee
    constructs = call.new
    if constructs is None:
        constructs = not isinstance(callee, Name | Member) or callee.name[:1].isupper()
    values = resolver.values(path, callee, call)
    if call.new is False and resolver.workspace.language(path).factory_name:
        values = merge(_factories(resolver, value, call) or (value,) for value in values)
    if not constructs:
        # What a foreign function returns may well be ours; what a foreign class makes is not.
        values = tuple(UNKNOWN if value is FOREIGN or isinstance(value, Many) else value for value in values)
    return merge(_result(resolver, value, call.result) for value in values)


def returned(resolver: Resolver, function: Found, place: int = 0) -> Values:
    """By its declared type or, without one, its `return` statements."""

    def infer() -> Values:
        path, binding = function.path, function.binding
        if binding.type or binding.inner is None or place:
            types = binding.type.types if isinstance(binding.type, Results) else (binding.type,)
            return resolver.values(path, types[place] if place < len(types) else None)
        expressions = resolver.workspace.source(path).returned(binding.inner)[:_MAX_RETURNS]
        return merge(resolver.values(path, expression) for expression in expressions) or (UNKNOWN,)

    return resolver.once(("returned", function.key, place), infer)


def _factories(resolver: Resolver, value: Value, call: Call) -> Values:
    is_type = isinstance(value, Found) and value.binding.kind in MEMBER_HOLDERS
    return resolver.members.constructors(value, call) if isinstance(value, Found) and is_type else ()


def _result(resolver: Resolver, callee: Value, place: int = 0) -> Values:
    members = resolver.members
    if isinstance(callee, Module):
        exported = merge(map(resolver.value_of, members.of(callee, DEFAULT_EXPORT, callee.importer)))
        return merge(_result(resolver, value) for value in exported if not isinstance(value, Module))
    if not isinstance(callee, Found):
        return (callee,)
    binding = callee.binding
    if (
        binding.kind == "constructor"
        and binding.name != resolver.workspace.language(callee.path).factory_name
    ):
        return members.surrounding(callee.path, This(binding.at))
    if binding.kind in FUNCTION_KINDS:
        values = returned(resolver, callee, place)
        return (callee, *values) if members.is_extended(callee) else values
    return (callee,) if binding.kind in MEMBER_HOLDERS and binding.kind != "module" else (UNKNOWN,)
