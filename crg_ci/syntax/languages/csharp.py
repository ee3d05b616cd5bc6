from collections.abc import Iterator

from tree_sitter import Node

from crg_ci.syntax import rules
from crg_ci.syntax.language import Language, Reach, Read
from crg_ci.syntax.languages.packages import enclosing, import_link, segments
from crg_ci.syntax.model import STAR, Definition, Expr, Link, Super, This
from crg_ci.syntax.rules import part, text, words


def _simple(name: Node | None) -> Node | None:
    return part(name, 0) if name and name.type == "generic_name" else name


def _member_access(node: Node, read: Read) -> Expr:
    return rules.member_of(read(node.child(0)), _simple(part(node, "name")))


def _member_binding(node: Node, read: Read) -> Expr:
    """The `.name` of `receiver?.name`."""
    access = enclosing(node, "conditional_access_expression")
    while access and (receiver := part(access, "condition")) and node.start_byte < receiver.end_byte:
        access = enclosing(access, "conditional_access_expression")
    return rules.member_of(read(part(access, "condition")), _simple(part(node, "name")))


def _assignment(node: Node, read: Read) -> Expr:
    """In `new Type { Name = value }`, the name is the type's member."""
    name, around = part(node, "left"), node.parent
    if name and name.type == "identifier" and around and around.type == "initializer_expression":
        return rules.member_of(read(part(around.parent, "type")), name)
    return None


def _untyped_member(node: Node, read: Read) -> Expr:
    """The name in `with { Name = value }` and in `is { Name: pattern }`."""
    name = part(node, 0)
    return rules.member_of(None, name) if name and name.type == "identifier" else None


def _primary_base(node: Node, read: Read) -> Expr:
    """`: Base(arguments)` calls a constructor."""
    arguments = part(node, 1)
    return rules.call(0, 1)(node, read) if arguments and arguments.type == "argument_list" else None


def _is_anonymous_member(node: Node) -> bool:
    around = node.parent if text(node.next_sibling) == "=" else None
    return bool(around and around.type == "anonymous_object_creation_expression")


def _reach(definition: Definition, path: str) -> Reach:
    """The other parts of a partial class see its private members."""
    return "folder" if rules.private_with("private")(definition, path) == "file" else "everywhere"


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
        "assignment_expression": _assignment,
        "as_expression": rules.inner("right"),
        "conditional_access_expression": rules.inner(-1),
        "this": lambda node, read: This(node.start_byte),
        "base": lambda node, read: Super(node.start_byte),
        **rules.each("cast_expression nullable_type ref_type", rules.inner("type")),
        **rules.each("parenthesized_expression await_expression postfix_unary_expression", rules.inner()),
        **rules.each("base_list primary_constructor_base_type", _primary_base),
        **rules.each("with_initializer subpattern", _untyped_member),
        **rules.each("predefined_type string_literal integer_literal", rules.builtin),
    },
    labels={"argument": "name", "attribute_argument": "name", "namespace_declaration": "name"},
    is_label=_is_anonymous_member,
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
    implicit_names=r"Equals|GetHashCode|ToString|GetType|Main|Deconstruct|GetEnumerator|GetAwaiter",
    namespace="package",
    reach=_reach,
    declaration_pattern=r"(?<!\bnew)(?<!\breturn)(?<!\bawait)(?<!=)[\w>\]?] +NAME",
    test_paths=r"Tests?\.cs$|\.\w*Tests?/",
)
