"""Vue, Svelte and Astro components: their scripts, and the names that their markup uses."""

import re
from collections.abc import Callable, Iterable, Iterator

from crg_ci.syntax.embedding import Code, Embedding
from crg_ci.syntax.language import Language
from crg_ci.syntax.languages.typescript import TYPESCRIPT
from crg_ci.syntax.model import DEFAULT_EXPORT, Link

_ATTRIBUTES = rb"""(?:[^>"']++|"[^"]*+"|'[^']*+')*+"""
_BLOCK = re.compile(
    rb"<!--.*?(?:-->|\Z)|<(script|style|i18n|docs)(?=[\s>])(%b)(?<!/)>(.*?)(?:</\1\s*>|\Z)" % _ATTRIBUTES,
    re.DOTALL | re.IGNORECASE,
)
_NOT_CODE = re.compile(rb"""\b(?:type|lang)=["']?(?!module|[jt]sx?\b|typescript|\w+/(?:java|type)script)\w""")
_FRONT_MATTER = re.compile(rb"\s*---[ \t]*\r?\n(.*?)^---", re.DOTALL | re.MULTILINE)
_TAG = re.compile(rb"<([A-Z][\w$]*(?:\.[\w$]+)*)")
_VUE_EXPRESSION = re.compile(
    rb"""\{\{((?:[^{}]++|\{(?!\{)|\}(?!\}))*+)\}\}|\s(?:[:@#]|v-)[\w.:\[\]-]*=(?:"([^"]*)"|'([^']*)')"""
)
_BRACE = re.compile(rb"[{}]")
_MARKUP_INSIDE = re.compile(rb"(?<![\w)\]])(?:<[A-Za-z][\w.:-]*|/>|</[\w.]*>)[^{}<]*")
_NAME_OR_TEXT = re.compile(
    rb"""'[^'\n]*'|"[^"\n]*"|//[^\n]*|(?<![\w$.#@:/])([A-Za-z_$][\w$]*(?:\??\.[A-Za-z_$][\w$]*)*)(\()?"""
)
_KEYWORDS = frozenset(
    b"as async await break case catch class const continue debugger declare default delete do else enum "
    b"extends finally for function if import in instanceof interface let new of return switch then throw try "
    b"type typeof var void while with yield abstract export module namespace satisfies using super".split()
)


def _finder(
    expressions: Callable[[bytes, int, int], Iterable[tuple[int, int]]],
) -> Callable[[bytes], Iterator[Code]]:
    def find_code(data: bytes) -> Iterator[Code]:
        start = 0
        if front := _FRONT_MATTER.match(data):
            yield Code(*front.span(1))
            start = front.end()
        for block in _BLOCK.finditer(data, start):
            yield from _in_markup(data, start, block.start(), expressions(data, start, block.start()))
            if block[1] and block[1].lower() == b"script" and not _NOT_CODE.search(block[2]):
                yield Code(*block.span(3), b";", b"" if block.end(3) == len(data) else b";")
            start = block.end()
        yield from _in_markup(data, start, len(data), expressions(data, start, len(data)))

    return find_code


def _in_markup(data: bytes, start: int, end: int, expressions: Iterable[tuple[int, int]]) -> Iterator[Code]:
    """Each dotted name as a statement of its own, since a template's expressions are seldom plain code.

    A call keeps its name and loses its arguments: `save(a, b)` becomes the tagged template save`` .
    """
    found = [(tag.span(1), True) for tag in _TAG.finditer(data, start, end)]
    for first, last in expressions:
        for name in _NAME_OR_TEXT.finditer(data, first, last):
            is_key = data[name.end() : name.end() + 1] == b":"
            if name[1] and name[1].partition(b".")[0] not in _KEYWORDS and not is_key:
                found.append((name.span(1), bool(name[2])))
    free = start
    for (first, last), is_call in sorted(found):
        closing = b"``" if is_call and b"\n" not in data[last : last + 2] and last + 2 <= end else b""
        if first > free or (first == free and data[first - 1 : first] == b"\n"):
            yield Code(first, last, b"" if data[first - 1 : first] == b"\n" else b";", closing)
            free = last + len(closing)


def _vue_expressions(data: bytes, start: int, end: int) -> Iterator[tuple[int, int]]:
    return (match.span(match.lastindex or 0) for match in _VUE_EXPRESSION.finditer(data, start, end))


def _braced_expressions(data: bytes, start: int, end: int) -> Iterator[tuple[int, int]]:
    """What stands in braces, less any markup that is nested there."""
    depth = 0
    for brace in _BRACE.finditer(data, start, end):
        if depth:
            for markup in _MARKUP_INSIDE.finditer(data, start, brace.start()):
                yield start, markup.start()
                start = markup.end()
            yield start, brace.start()
        start, depth = brace.end(), depth + 1 if brace[0] == b"{" else max(depth - 1, 0)


def _component(name: str, expressions: Callable[[bytes, int, int], Iterable[tuple[int, int]]]) -> Language:
    itself = Link(DEFAULT_EXPORT, None, -1, exported=True)
    embedding = Embedding(_finder(expressions), links=(itself,))
    return TYPESCRIPT._replace(name=name, grammar=TYPESCRIPT.grammar._replace(embedding=embedding))


VUE = _component("vue", _vue_expressions)
SVELTE = _component("svelte", _braced_expressions)
ASTRO = _component("astro", _braced_expressions)
