"""The Markdown of the comment and the job summary, and what a comment remembers for the next push."""

import re
from urllib.parse import quote

from crg_ci.github.job import Job
from crg_ci.render import markdown
from crg_ci.render.escape import clip, markdown_code, markdown_link
from crg_ci.repo.fetch import is_commit_id
from crg_ci.report import Counts, Report

_COUNTS = r"\d{1,15},\d{1,15},\d{1,15}"
_MEMORY = re.compile(rf"^<!-- head=(\w*) method=(\S*) tokens=({_COUNTS}) previous=({_COUNTS})? -->", re.M)


def summary_text(job: Job, report: Report, key: str, limit: int, previous: Counts | None = None) -> str:
    """At most `limit` bytes."""
    footer = _footer(job, key)
    text = markdown.render(
        report, link=_linker(job, report), previous=previous, limit=limit - len(footer.encode())
    )
    return text + footer


def comment_text(job: Job, report: Report, key: str, limit: int, old_text: str) -> str:
    # Counts that were made in another way don't show a move.
    method = f"{report.tokenizer.name},{report.context.detail},{report.context.format}"
    method += f",cap={report.context.cap}" if report.context.cap else ""
    head, method = _pushed_commit(job), quote(clip(method, 120), safe="", errors="replace")
    previous = None
    if (old := _MEMORY.search(old_text)) and old[2] == method:
        # A second run on one commit still compares with the push before it.
        remembered = old[4] if old[1] == head else old[3]
        previous = Counts(*map(int, remembered.split(","))) if remembered else None
    counts = f"tokens={_join(report.tokens)} previous={_join(previous)}"
    memory = f"<!-- head={head} method={method} {counts} -->\n"
    return memory + summary_text(job, report, key, limit - len(memory), previous)


def _join(counts: Counts | None) -> str:
    return ",".join(map(str, counts or ()))


def _pushed_commit(job: Job) -> str:
    return job.get("pull_request.head.sha") or job.get("workflow_run.head_sha") or job.sha


def _linker(job: Job, report: Report) -> markdown.Link | None:
    """Lines are numbered in the commit that was measured, which is often GitHub's merge commit."""
    commit = report.change.head or ""
    if not (job.server_url and is_commit_id(commit)):
        return None

    def link(path: str, line: int) -> str:
        # A forged report's `..` must not lead out of the repository.
        quoted = quote(path, safe="" if ".." in path.split("/") else "/", errors="replace")
        return f"{job.repository_url}/blob/{commit}/{quoted}#L{line}"

    return link


def _footer(job: Job, key: str) -> str:
    parts = [markdown_code(clip(key, 100))] if key else []
    if commit := _pushed_commit(job):
        parts.append(f"commit {markdown_code(commit[:7])}")
    if job.server_url and (run := job.get("workflow_run.id") or job.run_id):
        label = "as reported by the pull request's own run" if job.event == "workflow_run" else "run"
        parts.append(markdown_link(label, f"{job.repository_url}/actions/runs/{run}"))
    return f"\n<sub>{' · '.join(parts)}</sub>\n" if parts else ""
