"""Options from the config file and from flags or keywords, checked by one set of rules."""

import codecs
import os
from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import Any, NamedTuple, Protocol, get_args

from crg_ci.errors import UsageError
from crg_ci.options import Baseline, ContextFormat, Detail, Options, ReportFormat
from crg_ci.repo import Selection

OWN_FILE = ".crg-ci.toml"
PYPROJECT = "pyproject.toml"
NO_GATE: Mapping[str, object] = {"min_savings": None, "max_tokens": None, "fail_on_breakage": False}
"""Overrides for callers that want the context alone."""


class _Range(NamedTuple):
    whole: bool
    low: int
    high: int


_MOST_TOKENS = 10**12
_DEFAULTS: dict[str, Any] = Options()._asdict()
_RANGES = {
    "budget": _Range(True, 1, _MOST_TOKENS),
    "window": _Range(True, 1, _MOST_TOKENS),
    "max_tokens": _Range(True, 0, _MOST_TOKENS),
    "gate_min_tokens": _Range(True, 0, _MOST_TOKENS),
    "min_savings": _Range(False, 0, 100),
    "price": _Range(False, 0, 10**6),
}
CHOICES: dict[str, tuple[str, ...]] = {
    "format": get_args(ReportFormat),
    "detail": get_args(Detail),
    "context_format": get_args(ContextFormat),
    "baseline": get_args(Baseline),
}
SWITCHES = frozenset(name for name, default in _DEFAULTS.items() if isinstance(default, bool))


def _as_key(name: str) -> str:
    return name.replace("_", "-")


def _as_flag(name: str) -> str:
    return f"--{_as_key(name)}"


class ConfigHome(Protocol):
    """A repository, or a plain folder."""

    @property
    def root(self) -> Path: ...

    def read_config_file(self, name: str) -> bytes | None: ...


def load_options(
    repository: ConfigHome, overrides: Mapping[str, object], *, spell: Callable[[str], str] = _as_flag
) -> Options:
    """Overrides go by field name and win; None lifts a limit. `spell` names one in an error."""
    given = _checked({spell(name): value for name, value in overrides.items()}, spell, "")
    settings = _file_settings(repository) | given
    if not settings.get("verify"):
        settings["verify_with"] = None
    options = Options(**settings)
    for gate in ("min_savings", "max_tokens"):
        if options.detail == "outline" and settings.get(gate) is not None:
            raise UsageError(
                f"{_as_key(gate)} can't gate on the outline detail: an outline holds no code.",
                f"Use the standard or full detail, or set {_as_key(gate)} to off.",
            )
    return options


def select_change(commit: str | None, base: str | None, head: str | None, worktree: bool) -> Selection:
    """An empty name, as from an unset shell variable, must not pass for the staged change."""
    for flag, ref in (("--commit", commit), ("--base", base), ("--head", head)):
        if ref is not None and not (isinstance(ref, str) and ref):
            raise UsageError(f"{flag} needs the name of a commit, not {_shown(ref)}.")
    return Selection(commit, base, head, worktree)


def _file_settings(repository: ConfigHome) -> dict[str, Any]:
    if (data := repository.read_config_file(OWN_FILE)) is not None:
        name, table = OWN_FILE, _parse(OWN_FILE, data)
        if "tool" in table:
            raise UsageError(f"{name}: its keys go at the top, without a [tool.crg-ci] heading.")
    else:
        name, table = PYPROJECT, _pyproject_table(repository.read_config_file(PYPROJECT) or b"")
    settings = _checked(table, _as_key, f"{name}: ")
    for key, value in settings.items():
        if value and (key == "vocabulary_dir" or (key in ("tokenizer", "verify_with") and _is_file(value))):
            settings[key] = os.path.join(repository.root, os.path.expanduser(value))
    return settings


def _is_file(tokenizer: str) -> bool:
    return tokenizer.lower().endswith(".json") and not tokenizer.startswith("hf:")


def _pyproject_table(data: bytes) -> dict[str, Any]:
    # Another tool's broken settings are no reason to block a commit, or to pay for importing a parser.
    # Without its zero bytes, UTF-16 shows our name too.
    if b"crg-ci" not in data.replace(b"\0", b"").replace(b"_", b"-").lower():
        return {}
    tools = _parse(PYPROJECT, data).get("tool")
    if not isinstance(tools, dict):
        return {}
    for name in tools:
        if name != "crg-ci" and _as_key(name).lower() == "crg-ci":
            raise UsageError(f"{PYPROJECT}: [tool.{name}] would be ignored.", "Did you mean [tool.crg-ci]?")
    table = tools.get("crg-ci", {})
    if not isinstance(table, dict):
        raise UsageError(f"{PYPROJECT}: tool.crg-ci must be a table, not {_shown(table)}.")
    return table


def _parse(name: str, data: bytes) -> dict[str, Any]:
    import tomllib

    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise UsageError(f"{name} is saved as UTF-16.", "Save it as UTF-8, which TOML requires.")
    try:
        return tomllib.loads(data.decode("utf-8-sig"))
    except UnicodeDecodeError as error:
        raise UsageError(f"{name} is not UTF-8 (byte {error.start}).", "Save it as UTF-8.") from error
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{name} is not valid TOML: {error}.") from error


def _checked(table: Mapping[str, object], spell: Callable[[str], str], where: str) -> dict[str, Any]:
    fields = {spell(name): name for name in _DEFAULTS}
    settings = {}
    for key, value in table.items():
        if key not in fields:
            raise UsageError(f"{where}there is no setting {_shown(key)}.", _nearest(_shown(key), fields))
        settings[fields[key]] = _checked_value(fields[key], value, where + key)
    if settings.get("verify_with"):
        settings.setdefault("verify", True)
    return settings


def _checked_value(name: str, value: object, label: str) -> object:
    def refuse(wanted: str, hint: str = "") -> UsageError:
        return UsageError(f"{label} must be {wanted}, not {_shown(value)}.", hint)

    default = _DEFAULTS[name]
    if default is None and (value is None or (name in _RANGES and value == "off")):
        return None
    if name in _RANGES:
        whole, low, high = _RANGES[name]
        if isinstance(value, bool) or not isinstance(value, int | float):
            raise refuse("a number")
        if not low <= value <= high or (whole and value != int(value)):
            raise refuse(f"a {'whole ' if whole else ''}number from {low} to {high:,}")
        return int(value) if whole else float(value)
    if name in CHOICES and value not in CHOICES[name]:
        raise refuse(f"one of {', '.join(CHOICES[name])}", _nearest(_shown(value), CHOICES[name]))
    if name in SWITCHES:
        if not isinstance(value, bool):
            raise refuse("true or false")
        return value
    if isinstance(default, tuple):
        globs = [value] if isinstance(value, str) else value
        if not isinstance(globs, list | tuple) or not all(isinstance(glob, str) for glob in globs):
            raise refuse("a list of patterns")
        return tuple(glob for glob in globs if glob)
    text = os.fspath(value) if isinstance(value, os.PathLike) else value
    if not isinstance(text, str) or not text or "\0" in text:
        raise refuse("a name")
    return text


def _nearest(word: str, valid: Collection[str]) -> str:
    from difflib import get_close_matches

    return f"The nearest is {get_close_matches(word.lower(), valid, n=1, cutoff=0)[0]}."


def _shown(value: object) -> str:
    import reprlib

    try:
        return str(value).lower() if isinstance(value, bool) else reprlib.repr(value)
    except ValueError:
        return "a number too long to print"
