"""Writes the repeated edits of some excerpts: each rule once, with the places where it applies."""

from collections.abc import Iterable, Iterator

from crg_ci.context.lines.model import Excerpt, Rule
from crg_ci.context.lines.write import numbers
from crg_ci.context.lines.write_lists import by_folder
from crg_ci.context.pieces import Piece, dump, given
from crg_ci.text import one_line, printable


def rules_as_text(excerpts: Iterable[Excerpt]) -> Iterator[Piece]:
    for rule, places in _places(excerpts).items():
        heading = f"## Repeated edit: {rule.wording}" + (", for example" if rule.is_example else "")
        text = "".join(one_line(line) + "\n" for line in (heading, *_marked(rule), "At these lines:"))
        yield Piece(text, "changed", next(iter(places)))
        entries = ((path, path, f":{','.join(map(numbers, spans))}") for path, spans in places.items())
        yield from by_folder(entries, "changed")


def rules_as_json(excerpts: Iterable[Excerpt]) -> list[dict[str, object]]:
    return [
        given(
            rule=rule.wording,
            **{"example" if rule.is_example else "lines": _marked(rule)},
            at={printable(path): ",".join(map(numbers, spans)) for path, spans in places.items()},
        )
        for rule, places in _places(excerpts).items()
    ]


def rules_json_pieces(excerpts: Iterable[Excerpt]) -> Iterator[Piece]:
    for rule, places in _places(excerpts).items():
        yield Piece(dump([rule.wording, *_marked(rule)]), "changed", next(iter(places)))
        for path, spans in places.items():
            yield Piece(dump({printable(path): ",".join(map(numbers, spans))}), "changed", path)


def _marked(rule: Rule) -> list[str]:
    return [*(f"-{line}" for line in rule.removed), *(f"+{line}" for line in rule.added)]


def _places(excerpts: Iterable[Excerpt]) -> dict[Rule, dict[str, list[range]]]:
    """A rule for single lines has its adjacent places joined. One for a block has each block's first row."""
    found: dict[Rule, dict[str, list[range]]] = {}
    for excerpt in excerpts:
        for line in excerpt.lines:
            for rule in line.fold.rules if line.fold else ():
                spans = found.setdefault(rule, {}).setdefault(excerpt.file.change.path, [])
                joins = rule.is_example and spans and spans[-1].stop == line.row
                spans.append(range(spans.pop().start if joins else line.row, line.row + 1))
    return found
