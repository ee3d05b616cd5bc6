"""Finding whole words in blobs, in time that doesn't grow with the number of words."""

import re
import string
from collections import defaultdict
from collections.abc import Collection

from crg_ci.repo.git import Git
from crg_ci.repo.output import decode_path, encode_path

GREP_WORDS = 24
"""git grep goes over each file once a word. With more words than this, one pass in Python is as quick."""
GREP_BYTES = 2_000_000
"""With less than this left to read, reading it costs about one grep, and spares the next search any."""
_FEW_WORDS = 6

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


def grep(git: Git, tree: str, words: Collection[str], suffixes: Collection[str]) -> set[str]:
    """Paths that may hold a word. To git, a letter outside ASCII ends a word, so it can find too many."""
    patterns = b"".join(encode_path(word) + b"\n" for word in words)
    globs = [":(icase)*" + re.sub(r"([*?\[\\])", r"\\\1", suffix) for suffix in suffixes]
    command = ("grep", "--files-with-matches", "--null", "--text", "--word-regexp", "--fixed-strings")
    output = git.run(*command, "-f", "-", tree, "--", *globs, input=patterns, ok=(0, 1))
    return {name.removeprefix(f"{tree}:") for name in decode_path(output).split("\0")[:-1]}
