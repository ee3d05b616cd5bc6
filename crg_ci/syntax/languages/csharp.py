from collections.abc import Iterator

from tree_sitter import Node

from crg_ci.syntax import rules
from crg_ci.syntax.language import Language, Read
from crg_ci.syntax.languages.packages import import_link, segments
from crg_ci.syntax.model import STAR, Expr, Link, Super, This
from crg_ci.syntax.rules import part, text, words


def _simple(name: Node | None) -> Node | None:
    return part(name, 0) if name and name.type == "generic_name" else name


def _member_access(node: Node, read: Read) -> Expr:
    return rules.member_of(read(node.child(0)), _simple(part(node, "name")))


def _member_binding(node: Node, read: Read) -> Expr:
    """The `.name` of `receiver?.name`."""
    access = node.parent
    while access and access.type != "conditional_access_expression":
        access = access.parent
    return rules.member_of(read(part(access, "condition")), _simple(part(node, "name")))


def _read_links(node: Node, read: Read) -> Iterator[Link]:
    alias, path = text(part(node, "name")), segments(part(node, -1))
    names_a_type = bool(alias) or any(child.type == "static" for child in node.children)
    if path:
        yield import_link(path, alias or STAR, len(path) - names_a_type)


CSHARP = Language(
    name="csharp",
    grammar="tree_sitter_c_sharp:language",
    queries=("csharp.scm",),
    names=words("identifier"),
    rules={
        "member_access_expression": _member_access,
        "member_binding_expression": _member_binding,
        "invocation_expression": rules.call("function", "arguments"),
        "object_creation_expression": rules.call("type", "arguments"),
        "qualified_name": rules.qualified("qualifier", "name", _simple),
        "generic_name": rules.generic(0, 1),
        "array_type": rules.collection("type"),
        "element_access_expression": rules.element("expression"),
        "conditional_expression": rules.either("consequence", "alternative"),
        "as_expression": rules.inner("right"),
        "conditional_access_expression": rules.inner(-1),
        "this": lambda node, read: This(node.start_byte),
        "base": lambda node, read: Super(node.start_byte),
        **rules.each("cast_expression nullable_type ref_type", rules.inner("type")),
        **rules.each(
            "parenthesized_expression await_expression postfix_unary_expression primary_constructor_base_type",
            rules.inner(),
        ),
        **rules.each("predefined_type string_literal integer_literal", rules.builtin),
    },
    labels={"argument": "name", "attribute_argument": "name", "namespace_declaration": "name"},
    read_links=_read_links,
    members_in_scope="always",
    overloads=True,
    open_types=True,
    builtins=words(
        "Action Array Console Convert DateTime DateTimeOffset Dictionary Exception Func Guid HashSet "
        "ICollection IDictionary IDisposable IEnumerable IList IReadOnlyDictionary IReadOnlyList List Math "
        "Stream String StringBuilder Task TextWriter TimeSpan Type ValueTask"
    ),
    transparent_types=words("Task ValueTask Nullable"),
    implicit_names=r"Equals|GetHashCode|ToString|GetType|Main",
    namespace="package",
    reach=rules.private_with("private"),
    declaration_pattern=r"(?<!\bnew)(?<!\breturn)(?<!\bawait)(?<!=)[\w>\]?] +NAME",
    test_paths=r"Tests?\.cs$|\.\w*Tests?/",
)
