"""Rules that put a call into another form and keep its arguments: `f($1, $2)` becomes `$2.f($1)`."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

_HEAD = re.compile(r"(?<![\w.])[\w.]++[(\[]")
_MARK = re.compile(r""""(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'|, |[][(){}]""")
_PLACEHOLDER = re.compile(r"\$(\d)")
_MOST_ARGUMENTS = 6
_MOST_CALLS = 12


class Rewrite(NamedTuple):
    old: str
    new: str
    head: str
    """The old form up to its opening bracket."""

    @property
    def wording(self) -> str:
        return f"`{self.old}` becomes `{self.new}` (with any arguments)"

    def filled(self, arguments: Sequence[str]) -> str:
        return _PLACEHOLDER.sub(lambda found: arguments[int(found[1]) - 1], self.new)


class Call(NamedTuple):
    head: str
    arguments: list[str]
    closing: str
    stop: int

    @property
    def form(self) -> str:
        return self.head + ", ".join(f"${n + 1}" for n in range(len(self.arguments))) + self.closing


def call_at(line: str, at: int, head: str) -> Call | None:
    """None unless its bracket closes in this line."""
    start, depth, arguments = at + len(head), 0, []
    for mark in _MARK.finditer(line, start):
        if not depth and mark[0] in (", ", ")", "]", "}"):
            arguments.append(line[start : mark.start()])
            start = mark.end()
            if mark[0] != ", ":
                return Call(head, arguments, mark[0], mark.end())
        else:
            depth += (mark[0] in "([{") - (mark[0] in ")]}")
    return None


def rewrites(old: str, new: str, start: int, stop: int) -> Iterator[Rewrite]:
    """For the calls that hold all the differences, which lie between these characters of the old line."""
    heads = (found for found in _HEAD.finditer(old) if found.start() <= start)
    for head in islice(heads, _MOST_CALLS):
        call = call_at(old, head.start(), head[0])
        if not call or call.stop < stop or len(call.arguments) > _MOST_ARGUMENTS:
            continue
        form = new[head.start() : len(new) - (len(old) - call.stop)]
        numbers = {argument: f"${n + 1}" for n, argument in enumerate(call.arguments)}
        if not _PLACEHOLDER.search(form) and "" not in numbers:
            form = _with_placeholders(form, numbers)
            if len(set(_PLACEHOLDER.findall(form))) == len(call.arguments):
                yield Rewrite(call.form, form, call.head)


def _with_placeholders(text: str, numbers: dict[str, str]) -> str:
    """Searches by hand, since compiling a pattern for each line would take far longer."""
    for argument in sorted(numbers, key=len, reverse=True):
        at = text.rfind(argument)
        while at >= 0:
            before, after = text[:at], text[at + len(argument) :]
            if not (before[-1:].isalnum() or before.endswith(("_", "$", ".")) or after[:1].isalnum()):
                text = before + numbers[argument] + after
                break
            at = text.rfind(argument, 0, at + len(argument) - 1)
    return text
