"""Keeps a related place from giving away what a mask hides.

Places are tied by their text. If `password = "open_sesame"` is edited, `login("open_sesame")` is a leftover,
and nothing in that line would get it masked.
"""

from collections.abc import Iterable

from crg_ci.context.secrets import Source, mask_line
from crg_ci.graph.relations import Related
from crg_ci.repo.model import FileChange


class Discretion:
    def __init__(self, changes: Iterable[FileChange]) -> None:
        self._changes = {change.path: change for change in changes}
        self._secrets: dict[str, set[str]] = {}

    def allows(self, related: Related) -> bool:
        subject, code = related.subject, related.code
        if subject in code and subject not in mask_line(related.path, code):
            return False
        if related.owner not in self._secrets:
            self._secrets[related.owner] = _secrets_of(self._changes[related.owner])
        return not any(
            secret in code or (subject and subject in secret) for secret in self._secrets[related.owner]
        )


def _secrets_of(change: FileChange) -> set[str]:
    """Those in its changed lines, and in the lines next to them, by which an insertion's twins are found."""
    old, new = (Source(change.path, blob.data if blob else b"") for blob in (change.old, change.new))
    rows = [(old, row) for edit in change.edits for row in edit.old]
    rows += [(new, row) for edit in change.edits for row in range(edit.new.start - 1, edit.new.stop + 1)]
    return {found.value for source, row in rows for found in source.at(row)}
