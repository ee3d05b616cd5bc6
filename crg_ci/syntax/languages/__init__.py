"""The registry. A language's module is imported when a file of it is first seen."""

import importlib
import re
from functools import cache, lru_cache

from crg_ci.syntax.language import Language

# Languages whose files can call each other share a line. Each is `module:NAME`, with its suffixes.
_FAMILIES = (
    {"python:PYTHON": ".py .pyi"},
    {
        "javascript:JAVASCRIPT": ".js .jsx .mjs .cjs",
        "typescript:TYPESCRIPT": ".ts .mts .cts",
        "typescript:TSX": ".tsx",
    },
    {"go:GO": ".go"},
    {"java:JAVA": ".java", "kotlin:KOTLIN": ".kt .kts", "scala:SCALA": ".scala .sc"},
    {"csharp:CSHARP": ".cs"},
    {"rust:RUST": ".rs"},
    # A .h file may be either, and the C++ grammar reads both.
    {"c:C": ".c", "cpp:CPP": ".h .cc .cpp .cxx .hh .hpp .hxx"},
    {"ruby:RUBY": ".rb .rake"},
    {"php:PHP": ".php"},
    {"swift:SWIFT": ".swift"},
    {"bash:BASH": ".sh .bash .bats"},
)
_BUNDLED_ASSETS = ".css .json .less .scss .svelte .svg .vue"

_LOCATIONS = {
    suffix: location
    for family in _FAMILIES
    for location, listed in family.items()
    for suffix in listed.split()
}
_FAMILY_SUFFIXES = {
    suffix: suffixes
    for family in _FAMILIES
    if (suffixes := tuple(" ".join(family.values()).split()))
    for suffix in suffixes
}
_FAMILY_SUFFIXES |= dict.fromkeys(_BUNDLED_ASSETS.split(), _FAMILY_SUFFIXES[".js"])
_TEST_FOLDER = re.compile(r"(?:^|/)(?:[Tt]ests?|__tests__|specs?|e2e)/")


@lru_cache(maxsize=4096)
def language_for(path: str) -> Language | None:
    location = _LOCATIONS.get(_suffix(path))
    return _load(location) if location else None


def family_suffixes(path: str) -> tuple[str, ...]:
    """The suffixes of files that can refer to this one."""
    return _FAMILY_SUFFIXES.get(_suffix(path), ())


def is_test_path(path: str) -> bool:
    language = language_for(path)
    return bool(language and (_TEST_FOLDER.search(path) or re.search(language.tests.paths, path)))


def _suffix(path: str) -> str:
    return path[path.rfind(".") :].lower()


@cache
def _load(location: str) -> Language:
    module, _, name = location.partition(":")
    language: Language = getattr(importlib.import_module(f"{__name__}.{module}"), name)
    return language
