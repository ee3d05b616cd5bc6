"""The left side of `a.b.C` or `a::b`, which names a module only where nothing in scope has that name."""

from __future__ import annotations

from typing import TYPE_CHECKING

from crg_ci.graph.resolve.values import FOREIGN, Missing, Module, Values, is_defined, is_missing
from crg_ci.syntax.model import Expr, Member, Qualifier

if TYPE_CHECKING:
    from crg_ci.graph.resolve.resolver import Resolver


def in_scope(resolver: Resolver, path: str, named: Expr) -> Values:
    return resolver.once(("qualifier", path, named), lambda: resolver.targets(path, named))


def as_module(resolver: Resolver, path: str, qualifier: Qualifier) -> Values:
    """Nothing where it isn't one."""
    targets, namespace = (
        in_scope(resolver, path, qualifier.named),
        resolver.workspace.language(path).namespace,
    )
    if is_defined(targets):
        return ()
    if namespace == "package":
        return (
            (Module(qualifier.module, path, ()),) if _may_start_a_package(resolver, path, qualifier) else ()
        )
    module = resolver.workspace.locate(qualifier.module, path)
    if module and (module.files or namespace != "file"):
        return (module,) if FOREIGN not in targets or module.files else (FOREIGN,)
    return (module or FOREIGN,) if is_missing(targets) else ()


def is_taken_for_a_package(resolver: Resolver, receiver: Expr, values: Values) -> bool:
    """It may as well be a value that a library's base class or a lambda supplies."""
    package = values[0] if isinstance(receiver, Qualifier) and values else None
    return (
        isinstance(package, Module) and resolver.workspace.language(package.importer).namespace == "package"
    )


def _may_start_a_package(resolver: Resolver, path: str, first: Expr) -> bool:
    while isinstance(first, Qualifier | Member):
        first = first.of if isinstance(first, Member) else first.named
    targets = in_scope(resolver, path, first)
    return not is_defined(targets) and any(isinstance(target, Missing) for target in targets)
