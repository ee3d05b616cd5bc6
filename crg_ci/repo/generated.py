"""Whether a file's opening comments say that a tool wrote it."""

import re
from collections.abc import Iterator

GENERATED = "generated"

_HEAD_BYTES = 6000
"""Room for a licence above the marker."""
# A generator's template opens with the marker that it is to print.
_TEMPLATES = (
    *(".tmpl", ".tpl", ".gotmpl", ".gotpl", ".template", ".in", ".j2", ".jinja", ".jinja2", ".mako"),
    *(".mustache", ".hbs", ".handlebars", ".liquid", ".erb", ".eex", ".ejs", ".tt", ".vm", ".ftl", ".stg"),
)
_PROSE = (".md", ".mdx", ".markdown", ".rst", ".adoc")
_BLOCKS = {"/*": "*/", "<!--": "-->", '"""': '"""', "'''": "'''", "(*": "*)", "{-": "-}"}
_LINE_COMMENTS = ("//", "#", "--", ";", "%", "'")
_PREAMBLES = ("<?", "'use strict'", '"use strict"')
_DECORATION = "/#*-;%'\"!=~ \t"

# A marker starts its line. A sentence that only speaks of one, as a generator's own header may, doesn't.
_SUBJECT = (
    r"(?: (?: note | warning | attention | important | (?: please \s )? do \s not \s [a-z ]{4,30} ) \W+ )*"
    r"(?: (?: (?: this | the ) \s (?: \w+ \s )? )? (?: file | code | class | module | source | it ) \s"
    r"    (?: (?: is | was | has \s been ) \s )? )?"
    r"(?: an? \s )? (?: auto (?: matically )? [ -]? | machine [ -] )?"
)
_SUFFICIENT = rf"""(?mx) ^ (?:
      {_SUBJECT} @generated (?: $ | [.,] | \s (?: by | from | with | signedsource | - ) )
    | <auto-?generated \s? /?>
    | {_SUBJECT} generated \s (?: by | from \s \S+ \s by ) \s (?: the \s )?
      (?: protocol \s buffer \s compiler | grpc | cython | antlr | rust-bindgen | jooq | gnu \s autoconf
        | pip-compile | uv \s via ) \b
    | a \s bison \s parser, \s made \s by )"""
# Scaffolds and migrations say "generated" too, but are then edited, so the header must also warn against it.
_CLAIM = rf"""(?mx) ^ {_SUBJECT} generated \b (?! .* \b (?: section | block | start | begin ) \b )
    (?: \W* $ | \s? [^\w\s] | \s (?: by | from | with | using | via | for | on | at | automatically
                                   | (?: code | file ) (?! \s [a-ce-z] ) | do ) \b )"""
_WARNING = r"""(?x) (?: do \s? n[o']t | never | should \s not \s be ) \s (?: \w+ [ -] )? (?: edit | modif )
    | (?: will | may ) \s be \s (?: lost | overwritten )"""
_DRAWING_PROGRAM = rb"""(?x) <!-- \s* (?: generator: | generated \s by | created \s with ) \s
    | \s xmlns: (?: inkscape | sodipodi | sketch | serif | figma ) = | &lt;mxfile | svg-source:excalidraw"""
_RUNS_CODE = rb"[<:]script|script:|foreignobject|\son[a-z]+\s*=|<!entity"


def says_generated(path: str, data: bytes) -> bool:
    head = data[:_HEAD_BYTES].lower()
    if path.lower().endswith(".svg"):
        return bool(re.search(_DRAWING_PROGRAM, head)) and not re.search(_RUNS_CODE, data.lower())
    if not (b"generated" in head or b"bison" in head) or path.lower().endswith(_TEMPLATES):
        return False
    lines = head.decode("utf-8-sig", "replace").splitlines()
    comments = _opening_comments(lines, () if path.lower().endswith(_PROSE) else _LINE_COMMENTS)
    header = "\n".join(comment.strip(_DECORATION) for comment in comments)
    if "generated" not in header and "bison" not in header:
        return False
    return bool(re.search(_SUFFICIENT, header) or (re.search(_CLAIM, header) and re.search(_WARNING, header)))


def _opening_comments(lines: list[str], line_comments: tuple[str, ...]) -> Iterator[str]:
    closer = None
    for line in map(str.strip, lines):
        line = line.removeprefix("<?php").lstrip()
        if closer is None and (opener := next(filter(line.startswith, _BLOCKS), None)):
            line, closer = line.removeprefix(opener), _BLOCKS[opener]
        if closer:
            text, closed, _ = line.partition(closer)
            closer = None if closed else closer
            yield text
        elif line.startswith(line_comments):
            yield line
        elif line and not line.startswith(_PREAMBLES):
            return
