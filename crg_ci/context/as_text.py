"""Writes the context as text. docs/context.md describes the format."""

from collections import Counter
from collections.abc import Iterator, Sequence

from crg_ci.context.model import Document, Excerpt, Group, Neighbour, Piece
from crg_ci.text import printable

LEGEND = "Change to review: + added, - removed, @N skips to line N of the new file."
OUTLINE_LEGEND = "Outline of a change: + added, - removed, ~ modified definition, after its line number."

_HEADINGS = {
    "callers": "Callers of {}",
    "users": "Users of {}",
    "dangling": "BROKEN: still referring to {}",
    "stale imports": "BROKEN: still importing {}",
    "callees": "Called by the change",
}
_NOUNS = {
    "callers": "caller",
    "users": "user",
    "dangling": "broken reference",
    "stale imports": "broken import",
    "callees": "callee",
}
_MAX_NAMES = 6


def legend(document: Document) -> str:
    return OUTLINE_LEGEND if document.detail == "outline" else LEGEND


def write(document: Document) -> tuple[str, list[Piece]]:
    pieces = list(_pieces(document)) if document.excerpts else []
    return "".join(piece.text for piece in pieces), pieces


def _pieces(document: Document) -> Iterator[Piece]:
    yield Piece(legend(document) + "\n", "framing")
    for excerpt in document.excerpts:
        yield from _excerpt(excerpt)
    heading = None
    for group in document.groups:
        if group.neighbours:
            if heading != (heading := _heading(group)) or group.relation != "callees":
                yield Piece(heading, "framing", group.owner)
            yield from (Piece(_neighbour(found), found.role, group.owner) for found in group.neighbours)
            if group.left_out and group.relation != "callees":
                yield Piece(_more(group), "framing", group.owner)
    notes = [*_left_out(document.groups), *_untested(document.untested), *document.notes]
    if notes:
        yield Piece("## Notes\n" + "".join(printable(note) + "\n" for note in notes), "framing")


def _excerpt(excerpt: Excerpt) -> Iterator[Piece]:
    path = excerpt.file.change.path
    notes = f" ({'; '.join(excerpt.notes)})" if excerpt.notes else ""
    yield Piece(f"## {printable(path)}{notes}\n", "framing", path)
    for run in excerpt.runs():
        if excerpt.is_outline:
            yield Piece(f"{run[0].row + 1} {run[0].mark}{run[0].text}\n", "changed", path)
            continue
        yield Piece(f"@{run[0].row + 1}\n", "framing", path)
        for line in run:
            if line.mark == " ":
                yield Piece(f" {line.text}\n" if line.text else "\n", "scope", path)
            else:
                yield Piece(f"{line.mark}{line.text}\n", "changed", path)


def _heading(group: Group) -> str:
    note = f" ({group.note})" if group.note else ""
    return f"## {printable(_HEADINGS[group.relation].format(group.subject) + note)}\n"


def _neighbour(neighbour: Neighbour) -> str:
    label = f"{neighbour.path}:{neighbour.row + 1}"
    if neighbour.within:
        label += f" in {neighbour.within}"
    if neighbour.via:
        label += f" via {neighbour.via}"
    if neighbour.confidence == "possible":
        label += " (possible)"
    return printable(f"{label}: {neighbour.code}" if neighbour.code else label) + "\n"


def counted(group: Group) -> list[Neighbour]:
    """What is left out of a group. A test that is two calls away is no caller, so it isn't counted as one."""
    return [neighbour for neighbour in group.left_out if not neighbour.via]


def _more(group: Group) -> str:
    rest = counted(group)
    if not rest:
        return ""
    tests = sum(neighbour.role == "tests" for neighbour in rest)
    guesses = sum(neighbour.confidence == "possible" for neighbour in rest)
    shares = ", ".join(
        f"{count} {what}" for count, what in ((tests, "in tests"), (guesses, "possible")) if count
    )
    return _count(len(rest), f"more {_NOUNS[group.relation]}") + (f" ({shares})\n" if shares else "\n")


def _left_out(groups: Sequence[Group]) -> Iterator[str]:
    """One line for the callees, and for the groups of which nothing is shown."""
    silent = [
        group for group in groups if counted(group) and (group.relation == "callees" or not group.neighbours)
    ]
    silent.sort(key=lambda group: group.relation not in ("dangling", "stale imports"))
    named = [group for group in silent if group.relation != "callees"][:_MAX_NAMES]
    parts = [f"{_count(len(counted(group)), _NOUNS[group.relation])} of {group.subject}" for group in named]
    others: Counter[str] = Counter()
    for group in silent:
        if group not in named:
            others["callee" if group.relation == "callees" else "other reference"] += len(counted(group))
    parts += [_count(count, noun) for noun, count in others.items()]
    if parts:
        yield f"Left out: {', '.join(parts)}."


def _untested(names: Sequence[str]) -> Iterator[str]:
    if names:
        rest = f" and {len(names) - _MAX_NAMES} more" if len(names) > _MAX_NAMES else ""
        yield f"No test refers within two calls to: {', '.join(names[:_MAX_NAMES])}{rest}."


def _count(count: int, noun: str) -> str:
    return f"{count} {noun}" + ("" if count == 1 else "s")
