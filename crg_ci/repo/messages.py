"""What the author said of a change, in its commits' messages."""

from crg_ci.repo.git import Git
from crg_ci.report import ChangeInfo
from crg_ci.text import decode

BETWEEN_MESSAGES = "\0"
_MOST_COMMITS = 250


def commit_messages(git: Git, change: ChangeInfo) -> str:
    """Oldest first. What is not committed yet has none."""
    if change.base is None and change.head is None:
        return ""
    ends = [change.head or "HEAD", *([f"^{change.base}"] if change.base else [])]
    form = ("--no-commit-header", "--encoding=UTF-8", "--format=%P%x00%B%x00")
    listing = git.run("rev-list", *form, "--topo-order", "--reverse", f"-{_MOST_COMMITS}", *ends, "--")
    fields = decode(listing).split("\0")
    commits = list(zip(fields[::2], fields[1::2], strict=False))
    # A merge's message is git's own, unless the change has no other.
    own = [message for parents, message in commits if len(parents.split()) < 2]
    messages = own or [message for _, message in commits]
    return BETWEEN_MESSAGES.join(dict.fromkeys(message.strip() for message in messages))
