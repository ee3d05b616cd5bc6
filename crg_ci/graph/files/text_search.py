"""Rare words in every text file, source or not."""

from codecs import BOM_UTF8
from collections.abc import Mapping, Sequence, Set
from functools import cached_property

from crg_ci.graph.files.workspace import Workspace
from crg_ci.words import words_in


class TextSearch:
    """It runs from the moment it is made, beside the search for callers."""

    def __init__(self, workspace: Workspace, words: Set[bytes]) -> None:
        self._workspace = workspace
        self._finish = workspace.snapshot.start_survey(words)

    def files_naming(self, word: bytes, most: int) -> list[str] | None:
        """The readable files that hold a word that was searched for. None if there are more than `most`."""
        candidates, holding = self._candidates.get(word, ()), []
        for start in range(0, len(candidates), most + 1):
            paths = candidates[start : start + most + 1]
            self._workspace.load(paths)
            holding += [path for path in paths if self._holds(path, word)]
            if len(holding) > most:
                return None
        return holding

    def _holds(self, path: str, word: bytes) -> bool:
        return bool(words_in((self._workspace.data(path) or b"").removeprefix(BOM_UTF8), [word]))

    @cached_property
    def _candidates(self) -> Mapping[bytes, Sequence[str]]:
        return self._finish()
