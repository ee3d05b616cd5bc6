"""What each grammar's formatters may change. A grammar that isn't listed has only its whitespace folded."""

import re
from textwrap import dedent

from tree_sitter import Node

from crg_ci.syntax.formatting.model import Style


def _types(names: str) -> frozenset[str]:
    return frozenset(names.split())


def _unquoted(body: str) -> str:
    return re.sub(r"""\\(.)""", lambda found: found[1] if found[1] in "'\"" else found[0], body)


def _inner(parenthesized: Node) -> Node:
    return next((child for child in parenthesized.named_children if not child.is_extra), parenthesized)


def _may_end_a_statement(before: bytes, after: bytes) -> bool:
    goes_on = before.endswith((b"(", b"[", b"{", b",", b"=", b"->", b"=>", b"&&", b"||"))
    return not (goes_on or after.startswith((b")", b"]", b"}", b".", b"?.", b"&.")))


def _js_forbids_a_break(before: bytes, after: bytes) -> bool:
    if re.search(
        rb"(?<![\w.$])(?:abstract|async|declare|interface|module|namespace|type|using|yield)$", before
    ):
        return not after.startswith((b")", b"]", b"}", b"."))
    return bool(re.match(rb"=>|(?:as|satisfies) |!(?!=)|\+\+|--", after) and re.search(rb"[\w)\]]$", before))


_JS_SLOTS = _types(
    "arguments array arrow_function assignment_expression augmented_assignment_expression binary_expression "
    "jsx_expression pair parenthesized_expression return_statement spread_element ternary_expression "
    "throw_statement variable_declarator"
)
_JS_OPERANDS = _types(
    "await_expression binary_expression call_expression identifier jsx_element jsx_self_closing_element "
    "member_expression new_expression number string subscript_expression template_string unary_expression"
)


def _js_spare_parentheses(parent: Node, parenthesized: Node) -> bool:
    """The tree shows the grouping. These are the places where the parentheses do nothing else."""
    inner = _inner(parenthesized)
    if (parent.type, inner.type) == ("unary_expression", "await_expression"):
        return True
    if parent.type not in _JS_SLOTS or (parent.start_byte == parenthesized.start_byte and _opens(inner)):
        return False
    if parent.type == "binary_expression":
        operators = {child.type for node in (parent, inner) for child in node.children}
        return inner.type in _JS_OPERANDS and operators.isdisjoint(("??", "**", "in", "instanceof"))
    if parent.type == "arrow_function" and _opens(inner):
        return False
    return inner.type in _JS_OPERANDS or inner.type in ("ternary_expression", "assignment_expression")


def _opens(node: Node) -> bool:
    """Whether it would read as a block or a declaration at the start of a statement."""
    return (node.text or b"").startswith((b"{", b"function", b"class", b"async", b"let"))


def _js_string(node: Node, text: str) -> str | None:
    parent, body = node.parent, text[1:-1]
    if node.has_error or parent is None or len(text) < 2 or text[0] not in "'\"":
        return None
    if (
        parent.type == "pair"
        and parent.start_byte == node.start_byte
        and re.fullmatch(r"[A-Za-z_$][\w$]*", body)
    ):
        return body
    return f'"{body if parent.type == "jsx_attribute" else _unquoted(body)}"'


def _js_lone_parameter(node: Node, text: str) -> str | None:
    """`(x) => x` and `x => x`."""
    parent, name = node.parent, re.fullmatch(r"\(([\w$]+)\)", text)
    if name and parent and parent.type == "arrow_function":
        return None if any("type" in child.type for child in parent.children[:-1]) else name[1]
    return None


_JAVASCRIPT = Style(
    lists=_types(
        "arguments array array_pattern enum_body export_clause formal_parameters named_imports object "
        "object_pattern tuple_type"
    ),
    is_spare_semicolon=lambda parent: parent.type not in ("empty_statement", "for_statement"),
    are_spare_parentheses=_js_spare_parentheses,
    spellings={"string": _js_string, "formal_parameters": _js_lone_parameter},
    line_break_counts=_js_forbids_a_break,
    text_holders={"jsx_element": _types("jsx_text html_character_reference")},
)

_PYTHON_SLOTS = _types(
    "argument_list assert_statement assignment augmented_assignment elif_clause if_statement "
    "keyword_argument pair return_statement while_statement"
)
_PYTHON_OPERANDS = _types(
    "attribute await binary_operator boolean_operator call comparison_operator concatenated_string "
    "conditional_expression false identifier integer none not_operator string subscript true"
)


def _python_string(node: Node, text: str) -> str | None:
    found = re.fullmatch(r"(?s)([A-Za-z]*)('''|\"\"\"|'|\")(.*)\2", text)
    if found is None or node.has_error:
        return None
    prefix, body = found[1].lower(), found[3]
    if not prefix and _is_python_docstring(node) and "\\" not in body:
        first, _, rest = body.replace("\r\n", "\n").partition("\n")
        # The closing quotes' indentation says nothing.
        body = first + "\n" * ("\n" in body) + dedent(rest)
    elif not prefix.strip("bu"):
        body = _unquoted(body)
    elif re.search("['\"]", body):
        return None
    return f'{prefix}"{body}"'


def _is_python_docstring(node: Node) -> bool:
    return bool(node.parent and node.parent.type == "expression_statement" and node.parent.child_count == 1)


_PYTHON = Style(
    lists=_types("argument_list dictionary import_from_statement list parameters set tuple"),
    are_spare_parentheses=lambda parent, parenthesized: (
        parent.type in _PYTHON_SLOTS and _inner(parenthesized).type in _PYTHON_OPERANDS
    ),
    spellings={"string": _python_string},
    blocks=_types("block"),
    has_logical_lines=True,
)

STYLES = {
    "tree_sitter_javascript": _JAVASCRIPT,
    "tree_sitter_typescript": _JAVASCRIPT,
    "tree_sitter_python": _PYTHON,
    "tree_sitter_go": Style(lists=_types("argument_list literal_value parameter_list")),
    "tree_sitter_rust": Style(
        lists=_types(
            "arguments array_expression enum_variant_list field_declaration_list field_initializer_list "
            "parameters tuple_expression use_list"
        )
    ),
    "tree_sitter_c": Style(lists=_types("enumerator_list initializer_list")),
    "tree_sitter_cpp": Style(lists=_types("enumerator_list initializer_list")),
    "tree_sitter_c_sharp": Style(lists=_types("enum_member_declaration_list initializer_expression")),
    "tree_sitter_java": Style(lists=_types("array_initializer")),
    "tree_sitter_kotlin": Style(
        lists=_types("class_parameters function_value_parameters value_arguments"),
        line_break_counts=_may_end_a_statement,
    ),
    "tree_sitter_php": Style(
        lists=_types("arguments array_creation_expression formal_parameters"),
        is_template=lambda data: b"?>" in data or not data.startswith((b"<?php", b"#!")),
    ),
    "tree_sitter_ruby": Style(
        lists=_types("argument_list array hash"), line_break_counts=_may_end_a_statement
    ),
    "tree_sitter_scala": Style(
        blocks=_types("indented_block indented_cases"), line_break_counts=_may_end_a_statement
    ),
    "tree_sitter_swift": Style(
        lists=_types("array_literal dictionary_literal"), line_break_counts=_may_end_a_statement
    ),
}
"""By the grammar's wheel."""
