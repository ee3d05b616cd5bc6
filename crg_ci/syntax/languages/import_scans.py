"""The modules that a file may import, from its text alone. Too many do no harm; too few lose callers."""

import re
from collections.abc import Iterator

from crg_ci.text import decode

_PYTHON = rb"import\b[ \t]*(\([^)]*|(?:[^\n\\;]+|\\\r?\n)*)"
_QUOTED = rb"""(?:from|import|require)\s*(?:\(\s*(?:/\*.*?\*/\s*)*)?["'`]([^"'`\n]+)"""
_GO = rb"(?m)^import\b\s*(\((?:[^)/]+|//.*|/)*|.*)"
_LONGEST_MODULE = 500


def python(data: bytes) -> Iterator[tuple[str, bytes]]:
    for match in re.finditer(_PYTHON, data):
        start = match.start()
        before = data[max(data.rfind(b"\n", 0, start) + 1, start - _LONGEST_MODULE) : start].split()
        if before[-2:-1] == [b"from"]:
            yield decode(before[-1]), match[1]
        elif not before or before[-1].endswith((b":", b";")):
            yield from ((module, b"") for module in re.findall(r"[\w.]+", decode(match[1])))


def ecmascript(data: bytes) -> Iterator[tuple[str, bytes]]:
    return ((decode(module), b"") for module in re.findall(_QUOTED, data))


def go(data: bytes) -> Iterator[tuple[str, bytes]]:
    for listed in re.findall(_GO, data):
        yield from ((decode(module), b"") for module in re.findall(rb'["`]([^"`\n]+)["`]', listed))
