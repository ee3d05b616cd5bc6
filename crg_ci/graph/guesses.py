"""What may be so where a lookup can't tell: a call that may reach a definition, a definition that may not be gone."""

from crg_ci.graph.model import Target
from crg_ci.graph.resolver import Resolver
from crg_ci.graph.values import FOREIGN, UNKNOWN, UNLOCATED, Found, Missing, Values, is_defined, is_missing
from crg_ci.syntax.languages import family_suffixes
from crg_ci.syntax.model import FUNCTION_KINDS, Call, Member, Reference, Super
from crg_ci.syntax.project import folder_of
from crg_ci.syntax.references import is_garbled

_ABSTRACT_KINDS = ("interface", "trait")


def owners_of(resolver: Resolver, target: Target) -> list[Found]:
    return resolver.members.owners(resolver.declared_at(target.path, target.definition.at))


def may_mean(resolver: Resolver, path: str, reference: Reference, values: Values, target: Target) -> bool:
    """For a reference that has the target's name, and that didn't resolve to it."""
    definition, language = target.definition, resolver.workspace.language(path)
    if not definition.member:
        may_be_passed_around = language.loose_functions and reference.call and not target.removed
        return not definition.local and (
            UNLOCATED in values or bool(may_be_passed_around and (UNKNOWN in values or is_missing(values)))
        )
    is_used = reference.call or definition.kind not in FUNCTION_KINDS - {"property"}
    if definition.kind == "constructor" or not is_used:
        return False
    has_receiver = isinstance(reference.name, Member)
    if UNKNOWN in values and (has_receiver or not is_defined(values)):
        return True
    if target.removed:
        return False
    if not is_defined(values) and (
        _extends_many_types(resolver, target) or (language.loose_receivers and not has_receiver)
    ):
        return True
    return not _is_through_super(reference) and _may_dispatch_to(resolver, values, target)


def _is_through_super(reference: Reference) -> bool:
    receiver = reference.name.of if isinstance(reference.name, Member) else None
    return isinstance(receiver.callee if isinstance(receiver, Call) else receiver, Super)


def _extends_many_types(resolver: Resolver, target: Target) -> bool:
    """Whether it is added to a library's type, or to whatever takes on a trait from another file."""
    language = resolver.workspace.language(target.path)
    if not language.open_types or language.structural:
        return False
    if language.namespace == "package":
        # Here a type names its interfaces itself, so only an extension can reach a library's.
        is_extension = resolver.workspace.source(target.path).binding_at(target.definition.at).owner
        return bool(is_extension) and not owners_of(resolver, target)
    return all(owner.binding.kind in _ABSTRACT_KINDS for owner in owners_of(resolver, target))


def _may_dispatch_to(resolver: Resolver, values: Values, target: Target) -> bool:
    """Whether the receiver's declared type is one that the target's type can stand in for."""
    members = resolver.members
    declared = [value.owner for value in values if isinstance(value, Missing) and value.owner][:1]
    if FOREIGN in values:
        declared = []
    declared += [owner for value in values if isinstance(value, Found) for owner in members.owners(value)]
    if resolver.workspace.language(target.path).structural and any(
        owner.binding.kind in ("interface", "shape") for owner in declared
    ):
        return True
    return any(
        members.identity(type_) in members.ancestors(owner)
        for type_ in declared
        for owner in owners_of(resolver, target)
    )


def may_linger(resolver: Resolver, target: Target, missing: Missing) -> bool:
    """Whether a removed name may still be supplied: by the language, by a subtype, or by code that isn't read."""
    workspace, homes, members = resolver.workspace, resolver.homes, resolver.members
    name, language = target.definition.name, workspace.language(target.path)
    files = homes.anywhere(name, target.path)
    unseen = language.unseen_member_pattern if missing.owner else language.unseen_pattern
    if (
        language.is_implicit(name)
        or homes.matching(files, name, unseen)
        or _may_be_in_a_skipped_file(resolver, target)
    ):
        return True
    for path in (target.path, *homes.declaring(files, name, target.path)):
        source = workspace.source_if_any(path)
        if source is None:
            continue
        if (path == target.path or language.namespace != "file") and is_garbled(source, name):
            return True
        owners = [
            owner for binding in source.bindings(name) for owner in members.owners(Found(path, binding))
        ]
        if missing.owner and any(
            members.identity(missing.owner) in members.ancestors(owner) for owner in owners
        ):
            return True
    return False


def _may_be_in_a_skipped_file(resolver: Resolver, target: Target) -> bool:
    """As when the same change starts to generate it."""
    namespace = resolver.workspace.language(target.path).namespace
    return namespace != "file" and any(
        family_suffixes(path) == family_suffixes(target.path)
        and (namespace != "folder" or folder_of(path) == folder_of(target.path))
        for path in resolver.workspace.skipped
    )
