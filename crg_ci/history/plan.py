"""Which commits of which repository a run measures, and with what options."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from crg_ci.config import OWN_FILE, PYPROJECT, load_options
from crg_ci.errors import RepositoryError
from crg_ci.history.rows import Row
from crg_ci.history.suite import SuiteCommit, SuiteEntry
from crg_ci.history.worker import Source, Task
from crg_ci.options import Options
from crg_ci.repo import Repository
from crg_ci.repo.clone import clone_or_update, name_in
from crg_ci.repo.log import find_commit, list_commits

# The gate judges the uncapped count, and a row has no place for the others.
_UNUSED = {"cap": None, "verify": False, "area": ()}


def cloned(entry: SuiteEntry, suite: Path, clones: Path) -> SuiteEntry:
    if entry.url is None:
        return entry
    name = entry.name or name_in(entry.url)
    try:
        return entry._replace(name=name, path=clone_or_update(entry.url, clones, suite.parent))
    except RepositoryError as error:
        raise RepositoryError(
            f"Can't clone {name}: {error.message}", f"Check its `url` in {suite}."
        ) from error


def plan(
    entry: SuiteEntry, default_path: Path, overrides: Mapping[str, object], limit: int, first_parent: bool
) -> list[Task]:
    """Each repository is measured under its own config, as `crg-ci --commit` would there."""
    with Repository.open(entry.path or default_path) as repository:
        name = entry.name or repository.name
        if entry.commits is None:
            commits = list_commits(repository, entry.range, limit, first_parent)
            rows = [Row(name, commit.id, commit.subject, date=commit.date) for commit in commits]
        else:
            rows = [_named_row(repository, name, named) for named in entry.commits]
        source = Source(repository.root, load_options(repository, {**overrides, **_UNUSED}))
    return [Task(source, row) for row in rows]


def _named_row(repository: Repository, name: str, named: SuiteCommit) -> Row:
    commit = find_commit(repository, named.sha)
    if commit is None:
        return Row(name, named.sha, named.description)  # Measuring it will say what is wrong.
    return Row(name, commit.id, named.description or commit.subject, date=commit.date)


def summary_options(folder: Path, overrides: Mapping[str, object]) -> Options:
    """The gate to try, the price and the format. A suite or CSV files can be summarised from any folder."""
    try:
        repository = Repository.open(folder)
    except RepositoryError:
        if not folder.is_dir():
            raise
        return load_options(_PlainFolder(folder), overrides)
    with repository:
        return load_options(repository, overrides)


class _PlainFolder(NamedTuple):
    """As much of a repository as reading a config takes."""

    root: Path

    def read_config_file(self, name: str) -> bytes | None:
        path = self.root / name
        return path.read_bytes() if path.is_file() else None


def config_files(root: Path) -> list[Path]:
    return [root / OWN_FILE, root / PYPROJECT]


def files_read(source: Source) -> list[Path]:
    tokenizer = Path(source.options.tokenizer)
    return [*config_files(source.path), *([tokenizer] if tokenizer.is_file() else [])]
