"""Narrowing a search for whole words with `git grep`."""

import re
from collections.abc import Collection

from crg_ci.errors import RepositoryError
from crg_ci.repo.git import Git
from crg_ci.repo.output import decode_path, encode_path

NO_SUFFIX = "/"
"""Among suffixes, stands for the files that have none."""
GREP_WORDS = 200
"""With more words than this, one pass in Python is as quick as git grep."""
GREP_BYTES = 2_000_000
"""With less than this left to read, reading it costs about one grep, and spares the next search any."""
_FEW_WORDS = 6
"""Up to here, going over a file once for each word is quickest."""


def grep(git: Git, tree: str, words: Collection[str], suffixes: Collection[str]) -> set[str] | None:
    """Paths that may hold a word: to git, a letter outside ASCII ends one. None if git can't tell quickly."""
    if len(words) <= _FEW_WORDS:
        syntax, patterns = ["--word-regexp", "--fixed-strings"], "\n".join(words)
    else:
        syntax, patterns = ["--perl-regexp"], rf"(?<!\w)(?:{'|'.join(map(re.escape, words))})(?!\w)"
    globs = [
        ":(icase)*" + re.sub(r"([*?\[\\])", r"\\\1", suffix) for suffix in suffixes if suffix != NO_SUFFIX
    ]
    command = ("grep", "--files-with-matches", "--null", "--text", *syntax, "-f", "-", tree, "--", *globs)
    try:
        output = git.run(*command, input=encode_path(patterns), ok=(0, 1))
    except RepositoryError:  # git may be built without PCRE.
        return None
    return {name.removeprefix(f"{tree}:") for name in decode_path(output).split("\0")[:-1]}
