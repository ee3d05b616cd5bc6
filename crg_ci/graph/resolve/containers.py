"""Collections, tuples and generic types, and what is taken out of them."""

from crg_ci.graph.resolve.lookup import Lookup
from crg_ci.graph.resolve.values import FOREIGN, UNKNOWN, Found, Many, Value, Values, merge
from crg_ci.syntax.model import Collection, Element, Generic, Member, Name, Results, Unpacked


def evaluate(
    lookup: Lookup, path: str, expression: Generic | Element | Collection | Results | Unpacked
) -> Values:
    match expression:
        case Generic():
            return _generic(lookup, path, expression)
        case Element():
            return merge(_elements(lookup, value) for value in lookup.values(path, expression.of))
        case Collection():
            return (Many(lookup.values(path, expression.element)),)
        case Results():
            places = tuple(lookup.values(path, one) for one in expression.types)
            return (Many(merge(places), places),)
        case Unpacked():
            return merge(_at_place(value, expression.place) for value in lookup.values(path, expression.call))


def _generic(lookup: Lookup, path: str, generic: Generic) -> Values:
    base, arguments = generic
    name, types = base.name if isinstance(base, Name | Member) else "", lookup.workspace.language(path).types
    if name in types.transparent_types:
        chosen = arguments if name == "Union" else arguments[:1]
        return merge(lookup.values(path, argument) for argument in chosen) or (UNKNOWN,)
    results: list[Values] = []
    for value in lookup.values(path, base):
        if value is FOREIGN and arguments:
            places = tuple(lookup.values(path, argument) for argument in arguments)
            results.append((Many(merge(places), places if name in types.tuples else ()),))
        elif isinstance(value, Found) and not isinstance(value.binding.value, Collection):
            results.append((value,))
        else:
            results.append(_elements(lookup, value))
    return merge(results)


def _elements(lookup: Lookup, value: Value) -> Values:
    if isinstance(value, Many):
        return value.elements
    if isinstance(value, Found) and isinstance(value.binding.value, Collection):
        return lookup.values(value.path, value.binding.value.element)
    return (UNKNOWN,)


def _at_place(value: Value, place: int) -> Values:
    return value.places[place] if isinstance(value, Many) and place < len(value.places) else (UNKNOWN,)
