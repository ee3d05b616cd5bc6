"""The type that an expression is declared to have, as overloads need it: ours, or a library's by its name."""

from typing import TypeAlias

from crg_ci.graph.resolve.lookup import Lookup
from crg_ci.graph.resolve.values import FOREIGN, Found, Values, is_defined
from crg_ci.syntax.arguments import builtin_type
from crg_ci.syntax.model import (
    FUNCTION_KINDS,
    TYPE_KINDS,
    Builtin,
    Call,
    Collection,
    Expr,
    Generic,
    Member,
    Name,
    Qualifier,
)

StaticType: TypeAlias = Found | str | None
"""A name is in lower case, and may end in `[]` or `?`. None is a type that can't be told."""

_SYNONYMS = {"any": "object", "boolean": "bool", "character": "char", "integer": "int", "single": "float"}
_SYNONYMS |= {"int16": "short", "int32": "int", "int64": "long"}
_SYNONYMS |= {"uint16": "ushort", "uint32": "uint", "uint64": "ulong"}
_MAX_STEPS = 8


def type_of(lookup: Lookup, path: str, expression: Expr, steps: int = 0) -> StaticType:
    """Of a value, or of a type as it is written."""
    if steps > _MAX_STEPS:
        return None
    match expression:
        case Builtin():
            return _named(builtin_type(lookup.workspace.source(path), expression))
        case Collection():
            element = type_of(lookup, path, expression.element, steps + 1)
            return element and f"{element if isinstance(element, str) else element.binding.name}[]"
        case Generic(Name("Nullable"), (inner,)):
            plain = type_of(lookup, path, inner, steps + 1)
            return f"{plain}?" if isinstance(plain, str) and plain not in ("string", "object") else plain
        case Generic() | Qualifier():
            return type_of(lookup, path, expression[0], steps + 1)
        case Member() if expression.name in lookup.workspace.language(
            path
        ).types.typed_as_owner and isinstance(owner := type_of(lookup, path, expression.of, steps + 1), str):
            return owner
        case Name() | Member():
            return _of_name(lookup, path, expression, None, steps)
        case Call(Generic(Name() | Member() as name) | (Name() | Member() as name)):
            return _of_name(lookup, path, name, expression, steps)
    return _ours(lookup.values(path, expression))


def _of_name(lookup: Lookup, path: str, name: Name | Member, call: Call | None, steps: int) -> StaticType:
    targets = lookup.targets(path, name, call)
    if not is_defined(targets):
        constructs = not call or call.new is not False
        is_type = isinstance(name, Name) and (name.name[0].isupper() or name.name == "string")
        is_type = is_type or (name.name == "string" and FOREIGN in targets)
        return _named(name.name) if is_type and constructs and not name.name.isupper() else None
    if ours := _ours(lookup.values(path, call or name)):
        return ours
    declared = {
        type_of(lookup, found.path, _declared(found, call), steps + 1) if isinstance(found, Found) else None
        for found in targets
    }
    return declared.pop() if len(declared) == 1 else None


def _declared(found: Found, call: Call | None) -> Expr:
    binding = found.binding
    if bool(call) != (binding.kind in FUNCTION_KINDS - {"property"}):
        return None
    is_inferred = binding.type is None or (isinstance(binding.type, Name) and binding.type.name == "var")
    return binding.value if is_inferred else binding.type


def _ours(values: Values) -> Found | None:
    only = values[0] if len(values) == 1 else None
    return only if isinstance(only, Found) and only.binding.kind in TYPE_KINDS else None


def _named(name: str) -> str | None:
    return _SYNONYMS.get(name.lower(), name.lower()) or None
