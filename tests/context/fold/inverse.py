"""Rebuilds the new files from the old tree and a folded context, with none of the code that wrote it.

It goes by the sentences alone, as a reader has to. A reformatted stretch comes back as its old lines.
"""

import json
import re
from collections import Counter, defaultdict
from typing import NamedTuple

SPAN = r"(\d+)(?:-(\d+))?"
BLOCK = re.compile(
    rf"(?P<verb>moved from|copied from|added, the same as the new) (?:(?:old )?lines |(?P<path>.+?):){SPAN}"
    r"(?:, (?P<shift>(?:in|de)dented by \d+ \w+))?(?: \(.*\))?(?:, with [a-z ]+)?"
)


BY_LINE = re.compile(r"copied line by line from (.+):([\d,-]+)(?:, with [a-z ]+)?")
REORDERED = re.compile(rf"old lines {SPAN}, (?:sorted|in the order ([\d,-]*\d))(?:, with [a-z ]+)?")


class Reformatted(NamedTuple):
    """Stands for `count` new lines, or for all of them."""

    old: list
    count: int | None


class File:
    """What a context says of one file. Rows count from 0, in the new file."""

    def __init__(self):
        self.notes = []
        self.removed = defaultdict(list)
        self.added = {}
        self.unchanged = {}
        self.folds = defaultdict(list)
        self.rules = defaultdict(list)

    def add_lines(self, row, lines):
        for line in lines:
            if line[:1] == "-":
                self.removed[row].append(line[1:])
            else:
                (self.added if line[:1] == "+" else self.unchanged)[row] = line[1:]
                row += 1
        return row


def lines_of(data):
    """As the context spells them."""
    lines = data.decode("utf-8-sig", "backslashreplace").replace("\r\n", "\n").split("\n")
    breaks = r"[\r\v\f\x08\x1b-\x1e\x85\u2028\u2029]"
    lines = [re.sub(breaks, lambda found: found[0].encode("unicode_escape").decode(), line) for line in lines]
    return lines[:-1] if lines[-1] == "" else lines


def rebuild(context, read_old):
    """By path: the new lines, or None for a deleted file. `read_old` gives the bytes at a path."""
    files = defaultdict(File)
    for text in [context] if isinstance(context, str) else context:
        (_read_json if text.startswith("{") else _read_text)(text, files)
    rebuilt = {}
    for path, file in sorted(files.items()):
        rebuilt[path] = None
        if not any(note.startswith("deleted") for note in file.notes):
            rebuilt[path] = _Rebuilding(path, files, read_old).lines()
    return rebuilt


def compared(rebuilt, actual):
    """Asserts that the lines are the actual ones, and gives each reformatted stretch, old and new."""
    stretches, row = [], 0
    for item in rebuilt:
        if isinstance(item, Reformatted):
            stop = len(actual) if item.count is None else row + item.count
            stretches.append((item.old, actual[row:stop]))
            row = stop
        else:
            assert row < len(actual) and _fits(item, actual[row]), (row + 1, item, actual[row : row + 1])
            row += 1
    assert row == len(actual), f"{row} lines of {len(actual)}"
    for old, new in stretches:
        assert _letters(old) == _letters(new), (old, new)
    return stretches


def _letters(lines):
    return re.sub(r"""[\s"'\\,;()/-]""", "", "".join(lines))


def _fits(printed, line):
    parts = re.split(r"\[masked \d+\]", printed)
    return printed == line or (len(parts) > 1 and re.fullmatch(".*".join(map(re.escape, parts)), line))


def _is_part(printed, line):
    """A removed line may be shortened at either end."""
    pattern = re.sub("^…|…$", ".+", re.escape(printed))
    return _fits(printed, line) or re.fullmatch(pattern, line)


def _rows(first, last):
    return range(int(first) - 1, int(last or first))


def _add_rule(files, wording, lines, places):
    for path, spans in places.items():
        for span in re.findall(SPAN, spans):
            for row in _rows(*span):
                files[path].rules[row].append((wording, lines))


