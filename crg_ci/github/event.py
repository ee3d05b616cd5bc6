"""Which change an event stands for."""

from crg_ci.errors import RepositoryError, UsageError
from crg_ci.github import log
from crg_ci.github.job import Job
from crg_ci.repo import Repository, Selection
from crg_ci.repo.fetch import Remote, is_commit_id


def remote_of(job: Job, repository: Repository) -> Remote:
    origin = Remote(repository)
    fork = job.get("pull_request.head.repo.full_name")
    if fork not in ("", job.repository) and origin.url().removesuffix(".git").endswith(
        (f"/{fork}", f":{fork}")
    ):
        # The fork's branch of the same name is not the pull request's base.
        return Remote(repository, job.repository_url)
    return origin


def intent_of_event(job: Job) -> str | None:
    """None leaves it to the commits' messages."""
    return f"{job.get('pull_request.title')}\n{job.get('pull_request.body')}".strip() or None


def change_of_event(job: Job, repository: Repository) -> Selection:
    """Fetches whatever the checkout lacks of it."""
    remote = remote_of(job, repository)
    if job.get("pull_request"):
        return _pull_request(job, remote)
    if job.event == "push":
        return _push(job, remote)
    if job.event == "merge_group":
        base, head = (_commit_id(job, f"merge_group.{end}_sha") for end in ("base", "head"))
        return _between(remote, base, head)
    if job.event == "workflow_run":
        # Its checkout is the default branch, whose figures must not be posted on a pull request.
        raise UsageError("A workflow_run event names no change.", "Give the saved report as `from-report`.")
    return _last_commit(remote, remote.checked_out(), f"The {job.event} event names no change")


def _pull_request(job: Job, remote: Remote) -> Selection:
    head = _commit_id(job, "pull_request.head.sha")
    checkout = remote.checked_out()
    parents = remote.parents(checkout)
    # GitHub's merge commit may lag behind the head that the event names.
    is_test_merge = job.event == "pull_request" and checkout == job.sha and not job.get("pull_request.merged")
    if checkout != head and len(parents) == 2 and (parents[1] == head or is_test_merge):
        return _between(remote, parents[0], checkout)

    # The event's base.sha can be stale, so it serves only once the branch is gone or has taken in the head.
    tip = remote.branch_tip(job.get("pull_request.base.ref"))
    base = remote.merge_base(tip, head) if tip else None
    if base in (None, head):
        base = remote.merge_base(_commit_id(job, "pull_request.base.sha"), head)
    if base is None:
        raise RepositoryError("The pull request shares no history with its base branch.")
    return _between(remote, base, head)


def _push(job: Job, remote: Remote) -> Selection:
    before, head = _commit_id(job, "before"), _commit_id(job, "after")
    if _is_null(head):
        return _between(remote, remote.checked_out(), remote.checked_out())
    if job.get("head_commit.id"):
        head = _commit_id(job, "head_commit.id")  # `after` names the tag object when a tag is pushed
    if not job.get("forced") and not _is_null(before) and remote.can_fetch(before):
        return _between(remote, before, head)

    # A new or rewritten branch counts from where it left the default one, so a rebase adds nothing to it.
    default = job.get("repository.default_branch")
    if default and job.get("ref") != f"refs/heads/{default}":
        start = remote.branch_tip(default)
    else:
        start = before if not _is_null(before) and remote.can_fetch(before) else None
    if start and (base := remote.merge_base(start, head)):
        return _between(remote, base, head)
    return _last_commit(remote, head, "The push has no earlier commit that can be fetched")


def _last_commit(remote: Remote, commit: str, why: str) -> Selection:
    log.annotate("notice", f"{why}, so the last commit alone is measured.")
    remote.fetch(commit)
    parents = remote.parents(commit)
    return _between(remote, parents[0], commit) if parents else Selection(commit=commit)


def _between(remote: Remote, base: str, head: str) -> Selection:
    remote.fetch(base, head)
    return Selection(base=base, head=head, from_merge_base=False)


def _commit_id(job: Job, path: str) -> str:
    if not is_commit_id(job.get(path)):
        raise UsageError(f"The {job.event} event has no commit id in `{path}`.")
    return job.get(path)


def _is_null(commit: str) -> bool:
    return not commit.strip("0")
