"""Which files are left out of every count, and why. The cheap questions come first: path, size, content."""

import re
from collections.abc import Sequence

from crg_ci.repo import limits
from crg_ci.repo.attributes import MARKED_BINARY
from crg_ci.repo.credential_stores import SECRET, is_named_as_store, reads_as_store
from crg_ci.repo.generated import GENERATED, says_generated
from crg_ci.repo.notebook import is_notebook, read_notebook
from crg_ci.repo.output import SUBMODULE, SYMLINK, Entry
from crg_ci.repo.patterns import matcher
from crg_ci.repo.vendored import VENDORED

OVER_A_LIMIT = "over the"
LABELS = (GENERATED, VENDORED, MARKED_BINARY, "lock file", "minified")
"""Reasons that a change could give a file just to hide an edit, by an attribute or a new name."""

_BY_MODE = {SUBMODULE: "submodule", SYMLINK: "symlink"}
_BY_NAME = re.compile(
    r"""
      (?P<lock>   .+ \. lock (?: b | file | \.json | \.hcl )? | go (?: \.work )? \.sum | package\.resolved
                | (?: package-lock | npm-shrinkwrap ) \.json | (?: pnpm | conda ) -lock\.ya?ml
                | pylock (?: \..+ )? \.toml )
    | (?P<minified> .+ [.-] min \. (?: [cm]?js | css ) | .+ \. (?: [cm]?[jt]s | css ) \.map )
    """,
    re.VERBOSE | re.DOTALL,
)
_NAME_REASONS = {"lock": "lock file", "minified": "minified"}

_BYTES_GIT_SNIFFS = 8000
_UTF16_MARKS = (b"\xff\xfe", b"\xfe\xff")
_LFS_POINTER = b"version https://git-lfs.github.com/spec/"
_LFS_POINTER_BYTES = 1024
_MINIFIABLE = (".js", ".mjs", ".cjs", ".css", ".json", ".svg", ".html", ".htm")
_LONG_LINE = 1000


class Rules:
    """The default skips under the user's `exclude` and `include`."""

    def __init__(self, exclude: Sequence[str], include: Sequence[str]) -> None:
        self._excluded = matcher("exclude", exclude)
        self._included = matcher("include", include)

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
        may_be_large = self._included(path) or is_notebook(path)
        return _over(limits.INCLUDED_FILE_BYTES if may_be_large else limits.FILE_BYTES, size)

    def by_content(self, path: str, data: bytes) -> str | None:
        if is_binary(data):
            return "binary (UTF-16 is binary to git)" if data.startswith(_UTF16_MARKS) else "binary"
        reason = _by_text(path, data)
        return None if reason and self._included(path) else reason

    def by_contents(self, path: str, sides: Sequence[bytes]) -> str | None:
        """For a changed file, old side first. Making it look like a key file doesn't hide the edit."""
        reasons = [self.by_content(path, data) for data in reversed(sides)]
        if reasons == [SECRET, None]:
            return None
        return next(filter(None, reasons), None)

    def by_header(self, path: str, sides: Sequence[bytes]) -> str | None:
        """A file that this skips can still be read, since other code depends on what it defines."""
        is_generated = all(says_generated(path, data) for data in sides)
        return GENERATED if is_generated and not self._included(path) else None

    def by_former(self, old: Entry, path: str) -> str | None:
        """What a file inherits from the name that it had before it became `path`."""
        if self._included(path) or self._included(old.path):
            return None
        return SECRET if is_named_as_store(old.path) else None


def is_binary(data: bytes) -> bool:
    return data.find(b"\0", 0, _BYTES_GIT_SNIFFS) >= 0


def _by_name(path: str) -> str | None:
    if is_named_as_store(path):
        return SECRET
    match = _BY_NAME.fullmatch(path.rpartition("/")[2].lower())
    return _NAME_REASONS[str(match.lastgroup)] if match else None


def _by_text(path: str, data: bytes) -> str | None:
    if data.startswith(_LFS_POINTER) and len(data) < _LFS_POINTER_BYTES:
        return "LFS pointer"
    if reads_as_store(path, data):
        return SECRET
    if path.lower().endswith(_MINIFIABLE) and _is_minified(data):
        return "minified"
    reason = _by_limits(data)
    if reason and is_notebook(path) and (notebook := read_notebook(data)):
        return _by_limits("\n".join(cell.source for cell in notebook.cells).encode(errors="replace"))
    return reason


def _by_limits(data: bytes) -> str | None:
    if _has_line_over(limits.LINE_BYTES, data):
        return f"{OVER_A_LIMIT} line length limit ({limits.LINE_BYTES:,} bytes)"
    return _over(limits.FILE_BYTES, len(data))


def _over(limit: int, size: int) -> str | None:
    return f"{OVER_A_LIMIT} size limit ({limit // limits.MIB} MiB)" if size > limit else None


def _has_line_over(length: int, data: bytes) -> bool:
    start = 0
    while len(data) - start > length:
        start = data.rfind(b"\n", start, start + length + 1) + 1
        if not start:
            return True
    return False


def _is_minified(data: bytes) -> bool:
    """Nearly all of it is long lines of dense syntax: not prose, which has spaces, nor an encoded literal."""
    if len(data) < 200 * data.count(b"\n"):
        return False
    long = b"".join(line for line in data.split(b"\n") if len(line) > _LONG_LINE)
    syntax = len(long) - len(long.translate(None, b"{}();:=<>"))
    return len(long) > 0.8 * len(data) and syntax > 0.03 * len(long) and syntax > long.count(b" ")
