import re
from collections.abc import Iterator

from tree_sitter import Node

from crg_ci.syntax import rules
from crg_ci.syntax.language import Language, Read
from crg_ci.syntax.model import Call, Expr, Imported, Link, Member
from crg_ci.syntax.project import Project, folder_of, join
from crg_ci.syntax.rules import part, text, words


def _call(node: Node, read: Read) -> Expr:
    receiver, method = part(node, "receiver"), part(node, "method")
    if receiver is None:
        return Call(read(method))
    if text(method) in ("new", "class"):
        return Call(read(receiver)) if text(method) == "new" else read(receiver)
    called = rules.member_of(read(receiver), method)
    assigned = node.parent and node.parent.type == "assignment" and part(node.parent, "left") == node
    return Call(called._replace(name=f"{called.name}=") if isinstance(called, Member) and assigned else called)


def _scope_resolution(node: Node, read: Read) -> Expr:
    scope, name = part(node, "scope"), part(node, "name")
    return rules.member_of(read(scope), name) if scope else read(name)


def _read_links(node: Node, read: Read) -> Iterator[Link]:
    prefix = "./" if text(part(node, "method")) == "require_relative" else ""
    module = prefix + text(part(part(node, "arguments"), 0))[1:-1]
    may_fail = bool(node.parent and node.parent.type == "begin")
    yield Link("", Imported(module, node.start_byte), node.start_byte, optional=may_fail)


def _locate(module: str, importer: str, project: Project) -> list[str] | None:
    wanted = module.removesuffix(".rb") + ".rb"
    if module.startswith("./"):
        return list(filter(project.has, [join(folder_of(importer), wanted)]))
    on_load_path = re.compile(rf"(?:^|/)(?:lib|test|spec)/{re.escape(wanted)}$")
    return [path for path in project.named(wanted.rpartition("/")[2]) if on_load_path.search(path)][
        :1
    ] or None


RUBY = Language(
    name="ruby",
    grammar="tree_sitter_ruby:language",
    queries=("ruby.scm",),
    names=words("identifier constant instance_variable self"),
    rules={
        "call": _call,
        "scope_resolution": _scope_resolution,
        "parenthesized_statements": rules.inner(-1),
        **rules.each("assignment operator_assignment", rules.inner("right")),
        **rules.each("string integer array hash simple_symbol regex", rules.builtin),
    },
    read_links=_read_links,
    refine_kind=lambda kind, name, node: "constructor" if name == "initialize" else kind,
    call_pattern="NAME",
    bare_calls=True,
    self_names=words("self"),
    members_in_scope="always",
    open_types=True,
    loose_receivers=True,
    builtins=words(
        "Array Comparable Dir ENV Enumerable File Hash IO Integer JSON Regexp Set StandardError String "
        "Struct Time format loop open print puts raise sleep warn"
    ),
    constructor_name="initialize",
    catch_all="method_missing",
    implicit_names=r"to_\w+|inspect|hash|eql\?|dup|clone|freeze|name|new|method_missing|respond_to\w*\?|\W+",
    unseen_member_pattern=r"(?::|\battr_\w+ .*|\balias )NAME",
    namespace="repository",
    locate=_locate,
    file_stem=lambda name: re.sub(r"(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", name).lower(),
    declaration_pattern=r"(?:\b(?:class|module) +(?:\w+::)*|\bdef +(?:self\.)?|^ *)NAME",
    test_paths=r"(?:_test|_spec)\.rb$|(?:^|/)test_[^/]*$",
    test_names=r"test_",
)
