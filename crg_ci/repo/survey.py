"""Where some words stand in a whole tree, in any kind of file. git looks while Python does other work."""

import re
import threading
from collections import defaultdict
from collections.abc import Collection

from crg_ci.errors import RepositoryError
from crg_ci.repo import limits
from crg_ci.repo.git import Git
from crg_ci.repo.output import decode_path
from crg_ci.repo.search import whole_words

_LARGE_OR_MISSING = rb" (\d{7,}|BAD)\t([^\0]*)\0"
_MOST_LEFT_OUT = 200
"""Each is an argument of `git grep`, and a command line is short on Windows."""


class Survey:
    def __init__(self, git: Git, tree: str, words: Collection[bytes]) -> None:
        self._git, self._tree, self._words = git, tree, words
        self._output: bytes | None = None
        self._unsearched: list[str] = []
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def result(self) -> tuple[dict[bytes, list[str]], list[str]] | None:
        """The paths that may hold each word, and those that git didn't look at. None if it couldn't look."""
        self._thread.join()
        if self._output is None:
            return None
        paths = defaultdict(list)
        start = len(self._tree) + 1
        for name, word in dict.fromkeys(re.findall(rb"([^\0]*)\0([^\n]*)\n", self._output)):
            paths[word].append(decode_path(name[start:]))
        return paths, self._unsearched

    def _run(self) -> None:
        """git grep loads every blob, however large, and stumbles on a missing one, so those are left out."""
        try:
            listing = self._git.run("ls-tree", "-r", "-l", "-z", self._tree)
            self._unsearched = [
                decode_path(path)
                for size, path in re.findall(_LARGE_OR_MISSING, listing)
                if size == b"BAD" or int(size) > limits.FILE_BYTES
            ]
            if len(self._unsearched) <= _MOST_LEFT_OUT:
                left_out = (f":(exclude,literal){path}" for path in self._unsearched)
                flags = ("--only-matching", "--null", "-I", "--perl-regexp", "-f", "-")
                pattern = whole_words(self._words)
                self._output = self._git.run(
                    "grep", *flags, self._tree, "--", *left_out, input=pattern, ok=(0, 1)
                )
        except RepositoryError:  # git may be built without PCRE.
            return
