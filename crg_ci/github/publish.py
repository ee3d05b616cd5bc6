"""Puts a report in the job summary and on the pull request. Whatever fails here is only a warning."""

from pathlib import Path
from urllib.parse import urlencode

from crg_ci.github import log
from crg_ci.github.body import comment_text, summary_text
from crg_ci.github.client import ApiError, Client
from crg_ci.github.comment import keep_comment, marker
from crg_ci.github.job import Job, dig
from crg_ci.report import Report

SUMMARY_BYTES = 2**20
COMMENT_BYTES = 65_536
"""GitHub counts characters, of which there are never more."""


def write_summary(job: Job, report: Report, key: str, path: str | None) -> None:
    if not path:
        return
    try:
        with Path(path).open("ab") as file:
            file.write(summary_text(job, report, key, SUMMARY_BYTES - file.tell()).encode())
    except OSError as error:
        log.annotate("warning", f"The job summary was not written: {error}.")


def post_comment(job: Job, report: Report, key: str, when: str) -> None:
    """`on-failure` starts no comment for a change that passes, but keeps an earlier one up to date."""
    if when == "never" or not (job.get("pull_request") or job.get("workflow_run")):
        return
    opening = f"{marker(key)}\n"

    def write(old_text: str) -> str:
        return opening + comment_text(job, report, key, COMMENT_BYTES - len(opening), old_text)

    try:
        client = Client(job)
        if number := job.get("pull_request.number") or _pull_request_of_run(job, client):
            keep_comment(
                client, number, key, write, create=when == "always" or report.gate.status == "failed"
            )
    except ApiError as error:
        log.annotate("warning", f"The comment was not posted. {error}")


def _pull_request_of_run(job: Job, client: Client) -> str | None:
    """By its head: the event lists no pull request of a fork, and a number in the artifact could lie."""
    query = {"state": "open"}
    owner, branch = job.get("workflow_run.head_repository.owner.login"), job.get("workflow_run.head_branch")
    if owner and branch:
        query["head"] = f"{owner}:{branch}"
    head = job.get("workflow_run.head_sha")
    pulls = client.items(f"pulls?{urlencode(query)}")
    numbers = [dig(pull, "number") for pull in pulls if dig(pull, "head.sha") == head]
    if len(numbers) > 1:
        raise ApiError(f"The report could belong to any of pull requests {', '.join(numbers)}.")
    if not numbers:
        log.annotate("notice", f"No open pull request ends at {head[:7]} now, so there is no comment.")
    return numbers[0] if numbers else None
