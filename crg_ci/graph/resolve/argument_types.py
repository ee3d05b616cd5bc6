"""Chooses among overloads that take the same number of arguments, by the arguments' types."""

from typing import NamedTuple

from crg_ci.graph.resolve.lookup import Lookup
from crg_ci.graph.resolve.members import Members
from crg_ci.graph.resolve.static_types import StaticType, type_of
from crg_ci.graph.resolve.values import Found, Values
from crg_ci.syntax.arguments import arguments_of, parameter_types
from crg_ci.syntax.model import Call

_WIDER = {
    "byte": "short ushort int uint long ulong float double decimal",
    "sbyte": "short int long float double decimal",
    "char": "ushort int uint long ulong float double decimal",
    "short": "int long float double decimal",
    "ushort": "int uint long ulong float double decimal",
    "int": "long float double decimal",
    "uint": "long ulong float double decimal",
    "long": "float double decimal",
    "ulong": "float double decimal",
    "float": "double",
    **dict.fromkeys(("double", "decimal", "bool", "string"), ""),
}
"""The primitive types, each with those that it turns into, the preferred one first."""
_EXACT, _ANY_OBJECT, _MAYBE, _NEVER = 0, 1000, 1001, 1002
_ENDLESS = 200


class _Fit(NamedTuple):
    parameter: object
    distance: int


def by_types(lookup: Lookup, members: Members, path: str, call: Call, overloads: Values) -> Values:
    """Those that the call may mean. One that is left alone in its place is sure."""
    rivals = [value for value in overloads if isinstance(value, Found) and value.binding.arity]
    if len(rivals) < 2 or all(rival.sure for rival in rivals):
        return overloads
    given = [type_of(lookup, path, one) for one in arguments_of(lookup.workspace.source(path), call)]
    if not any(given):
        return overloads
    fits = {rival.key: _fits(lookup, members, given, rival) for rival in rivals}
    fitting = [rival for rival in rivals if all(fit.distance != _NEVER for fit in fits[rival.key])] or rivals
    is_whole = len(given) == call.arguments
    best = [
        one
        for one in fitting
        if not any(_beats(fits[other.key], fits[one.key], is_whole) for other in fitting)
    ]
    places = [(rival.path, rival.binding.scope) for rival in rivals]
    chosen = [(rival.path, rival.binding.scope) for rival in best]
    return tuple(
        rival._replace(sure=True) if chosen.count(place) == 1 < places.count(place) else rival
        for rival, place in zip(best, chosen, strict=True)
    )


def _fits(lookup: Lookup, members: Members, given: list[StaticType], function: Found) -> list[_Fit]:
    source, arity = lookup.workspace.source(function.path), function.binding.arity or range(0)
    written = parameter_types(source, function.binding.at)[: arity.start if arity.stop > _ENDLESS else None]
    converts = source.language.types.converts_implicitly
    fits = []
    for argument, type_ in zip(given, written, strict=False):
        wanted = type_of(lookup, function.path, type_)
        distance = _distance(members, argument, wanted)
        if (
            distance == _NEVER
            and converts
            and (isinstance(wanted, Found) or _is_vague(wanted, argument, function, lookup))
        ):
            distance = _MAYBE
        fits.append(
            _Fit(members.identity(wanted) if isinstance(wanted, Found) else wanted or object(), distance)
        )
    return fits + [_Fit(object(), _MAYBE)] * (len(given) - len(fits))


def _is_vague(wanted: StaticType, argument: StaticType, function: Found, lookup: Lookup) -> bool:
    """Where pointers are read as what they point to, a `char` may be a text."""
    return {wanted, argument} == {"char", "string"} and lookup.workspace.language(
        function.path
    ).types.hides_pointers


def _distance(members: Members, argument: StaticType, wanted: StaticType) -> int:
    if argument is None or wanted is None:
        return _MAYBE
    if argument == "null":
        return _NEVER if wanted in _WIDER and wanted != "string" else _MAYBE
    if wanted == "object":
        return _EXACT if argument == wanted else _ANY_OBJECT
    if isinstance(argument, Found) and isinstance(wanted, Found):
        lineage = [members.identity(type_) for type_ in (argument, *members.lineage(argument))]
        return lineage.index(members.identity(wanted)) if members.identity(wanted) in lineage else _NEVER
    if isinstance(wanted, Found):
        return _NEVER
    if isinstance(argument, Found):
        return _NEVER if wanted.rstrip("?") in _WIDER or wanted.endswith("[]") else _MAYBE
    return _between_names(argument, wanted)


def _between_names(argument: str, wanted: str) -> int:
    steps = [argument, *_WIDER.get(argument, "").split()]
    if wanted in steps:
        return 2 * steps.index(wanted)
    if wanted.endswith("?") and wanted[:-1] in steps:
        return 2 * steps.index(wanted[:-1]) + 1
    is_closed = wanted.rstrip("?") in _WIDER or (wanted.endswith("[]") and not argument.endswith("[]"))
    return _NEVER if is_closed or argument == "object" else _MAYBE


def _beats(ours: list[_Fit], theirs: list[_Fit], is_whole: bool) -> bool:
    """Whether one overload surely suits every argument in which the two differ, and suits it better."""
    differing = [(a, b) for a, b in zip(ours, theirs, strict=True) if a.parameter != b.parameter]
    return (
        is_whole
        and bool(differing)
        and all(
            a.distance < b.distance
            and (a.distance == _EXACT or b.distance != _MAYBE)
            and a.distance != _MAYBE
            for a, b in differing
        )
    )
