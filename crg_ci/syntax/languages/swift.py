from tree_sitter import Node

from crg_ci.syntax import rules
from crg_ci.syntax.language import Language, Read
from crg_ci.syntax.model import Call, Element, Expr, Generic, Super, This
from crg_ci.syntax.rules import children, part, text, words


def _call(node: Node, read: Read) -> Expr:
    callee, given = read(part(node, 0)), children(part(node, -1))
    if given and given[0].type == "value_arguments" and text(given[0].child(0)) == "[":
        return Element(callee)
    if isinstance(callee, Call):
        return callee._replace(arguments=None)
    closures = sum(child.type == "lambda_literal" for child in given)
    return Call(
        callee, closures + sum(len(children(child)) for child in given if child.type == "value_arguments")
    )


def _navigation(node: Node, read: Read) -> Expr:
    return rules.member_of(read(part(node, "target")), part(part(node, "suffix"), "suffix"))


def _prefix(node: Node, read: Read) -> Expr:
    """`.name` is a member of whatever type is expected."""
    return rules.member_of(None, part(node, "target")) if text(node.child(0)) == "." else None


def _user_type(node: Node, read: Read) -> Expr:
    named = rules.dotted([child for child in children(node) if child.type == "type_identifier"], read)
    last = part(node, -1)
    return (
        Generic(named, tuple(map(read, children(last)))) if last and last.type == "type_arguments" else named
    )


SWIFT = Language(
    name="swift",
    grammar="tree_sitter_swift:language",
    queries=("swift.scm",),
    names=words("simple_identifier type_identifier"),
    rules={
        "call_expression": _call,
        "navigation_expression": _navigation,
        "prefix_expression": _prefix,
        "user_type": _user_type,
        "constructor_expression": rules.call(0),
        "self_expression": lambda node, read: This(node.start_byte),
        "super_expression": lambda node, read: Super(node.start_byte),
        **rules.each("array_type dictionary_type", rules.collection(-1)),
        **rules.each(
            "optional_type postfix_expression type_annotation existential_type opaque_type", rules.inner()
        ),
        **rules.each("try_expression await_expression as_expression", rules.inner(-1)),
        **rules.each("line_string_literal integer_literal", rules.builtin),
    },
    labels={"value_argument_label": None, "parameter": "external_name"},
    call_pattern=r"NAME(?=[ \t]*[(<{])",
    self_names=words("Self"),
    members_in_scope="always",
    overloads=True,
    open_types=True,
    builtins=words(
        "Array Bool Data Date Dictionary DispatchQueue Double Error Int NSObject Result Set String URL "
        "URLRequest XCTestCase"
    ),
    constructor_name="init",
    implicit_names=r"init|description|hash|\W+",
    namespace="repository",
    reach=rules.private_with("private "),
    declaration_pattern=r"\b(?:class|struct|enum|protocol|actor|typealias|func|let|var|case)\s+NAME",
    test_paths=r"Tests?\.swift$|\wTests/",
    test_names=r"test",
)
