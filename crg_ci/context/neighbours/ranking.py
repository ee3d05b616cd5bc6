"""One ranking of all that an excerpt lacks: by the odds that it holds the fault, for what it costs."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from crg_ci.context.lines.model import Excerpt, Line
from crg_ci.context.neighbours.discretion import Discretion
from crg_ci.context.neighbours.model import Claim, Claims, Group, Need, Neighbour, Place, Spare
from crg_ci.context.neighbours.odds import odds
from crg_ci.context.neighbours.references import broken_groups, callee_group, caller_group
from crg_ci.context.neighbours.related import related_groups
from crg_ci.context.neighbours.scope import is_inline
from crg_ci.graph.changes.rows import Rows
from crg_ci.options import Options
from crg_ci.syntax.languages import is_test_path

# Sizes are in characters, so that no tokenizer sways the choice.
_SHARE = {"outline": 0.15, "standard": 0.15, "full": 0.6}
_MIN_ALLOWANCE = {"outline": 600, "standard": 600, "full": 2400}
_LABEL_COST = 12
_HEADING_COST = 20
_LINE_COST = 8
_LEAST_WORTH = 0.0


class Candidate(NamedTuple):
    claim: Claim
    home: int
    """The number of a neighbour's group, or of the excerpt that spare lines belong in."""
    item: Neighbour | Spare


class Ranking(NamedTuple):
    given: Sequence[Excerpt]
    groups: list[Group]
    """With everything left out."""
    ranked: list[Candidate]

    def excerpts(self, count: int) -> tuple[Excerpt, ...]:
        """Those that were ranked, in their order, with the lines that the best candidates add to them."""
        extra: dict[int, list[Line]] = {}
        for _, home, item in self.ranked[:count]:
            if isinstance(item, Spare):
                extra.setdefault(home, []).extend(Line(" ", row, text) for row, text in item.lines)
        return tuple(
            _widened(excerpt, extra[number]) if number in extra else excerpt
            for number, excerpt in enumerate(self.given)
        )

    def best(self, count: int) -> tuple[Group, ...]:
        chosen = {(home, item) for _, home, item in self.ranked[:count]}
        inline = {
            (self.given[home].file.change.path, row)
            for home, item in chosen
            if isinstance(item, Spare)
            for row, _ in item.lines
        }
        quoted = inline | {(item.path, item.row) for _, item in chosen if isinstance(item, Neighbour)}
        groups = []
        for number, group in enumerate(self.groups):
            shown = tuple(found for found in group.left_out if (number, found) in chosen)
            if shown or group.is_counted:
                left_out = tuple(found for found in group.left_out if (found.path, found.row) not in quoted)
                groups.append(group._replace(neighbours=shown, left_out=left_out))
        return tuple(groups)


def rank(excerpts: Sequence[Excerpt], visible: Collection[Place], options: Options) -> Ranking:
    groups, candidates = gather(excerpts, visible, options)
    changed = sum(len(line.text) for excerpt in excerpts for line in excerpt.lines if line.mark in "+-~")
    allowance = max(_MIN_ALLOWANCE[options.detail], int(changed * _SHARE[options.detail]))

    def worth(candidate: Candidate) -> float:
        return odds(candidate.claim.kind, candidate.claim.evidence) / _cost(candidate.item)

    candidates.sort(
        key=lambda each: (each.claim.need, -worth(each) if each.claim.need == Need.OPTIONAL else 0)
    )
    ranked, taken, opened = [], set(visible), set()
    discretion = Discretion(excerpt.file.change for excerpt in excerpts)
    for candidate in candidates:
        claim, home, item = candidate
        if isinstance(item, Spare):
            path = excerpts[home].file.change.path
            item = item._replace(lines=tuple(line for line in item.lines if (path, line[0]) not in taken))
            places, cost = {(path, row) for row, _ in item.lines}, _cost(item)
        else:
            places, cost = {(item.path, item.row)}, _cost(item)
            cost += 0 if home in opened else _HEADING_COST + len(groups[home].subject)
        if claim.need == Need.OPTIONAL:
            if places <= taken or cost > allowance or worth(candidate) < _LEAST_WORTH:
                continue
            if claim.cause and not discretion.allows(claim.cause):
                continue
            allowance -= cost
        ranked.append(Candidate(claim, home, item))
        taken |= places
        if isinstance(item, Neighbour):
            opened.add(home)
    return Ranking(excerpts, groups, ranked)


def gather(
    excerpts: Sequence[Excerpt], visible: Collection[Place], options: Options
) -> tuple[list[Group], list[Candidate]]:
    printed = [_printed_rows(excerpt) for excerpt in excerpts]
    candidates = [
        Candidate(spare.claim, number, spare)
        for number, excerpt in enumerate(excerpts)
        for spare in excerpt.spare
        if spare.changed_at in printed[number]
    ]
    groups: list[Group] = []
    for group, claims in _groups(list(zip(excerpts, printed, strict=True)), visible, options):
        # Overloads share their callers.
        if group.left_out and group not in groups[-4:]:
            pairs = zip(claims, group.left_out, strict=True)
            candidates += [Candidate(claim, len(groups), neighbour) for claim, neighbour in pairs if claim]
            groups.append(group)
    return groups, candidates


def _groups(
    excerpts: list[tuple[Excerpt, Rows]], visible: Collection[Place], options: Options
) -> Iterator[Claims]:
    """In the order in which they are printed. Folded lines bring in only what they may have missed."""
    excerpts.sort(key=lambda pair: is_test_path(pair[0].file.change.path))
    broken = [claims for excerpt, _ in excerpts for claims in broken_groups(excerpt.file, options)]
    yield from broken
    taken = {*visible, *((found.path, found.row) for group, _ in broken for found in group.left_out)}
    told = frozenset(taken)
    related = [
        related
        for excerpt, printed in excerpts
        for related in excerpt.file.related
        if not is_inline(related)
        and (related.relation not in ("uses", "definitions") or related.changed_at in printed)
    ]
    related.sort(key=lambda found: _ORDER.index(found.relation))
    yield from related_groups(related, taken, options)
    for excerpt, _ in excerpts:
        for symbol in excerpt.file.symbols:
            yield caller_group(symbol, told, options)
    known = set(visible)
    for excerpt, _ in excerpts:
        yield callee_group(excerpt.file.change.path, excerpt.file.callees, known)


_ORDER = ("twins", "leftovers", "siblings", "mentions", "uses", "definitions")


def _printed_rows(excerpt: Excerpt) -> Rows:
    """Those of its changed lines. An outline stands for all of them."""
    if excerpt.is_outline:
        return Rows([range(1 << 31)])
    runs: list[range] = []
    for row in sorted({line.row for line in excerpt.lines if line.mark in "+-"}):
        start = runs.pop().start if runs and runs[-1].stop == row else row
        runs.append(range(start, row + 1))
    return Rows(runs)


def _cost(item: Neighbour | Spare) -> int:
    if isinstance(item, Spare):
        return _LINE_COST // 2 + sum(len(text.strip()) + _LINE_COST for _, text in item.lines)
    return len(item.path) + len(item.within or "") + len(item.code) + _LABEL_COST


def _widened(excerpt: Excerpt, lines: list[Line]) -> Excerpt:
    merged = sorted((*excerpt.lines, *lines), key=lambda line: line.order)
    return excerpt._replace(lines=tuple(merged))
