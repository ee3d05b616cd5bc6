"""Asks each relation which words to search for, and then what it makes of the files that hold them."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain

from crg_ci.graph import limits
from crg_ci.graph.files.workspace import Workspace
from crg_ci.graph.model import FileGraph
from crg_ci.graph.references.related import mentions
from crg_ci.graph.references.related.edits import Edits
from crg_ci.graph.references.related.leftovers import Leftovers
from crg_ci.graph.references.related.siblings import Siblings
from crg_ci.graph.references.related.texts import Texts
from crg_ci.graph.references.related.twins import Twins
from crg_ci.graph.references.related.uses import Uses
from crg_ci.graph.relations import Related
from crg_ci.graph.resolve.resolver import Resolver


class RelatedSearch:
    def __init__(self, workspace: Workspace, files: Sequence[FileGraph]) -> None:
        self._workspace = workspace
        edits = Edits(files)
        self._twins, self._leftovers = Twins(edits), Leftovers(edits)
        self._siblings, self._uses = Siblings(files), Uses(edits)
        self.words: set[bytes] = set()
        """To be sought in every text file, in the same pass as the callers' names."""
        wanted = (
            mentions.wanted(files),
            self._siblings.wanted(),
            self._leftovers.wanted(),
            self._twins.wanted(),
            self._uses.wanted(),
        )
        for path, word in chain(*wanted):
            if len(self.words) < limits.RELATED_WORDS.most:
                self.words.add(word)
            elif word not in self.words:
                workspace.limits_met.note(limits.RELATED_WORDS, path)
        self.words.discard(b"")
        self._texts = Texts(workspace, files, self.words)

    def run(self, resolver: Resolver, files: Sequence[FileGraph]) -> dict[str, tuple[Related, ...]]:
        """By changed file. The files come again, now with their callers."""
        texts = self._texts
        by_owner = defaultdict(list)
        for related in chain(
            self._leftovers.find(texts),
            self._twins.find(texts),
            self._siblings.find(texts, resolver),
            mentions.find(files, texts, self._workspace),
            self._uses.find(texts),
        ):
            by_owner[related.owner].append(related)
        return {path: tuple(found) for path, found in by_owner.items()}
