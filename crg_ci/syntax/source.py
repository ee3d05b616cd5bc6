"""A parsed file. Answers are worked out when first asked for, as most files are asked about one name."""

import re
from codecs import BOM_UTF8
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import accumulate, count
from operator import add

from tree_sitter import Node

from crg_ci.syntax.captures import Captures, Declaration
from crg_ci.syntax.language import Language
from crg_ci.syntax.model import (
    FILE_SCOPE,
    FUNCTION_KINDS,
    MEMBER_HOLDERS,
    Binding,
    Call,
    Definition,
    Element,
    Expr,
    Link,
    Name,
    Scope,
    Super,
    This,
)
from crg_ci.syntax.parameters import arity
from crg_ci.syntax.parsing import Parsing
from crg_ci.syntax.rules import children, text

MAX_EXPRESSION_DEPTH = 24
_MAX_SPANS = 200

# Grammars name their branching constructs alike.
BRANCH = re.compile(r"(?:^|_)(?:if|unless|try|begin|switch|select|match|case|when|for|while)(?:_|$)")


class SourceFile:
    def __init__(self, language: Language, data: bytes) -> None:
        self.language = language
        self.data = data.removeprefix(BOM_UTF8)
        self.described: dict[int, Definition] = {}
        self._bindings: dict[tuple[int | None, str], list[Binding]] = {}
        self._views: dict[tuple[tuple[int, int], ...], SourceFile] = {}
        self._homes_by_name: dict[str, dict[int, list[Declaration | Link]]] = {}

    @cached_property
    def parsing(self) -> Parsing:
        return Parsing(self.language, self.data)

    @cached_property
    def root(self) -> Node:
        return self.parsing.root()

    @cached_property
    def captures(self) -> Captures:
        return Captures(self.parsing.matches(), self.data)

    @cached_property
    def lines(self) -> list[bytes]:
        return self.data.split(b"\n")

    @cached_property
    def line_starts(self) -> list[int]:
        """One more than there are lines."""
        return list(map(add, accumulate(map(len, self.lines), initial=0), count()))

    def around(self, rows: Iterable[range]) -> "SourceFile":
        """The same file, knowing only the declarations and scopes that reach these rows or the next ones."""
        starts = self.line_starts
        spans = sorted(
            {(starts[max(run.start - 1, 0)], starts[min(run.stop + 1, len(starts) - 1)]) for run in rows}
        )
        if len(spans) > _MAX_SPANS:
            return self
        if (key := tuple(spans)) not in self._views:
            view = self._views[key] = SourceFile(self.language, self.data)
            view.parsing, view.lines, view.line_starts = self.parsing, self.lines, starts
            view.captures = Captures(self.parsing.matches(spans), self.data)
        return self._views[key]

    @property
    def is_too_deep(self) -> bool:
        return self.parsing.is_too_deep

    @property
    def has_errors(self) -> bool:
        return self.root.has_error

    def read(self, node: Node | None, depth: int = 0) -> Expr:
        if node is None or depth > MAX_EXPRESSION_DEPTH:
            return None
        language = self.language
        if rule := language.grammar.rules.get(node.type):
            return rule(node, lambda child: self.read(child, depth + 1))
        if node.type not in language.grammar.names:
            return None
        name = text(node)
        if name in language.grammar.self_names:
            return This(node.start_byte)
        return Super(node.start_byte) if name in language.grammar.super_names else Name(name, node.start_byte)

    def nodes_around(self, at: int) -> list[Node]:
        """The nodes that hold an offset, outermost first."""
        nodes = [self.root]
        leaf = self.root.descendant_for_byte_range(at, at + 1)
        while leaf and nodes[-1] != leaf:
            child = nodes[-1].child_with_descendant(leaf)
            if child is None:
                break
            nodes.append(child)
        return nodes

    def scope(self, number: int) -> Scope:
        return self.captures.scopes[number]

    def scopes_at(self, at: int) -> Iterator[Scope]:
        """Innermost first."""
        scope = self.captures.scope_at(at)
        while scope.number != FILE_SCOPE:
            yield scope
            scope = self.scope(scope.parent)
        yield scope

    def bindings(self, name: str) -> list[Binding]:
        """Every declaration and import of a name, in the file's order."""
        if (None, name) not in self._bindings:
            found = (binding for scope in self._homes(name) for binding in self.bindings_in(scope, name))
            self._bindings[None, name] = sorted(found, key=lambda binding: binding.at)
        return self._bindings[None, name]

    def bindings_in(self, scope: int, name: str) -> list[Binding]:
        homes = self._homes(name)
        if scope not in homes:
            return []
        if (scope, name) not in self._bindings:
            found = [
                Binding(name, "import", one.at, scope, value=one.target)
                if isinstance(one, Link)
                else self._binding(one)
                for one in homes[scope]
                if isinstance(one, Link) or self._binds(one)
            ]
            self._bindings[scope, name] = sorted(found, key=lambda binding: binding.at)
        return self._bindings[scope, name]

    def binding_at(self, at: int) -> Binding:
        return self._binding(self.captures.declarations[at])

    def opener(self, scope: Scope) -> Binding:
        """The binding that opens a scope; a nameless one for a literal."""
        if declared := self.captures.openers.get(scope.number):
            return self._binding(declared)
        return Binding("", scope.kind, scope.start, scope.parent, scope.number)

    @cached_property
    def links(self) -> list[Link]:
        marked = self.captures.marked
        nodes = (*marked["import"], *marked["export"])
        return [link for node in nodes for link in self.language.grammar.read_links(node, self.read)]

    def links_named(self, name: str) -> list[Link]:
        return self._links_by_name.get(name, [])

    @cached_property
    def extended_names(self) -> set[str]:
        """Names that have members written outside them."""
        owners = (declared.part("owner") for declared in self.captures.declarations.values())
        return {text(owner).partition(".")[0] for owner in owners if owner}

    @cached_property
    def package(self) -> str:
        """Dotted, whatever the language's separator."""
        nodes = sorted(self.captures.marked["package"], key=lambda node: node.start_byte)
        inner = sorted(self.captures.marked["subpackage"], key=lambda node: node.start_byte)
        return ".".join(map(text, nodes[:1] + inner)).replace("\\", ".")

    def extensions(self, type_name: str) -> list[int]:
        """The scopes that add to a type from outside its body."""
        return self._extensions.get(type_name, [])

    def bases(self, scope: int) -> list[Expr]:
        return [self.read(node) for node in self._bases.get(scope, ())]

    def constructors(self, scope: int) -> list[Binding]:
        home = self.scope(scope)
        return [
            self._binding(declared)
            for number, declared in self.captures.openers.items()
            if self.scope(number).parent == scope and self.kind_of(declared, home) == "constructor"
        ]

    def derived_types(self) -> list[Binding]:
        return [self.opener(self.scope(number)) for number in self._bases if number in self.captures.openers]

    def returned(self, scope: int) -> list[Expr]:
        return [self.read(node) for node in self._returned.get(scope, ())]

    def is_marked(self, capture: str, at: int) -> bool:
        return any(start <= at < end for start, end in self._marked_spans[capture])

    def surely_runs_before(self, earlier: int, later: int) -> bool:
        """Whether no branch holds the earlier offset without holding the later one too."""
        apart = [node for node in self.nodes_around(earlier) if node.end_byte <= later]
        return not any(BRANCH.search(node.type) for node in apart)

    def home_scope(self, declared: Declaration) -> Scope:
        at = declared.name.start_byte
        if (opened := self.captures.opened.get(at)) is not None:
            return self.scope(self.scope(opened).parent)
        if declared.kind == "field":
            holders = (scope for scope in self.scopes_at(at) if scope.kind in MEMBER_HOLDERS)
            return next(holders, self.captures.scope_at(at))
        if "hoisted" in declared.parts:
            return next(scope for scope in self.scopes_at(at) if scope.kind != "block")
        return self.captures.scope_at(at)

    def kind_of(self, declared: Declaration, home: Scope) -> str:
        kind = declared.kind
        is_member = home.kind in MEMBER_HOLDERS and home.kind != "module"
        if kind == "function" and (is_member or "owner" in declared.parts):
            kind = "method"
        elif kind in ("variable", "constant") and is_member:
            kind = "field"
        return self.language.grammar.refine_kind(kind, text(declared.name), declared.node)

    def _homes(self, name: str) -> dict[int, list[Declaration | Link]]:
        """What may bind a name, by scope."""
        if name not in self._homes_by_name:
            captures = self.captures
            homes = self._homes_by_name[name] = {}
            for at in captures.offsets_by_name.get(name.encode(), ()):
                homes.setdefault(self._visible_in(captures.declarations[at]), []).append(
                    captures.declarations[at]
                )
            for link in self.links_named(name):
                if not link.exported:
                    homes.setdefault(captures.scope_at(link.at).number, []).append(link)
        return self._homes_by_name[name]

    def _visible_in(self, declared: Declaration) -> int:
        inner = self.captures.opened.get(declared.name.start_byte) if "inward" in declared.parts else None
        return self.home_scope(declared).number if inner is None else inner

    def _binds(self, declared: Declaration) -> bool:
        at = declared.name.start_byte
        if declared.kind in ("label", "extension") or self.is_marked("import", at):
            return False
        scope_at = self.captures.scope_at
        outer = self.captures.marked["outer"]
        return not any(o.text == declared.name.text and scope_at(o.start_byte) == scope_at(at) for o in outer)

    def _binding(self, declared: Declaration) -> Binding:
        at = declared.name.start_byte
        home = self.home_scope(declared)
        inner = self.captures.opened.get(at)
        type_, value, each = declared.part("type"), declared.part("value"), declared.part("each")
        owner, values = declared.part("owner"), declared.part("values")
        if inner is not None and value and not type_:
            type_ = value.child_by_field_name("return_type")
        if declared.kind == "extension":
            type_ = declared.name
        elif owner is None and home.kind == "extension":
            owner = self.captures.openers[home.number].name
        own = [
            node for node in (type_, value, values, each, declared.part("default")) if node and inner is None
        ]
        parameters = declared.part("parameters")
        return Binding(
            name=text(declared.name),
            kind=self.kind_of(declared, home),
            at=at,
            scope=self._visible_in(declared),
            inner=inner,
            type=self.read(type_),
            value=Element(self.read(each))
            if each
            else self._taken(declared.name, values) or self.read(value),
            owner=self.read(owner),
            hidden=range(min(n.start_byte for n in own), max(n.end_byte for n in own)) if own else range(0),
            arity=arity(parameters) if parameters else None,
            labels=self.language.grammar.read_labels(parameters) if parameters else None,
        )

    def _taken(self, name: Node, values: Node | None) -> Expr:
        """What one of several names takes from a list of values, or from one call's results."""
        if values is None:
            return None
        place, listed = children(name.parent).index(name), children(values)
        if place < len(listed):
            return self.read(listed[place])
        first = self.read(listed[0]) if listed else None
        return first._replace(result=place) if isinstance(first, Call) else None

    @cached_property
    def _links_by_name(self) -> dict[str, list[Link]]:
        by_name = defaultdict(list)
        for link in self.links:
            by_name[link.name].append(link)
        return by_name

    @cached_property
    def _marked_spans(self) -> dict[str, list[tuple[int, int]]]:
        return {name: [node.byte_range for node in self.captures.marked[name]] for name in ("import", "test")}

    @cached_property
    def _extensions(self) -> dict[str, list[int]]:
        scopes = defaultdict(list)
        for number, declared in self.captures.openers.items():
            if declared.kind == "extension":
                scopes[text(declared.name).partition("<")[0]].append(number)
        return scopes

    @cached_property
    def _bases(self) -> dict[int, list[Node]]:
        return self._by_scope("base", MEMBER_HOLDERS)

    @cached_property
    def _returned(self) -> dict[int, list[Node]]:
        return self._by_scope("returned", FUNCTION_KINDS)

    def _by_scope(self, capture: str, kinds: frozenset[str]) -> dict[int, list[Node]]:
        grouped = defaultdict(list)
        for node in sorted(self.captures.marked[capture], key=lambda node: node.start_byte):
            for scope in self.scopes_at(node.start_byte):
                if scope.kind in kinds and (scope.start, scope.end) != node.byte_range:
                    grouped[scope.number].append(node)
                    break
        return grouped
