from collections.abc import Iterator

from tree_sitter import Node

from crg_ci.syntax import rules
from crg_ci.syntax.language import Language, Read, Rule
from crg_ci.syntax.languages.packages import import_link, segments
from crg_ci.syntax.model import Call, Expr, Link, Member
from crg_ci.syntax.rules import children, part, text, words


def _method_call(receiver: str) -> Rule:
    return lambda node, read: Call(rules.member(receiver, "name")(node, read))


def _property(node: Node, read: Read) -> Expr:
    """Declared with a `$`, and used without."""
    name = part(node, "name")
    return Member(read(part(node, "object")), f"${text(name)}", name.start_byte) if name else None


def _qualified_name(node: Node, read: Read) -> Expr:
    path = segments(node)
    return import_link(path, package_length=len(path) - 1).target


def _read_links(node: Node, read: Read) -> Iterator[Link]:
    group = part(node, "body")
    prefix = segments(part(node, 0)) if group else []
    for clause in children(group or node):
        if path := prefix + segments(part(clause, 0)):
            yield import_link(path, text(part(clause, "alias")), len(path) - 1)


PHP = Language(
    name="php",
    grammar="tree_sitter_php:language_php",
    queries=("php.scm",),
    names=words("name variable_name relative_scope"),
    rules={
        "function_call_expression": rules.call("function"),
        "object_creation_expression": rules.call(0),
        "scoped_call_expression": _method_call("scope"),
        "class_constant_access_expression": rules.member(0, 1),
        "qualified_name": _qualified_name,
        "anonymous_class": rules.anonymous,
        **rules.each("member_call_expression nullsafe_member_call_expression", _method_call("object")),
        **rules.each("member_access_expression nullsafe_member_access_expression", _property),
        **rules.each("named_type optional_type parenthesized_expression clone_expression", rules.inner()),
        **rules.each("union_type intersection_type type_list", rules.either()),
    },
    labels={"variable_name": None, "namespace_name": None, "argument": "name"},
    read_links=_read_links,
    refine_kind=lambda kind, name, node: "constructor" if name == "__construct" else kind,
    self_names=words("$this self static"),
    super_names=words("parent"),
    hoists=True,
    builtins=words(
        "ArrayAccess ArrayIterator Closure Countable DateTime Exception RuntimeException Throwable"
    ),
    constructor_name="__construct",
    catch_all="__call",
    implicit_names=r"__\w+",
    namespace="package",
    reach=rules.private_with("private"),
    declaration_pattern=r"\b(?:class|interface|trait|enum|function|const)\s+&?NAME",
    member_pattern=r"(?:->|::)\s*NAME",
    test_paths=r"Test\.php$",
    test_names=r"test",
)
