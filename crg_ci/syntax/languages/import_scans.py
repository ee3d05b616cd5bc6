"""The modules that a file may import, from its text alone. Too many do no harm; too few lose callers."""

import re
from collections.abc import Iterator

from crg_ci.text import decode

_PYTHON = rb"(?m)^[ \t]*(?:from[ \t]+([\w.\x80-\xff]+)[ \t]*)?import\b[ \t]*(\([^)]*|(?:[^\n\\]+|\\\r?\n)*)"
_QUOTED = rb"""(?:from|import|require)\s*(?:\(\s*(?:/\*.*?\*/\s*)*)?["'`]([^"'`\n]+)"""
_GO = rb"(?m)^import\b\s*(\((?:[^)/]+|//.*|/)*|.*)"


def python(data: bytes) -> Iterator[tuple[str, bytes]]:
    last = data.rfind(b"import")
    # Imports stand at the top, so most of a file needn't be matched.
    for match in re.compile(_PYTHON).finditer(data, 0, last + 10_000 if last >= 0 else 0):
        if match[1]:
            yield decode(match[1]), match[2]
        else:
            yield from ((module, b"") for module in re.findall(r"[\w.]+", decode(match[2])))


def ecmascript(data: bytes) -> Iterator[tuple[str, bytes]]:
    return ((decode(module), b"") for module in re.findall(_QUOTED, data))


def go(data: bytes) -> Iterator[tuple[str, bytes]]:
    for listed in re.findall(_GO, data):
        yield from ((decode(module), b"") for module in re.findall(rb'["`]([^"`\n]+)["`]', listed))
