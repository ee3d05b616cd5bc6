"""Whether a use is an error once its name is gone or takes other arguments."""

import re

from crg_ci.syntax import SourceFile
from crg_ci.syntax.guarantees import guarantees_of
from crg_ci.syntax.outline import is_under
from crg_ci.syntax.references import is_garbled
from crg_ci.text import decode
from crg_ci.words import matches_around, search_word


def is_plain_use(source: SourceFile, name: str, at: int) -> bool:
    """False where the code allows for the error, may be left out of a build, or didn't parse."""
    guarantees, row = guarantees_of(source.language), source.row_at(at)
    lines = decode(b"\n".join(source.lines[max(row - 1, 0) : row + 1]))
    return bool(guarantees.dialect) and not (
        re.search(guarantees.excuse, lines)
        or is_under(source, at, guarantees.conditions)
        or is_garbled(source, name)
    )


def asks_for(source: SourceFile, name: str) -> bool:
    """Whether a file tests that the name exists."""
    guards = guarantees_of(source.language).guards
    return any(matches_around(source.data, guard, search_word(name)) for guard in guards)
