"""The change that a push holds, from the variables that pre-commit and hooks/pre-push set."""

from collections.abc import Mapping

from crg_ci.repo import Repository, Selection


def pushed_change(repository: Repository, environment: Mapping[str, str]) -> Selection | None:
    base = environment.get("PRE_COMMIT_FROM_REF", "")
    # A push that reaches back to a root commit comes with the branch's name alone.
    branch = environment.get("PRE_COMMIT_LOCAL_BRANCH")
    head = environment.get("PRE_COMMIT_TO_REF") or branch
    if not head:
        return None
    # git writes zeros for a branch that the remote doesn't have.
    if base.strip("0") and (not branch or _merge_base(repository, head, base) == base):
        return Selection(base=base, head=head)
    return _unpublished(repository, head)


def _unpublished(repository: Repository, head: str) -> Selection:
    """For a new or rewritten branch: whatever no remote has yet."""
    listing = repository.git.run(
        "rev-list", "--boundary", "--not", "--remotes", "--not", "--end-of-options", head, "--"
    )
    commits = listing.decode().split()
    if published := [commit[1:] for commit in commits if commit.startswith("-")]:
        return Selection(base=_merge_base(repository, head, *published), head=head)
    if not commits:
        return Selection(base=head, head=head)
    empty_tree = repository.git.run("hash-object", "-t", "tree", "--stdin", input=b"").decode().strip()
    return Selection(base=empty_tree, head=head, from_merge_base=False)


def _merge_base(repository: Repository, *commits: str) -> str:
    """Empty where there is none, or where a commit was never fetched."""
    return repository.git.run("merge-base", "--end-of-options", *commits, ok=(0, 1, 128)).decode().strip()
