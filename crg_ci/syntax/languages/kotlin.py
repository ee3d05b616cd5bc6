from collections.abc import Iterator

from tree_sitter import Node

from crg_ci.syntax import rules
from crg_ci.syntax.conventions import ImplicitReceiver
from crg_ci.syntax.language import Grammar, Language, Modules, Read, Scoping, Tests, Types
from crg_ci.syntax.languages.java import JVM_IMPLICIT_NAMES, JVM_TEST_FOLDERS, JVM_TYPES
from crg_ci.syntax.languages.packages import construction, enclosing, import_link, segments
from crg_ci.syntax.model import STAR, Call, Expr, Generic, Link, Member, Super, This
from crg_ci.syntax.namespaces import (
    Packages,
)
from crg_ci.syntax.rules import children, part, text, words

_RETURN_THEIR_RECEIVER = words("apply also takeIf takeUnless")


def _call(node: Node, read: Read) -> Expr:
    callee = read(part(node, 0))
    last = part(node, -1)
    if last and last.type == "value_arguments":
        following = node.next_named_sibling
        return Call(callee, len(children(last)) + bool(following and following.type == "annotated_lambda"))
    if isinstance(callee, Member) and callee.name in _RETURN_THEIR_RECEIVER:
        return callee.of
    # A trailing lambda is one more argument, not a second call.
    return callee if isinstance(callee, Call) else Call(callee, 1)


def _this(node: Node, read: Read) -> Expr:
    """A lambda may have a receiver of its own, and a label names an outer one."""
    around = enclosing(node, "lambda_literal class_body")
    is_plain = not node.named_child_count and (around is None or around.type == "class_body")
    return This(node.start_byte) if is_plain else rules.either_of(This(node.start_byte), None)


def _is_argument_name(node: Node) -> bool:
    following = node.next_sibling
    return bool(following and following.type == "=" and node.parent and node.parent.type == "value_argument")


def _user_type(node: Node, read: Read) -> Expr:
    named = rules.dotted([child for child in children(node) if child.type == "identifier"], read)
    last = part(node, -1)
    return (
        Generic(named, tuple(map(read, children(last)))) if last and last.type == "type_arguments" else named
    )


def _chained_constructor(node: Node, read: Read) -> Expr:
    keyword, own = node.children[0], enclosing(node, "class_declaration")
    bases = [
        base for child in children(own) if child.type == "delegation_specifiers" for base in children(child)
    ]
    type_ = part(own, "name") if keyword.type == "this" else part(next(iter(bases), None), 0)
    return construction(read(type_), keyword, part(node, -1))


def _infix(node: Node, read: Read) -> Expr:
    return Call(rules.member_of(read(part(node, 0)), part(node, 1)), 1)


def _navigation(node: Node, read: Read) -> Expr:
    """A companion's members count as its class's."""
    receiver, name = part(node, 0), part(node, -1)
    if receiver and receiver.type == "identifier" and text(receiver) == "Companion":
        return read(name)
    return read(receiver) if text(name) == "Companion" else rules.qualified(0, -1)(node, read)


def _read_links(node: Node, read: Read) -> Iterator[Link]:
    path = [name for name in segments(part(node, 0)) if text(name) != "Companion"]
    if node.is_named and path:
        yield import_link(path, STAR if text(node).rstrip("; \r\n").endswith(STAR) else text(part(node, 1)))


KOTLIN = Language(
    name="kotlin",
    grammar=Grammar(
        wheel="tree_sitter_kotlin:language",
        queries=("kotlin.scm",),
        names=words("identifier"),
        rules={
            "call_expression": _call,
            "navigation_expression": _navigation,
            "infix_expression": _infix,
            "user_type": _user_type,
            "constructor_invocation": rules.call(0, 1),
            "constructor_delegation_call": _chained_constructor,
            "as_expression": rules.inner("right"),
            "index_expression": rules.element(0),
            "this_expression": _this,
            "super_expression": lambda node, read: Super(node.start_byte),
            "object_literal": rules.anonymous,
            **rules.each("nullable_type parenthesized_expression explicit_delegation", rules.inner()),
            **rules.each("type_projection unary_expression", rules.inner(-1)),
            **rules.each("string_literal number_literal", rules.builtin),
        },
        labels={"qualified_identifier": None},
        is_label=_is_argument_name,
        read_links=_read_links,
        constructor_words=words("this super"),
    ),
    scoping=Scoping(
        members=ImplicitReceiver(),
        overloads=True,
        loose_receivers=True,
        builtins=JVM_TYPES
        | words("Array ByteArray Char Int IntArray MutableList MutableMap MutableSet Sequence Unit"),
        implicit_names=JVM_IMPLICIT_NAMES + r"|invoke|copy|values|valueOf|component\d+",
    ),
    types=Types(
        open_types=True,
        names_its_interfaces=True,
    ),
    modules=Modules(
        namespace=Packages(),
        reach=rules.private_with("private"),
        declaration_pattern=r"\b(?:class|interface|object|typealias|fun|val|var)\s+"
        r"(?:<[^\n]*>\s*)?(?:[\w.<>?*, ]+\.)?NAME",
    ),
    tests=Tests(
        paths=r"(?:Tests?|Spec)\.kt$|" + JVM_TEST_FOLDERS,
        names=r"test|`",
    ),
)
