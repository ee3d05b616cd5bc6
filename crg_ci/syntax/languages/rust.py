import re
from collections.abc import Iterator

from tree_sitter import Node

from crg_ci.syntax import rules
from crg_ci.syntax.language import Grammar, Language, Modules, Read, Scoping, Tests, Types
from crg_ci.syntax.model import STAR, Call, Expr, Imported, Link, Member, Name, Qualifier, This
from crg_ci.syntax.project import Project, folder_of, folders_above, join, stem_of
from crg_ci.syntax.rules import children, part, text, words

_RETURN_THEIR_RECEIVER = words(
    "unwrap expect clone as_ref as_mut borrow borrow_mut lock to_owned iter iter_mut"
)
_MAX_TURBOFISH_TOKENS = 12
_ROOT_STEMS = ("lib", "main")
_ROOT_FOLDERS = ("tests", "examples", "benches", "bin")
_PACKAGE_NAME = re.compile(r'^\[package\][^\[]*?^name\s*=\s*"([\w-]+)"', re.MULTILINE)


def _path_start(node: Node | None, read: Read) -> Expr:
    """What stands before `::`."""
    spelled = text(node) if node and not node.named_child_count else ""
    if node and spelled.removeprefix("$") in ("crate", "self", "super"):
        # Inside `mod name { ... }` the file itself is the parent module.
        is_own_file = spelled == "super" and _in_inline_module(node)
        return Imported("self" if is_own_file else spelled.removeprefix("$"), node.start_byte)
    named = read(node)
    return Qualifier(named, spelled) if isinstance(named, Name) else named


def _in_inline_module(node: Node | None) -> bool:
    while node and node.type != "mod_item":
        node = node.parent
    return node is not None


def _path(node: Node, read: Read) -> Expr:
    start, name = _path_start(part(node, "path"), read), part(node, "name")
    if text(name) == "super" and isinstance(start, Imported):
        return start._replace(module=f"{start.module}::super")
    return rules.member_of(start, name)


def _call(node: Node, read: Read) -> Expr:
    callee = read(part(node, "function"))
    if isinstance(callee, Member) and callee.name in _RETURN_THEIR_RECEIVER:
        return rules.either_of(Call(callee), callee.of)
    return Call(callee)


def _bounds(node: Node, read: Read) -> Expr:
    """A library's trait may well be implemented here, so a bounded type stays unknown too."""
    return rules.either_of(*map(read, children(node)), None)


def _identifier(node: Node, read: Read) -> Expr:
    parent = node.parent
    if parent and parent.type in ("token_tree", "token_repetition"):
        return _tokens_up_to(node, 8)
    return This(node.start_byte) if text(node) == "Self" else Name(text(node), node.start_byte)


def _tokens_up_to(last: Node | None, depth: int, is_head: bool = True) -> Expr:
    """A macro's arguments are bare tokens, so `a::b(c).d(e)` is read backwards from its last name."""
    if last is None or depth == 0:
        return None
    if last.type == "token_tree":
        return Call(_tokens_up_to(last.prev_sibling, depth - 1, False))
    if last.type in (">", ">>"):
        return _tokens_up_to(_before_turbofish(last), depth - 1, False)
    if last.type == "self" or text(last) == "Self":
        return This(last.start_byte)
    if last.type != "identifier":
        return None
    named: Expr = Name(text(last), last.start_byte)
    joint = last.prev_sibling
    if joint and joint.type in (".", "::"):
        before = _tokens_up_to(joint.prev_sibling, depth - 1, False)
        if joint.type == "::":
            before = _path_start(joint.prev_sibling, lambda node: before)
        named = rules.member_of(before, last)
    after = last.next_sibling if is_head else None
    if after and after.type == ":" and isinstance(named, Name):
        return None
    return Call(named) if after and _opens_arguments(after) else named


def _before_turbofish(closing: Node) -> Node | None:
    """The name in `name::<T>`."""
    token: Node | None = closing
    for _ in range(_MAX_TURBOFISH_TOKENS):
        before = token and token.prev_sibling
        if token and before and (before.type, token.type) == ("::", "<"):
            return before.prev_sibling
        token = before
    return None


def _opens_arguments(token: Node) -> bool:
    """`(`, `!`, or the `::` of `::<T>(`."""
    if token.type == "::":
        return text(token.next_sibling) == "<"
    return token.type == "!" or (token.type == "token_tree" and text(token.child(0)) == "(")


def _read_links(node: Node, read: Read) -> Iterator[Link]:
    name = part(node, "name")
    if name is None:
        yield from _used(part(node, "argument"), None, read)
    elif node.type == "mod_item":
        is_moved = "#[path" in text(node.prev_named_sibling)
        yield Link(
            text(name), Imported(f"self::{text(name)}", name.start_byte), name.start_byte, optional=is_moved
        )
    else:
        yield Link(text(part(node, "alias") or name), Imported(text(name), name.start_byte), name.start_byte)


def _used(node: Node | None, prefix: Expr, read: Read) -> Iterator[Link]:
    if node is None:
        return
    if node.type in ("use_list", "scoped_use_list"):
        start = _use_path(part(node, "path"), prefix, read) if node.type == "scoped_use_list" else prefix
        for listed in children(part(node, "list") or node):
            yield from _used(listed, start, read)
    elif node.type == "use_wildcard":
        yield Link(STAR, _use_path(part(node, 0), prefix, read), node.start_byte)
    else:
        target = _use_path(part(node, "path") if node.type == "use_as_clause" else node, prefix, read)
        named = target.named if isinstance(target, Qualifier) else target
        own_name = named.name if isinstance(named, Name | Member) else ""
        yield Link(text(part(node, "alias")) or own_name, target, (part(node, "name") or node).start_byte)


