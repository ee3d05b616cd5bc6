"""Reasons to doubt that a removed name is gone. Breakage can fail a build, so any one stops a finding."""

from crg_ci.graph.model import Target
from crg_ci.graph.resolve.resolver import Resolver
from crg_ci.graph.resolve.values import Found, Missing, is_defined
from crg_ci.syntax import SourceFile
from crg_ci.syntax.comments import comment_at
from crg_ci.syntax.languages import family_suffixes
from crg_ci.syntax.model import ABSTRACT_KINDS, DEFAULT_EXPORT, FILE_SCOPE
from crg_ci.syntax.namespaces import WholeRepository
from crg_ci.syntax.references import is_garbled, reference_at
from crg_ci.words import offsets_matching, search_word


def may_still_be_defined(resolver: Resolver, target: Target, missing: Missing) -> bool:
    workspace, homes = resolver.workspace, resolver.declaring_files
    name, language = target.definition.name, workspace.language(target.path)
    files = homes.anywhere(name, target.path)
    unseen = language.types.unseen_member_pattern if missing.owner else language.scoping.unseen_pattern
    if (language.scoping.is_implicit(name) and name != DEFAULT_EXPORT) or any(
        _may_define(resolver, path, name, unseen) for path in homes.matching(files, name, unseen)
    ):
        return True
    if _may_be_in_a_skipped_file(resolver, target) or (
        not missing.owner and _takes_on_a_library(resolver, target)
    ):
        return True
    for path in (target.path, *homes.declaring(files, name, target.path)):
        if source := workspace.source_if_any(path):
            if (path == target.path or language.modules.namespace.is_shared) and is_garbled(source, name):
                return True
            if (
                _shares_globals(source)
                and path != target.path
                and not missing.owner
                and source.bindings_in(FILE_SCOPE, name)
            ):
                return True
            namesakes = [Found(path, binding) for binding in source.bindings(name)]
            if missing.owner and any(_may_stand_in(resolver, found, missing.owner) for found in namesakes):
                return True
    return False


def _may_define(resolver: Resolver, path: str, name: str, pattern: str) -> bool:
    """Where imports tell whose a name is, text in a comment or on another type doesn't count."""
    source = resolver.workspace.source_if_any(path)
    if source is None or source.language.modules.namespace.is_shared:
        return True
    for at in offsets_matching(source.data, pattern, search_word(name)):
        if comment_at(source, at) is None and at not in source.captures.declarations:
            reference = reference_at(source, at)
            if reference is None or not is_defined(resolver.targets(path, reference.name)):
                return True
    return False


def _shares_globals(source: SourceFile) -> bool:
    """Whether the file is a plain script, whose top-level names every other script on a page can see."""
    return source.language.scoping.loose_functions and not source.links


def _may_stand_in(resolver: Resolver, member: Found, type_: Found) -> bool:
    """Whether it is a subtype's, or a trait's that any file may give the type."""
    members, language = resolver.members, resolver.workspace.language(type_.path)
    takes_traits = language.types.open_types and not language.types.structural
    return any(
        (takes_traits and owner.binding.kind in ABSTRACT_KINDS)
        or members.identity(type_) in members.ancestors(owner)
        for owner in members.owners(member)
    )


def _takes_on_a_library(resolver: Resolver, target: Target) -> bool:
    """Whether the change starts to include a file from outside, which may define any name."""
    workspace, suffixes = resolver.workspace, family_suffixes(target.path)
    language = workspace.language(target.path)
    if not isinstance(language.modules.namespace, WholeRepository):
        return False
    paths = sorted(path for path in workspace.changed if path.endswith(suffixes))
    had = {module for path in paths for module in _included(workspace.source_before(path))}
    return any(
        not language.modules.is_standard(module) and workspace.locate(module, path) is None
        for path in paths
        for module in _included(workspace.source_if_any(path)) - had
    )


def _included(source: SourceFile | None) -> set[str]:
    return {link.origin.module for link in source.links_named("") if link.origin} if source else set()


def _may_be_in_a_skipped_file(resolver: Resolver, target: Target) -> bool:
    """Whether a changed file that wasn't read, such as a newly generated one, may define it."""
    namespace = resolver.workspace.language(target.path).modules.namespace
    return any(
        family_suffixes(path) == family_suffixes(target.path) and namespace.may_join(path, target.path)
        for path in resolver.workspace.skipped
    )
