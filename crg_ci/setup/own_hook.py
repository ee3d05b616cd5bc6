"""A repository whose hooks are scripts of its own, as with husky, where `pre-commit install` won't serve."""

import os
from pathlib import Path

from crg_ci.repo import Repository
from crg_ci.setup.steps import Step


def own_hook_step(repository: Repository) -> Step | None:
    """The script is someone's code, so it is not edited."""
    script = _script(repository)
    if script is None:
        return None
    is_inside = script.is_relative_to(repository.root)
    name = script.relative_to(repository.root).as_posix() if is_inside else str(script)
    lines = script.read_bytes().splitlines() if script.is_file() else []
    if any(b"crg-ci" in line.partition(b"#")[0] for line in lines):
        return Step("kept", f"{name}, which runs crg-ci.")
    how = f"add this line to {name}" if lines else f"make {name} an executable script with this line"
    return Step("to do", f"To gate commits, {how}. Each teammate needs crg-ci on PATH.", "crg-ci || exit\n")


def _script(repository: Repository) -> Path | None:
    # husky points git at its folder only once the packages are installed.
    if (repository.root / ".husky").is_dir():
        return repository.root / ".husky" / "pre-commit"
    listing = repository.git.run("config", "-z", "--type=path", "--get-all", "core.hooksPath", ok=(0, 1))
    folders = [folder for folder in os.fsdecode(listing).split("\0") if folder not in ("", os.devnull)]
    return repository.root / folders[-1] / "pre-commit" if folders else None
