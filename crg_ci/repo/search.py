"""Narrowing a search for whole words with `git grep`."""

import re
from collections.abc import Collection
from itertools import groupby

from crg_ci.errors import RepositoryError
from crg_ci.repo.git import Git
from crg_ci.repo.output import decode_path

NO_SUFFIX = "/"
"""Among suffixes, stands for the files that have none."""
GREP_WORDS = 800
"""With more words than this, most files hold one, and the pattern nears the size that PCRE accepts."""
GREP_BYTES = 2_000_000
"""With less than this left to read, reading it costs about one grep, and spares the next search any."""
_FEW_WORDS = 6
"""Up to here, going over a file once for each word is quickest."""


def grep(git: Git, tree: str, words: Collection[bytes], suffixes: Collection[str]) -> set[str] | None:
    """Paths that may hold a word: to git, a letter outside ASCII ends one. None if git can't tell quickly."""
    if len(words) <= _FEW_WORDS:
        syntax, patterns = ["--word-regexp", "--fixed-strings"], b"\n".join(sorted(words))
    else:
        syntax, patterns = ["--perl-regexp"], whole_words(words)
    globs = [
        ":(icase)*" + re.sub(r"([*?\[\\])", r"\\\1", suffix) for suffix in suffixes if suffix != NO_SUFFIX
    ]
    command = ("grep", "--files-with-matches", "--null", "--text", *syntax, "-f", "-", tree, "--", *globs)
    try:
        output = git.run(*command, input=patterns, ok=(0, 1))
    except RepositoryError:  # git may be built without PCRE.
        return None
    return {name.removeprefix(f"{tree}:") for name in decode_path(output).split("\0")[:-1]}


def whole_words(words: Collection[bytes]) -> bytes:
    """As a Perl pattern. Words with one first letter share a branch, so that few are tried at each place."""
    by_initial = groupby(sorted(words, key=lambda word: (word[:1], -len(word), word)), lambda word: word[:1])
    branches = (b"%b(?:%b)" % (first, b"|".join(word[1:] for word in group)) for first, group in by_initial)
    return rb"(?<!\w)(?:%b)(?!\w)" % b"|".join(branches)
