"""Which files are left out of every count, and why. The cheap questions come first: path, size, content."""

import re
from collections.abc import Callable, Sequence

from crg_ci.errors import UsageError
from crg_ci.repo import limits
from crg_ci.repo.attributes import MARKED_BINARY
from crg_ci.repo.output import SUBMODULE, SYMLINK, Entry
from crg_ci.text import printable

SECRET = "likely secret"
OVER_A_LIMIT = "over the"

_BY_MODE = {SUBMODULE: "submodule", SYMLINK: "symlink"}
_BY_NAME = re.compile(
    r"""
      (?P<secret> \.env (?: [._-] .* )? (?<!example) (?<!sample) (?<!template) (?<!\.dist)
                | [._]netrc | \.pgpass | \.pypirc | \.git-credentials | \.htpasswd
                | id_(?: rsa | dsa | ecdsa | ed25519 ) (?: _sk )?
                | .+ (?<!example) (?<!sample) (?<!template) \.env
                | .+ \. (?: pem | key | ppk | p8 | p12 | pfx | jks | keystore ) )
    | (?P<lock>   .+ \. lock (?: b | file | \.json | \.hcl )? | go (?: \.work )? \.sum | package\.resolved
                | (?: package-lock | npm-shrinkwrap ) \.json | (?: pnpm | conda ) -lock\.ya?ml
                | pylock (?: \..+ )? \.toml )
    | (?P<minified> .+ [.-] min \. (?: [cm]?js | css ) | .+ \. (?: [cm]?[jt]s | css ) \.map )
    """,
    re.VERBOSE | re.DOTALL,
)
_NAME_REASONS = {"secret": SECRET, "lock": "lock file", "minified": "minified"}

_BYTES_GIT_SNIFFS = 8000
_UTF16_MARKS = (b"\xff\xfe", b"\xfe\xff")
_LFS_POINTER = b"version https://git-lfs.github.com/spec/"
# A header alone may be code that handles keys, so the file must begin with it or go on to key material.
_KEY_HEADER = rb"-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----"
_KEY_MATERIAL = rb"""(?:[\s"'`+,]|\\[rn]|[A-Za-z-]{1,20}: [^\n\\]{0,80}+){0,200}+[A-Za-z0-9+/]{40}"""
_MINIFIABLE = (".js", ".mjs", ".cjs", ".css", ".json", ".svg", ".html", ".htm")
_LONG_LINE = 1000


class Rules:
    """The default skips under the user's `exclude` and `include`."""

    def __init__(self, exclude: Sequence[str], include: Sequence[str]) -> None:
        self._excluded = _matcher("exclude", exclude)
        self._included = _matcher("include", include)

    def by_path(self, entry: Entry, marks: Sequence[str] = ()) -> str | None:
        """`marks` are the reasons that .gitattributes gives."""
        if self._included(entry.path):
            return MARKED_BINARY if MARKED_BINARY in marks else None
        if self._excluded(entry.path):
            return "excluded"
        return _BY_MODE.get(entry.mode) or _by_name(entry.path) or next(iter(marks), None)

    def by_size(self, path: str, size: int) -> str | None:
        if size <= limits.FILE_BYTES:
            return None
        limit = limits.INCLUDED_FILE_BYTES if self._included(path) else limits.FILE_BYTES
        return f"{OVER_A_LIMIT} size limit ({limit // limits.MIB} MiB)" if size > limit else None

    def by_content(self, path: str, data: bytes) -> str | None:
        if data.find(b"\0", 0, _BYTES_GIT_SNIFFS) >= 0:
            return "binary (UTF-16 is binary to git)" if data.startswith(_UTF16_MARKS) else "binary"
        reason = _by_text(path, data)
        return None if reason and self._included(path) else reason

    def by_former(self, old: Entry, path: str) -> str | None:
        """What a file inherits from the name that it had before it became `path`."""
        if self._included(path) or self._included(old.path):
            return None
        return SECRET if _by_name(old.path) == SECRET else None


def _matcher(option: str, patterns: Sequence[str]) -> Callable[[str], bool]:
    if not patterns:
        return lambda path: False
    import pathspec

    try:
        return pathspec.GitIgnoreSpec.from_lines(patterns).match_file
    except (ValueError, re.error) as error:
        message = f"A pattern in {option} is not valid: {printable(str(error))}."
        raise UsageError(message, "Write it as in a .gitignore file.") from None


def _by_name(path: str) -> str | None:
    match = _BY_NAME.fullmatch(path.rpartition("/")[2].lower())
    return _NAME_REASONS[str(match.lastgroup)] if match else None


def _by_text(path: str, data: bytes) -> str | None:
    if data.startswith(_LFS_POINTER):
        return "LFS pointer"
    if b"PRIVATE KEY" in data and _holds_private_key(data):
        return SECRET
    if path.lower().endswith(_MINIFIABLE) and _is_minified(data):
        return "minified"
    if _has_line_over(limits.LINE_BYTES, data):
        return f"{OVER_A_LIMIT} line length limit ({limits.LINE_BYTES:,} bytes)"
    return None


def _has_line_over(length: int, data: bytes) -> bool:
    start = 0
    while len(data) - start > length:
        start = data.rfind(b"\n", start, start + length + 1) + 1
        if not start:
            return True
    return False


def _holds_private_key(data: bytes) -> bool:
    starts_with_header = re.match(rb"(?:\xef\xbb\xbf)?\s*" + _KEY_HEADER, data)
    return bool(starts_with_header or re.search(_KEY_HEADER + _KEY_MATERIAL, data))


def _is_minified(data: bytes) -> bool:
    """Nearly all of it is long lines of dense syntax: not prose, which has spaces, nor an encoded literal."""
    if len(data) < 200 * data.count(b"\n"):
        return False
    long = b"".join(line for line in data.split(b"\n") if len(line) > _LONG_LINE)
    syntax = len(long) - len(long.translate(None, b"{}();:=<>"))
    return len(long) > 0.8 * len(data) and syntax > 0.03 * len(long) and syntax > long.count(b" ")
