"""The change that a push holds, from the variables that pre-commit and hooks/pre-push set."""

from collections.abc import Mapping

from crg_ci.repo import Repository, Selection


def pushed_change(repository: Repository, environment: Mapping[str, str]) -> Selection | None:
    base, head = environment.get("PRE_COMMIT_FROM_REF"), environment.get("PRE_COMMIT_TO_REF")
    return Selection(base=base, head=head) if base and head else None