def _read_json(text, files):
    def escaped(line):
        return (lines_of(line.encode() + b" ") or [" "])[0][:-1]

    context = json.loads(text)
    for rule in context.get("repeated", ()):
        _add_rule(files, rule["rule"], list(map(escaped, rule.get("lines", ()))), rule["at"])
    for entry in context["files"]:
        file = files[entry["path"]]
        file.notes = entry.get("notes", [])
        for hunk in entry["hunks"]:
            file.add_lines(hunk["line"] - 1, map(escaped, hunk["lines"]))
        for fold in entry.get("folds", ()):
            parts = [escaped(part[side]) for part in fold.get("parts", ()) for side in ("old", "new")]
            rows = _rows(fold["line"], fold.get("last_line"))
            file.folds[rows.start].append((rows, fold["note"], parts))


def _read_text(text, files):
    for section in re.split(r"(?m)^## ", text)[1:]:
        heading, *body = section.split("\n")[:-1]
        if body and re.match(r".+:\d+\b", body[0]) and body[0][0] not in " +-@":
            continue  # Quoted neighbours, whose heading may end in a note as a file's does.
        if heading.startswith("Repeated edit: "):
            at = body.index("At these lines:")
            places = dict(entry.rsplit(":", 1) for entry in _listed(body[at + 1 :]))
            lines = [line for line in body[:at] if line[:1] in "+-"]
            _add_rule(
                files, heading.removeprefix("Repeated edit: ").removesuffix(", for example"), lines, places
            )
        elif found := re.fullmatch(
            r"\d+ files \((?:moved from (.*?/) to (.*?/)(?:; |(?=\))))?(.*)\):", heading
        ):
            was, now = ((folder or "").removeprefix("./") for folder in found.group(1, 2))
            for name in _listed(body):
                files[now + name].notes = [f"renamed from {was}{name}", *found[3].split("; ")]
        elif found := re.fullmatch(
            r"(.+?) \(((?:new|deleted|renamed|mode|now|only|bytes)\b.*|… in a .*)\)", heading
        ):
            files[found[1]].notes = found[2].split("; ")
            if not found[2].startswith("deleted"):
                _read_body(files[found[1]], body)
        elif body and re.match(r"@\d", body[0]):
            _read_body(files[heading], body)


def _listed(lines):
    for line in lines:
        found = re.fullmatch(r" in (\S+/): (.*)", line)
        yield from [found[1] + name for name in found[2].split(" ")] if found else [line[1:]]


def _read_body(file, body):
    row, parts = 0, None
    for line in body:
        if found := re.fullmatch(rf"@{SPAN}(?: (.*))?", line):
            rows = _rows(found[1], found[2])
            row, parts = rows.start, [] if (found[3] or "").startswith("long line") else None
            if found[3]:
                file.folds[row].append((rows, found[3], parts))
        elif parts is not None:
            parts.append(line[1:])
        else:
            row = file.add_lines(row, [line])


def _shifted(line, wording):
    if not (wording and line.strip()):
        return line
    way, count, unit = re.fullmatch(r"(in|de)dented by (\d+) (tab|space)s?", wording).groups()
    amount = ("\t" if unit == "tab" else " ") * int(count)
    assert way == "in" or line.startswith(amount), (line, wording)
    return amount + line if way == "in" else line.removeprefix(amount)


def _by_rules(line, wordings):
    table = []
    for wording in wordings:
        if wording == "whitespace at the end of the line is removed":
            return line.rstrip(" \t")
        if levels := re.fullmatch(
            r"each level of indentation was (\d+) (\w+) and is now (\d+) (\w+)", wording
        ):
            old, new = (int(levels[n]) * ("\t" if "tab" in levels[n + 1] else " ") for n in (1, 3))
            return re.sub(f"^(?:{old})+", lambda found: found[0].replace(old, new), line)  # noqa: B023
        table += re.findall(r"`([^`]+)` (?:becomes `([^`]+)`|is removed)(?: \((with any|inside))?", wording)
    return _reworded(line, sorted(table, key=lambda rule: -len(rule[0])))


