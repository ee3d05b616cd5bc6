"""git in, Change and Snapshot out. The only layer that starts processes."""

from crg_ci.repo.model import Blob, Change, Edit, FileChange, Selection, Snapshot
from crg_ci.repo.repository import Repository

__all__ = ["Blob", "Change", "Edit", "FileChange", "Repository", "Selection", "Snapshot"]
