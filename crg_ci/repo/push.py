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
    if not base.strip("0") or (branch and _merge_base(repository, head, base) != base):
        return _unpublished(repository, head)
    if _is_guess(repository, base, environment):
        return _unpublished(repository, head, base)
    return Selection(base=base, head=head)


def _is_guess(repository: Repository, base: str, environment: Mapping[str, str]) -> bool:
    """For a new branch, pre-commit names the commit before the oldest one that this remote lacks."""
    if not (remote := environment.get("PRE_COMMIT_REMOTE_NAME")):
        return False
    branch = environment.get("PRE_COMMIT_REMOTE_BRANCH", "").removeprefix("refs/heads/")
    tip = repository.git.run("rev-parse", "--verify", "--quiet", f"refs/remotes/{remote}/{branch}", ok=(0, 1))
    return tip.decode().strip() != base


def _unpublished(repository: Repository, head: str, *on_remote: str) -> Selection:
    """For a new or rewritten branch: whatever no remote has yet."""
    ends = [head, *(f"^{commit}" for commit in on_remote)]
    listing = repository.git.run(
        "rev-list", "--boundary", "--not", "--remotes", "--not", "--end-of-options", *ends, "--"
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
