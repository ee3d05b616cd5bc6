"""Kinds of file that hold a name for another reason than code does."""

import re
from functools import lru_cache

TRANSLATION_SUFFIX = r"\.(?:pot?|xlf|xliff|arb|xcstrings|strings|stringsdict)"

_PROSE = r"(?i)\.(?:md|mdx|markdown|rst|txt|adoc|pod|[1-9])$|(?:^|/)readme[^/]*$"
# A record of the past rightly keeps an old name, and the rest are written by programs.
_UNQUOTABLE = (
    r"(?i)(?:^|/)(?:change(?:log|s)|history|news|release[-_]?notes|upgrad(?:e|ing))[^/.]*"
    r"(?:\.(?:md|rst|txt|adoc))?$"
    r"|(?:^|/)(?:changelog[^/]*|\.changeset|releasenotes)/"
    r"|\.(?:ipynb|svg|map|snap|csv|tsv|patch|diff|log)$"
    rf"|{TRANSLATION_SUFFIX}$"
)


@lru_cache(maxsize=16384)
def is_prose(path: str) -> bool:
    return bool(re.search(_PROSE, path)) and not path.endswith("CMakeLists.txt")


@lru_cache(maxsize=16384)
def is_quotable(path: str) -> bool:
    return not re.search(_UNQUOTABLE, path)


def suffix_of(path: str) -> str:
    return path.rpartition(".")[2]
