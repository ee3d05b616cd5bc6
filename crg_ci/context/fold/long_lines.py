"""Folds a long line down to the words that changed, and enough around them."""

from collections.abc import Iterator, Sequence

from crg_ci.context.fold.arrivals import IsSecret
from crg_ci.context.fold.pairs import Edited, Span, differences, edited_lines, take_out
from crg_ci.context.fold.sheet import SENTENCE_COST, Sheet, cost
from crg_ci.context.lines.model import Fold

_LONG = 140
_AROUND = 24
"""Characters on either side of a change, and then up to the end of a word."""
_LONG_ROW = 40
"""In a file without a grammar. Such a row is read by itself, and needs no rows around it."""
_AROUND_IN_A_ROW = 6
_FEWEST_CUT = 16
_LONGEST_WORD = 16
_LABEL = 48
"""A line's start tells which row of a table or which paragraph it is."""
_CUT = "…"
_NOTE = f"{_CUT} in a - line is as in its + line"


def fold_long_lines(sheet: Sheet, is_secret: IsSecret) -> None:
    shortest = _LONG if sheet.file.language else _LONG_ROW
    if not any(len(line) >= shortest for hunk in sheet.hunks if hunk.new for line in sheet.removed(hunk)):
        return
    told, rows = [], []
    for line in edited_lines(sheet):
        old, new = line.old, line.new
        if (
            len(old.strip()) < shortest
            or old == new
            or any(_CUT in (text[:1], text[-1:]) for text in (old, new))
        ):
            continue
        spans = differences(old, new)
        if _tell(line, spans, is_secret):
            told.append(line)
        elif (
            not sheet.file.language
            and (shortened := _shortened(old, spans))
            and not (line.is_wrapped_anew() or line.holds_secret(is_secret))
        ):
            told.append(line)
            old_rows, new_rows = range(line.old_row, line.old_row + 1), range(line.row, line.row + 1)
            rows.append(
                line.hunk._replace(old=old_rows, new=new_rows, stands_alone=True, shortened=shortened)
            )
    if cost(sheet.removed(row)[0] for row in rows) - cost(row.shortened for row in rows) > 2 * cost([_NOTE]):
        sheet.notes.append(_NOTE)
    else:
        rows = [row._replace(shortened="") for row in rows]
    if told:
        take_out(sheet, told)
        sheet.hunks = sorted([*sheet.hunks, *rows], key=lambda hunk: (hunk.new.start, hunk.new.stop))


def _shortened(old: str, spans: Sequence[tuple[Span, Span]]) -> str:
    """The new row is printed whole, so the old one needs only what differs."""
    start, stop = spans[0][0][0] - _AROUND_IN_A_ROW, spans[-1][0][1] + _AROUND_IN_A_ROW
    start, stop = _word_end(old, start, -1), _word_end(old, stop, 1)
    start = start if old[:start].strip() else 0
    is_shorter = len(old.strip()) - len(old[start:stop].strip()) >= max(_FEWEST_CUT, len(old) // 4)
    return _cut(old, (start, stop)) if is_shorter else ""


def _tell(line: Edited, changes: Sequence[tuple[Span, Span]], is_secret: IsSecret) -> bool:
    old, new = line.old, line.new
    if len(old.strip()) < _LONG:
        return False
    spans = list(_with_surroundings(old, changes))
    fragments = tuple((_cut(old, was), _cut(new, now)) for was, now in spans)
    sentence = "long line, changed only here"
    if spans[0][0][0] > 2 * _LABEL:
        sentence = f"long line that starts `{old.lstrip()[:_LABEL]}{_CUT}`, changed only here"
    if any(
        old.find(old[start:stop]) != start or old.rfind(old[start:stop]) != start
        for (start, stop), _ in spans
    ):
        sentence += f" (from character {', '.join(str(start + 1) for (start, _), _ in spans)})"
    told = SENTENCE_COST // 2 + cost([sentence, *(text for pair in fragments for text in pair)])
    if 5 * told > 3 * cost((old, new)) or line.holds_secret(is_secret):
        return False
    rows, old_rows = range(line.row, line.row + 1), range(line.old_row, line.old_row + 1)
    line.sheet.tell(sentence, Fold("long line", rows, old_rows, fragments=fragments))
    return True


def _with_surroundings(old: str, spans: Sequence[tuple[Span, Span]]) -> Iterator[tuple[Span, Span]]:
    """Changes whose surroundings meet are one."""
    last: tuple[Span, Span] | None = None
    for (start, stop), (new_start, new_stop) in spans:
        first, end = _word_end(old, start - _AROUND, -1), _word_end(old, stop + _AROUND, 1)
        was, now = (first, end), (new_start - (start - first), new_stop + (end - stop))
        if last and first <= last[0][1] + _AROUND:
            was, now = (last[0][0], was[1]), (last[1][0], now[1])
        elif last:
            yield last
        last = was, now
    if last:
        yield last


def _word_end(line: str, at: int, step: int) -> int:
    """The nearest in that direction. A few last characters aren't worth cutting off."""
    if (at if step < 0 else len(line) - at) <= _LONGEST_WORD // 2:
        return 0 if step < 0 else len(line)
    for end in range(at, at + step * 2 * _LONGEST_WORD, step):
        if not (0 < end < len(line) and line[end - 1 : end + 1].isalnum()):
            return end
    return at


def _cut(line: str, span: Span) -> str:
    start, stop = span
    return _CUT * (start > 0) + line[start:stop] + _CUT * (stop < len(line))
