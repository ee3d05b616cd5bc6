import re
from collections.abc import Iterator

from tree_sitter import Node

from crg_ci.syntax import rules
from crg_ci.syntax.language import Language, Read
from crg_ci.syntax.model import Call, Expr, Imported, Link, Name
from crg_ci.syntax.project import Project, folder_of, join, shared_depth
from crg_ci.syntax.rules import part, text, words

_RUN_THEIR_ARGUMENT = words("run trap time")
_LITERAL_ENDING = re.compile(r"(?:^|/)([\w.\-/]+)$")


def _word(node: Node, read: Read) -> Expr:
    """A word is a name only where it is run."""
    parent, named = node.parent, Name(text(node), node.start_byte)
    if parent and parent.type == "command_name":
        return named
    is_run = parent and part(parent, "argument") == node and text(part(parent, "name")) in _RUN_THEIR_ARGUMENT
    return Call(named) if is_run else None


def _read_links(node: Node, read: Read) -> Iterator[Link]:
    """Of a path such as `"$DIR/lib/x.sh"`, only the end is known."""
    if match := _LITERAL_ENDING.search(re.sub("[\"']", "", text(part(node, "argument")))):
        yield Link("", Imported(match[1], node.start_byte), node.start_byte)


def _locate(module: str, importer: str, project: Project) -> list[str] | None:
    if project.has(beside := join(folder_of(importer), module)):
        return [beside]
    ending = "/" + re.sub(r"^(?:\.\.?/)+", "", module)
    paths = [path for path in project.named(module.rpartition("/")[2]) if f"/{path}".endswith(ending)]
    return sorted(filter(project.has, paths), key=lambda path: -shared_depth(path, importer))[:1] or None


BASH = Language(
    name="bash",
    grammar="tree_sitter_bash:language",
    queries=("bash.scm",),
    names=words("variable_name"),
    rules={"word": _word, "command": rules.call("name"), "command_name": rules.inner()},
    read_links=_read_links,
    call_pattern="NAME",
    self_names=frozenset(),
    super_names=frozenset(),
    builtins=words("cat cd cp echo exit git grep ls mkdir mv printf readlink realpath rm sed sudo timeout"),
    implicit_names=r"setup|teardown",
    unseen_pattern=r"(?:\b(?:export|read|for|alias|declare)\b[^\n]* |[\s;({])NAME(?:=|:[-=]| in\b)",
    namespace="repository",
    locate=_locate,
    reach=lambda definition, path: (
        "everywhere" if definition.kind == "function" or definition.name.isupper() else "file"
    ),
    declaration_pattern=r"NAME[\w:.-]*(?:\s*\(\)|\s*\{|=)",
    test_paths=r"\.bats$|(?:^|/)test[-_][^/]*$|[-_]test\.\w+$",
    test_names=r"test",
)