def _use_path(node: Node | None, prefix: Expr, read: Read) -> Expr:
    if node is None or (prefix and node.type == "self"):
        return prefix
    if node.type == "scoped_identifier" and (prefix or text(part(node, "name")) != "super"):
        return rules.member_of(_use_path(part(node, "path"), prefix, read), part(node, "name"))
    return rules.member_of(prefix, node) if prefix else _path_start(node, read)


def _locate(module: str, importer: str, project: Project) -> list[str] | None:
    first, *rest = module.split("::")
    if first == "crate":
        return _crate_root(importer, project)
    if first not in ("self", "super"):
        return _other_crate(first, project)
    files = [importer] if first == "self" else _parent_module(importer, project)
    for name in rest:
        files = files and (
            _parent_module(files[0], project) if name == "super" else _child(files[0], name, project)
        )
    return files


def _other_crate(name: str, project: Project) -> list[str] | None:
    crates = project.derived(_crates)
    if name in crates:
        return _existing([join(crates[name], "src/lib.rs"), join(crates[name], "lib.rs")], project)
    if crates or name in ("std", "core", "alloc"):
        return None
    # With no manifest, any name may be this crate's own, or one of its modules'.
    return _existing([*project.named(f"{name}.rs"), "src/lib.rs", "lib.rs"], project)


def _child(path: str, name: str, project: Project) -> list[str]:
    folder = folder_of(path)
    owns_its_folder = stem_of(path) in (*_ROOT_STEMS, "mod") or folder.rpartition("/")[2] in _ROOT_FOLDERS
    base = join(folder, name) if owns_its_folder else join(folder, stem_of(path), name)
    return _existing([f"{base}.rs", f"{base}/mod.rs"], project)


def _parent_module(path: str, project: Project) -> list[str]:
    folder = folder_of(folder_of(path) if stem_of(path) == "mod" else path)
    return _existing(
        [*(join(folder, f"{stem}.rs") for stem in ("mod", *_ROOT_STEMS)), f"{folder}.rs"], project
    )


def _crate_root(path: str, project: Project) -> list[str]:
    if stem_of(path) in _ROOT_STEMS:
        return [path]
    for folder in folders_above(path):
        if folder.rpartition("/")[2] in _ROOT_FOLDERS and "/src/" not in f"/{folder}/":
            return _existing([join(folder, "tests.rs"), join(folder, "main.rs"), path], project)
        if root := _existing([join(folder, f"{stem}.rs") for stem in _ROOT_STEMS], project):
            return root
    return []


def _crates(project: Project) -> dict[str, str]:
    named = ((_PACKAGE_NAME.search(project.text(path)), path) for path in project.named("Cargo.toml"))
    return {match[1].replace("-", "_"): folder_of(path) for match, path in named if match}


def _existing(paths: list[str], project: Project) -> list[str]:
    return [path for path in paths if project.has(path)][:1]


RUST = Language(
    name="rust",
    grammar=Grammar(
        wheel="tree_sitter_rust:language",
        queries=("rust.scm",),
        names=words("identifier type_identifier self"),
        rules={
            "identifier": _identifier,
            "call_expression": _call,
            "field_expression": rules.member("value", "field"),
            "macro_invocation": rules.call("macro"),
            "struct_expression": rules.call("name"),
            "generic_function": rules.inner("function"),
            "array_type": rules.collection("element"),
            "index_expression": rules.element(0),
            "trait_bounds": _bounds,
            "reference_expression": rules.inner("value"),
            **rules.each("generic_type generic_type_with_turbofish", rules.generic("type", "type_arguments")),
            **rules.each("scoped_identifier scoped_type_identifier", _path),
            **rules.each("reference_type pointer_type type_cast_expression", rules.inner("type")),
            **rules.each("dynamic_type abstract_type", rules.inner("trait")),
            **rules.each(
                "try_expression await_expression parenthesized_expression unary_expression", rules.inner()
            ),
            **rules.each("primitive_type string_literal integer_literal", rules.builtin),
        },
        attributes=words("attribute_item"),
        read_links=_read_links,
        call_pattern=r"NAME(?=\(|!|::<| \{)",
        self_names=words("self Self"),
        super_names=frozenset(),
    ),
    scoping=Scoping(
        overloads=True,
        builtins=words(
            "AsRef Box Clone Copy Default Drop Err From Into Iterator None Ok Option Result Send "
            "Some String Vec "
            "assert assert_eq drop eprintln format matches panic print println vec write writeln"
        ),
        implicit_names=(
            r"main|fmt|drop|(?:deref|index)(?:_mut)?|eq|(?:partial_)?cmp|hash|clone|default|(?:try_)?from|"
            r"from_str|from_iter|into_iter|next|poll|\w+_assign|(?:de)?serialize"
        ),
    ),
    types=Types(
        open_types=True,
        transparent_types=words("Arc Box Cow Mutex Option Pin Rc RefCell Result RwLock"),
        member_pattern=r"(?:\.|::)\s*NAME",
    ),
    modules=Modules(
        public="definitions and imports",
        locate=_locate,
        index_stems=words("mod lib"),
        declaration_pattern=r"\b(?:fn|const|static|type|struct|enum|trait|macro_rules!)\s+NAME",
    ),
    tests=Tests(
        paths=r"(?:^|/|_)tests?\.rs$|(?:^|/)benches/",
    ),
)
