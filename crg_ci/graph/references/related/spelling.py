"""What the text of a line suggests, in any language. Most of the files that are searched are never parsed."""

import re
from functools import lru_cache

from crg_ci.words import WORD, all_words

_TOKEN = WORD + rb"|::|->|[=!<>]=|\S"
_COMMENT = rb"\s*(?://|/\*|\*(?:\s|/|$)|#(?:\s|#|$)|--\s|<!--|\"\"\"|''')"
_IMPORT = (
    rb"\s*(?:import\b|from\s+\S+\s+import\b|(?:pub\S*\s+)?use\s|using\s+[\w.]+;|#\s*include\b|require\b)"
)
_KEYWORDS = (
    rb"class|const|def|define|enum|fn|fun|func|function|interface|let|module|mut|output|static|struct|trait"
    rb"|type|val|var|variable|TABLE|table|COLUMN"
)
_STATEMENTS = rb"return|await|yield|throw|raise|new|else|case|goto|delete|assert|if|not|import|echo|in|and|or"

# Longer than this, and digits among letters make a hash or a key, which is never printed as a name.
_LONGEST_NAME = 60


def tokens(line: bytes) -> list[bytes]:
    return re.findall(_TOKEN, line)


def names_in(line: bytes) -> list[bytes]:
    return [word for word in all_words(line) if is_name(word)]


@lru_cache(maxsize=16384)
def is_name(word: bytes) -> bool:
    return 1 < len(word) <= _LONGEST_NAME and not word[:1].isdigit() and len(re.findall(rb"\d+", word)) < 3


@lru_cache(maxsize=16384)
def oddness(word: bytes) -> int:
    """A guess at how rare a word is, before any search: `read_timeout` is odder than `timeout`."""
    return min(len(word), 16) + 4 * min(len(re.findall(rb"[a-z\d][A-Z]|[^\W_][-_.]+[^\W_]", word)), 3)


def is_compound(word: bytes) -> bool:
    return oddness(word) > min(len(word), 16)


def is_comment(line: bytes) -> bool:
    return bool(re.match(_COMMENT, line))


def is_import(line: bytes) -> bool:
    return bool(re.match(_IMPORT, line))


def defined_by(line: bytes) -> set[bytes]:
    """The names that a line seems to declare or assign: `let a`, `self.b = 1`, `int c;`, `"d": 2`."""
    if is_comment(line):
        return set()
    names = set(re.findall(rb"\b(?:%b)\s+(?:mut\s+)?[\"$]?(%b)" % (_KEYWORDS, WORD), line))
    if assigned := re.match(rb"([^=(\"']*?)\s*(?:[-+*/|&:?]|<<|>>)?=(?![=>])", line):
        for target in assigned[1].split(b","):
            bare = re.sub(rb"\[.*|(?<!:):(?!:).*", b"", target)
            names.update(all_words(bare)[-1:] if not bare.endswith((b"!", b"<", b">")) else ())
    elif key := re.match(rb"\s*(?:pub\S*\s+)?[\"']?(%b)[\"']?\??:(?!:)" % WORD, line):
        names.add(key[1])
    elif not re.match(rb"\s*(?:%b)\b" % _STATEMENTS, line):
        names.update(re.findall(rb"^\s*[\w<>:, ]+[\s*&]+(%b)(?:\[\w*\])?;" % WORD, line))
    return names


def may_declare(line: bytes, name: bytes) -> bool:
    """Whether a line reads as the start of a function of that name, and not as a call of it."""
    before, _, after = re.split(
        rb"(?<![\w\x80-\xff])(%b)(?![\w\x80-\xff])" % re.escape(name), line, maxsplit=1
    )
    if is_comment(line) or re.search(rb"\b(?:%b)\b|[=\"'{]" % _STATEMENTS, before):
        return False
    if re.search(rb"\b(?:%b)\s+(?:\(.*\)\s*|self\.)?$" % _KEYWORDS, before):
        return True
    if not re.match(rb"\s*[(<]", after):
        return False
    has_type = re.search(rb"(?:\w[>\]?]*[\s*&]+)(?:\w+::)*$", before) and b"(" not in before
    return bool(has_type or (not before.strip() and re.search(rb"\)[^()]*\{\s*$|\)\s*:", after)))
