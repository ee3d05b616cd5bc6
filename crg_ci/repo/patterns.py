"""The user's path patterns, which are written as in a .gitignore file."""

import re
from collections.abc import Callable, Sequence

from crg_ci.errors import UsageError
from crg_ci.text import printable


def matcher(option: str, patterns: Sequence[str]) -> Callable[[str], bool]:
    if not patterns:
        return lambda path: False
    import pathspec

    try:
        return pathspec.GitIgnoreSpec.from_lines(patterns).match_file
    except (ValueError, re.error) as error:
        message = f"A pattern in {printable(option)} is not valid: {printable(str(error))}."
        raise UsageError(message, "Write it as in a .gitignore file.") from None
