from tree_sitter import Node

from crg_ci.syntax import rules
from crg_ci.syntax.language import Read
from crg_ci.syntax.languages.c import C, locate_header
from crg_ci.syntax.model import Call, Expr, Generic, Qualifier
from crg_ci.syntax.project import Project
from crg_ci.syntax.rules import children, part, text, words

_MAKE_THEIR_TYPE = words("static_cast dynamic_cast reinterpret_cast const_cast make_unique make_shared")
_NAMESPACE = "::"


def _untemplated(name: Node | None) -> Node | None:
    return part(name, "name") if name and name.type.startswith("template_") else name


def _qualified(node: Node, read: Read) -> Expr:
    """The grammar nests `a::b::c` to the right, and a name is looked up from the left."""
    while node.parent and node.parent.type == "qualified_identifier":
        node = node.parent
    names: list[Node | None] = []
    rest: Node | None = node
    while rest and rest.type == "qualified_identifier":
        names += filter(None, [part(rest, "scope")])
        rest = part(rest, "name")
    names.append(rest)
    named = read(_untemplated(names[0]))
    for name in names[1:]:
        named = rules.member_of(Qualifier(named, _NAMESPACE + text(names[0])), _untemplated(name))
    arguments = children(part(rest, "arguments"))
    return Generic(named, tuple(map(read, arguments[:2]))) if arguments else named


def _field(node: Node, read: Read) -> Expr:
    return rules.member_of(read(part(node, "argument")), _untemplated(part(node, "field")))


def _call(node: Node, read: Read) -> Expr:
    callee = read(part(node, "function"))
    if (
        isinstance(callee, Generic)
        and callee.arguments
        and getattr(callee.base, "name", "") in _MAKE_THEIR_TYPE
    ):
        return Call(callee.arguments[0])
    return Call(callee, len(children(part(node, "arguments"))))


def _declaration(node: Node, read: Read) -> Expr:
    """`Type name(arguments);` calls the constructor."""
    arguments = part(part(node, "declarator"), "value")
    constructs = arguments and arguments.type in ("argument_list", "initializer_list")
    return Call(read(part(node, "type")), len(children(arguments))) if constructs else None


def _refine_kind(kind: str, name: str, node: Node) -> str:
    is_typeless = kind == "method" and part(node, "type") is None
    return "constructor" if is_typeless and name.isidentifier() else kind


def _locate(module: str, importer: str, project: Project) -> list[str] | None:
    if module.startswith(_NAMESPACE):
        return None if module in ("::std", "::boost", "::testing") else []
    return locate_header(module, importer, project)


CPP = C._replace(
    name="cpp",
    grammar="tree_sitter_cpp:language",
    queries=("cpp.scm", "c.scm"),
    names=C.names | words("this namespace_identifier"),
    rules={
        **C.rules,
        "qualified_identifier": _qualified,
        "field_expression": _field,
        "call_expression": _call,
        "declaration": _declaration,
        "new_expression": rules.call("type", "arguments"),
        "subscript_expression": rules.element("argument"),
        **rules.each("template_type template_function", rules.generic("name", "arguments")),
    },
    labels={**C.labels, "namespace_definition": "name", "using_declaration": None},
    wrappers=words("template_declaration"),
    refine_kind=_refine_kind,
    self_names=words("this"),
    members_in_scope="always",
    overloads=True,
    open_types=True,
    transparent_types=words("unique_ptr shared_ptr optional"),
    implicit_names=r"main|operator.*|~.*|[A-Z_]*TEST[A-Z_]*",
    locate=_locate,
)
