"""Asks each relation which words to search for, and then what it makes of the files that hold them."""

from collections.abc import Sequence

from crg_ci.graph.files.workspace import Workspace
from crg_ci.graph.model import FileGraph
from crg_ci.graph.relations import Related
from crg_ci.graph.resolve.resolver import Resolver


class RelatedSearch:
    def __init__(self, workspace: Workspace, files: Sequence[FileGraph]) -> None:
        self._workspace = workspace
        self.words: set[bytes] = set()
        """To be sought in every text file, in the same pass as the callers' names."""

    def run(self, resolver: Resolver, files: Sequence[FileGraph]) -> dict[str, tuple[Related, ...]]:
        """By changed file. The files come again, now with their callers."""
        return {}
