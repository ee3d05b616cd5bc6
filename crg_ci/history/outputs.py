"""The files that a run writes."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TextIO

from crg_ci.errors import UsageError


def check_outputs(outputs: Mapping[str, Path], inputs: Iterable[Path]) -> None:
    """Refuses, before the long run and without changing any file, what could not or must not be written."""
    taken = [(path, "an input of this run") for path in inputs]
    for flag, path in outputs.items():
        for other, role in taken:
            if _same_file(path, other):
                raise UsageError(f"{flag} would overwrite {path}, which is {role}.", "Choose another name.")
        if obstacle := _obstacle(path):
            raise UsageError(f"Can't write {flag} {path}: {obstacle}.")
        taken.append((path, f"also given to {flag}"))


def _same_file(one: Path, other: Path) -> bool:
    try:
        return one.samefile(other)
    except OSError:
        return os.path.normcase(os.path.realpath(one)) == os.path.normcase(os.path.realpath(other))


def _obstacle(path: Path) -> str | None:
    if str(path) == "-":
        return "standard output holds the summary, so name a file"
    existed = os.path.lexists(path)
    try:
        path.open("a").close()
    except FileNotFoundError:
        return f"there is no folder {path.parent}"
    except OSError as error:
        return error.strerror
    if not existed:
        path.unlink()
    return None


def open_output(path: Path) -> TextIO:
    return path.open("w", encoding="utf-8", newline="")
