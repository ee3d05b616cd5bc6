"""Calls whose result stands for a function: `memo(View)`, `lazy(() => import("./View"))`, a store's selector.

They are told by their shape, whatever the wrapper is called.
"""

from tree_sitter import Node

from crg_ci.syntax.language import Read
from crg_ci.syntax.model import DEFAULT_EXPORT, Anonymous, Call, Expr, Imported, Member, Name
from crg_ci.syntax.rules import children, member_of, part, text, words

_FUNCTIONS = words("arrow_function function_expression")
_MAY_BE_WRAPPED = words("identifier member_expression call_expression")


def wrapped(first_argument: Node | None, read: Read) -> Expr:
    if first_argument is None:
        return None
    if first_argument.type in _FUNCTIONS:
        return _loaded_or_selected(first_argument, read) or Anonymous(first_argument.start_byte)
    given = read(first_argument) if first_argument.type in _MAY_BE_WRAPPED else None
    return given.wraps if isinstance(given, Call) else given if isinstance(given, Name | Member) else None


def is_loaded(value: Expr) -> bool:
    """Whether it wraps what another module exports."""
    return (
        isinstance(value, Call) and isinstance(value.wraps, Member) and isinstance(value.wraps.of, Imported)
    )


def _loaded_or_selected(function: Node, read: Read) -> Expr:
    result = _result(function)
    if result is None or result.type != "call_expression":
        return _picked(None, function)
    callee = part(result, "function")
    if callee and callee.type == "import" and isinstance(module := read(result), Imported):
        return Member(module, DEFAULT_EXPORT, module.at)
    loading = part(callee, "object")
    if text(part(callee, "property")) == "then" and text(part(loading, "function")) == "import":
        return _picked(read(loading), part(part(result, "arguments"), 0))
    return None


def _picked(argument: Expr, function: Node | None) -> Expr:
    """In `(x) => x.name` and `(x) => ({ default: x.name })`, that member of the argument."""
    result = _result(function)
    if result and result.type == "object":
        pair = part(result, 0)
        result = part(pair, "value") if text(part(pair, "key")) == DEFAULT_EXPORT else None
    parameter = part(function, "parameter") or part(part(function, "parameters"), 0)
    if result is None or result.type != "member_expression" or parameter is None:
        return None
    is_of_parameter = text(part(result, "object")) == text(part(parameter, "pattern") or parameter)
    return member_of(argument, part(result, "property")) if is_of_parameter else None


def _result(function: Node | None) -> Node | None:
    """The expression of a function that does nothing but return it."""
    result = part(function, "body")
    if result and result.type == "statement_block":
        statements = children(result) if result.named_child_count < 4 else []
        is_plain = len(statements) == 1 and statements[0].type == "return_statement"
        result = part(statements[0], 0) if is_plain else None
    while result and result.type in ("parenthesized_expression", "await_expression"):
        result = part(result, 0)
    return result
