"""Groups the callers, tests and callees that the excerpts don't show, and ranks them."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from crg_ci.context.lines.model import Excerpt
from crg_ci.context.neighbours.model import Group, Neighbour, Place
from crg_ci.graph.model import Callee, ChangedSymbol, FileGraph, Site, distinct
from crg_ci.options import Options
from crg_ci.syntax.languages import is_test_path
from crg_ci.syntax.model import FUNCTION_KINDS
from crg_ci.syntax.project import shared_depth

# Tiers, most needed first. Those up to FIRST_CALLER are shown whatever they cost.
BREAKAGE, STALE_CALL, FIRST_CALLER, FIRST_TEST, CALLEE, MORE_CALLERS, TEST_CALLEE, GUESS = range(8)

_MAX_BREAKAGE = 10
_MAX_STALE_CALLS = 8
_MAX_CALLERS = {"outline": 5, "standard": 4, "full": 10}
_MAX_TESTS = {"outline": 2, "standard": 2, "full": 4}
_MAX_CODE = 160
_MAX_SIGNATURE = 240

# The other tiers get a share of the changed lines' size, in characters so that no tokenizer sways the choice.
_SHARE = {"outline": 0.15, "standard": 0.15, "full": 0.6}
_MIN_ALLOWANCE = {"outline": 600, "standard": 600, "full": 2400}
_LABEL_COST = 12


class Candidate(NamedTuple):
    tier: int
    order: int
    group: int
    neighbour: Neighbour


class Ranking(NamedTuple):
    groups: list[Group]
    """With everything left out."""
    ranked: list[Candidate]
    given: Sequence[Excerpt]

    def excerpts(self, count: int) -> tuple[Excerpt, ...]:
        """Those that were ranked, in their order, with the lines that the best candidates add to them."""
        return tuple(self.given)

    def best(self, count: int) -> tuple[Group, ...]:
        chosen = {(candidate.group, candidate.neighbour) for candidate in self.ranked[:count]}
        return tuple(
            group._replace(
                neighbours=tuple(found for found in group.left_out if (index, found) in chosen),
                left_out=tuple(found for found in group.left_out if (index, found) not in chosen),
            )
            for index, group in enumerate(self.groups)
        )


def rank(excerpts: Sequence[Excerpt], visible: Collection[Place], options: Options) -> Ranking:
    groups: list[Group] = []
    candidates = []
    for group, tiers in _groups([excerpt.file for excerpt in excerpts], visible, options):
        # Overloads share their callers.
        if group.left_out and group not in groups[-4:]:
            candidates += [
                Candidate(tier, order, len(groups), neighbour)
                for order, (tier, neighbour) in enumerate(zip(tiers, group.left_out, strict=True))
                if tier is not None
            ]
            groups.append(group)
    changed = sum(len(line.text) for excerpt in excerpts for line in excerpt.lines if line.mark != " ")
    allowance = max(_MIN_ALLOWANCE[options.detail], int(changed * _SHARE[options.detail]))
    ranked = []
    quoted: set[Place] = set()
    for candidate in sorted(candidates):
        neighbour = candidate.neighbour
        if neighbour.via and (neighbour.path, neighbour.row) in quoted:
            continue
        cost = len(neighbour.path) + len(neighbour.within or "") + len(neighbour.code) + _LABEL_COST
        if candidate.tier <= FIRST_CALLER or cost <= allowance:
            ranked.append(candidate)
            quoted.add((neighbour.path, neighbour.row))
            allowance -= cost if candidate.tier > FIRST_CALLER else 0
    return Ranking(groups, ranked, excerpts)


def _groups(
    files: Sequence[FileGraph], visible: Collection[Place], options: Options
) -> Iterator[tuple[Group, list[int | None]]]:
    """Each group, with the tier of each of its neighbours; None for one that is only counted."""
    called: set[Place] = set()
    callee_groups = []
    for file in sorted(files, key=lambda file: is_test_path(file.change.path)):
        path = file.change.path
        stale = {site[:2] for site in file.stale_imports}
        fate = "moved" if file.change.old_path else "deleted"
        yield _broken(
            Group("stale imports", file.change.old_path or path, fate, path, ()), file.stale_imports, options
        )
        moved = f"paths relative to {file.change.old_path}"
        yield _broken(Group("stale imports", moved, "", path, ()), file.stranded_imports, options)
        for symbol in (*file.symbols, *file.lost_exports):
            name = (symbol.previous or symbol.definition).qualified_name
            fate = "removed" if symbol.change == "removed" else f"renamed to {symbol.definition.name}"
            dangling = [site for site in symbol.callers if site.dangling and site[:2] not in stale]
            yield _broken(Group("dangling", name, fate, path, ()), dangling, options)
            yield _callers(symbol, visible, options)
        callees = [
            callee
            for callee in distinct(list(file.callees))
            if (place := (callee.path, callee.definition.row)) not in visible and place not in called
        ]
        called.update((callee.path, callee.definition.row) for callee in callees)
        callee_groups.append(_callees(path, callees))
    yield from callee_groups


def _broken(group: Group, sites: Sequence[Site], options: Options) -> tuple[Group, list[int | None]]:
    tiers = [BREAKAGE if index < _MAX_BREAKAGE else None for index in range(len(sites))]
    return group._replace(left_out=tuple(_neighbour(site, options, is_broken=True) for site in sites)), tiers


def _callers(
    symbol: ChangedSymbol, visible: Collection[Place], options: Options
) -> tuple[Group, list[int | None]]:
    definition = symbol.definition
    is_function = definition.kind in FUNCTION_KINDS
    live = [site for site in symbol.callers if not site.dangling]
    seen = [site for site in live if site[:2] in visible]
    sites = _best_first([site for site in live if site[:2] not in visible], symbol)
    if not any(site[:2] in visible for site in symbol.indirect_tests):
        sites += _best_first(symbol.indirect_tests, symbol)[:1]
    note = (
        "removed" if symbol.change == "removed" else "signature changed" if symbol.signature_changed else ""
    )
    neighbours = tuple(_neighbour(site, options) for site in sites)
    group = Group(
        "callers" if is_function else "users", definition.qualified_name, note, symbol.path, (), neighbours
    )
    return group, list(_tiers(symbol, sites, seen, options))


def _tiers(
    symbol: ChangedSymbol, sites: list[Site], seen: list[Site], options: Options
) -> Iterator[int | None]:
    is_function = symbol.definition.kind in FUNCTION_KINDS
    is_product = not is_test_path(symbol.path)
    has_a_call = any(
        site.call and site.confidence == "resolved" and site.row not in symbol.definition.rows
        for site in seen
    )
    has_a_test = any(site.test for site in seen)
    counts = {True: 0, False: 0}
    for index, site in enumerate(sites):
        counts[site.test] += 1
        is_resolved = site.confidence == "resolved"
        if (
            symbol.signature_changed
            and is_function
            and is_resolved
            and not site.via
            and index < _MAX_STALE_CALLS
        ):
            yield STALE_CALL
        elif index == 0 and is_product and not has_a_call and not site.via:
            yield FIRST_CALLER if is_function else FIRST_TEST
        elif counts[site.test] > (_MAX_TESTS if site.test else _MAX_CALLERS)[options.detail]:
            yield None
        elif not is_resolved:
            yield GUESS
        elif counts[site.test] == 1 and is_product and is_function and not (site.test and has_a_test):
            yield FIRST_TEST
        else:
            yield MORE_CALLERS


def _best_first(sites: Iterable[Site], symbol: ChangedSymbol) -> list[Site]:
    """Sure before possible, calls before mentions, product before tests, new callers before repeats."""
    repeats: dict[object, int] = {}
    keyed = []
    for site in sites:
        caller = (site.path, site.within and site.within.at)
        repeats[caller] = repeats.get(caller, 0) + 1
        is_recursive = site.path == symbol.path and site.row in symbol.definition.rows
        key = (site.confidence != "resolved", not site.call, site.test, is_recursive, repeats[caller])
        keyed.append(((*key, -shared_depth(site.path, symbol.path), site.path, site.row), site))
    return [site for _, site in sorted(keyed, key=lambda pair: pair[0])]


def _neighbour(site: Site, options: Options, is_broken: bool = False) -> Neighbour:
    code = _clipped(site.bare_code if options.strip_comments else site.code, _MAX_CODE)
    if options.detail == "outline" and not is_broken:
        code = ""
    within = site.within.qualified_name if site.within else None
    return Neighbour(
        "tests" if site.test else "callers", site.path, site.row, site.confidence, code, within, site.via
    )


def _callees(path: str, callees: list[Callee]) -> tuple[Group, list[int | None]]:
    neighbours = tuple(
        Neighbour(
            "callees",
            callee.path,
            callee.definition.row,
            callee.confidence,
            _clipped(callee.definition.signature, _MAX_SIGNATURE),
            _owner_unless_spelled(callee),
        )
        for callee in callees
    )
    tier = TEST_CALLEE if is_test_path(path) else CALLEE
    tiers: list[int | None] = [tier if callee.confidence == "resolved" else GUESS for callee in callees]
    return Group("callees", path, "", path, (), neighbours), tiers


def _owner_unless_spelled(callee: Callee) -> str | None:
    owner = callee.definition.qualified_name.rpartition(".")[0]
    return owner if owner not in callee.definition.signature else None


def _clipped(code: str, limit: int) -> str:
    return code if len(code) <= limit else code[: limit - 3].rstrip() + "..."
