"""Works out what an expression is, from annotations, constructors, assignments and return values."""

from collections.abc import Callable

from crg_ci.graph.homes import Homes
from crg_ci.graph.members import Members
from crg_ci.graph.modules import Modules
from crg_ci.graph.names import Names
from crg_ci.graph.values import (
    FOREIGN,
    UNKNOWN,
    Found,
    Many,
    Missing,
    Module,
    Value,
    Values,
    is_defined,
    is_missing,
    merge,
)
from crg_ci.graph.workspace import Workspace
from crg_ci.syntax import model as syntax
from crg_ci.syntax.model import DEFAULT_EXPORT, FUNCTION_KINDS, MEMBER_HOLDERS, Call, Expr, Member, Name

_MAX_DEPTH = 20
_MAX_RETURNS = 6


class Resolver:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.homes = Homes(workspace)
        self.modules = Modules(self)
        self.names = Names(self)
        self.members = Members(self)
        self._known: dict[tuple[object, ...], Values] = {}
        self._declared: dict[tuple[str, int], Found] = {}
        self._depth = 0

    def targets(self, path: str, expression: Expr, call: Call | None = None) -> Values:
        """What a name refers to: a variable is itself here, and its value in `values`."""
        if isinstance(expression, Name):
            return self.names.look_up(path, expression, call)
        if isinstance(expression, Member):
            receivers = self.values(path, expression.of)
            found = merge(self.members.of(receiver, expression.name, path) for receiver in receivers)
            if found == (FOREIGN,) and self._is_taken_for_a_package(expression.of, receivers):
                return (UNKNOWN,)
            return self.names.applicable(path, found, call)
        return self.values(path, expression)

    def meanings(self, path: str, expression: Expr, call: Call | None = None) -> Values:
        """The targets, and what those that are only another name stand for."""
        return merge(self._with_aliased(target) for target in self.targets(path, expression, call))

    def values(self, path: str, expression: Expr, call: Call | None = None) -> Values:
        match expression:
            case Name() | Member():
                return self._values_of(path, expression, self.targets(path, expression, call), call)
            case Call():
                return self._call(path, expression)
            case syntax.Generic():
                return self._generic(path, expression)
            case syntax.Element():
                return merge(self._elements(value) for value in self.values(path, expression.of))
            case syntax.Collection():
                return (Many(self.values(path, expression.element)),)
            case syntax.Either():
                return merge(self.values(path, option) for option in expression.options)
            case syntax.Imported() | syntax.Qualifier():
                return self._module(path, expression)
            case syntax.This() | syntax.Super() | syntax.Anonymous():
                return self.members.surrounding(path, expression)
            case syntax.Builtin():
                return (FOREIGN,)
        return (UNKNOWN,)

    def value_of(self, target: Value) -> Values:
        if not isinstance(target, Found):
            return (UNKNOWN,) if isinstance(target, Missing) else (target,)
        if not target.sure and target.binding.kind not in FUNCTION_KINDS:
            return (UNKNOWN,)
        if target.binding.kind == "property":
            return self._returned(target)
        if target.binding.inner is not None:
            return (target,)
        return self.once(("value", target.key), lambda: self._variable(target))

    def declared_at(self, path: str, at: int) -> Found:
        if (path, at) not in self._declared:
            self._declared[path, at] = Found(path, self.workspace.source(path).binding_at(at))
        return self._declared[path, at]

    def once(self, key: tuple[object, ...], compute: Callable[[], Values]) -> Values:
        """Remembers an answer. A question that leads back to itself, or too far, has none."""
        if key in self._known:
            return self._known[key]
        if self._depth >= _MAX_DEPTH:
            return (UNKNOWN,)
        self._known[key] = (UNKNOWN,)
        self._depth += 1
        self._known[key] = compute()
        self._depth -= 1
        return self._known[key]

    def _module(self, path: str, spelled: syntax.Imported | syntax.Qualifier) -> Values:
        if isinstance(spelled, syntax.Imported):
            return (self.workspace.locate(spelled.module, path) or FOREIGN,)
        targets = self._qualifying(path, spelled.named)
        if not is_defined(targets) and self.workspace.language(path).namespace == "package":
            if self._may_start_a_package(path, spelled):
                return (Module(spelled.module, path, ()),)
        elif not is_defined(targets):
            module = self.workspace.locate(spelled.module, path)
            if module and (module.files or self.workspace.language(path).namespace != "file"):
                return (module,) if FOREIGN not in targets or module.files else (FOREIGN,)
            if is_missing(targets):
                return (module or FOREIGN,)
        return self._values_of(path, spelled.named, targets, None)

    def _qualifying(self, path: str, named: Expr) -> Values:
        return self.once(("qualifier", path, named), lambda: self.targets(path, named))

    def _may_start_a_package(self, path: str, first: Expr) -> bool:
        while isinstance(first, syntax.Qualifier | Member):
            first = first.of if isinstance(first, Member) else first.named
        targets = self._qualifying(path, first)
        return not is_defined(targets) and any(isinstance(target, Missing) for target in targets)

    def _is_taken_for_a_package(self, receiver: Expr, values: Values) -> bool:
        """It may as well be a value that a library's base class or a lambda supplies."""
        package = values[0] if isinstance(receiver, syntax.Qualifier) else None
        return (
            isinstance(package, Module) and self.workspace.language(package.importer).namespace == "package"
        )

    def _values_of(self, path: str, name: Expr, targets: Values, call: Call | None) -> Values:
        spelled = name.name if isinstance(name, Name | Member) else ""
        if FOREIGN in targets and spelled in self.workspace.language(path).vague_types:
            return (UNKNOWN,)
        # A field of a library's `Lazy<Ours>` may well be ours.
        is_field = FOREIGN in targets and not call
        if is_field and isinstance(name, Member) and self._holds_others(path, name.of):
            return (UNKNOWN,)
        return merge(map(self.value_of, targets))

    def _holds_others(self, path: str, receiver: Expr) -> bool:
        values = self.once(("receiver", path, receiver), lambda: self.values(path, receiver))
        return any(isinstance(value, Many) and value.elements != (FOREIGN,) for value in values)

    def _with_aliased(self, target: Value) -> Values:
        if not isinstance(target, Found) or target.binding.inner is not None or target.binding.type:
            return (target,)
        value = target.binding.value
        if not isinstance(value, Name | Member):
            return (target,)
        return (target, *self.once(("alias", target.key), lambda: self.meanings(target.path, value)))

    def _variable(self, variable: Found) -> Values:
        path, binding = variable.path, variable.binding
        values: Values = (UNKNOWN,)
        if binding.type:
            values = self.values(path, binding.type)
        if values == (UNKNOWN,) and binding.value:
            values = self.values(path, binding.value)
            # `x = None` is a placeholder: the real value comes from somewhere else.
            if isinstance(binding.value, syntax.Builtin) and binding.value.null:
                values = (UNKNOWN,)
        elif values == (UNKNOWN,) and binding.kind == "parameter":
            fixtures = self.names.fixtures(path, binding)
            values = merge(self._fixture_value(fixture) for fixture in fixtures) or values
        return (variable, *values) if self.members.is_extended(variable) else values

    def _fixture_value(self, fixture: Found) -> Values:
        returned = self._returned(fixture)
        return merge((value, *value.elements) if isinstance(value, Many) else (value,) for value in returned)

    def _call(self, path: str, call: Call) -> Values:
        callee = call.callee.base if isinstance(call.callee, syntax.Generic) else call.callee
        # What a foreign function returns may well be ours; what a foreign class makes is not.
        constructs = not isinstance(callee, Name | Member) or callee.name[:1].isupper()
        constructs = constructs if call.new is None else call.new
        values = self.values(path, callee, call)
        if call.new is False and self.workspace.language(path).factory_name:
            values = merge(self._factories(value, call) or (value,) for value in values)
        return merge(
            (UNKNOWN,)
            if (value is FOREIGN or isinstance(value, Many)) and not constructs
            else self._result(value, call.result)
            for value in values
        )

    def _factories(self, value: Value, call: Call) -> Values:
        if isinstance(value, Found) and value.binding.kind in MEMBER_HOLDERS:
            return self.members.constructors(value, call)
        return ()

    def _is_factory(self, constructor: Found) -> bool:
        return constructor.binding.name == self.workspace.language(constructor.path).factory_name

    def _result(self, callee: Value, place: int = 0) -> Values:
        if isinstance(callee, Module):
            exported = merge(map(self.value_of, self.members.of(callee, DEFAULT_EXPORT, callee.importer)))
            return merge(self._result(value) for value in exported if not isinstance(value, Module))
        if (
            isinstance(callee, Found)
            and callee.binding.kind == "constructor"
            and not self._is_factory(callee)
        ):
            return self.members.surrounding(callee.path, syntax.This(callee.binding.at))
        if isinstance(callee, Found) and callee.binding.kind in FUNCTION_KINDS:
            returned = self._returned(callee, place)
            return (callee, *returned) if self.members.is_extended(callee) else returned
        if isinstance(callee, Found) and callee.binding.kind not in MEMBER_HOLDERS - {"module"}:
            return (UNKNOWN,)
        return (callee,)

    def _returned(self, function: Found, place: int = 0) -> Values:
        def infer() -> Values:
            path, binding = function.path, function.binding
            if binding.type or binding.inner is None or place:
                types = binding.type.types if isinstance(binding.type, syntax.Results) else (binding.type,)
                return self.values(path, types[place] if place < len(types) else None)
            returned = self.workspace.source(path).returned(binding.inner)[:_MAX_RETURNS]
            return merge(self.values(path, expression) for expression in returned) or (UNKNOWN,)

        return self.once(("returned", function.key, place), infer)

    def _generic(self, path: str, generic: syntax.Generic) -> Values:
        base, arguments = generic
        name = base.name if isinstance(base, Name | Member) else ""
        if name in self.workspace.language(path).transparent_types:
            chosen = arguments if name == "Union" else arguments[:1]
            return merge(self.values(path, argument) for argument in chosen) or (UNKNOWN,)
        results: list[Values] = []
        for value in self.values(path, base):
            if value is FOREIGN and arguments:
                results.append((Many(merge(self.values(path, argument) for argument in arguments)),))
            elif isinstance(value, Found) and not isinstance(value.binding.value, syntax.Collection):
                results.append((value,))
            else:
                results.append(self._elements(value))
        return merge(results)

    def _elements(self, value: Value) -> Values:
        if isinstance(value, Many):
            return value.elements
        if isinstance(value, Found) and isinstance(value.binding.value, syntax.Collection):
            return self.values(value.path, value.binding.value.element)
        return (UNKNOWN,)
