"""Finding whole words in blobs, in time that doesn't grow with the number of words."""

import re
import string
from collections import defaultdict
from collections.abc import Collection

from crg_ci.errors import RepositoryError
from crg_ci.repo.git import Git
from crg_ci.repo.output import decode_path, encode_path

GREP_WORDS = 200
"""With more words than this, one pass in Python is as quick as git grep."""
GREP_BYTES = 2_000_000
"""With less than this left to read, reading it costs about one grep, and spares the next search any."""
_FEW_WORDS = 6
"""Up to here, going over a file once for each word is quickest."""

_RUN = re.compile(r"\w+")
_WORD_BYTES = (string.ascii_letters + string.digits + "_").encode() + bytes(range(128, 256))
_SPACE_OUT = bytes(byte if byte in _WORD_BYTES else ord(" ") for byte in range(256))


class Words:
    def __init__(self, words: Collection[str]) -> None:
        self._few = (
            [(encode_path(word), _whole(word)) for word in words] if len(words) <= _FEW_WORDS else None
        )
        # A word such as `$el` or `empty?` is looked for only in files that have its longest run of letters.
        self._by_run: dict[bytes, list[str]] = defaultdict(list)
        for word in words:
            self._by_run[encode_path(max(_RUN.findall(word), key=len, default=""))].append(word)

    def found_in(self, data: bytes) -> bool:
        if self._few is not None:
            return any(raw in data and pattern.search(decode_path(data)) for raw, pattern in self._few)
        return any(
            encode_path(word) == run or _whole(word).search(decode_path(data))
            for run in _runs(data)
            if run in self._by_run
            for word in self._by_run[run]
        )


def _whole(word: str) -> re.Pattern[str]:
    # The look behind comes after the word, so that the search can leap from one occurrence to the next.
    return re.compile(rf"{re.escape(word)}(?<!\w.{{{len(word)}}})(?!\w)")


def _runs(data: bytes) -> set[bytes]:
    runs = {b"", *data.translate(_SPACE_OUT).split()}
    if not data.isascii():
        mixed = b" ".join(run for run in runs if not run.isascii())
        runs.update(map(encode_path, _RUN.findall(decode_path(mixed))))
    return runs


def grep(git: Git, tree: str, words: Collection[str], suffixes: Collection[str]) -> set[str] | None:
    """Paths that may hold a word: to git, a letter outside ASCII ends one. None if git can't tell quickly."""
    if len(words) <= _FEW_WORDS:
        syntax, patterns = ["--word-regexp", "--fixed-strings"], "\n".join(words)
    else:
        syntax, patterns = ["--perl-regexp"], rf"(?<!\w)(?:{'|'.join(map(re.escape, words))})(?!\w)"
    globs = [":(icase)*" + re.sub(r"([*?\[\\])", r"\\\1", suffix) for suffix in suffixes]
    command = ("grep", "--files-with-matches", "--null", "--text", *syntax, "-f", "-", tree, "--", *globs)
    try:
        output = git.run(*command, input=encode_path(patterns), ok=(0, 1))
    except RepositoryError:  # git may be built without PCRE.
        return None
    return {name.removeprefix(f"{tree}:") for name in decode_path(output).split("\0")[:-1]}
