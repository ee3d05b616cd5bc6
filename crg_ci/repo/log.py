"""Lists of past commits."""

from datetime import UTC, datetime
from typing import NamedTuple

from crg_ci.errors import RepositoryError
from crg_ci.repo import Repository
from crg_ci.repo.gitpython import Runner
from crg_ci.text import decode


class Commit(NamedTuple):
    id: str
    date: datetime | None
    subject: str


def list_commits(
    repository: Repository, revisions: str | None, limit: int, first_parent: bool
) -> list[Commit]:
    """Newest first. Merges count only on the first-parent line, where each stands for its branch."""
    walk = [f"--max-count={min(limit, 2**31 - 1)}", "--first-parent" if first_parent else "--no-merges"]
    if revisions is None:
        return _rev_list(repository, [*walk, "--ignore-missing"], "HEAD")  # HEAD may be unborn.
    try:
        return _rev_list(repository, walk, revisions)
    except RepositoryError as error:
        raise RepositoryError(
            f"Can't list {revisions!r} in {repository.name}: {error.message}",
            "Name a branch, a tag or a range such as v1.0..main.",
        ) from error


def find_commit(repository: Repository, revision: str) -> Commit | None:
    found = _rev_list(repository, ["--max-count=1", "--ignore-missing"], f"{revision}^{{commit}}")
    return found[0] if found else None


def _rev_list(repository: Repository, flags: list[str], revisions: str) -> list[Commit]:
    form = ["--no-commit-header", "--encoding=UTF-8", "--format=%H %ct %s"]
    listing = Runner(repository.git).run("rev-list", *form, *flags, "--end-of-options", revisions, "--")
    fields = (line.split(" ", 2) for line in decode(listing).split("\n") if line)
    return [Commit(commit_id, _date(seconds), subject) for commit_id, seconds, subject in fields]


def _date(seconds: str) -> datetime | None:
    try:
        return datetime.fromtimestamp(int(seconds), UTC)
    except (ValueError, OverflowError, OSError):  # git stores whatever date a converter gave it.
        return None
