import re

from tree_sitter import Node

from crg_ci.syntax import rules
from crg_ci.syntax.language import Read
from crg_ci.syntax.languages.javascript import JAVASCRIPT
from crg_ci.syntax.model import Builtin, Expr, Results
from crg_ci.syntax.rules import children, part, text, words

_VAGUE = words("any unknown object")


def _cast(node: Node, read: Read) -> Expr:
    """A cast to `any` or `const` leaves the value what it was."""
    return read(part(node, 1)) or read(part(node, 0))


TYPESCRIPT = JAVASCRIPT._replace(
    name="typescript",
    grammar=JAVASCRIPT.grammar._replace(
        wheel="tree_sitter_typescript:language_typescript",
        queries=("ecmascript.scm", "typescript.scm"),
        mask=lambda code: re.sub(rb"type(?<=export type)(?= \*)", b"    ", code),
        names=JAVASCRIPT.grammar.names | words("type_identifier this_type"),
        rules={
            **JAVASCRIPT.grammar.rules,
            "as_expression": _cast,
            "nested_type_identifier": rules.member("module", "name"),
            "nested_identifier": rules.member(0, 1),
            "generic_type": rules.generic("name", "type_arguments"),
            "tuple_type": lambda node, read: Results(
                tuple(map(read, children(node)[: rules.MAX_ALTERNATIVES]))
            ),
            "array_type": rules.collection(0),
            "object_type": rules.anonymous,
            "predefined_type": lambda node, read: None if text(node) in _VAGUE else Builtin(node.start_byte),
            "literal_type": rules.builtin,
            **rules.each("union_type intersection_type", rules.either()),
            **rules.each(
                "type_annotation parenthesized_type non_null_expression satisfies_expression readonly_type "
                "type_query constraint instantiation_expression",
                rules.inner(),
            ),
        },
    ),
)

TSX = TYPESCRIPT._replace(
    name="tsx",
    grammar=TYPESCRIPT.grammar._replace(
        wheel="tree_sitter_typescript:language_tsx",
    ),
)
