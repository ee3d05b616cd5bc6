"""Reads a JSON report that a pull request's own run saved, trusting nothing in it."""

import json
from functools import cache
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from crg_ci.errors import UsageError
from crg_ci.report import SCHEMA, Report

MAX_BYTES = 32 * 2**20
_MAX_TEXT = 20_000
_MAX_NUMBER = 10**15

_hints = cache(get_type_hints)


def load_report(path: Path) -> Report:
    """Unknown keys are dropped and optional ones may be absent, so other releases' reports load."""
    try:
        data = json.loads(_read(path))
        if isinstance(data, dict) and data.get("schema") != SCHEMA:
            raise ValueError(f"its schema is not {SCHEMA}")
        report: Report = _convert(data, Report, "report")
    except (OSError, ValueError, RecursionError) as error:
        raise UsageError(
            f"Can't use {path} as a report: {error}.",
            "Pass the file that the Action's `report-file` output named.",
        ) from error
    return report


def _read(path: Path) -> bytes:
    if path.is_symlink() or not path.is_file():
        raise ValueError("it is missing or not a plain file")
    if path.stat().st_size > MAX_BYTES:
        raise ValueError(f"it is over the limit of {MAX_BYTES // 2**20} MiB")
    return path.read_bytes()


def _convert(value: Any, hint: Any, where: str) -> Any:
    """Errors name the place, and never quote the value."""
    origin, arguments = get_origin(hint), get_args(hint)
    if origin in (Union, UnionType):
        return None if value is None and NoneType in arguments else _convert(value, arguments[0], where)
    if origin is tuple and isinstance(value, list):
        return tuple(_convert(item, arguments[0], f"{where}[{index}]") for index, item in enumerate(value))
    if hasattr(hint, "_fields") and isinstance(value, dict):
        return hint(**_fields(value, hint, where))
    if (origin is Literal and value in arguments) or _is_scalar(value, hint):
        return value
    raise ValueError(f"{where} is missing or not valid")


def _fields(value: dict[str, Any], record: Any, where: str) -> dict[str, Any]:
    return {
        name: _convert(value.get(name), hint, f"{where}.{name}")
        for name, hint in _hints(record).items()
        if name in value or name not in record._field_defaults
    }


def _is_scalar(value: Any, hint: Any) -> bool:
    if hint is str:
        return isinstance(value, str) and len(value) <= _MAX_TEXT
    if hint is int:
        return type(value) is int and 0 <= value < _MAX_NUMBER
    if hint is float:
        return type(value) in (int, float) and abs(value) < _MAX_NUMBER
    return hint is bool and isinstance(value, bool)