def _reworded(line, table):
    def splits_a_word(at):
        return at and re.fullmatch(r"\w\w", line[at - 1 : at + 1])

    result, at = "", 0
    while at < len(line):
        text, stop = line[at], at + 1
        for old, new, kind in table:
            is_whole = not (splits_a_word(at) or splits_a_word(at + len(old)))
            if line.startswith(old, at) and (kind == "inside" or (is_whole and not kind)):
                text, stop = new, at + len(old)
                break
            if kind == "with any" and not splits_a_word(at) and (call := _call(line, at, old)):
                arguments = [_reworded(argument, table) for argument in call[0]]
                text, stop = re.sub(r"\$(\d)", lambda n: arguments[int(n[1]) - 1], new), call[1]  # noqa: B023
                break
        result, at = result + text, stop
    return result


def _call(line, at, form):
    """The arguments and the end of a call of that form."""
    head = form[: form.index("$1")]
    if not line.startswith(head, at):
        return None
    arguments, depth, at = [""], 0, at + len(head)
    for token in re.findall(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|, |.""", line[at:]):
        at += len(token)
        depth += (token in ("(", "[", "{")) - (token in (")", "]", "}"))
        if depth < 0:
            return (arguments, at) if (len(arguments), token) == (form.count("$"), form[-1]) else None
        if token == ", " and not depth:
            arguments.append("")
        else:
            arguments[-1] += token
    return None


def _by_fragments(line, sentence, parts):
    columns = re.search(r"\(from character ([\d, ]+)\)$", sentence)
    edits = []
    for index, (old, new) in enumerate(zip(parts[::2], parts[1::2], strict=True)):
        start, stop = old.startswith("…"), -1 if old.endswith("…") else None
        old, new = old[start:stop], new[start:stop]
        at = int(columns[1].split(", ")[index]) - 1 if columns else line.index(old)
        assert line.startswith(old, at) and (columns or line.rindex(old) == at), old
        edits.append((at, old, new))
    for at, old, new in reversed(edits):
        line = line[:at] + new + line[at + len(old) :]
    return line


class _Source:
    """Lines that are taken in turn."""

    def __init__(self, lines, rows, shift=None):
        self.lines, self.at, self.stop, self.shift = lines, rows.start, rows.stop, shift

    def take(self, count=1):
        assert self.at + count <= self.stop, "the old lines have run out"
        self.at += count
        return self.lines[self.at - count : self.at]

    def starts_with(self, lines):
        ahead = self.lines[self.at : min(self.at + len(lines), self.stop)]
        return len(ahead) == len(lines) and all(map(_is_part, lines, ahead))


class _Rebuilding:
    def __init__(self, path, files, read_old):
        self.path, self.files, self.file, self.read_old = path, files, files[path], read_old
        renamed = (note[13:] for note in self.file.notes if note.startswith("renamed from "))
        self.old = [] if "new" in self.file.notes else lines_of(read_old(next(renamed, path)))
        self.new, self.row, self.own = [], 0, _Source(self.old, range(len(self.old)))
        self.shifts = {
            row: found[1]
            for folds in self.file.folds.values()
            for rows, sentence, _ in folds
            if (found := re.match(r"(?:only )?((?:in|de)dented by \d+ \w+)", sentence))
            for row in rows
        }

    def lines(self):
        if "only reformatted" in self.file.notes:
            return [Reformatted(self.old, None)]
        own, file = self.own, self.file
        last = max([-1, *file.added, *file.folds, *file.rules, *file.removed])
        while self.row <= last or own.at < own.stop:
            self._remove(own)
            if self.row < last or own.at < own.stop or self._is_added():
                self._next(own, may_open_block=True)
            else:
                break
        return self.new

    def _is_added(self):
        folds = (sentence for _, sentence, _ in self.file.folds.get(self.row, ()))
        return (
            self.row in self.file.added
            or any(BLOCK.match(each) or BY_LINE.match(each) for each in folds)
            or self._whole_lines("+")
        )

    def _whole_lines(self, mark):
        """The rules at this row that add lines, or that only remove some."""
        rules = (
            lines for wording, lines in self.file.rules.get(self.row, ()) if wording.startswith("the same")
        )
        return [lines for lines in rules if lines[-1][0] == mark]

    def _remove(self, source):
        """Printed, moved away or by rule: at one row, these may come in any order."""
        printed = list(self.file.removed.get(self.row, ()))
        if any(REORDERED.fullmatch(sentence) for _, sentence, _ in self.file.folds.get(self.row, ())):
            return
        by_rule = [[line[1:] for line in lines] for lines in self._whole_lines("-")]
        sentences = (sentence for _, sentence, _ in self.file.folds.get(self.row, ()))
        found = (re.fullmatch(rf"old lines {SPAN} moved to .+", sentence) for sentence in sentences)
        moved = {int(each[1]) - 1: len(_rows(*each.groups())) for each in found if each}
        while printed or by_rule or moved:
            if source.at in moved:
                source.take(moved.pop(source.at))
            elif lines := next(filter(source.starts_with, by_rule), None):
                source.take(len(lines))
                by_rule.remove(lines)
            else:
                assert printed and source.starts_with(printed[:1]), (self.path, self.row + 1, printed, moved)
                source.take()
                printed.pop(0)

    def _emit(self, lines):
        for line in lines:
            shown = self.file.unchanged.get(self.row, line)
            assert _fits(shown.rstrip(), line.rstrip()) or "unchanged characters" in shown, (shown, line)
            self.new.append(line)
            self.row += 1

    def _next(self, source, may_open_block):
        for rows, sentence, parts in self.file.folds.get(self.row, ()):
            if found := BY_LINE.fullmatch(sentence):
                return self._by_line(rows, found[1], found[2])
            if found := REORDERED.fullmatch(sentence):
                return self._reordered(rows, source, _rows(found[1], found[2]), found[3])
            if (block := BLOCK.fullmatch(sentence)) and may_open_block:
                return self._block(rows, block)
            if found := re.fullmatch(rf"only reformatted(?:, from old lines? {SPAN})?", sentence):
                assert not found[1] or int(found[1]) - 1 == source.at
                old = source.take(len(_rows(*found.groups()) if found[1] else rows))
                self.new.append(Reformatted(old, len(rows)))
                self.row = rows.stop
                return None
            if sentence.startswith("long line"):
                return self._emit([_by_fragments(source.take()[0], sentence, parts)])
        return self._emit(self._plain(source))

    def _plain(self, source):
        if self.row in self.file.added:
            return [self.file.added[self.row]]
        for lines in self._whole_lines("+"):
            removed = [line[1:] for line in lines if line[0] == "-"]
            assert source.take(len(removed)) == removed
            return [line[1:] for line in lines if line[0] == "+"]
        wordings = [each for each, _ in self.file.rules.get(self.row, ()) if not each.startswith("the same")]
        line = _shifted(source.take()[0], self.shifts.get(self.row) if source is self.own else source.shift)
        return [_by_rules(line, wordings)]

    def _by_line(self, rows, path, spans):
        old = lines_of(self.read_old(path))
        lines = [old[row] for span in re.findall(SPAN, spans) for row in _rows(*span)]
        source = _Source(lines, range(len(lines)))
        while self.row < rows.stop:
            self._emit(self._plain(source))
        assert source.at == source.stop, (self.path, rows)

    def _reordered(self, rows, own, there, order):
        assert own.at == there.start
        kept = Counter(own.take(len(there)))
        kept.subtract(line for row in rows for line in self.file.removed.get(row, ()))
        lines = [self.old[row] for span in re.findall(SPAN, order or "") for row in _rows(*span)]
        lines = lines or sorted(kept.elements())
        assert Counter(lines) == kept
        source = _Source(lines, range(len(lines)))
        while self.row < rows.stop:
            self._emit(self._plain(source))
        assert source.at == source.stop, (self.path, rows)

    def _block(self, rows, block):
        there, path = _rows(block[3], block[4]), block["path"]
        if block["verb"].startswith("added"):
            lines = {row: self.files[path or self.path].added[row] for row in there}
            source = _Source(list(lines.values()), range(len(there)), block["shift"])
        else:
            source = _Source(lines_of(self.read_old(path)) if path else self.old, there, block["shift"])
        while self.row < rows.stop:
            if self.row > rows.start:
                self._remove(source)
            self._next(source, may_open_block=False)
        assert source.at == source.stop, (self.path, rows)
