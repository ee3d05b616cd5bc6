"""Chooses the files worth parsing for references, likeliest first, up to a stated cap."""

from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from crg_ci.graph.workspace import Workspace
from crg_ci.syntax.language import Reach
from crg_ci.syntax.languages import family_suffixes, is_test_path
from crg_ci.syntax.project import folder_of, shared_depth
from crg_ci.syntax.words import matches_around, words_in
from crg_ci.text import decode

MAX_FILES_A_NAME = 200
MAX_FILES = 1000
"""Beyond the changed files themselves."""


class Lead(NamedTuple):
    """A word that files hold if they refer to something defined in `path`."""

    word: bytes
    path: str
    reach: Reach = "everywhere"
    pattern: str = "NAME"
    hints: frozenset[bytes] = frozenset()
    """Words that make a file likelier to mean this definition: its type's name, its module's."""


class Candidates:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._parsed: set[str] = set()
        self.capped: dict[str, tuple[int, int]] = {}
        """For each busy word, how many files were chosen and how many hold it."""

    def choose(self, leads: Collection[Lead], only_tests: bool = False) -> dict[str, set[bytes]]:
        """Files, with the words to look at in each."""
        self.prepare(leads)
        groups: dict[tuple[tuple[str, ...], bytes], list[Lead]] = defaultdict(list)
        for lead in filter(_needs_search, leads):
            groups[family_suffixes(lead.path), lead.word].append(lead)
        holding = {key: self._holding(key, group, only_tests) for key, group in groups.items()}
        chosen: dict[str, set[bytes]] = defaultdict(set)
        # Rare words go first, so that a busy one can't use up the cap.
        for key in sorted(holding, key=lambda key: (len(holding[key]), key)):
            for path in self._within_caps(holding[key], groups[key]):
                chosen[path].add(key[1])
        return dict(sorted(chosen.items()))

    def prepare(self, leads: Collection[Lead]) -> None:
        """Searches for many leads at once, ahead of choosing among them."""
        by_family = defaultdict(set)
        for lead in filter(_needs_search, leads):
            by_family[family_suffixes(lead.path)].add(lead.word)
        for suffixes, words in by_family.items():
            self._workspace.search(words, suffixes)

    def _holding(self, key: tuple[tuple[str, ...], bytes], leads: list[Lead], only_tests: bool) -> list[str]:
        suffixes, word = key
        paths = self._workspace.files_naming(word, suffixes)
        if only_tests or all(is_test_path(lead.path) for lead in leads):
            paths = list(filter(is_test_path, paths))
        if all(lead.reach == "folder" for lead in leads):
            folders = {folder_of(lead.path) for lead in leads}
            paths = [path for path in paths if folder_of(path) in folders]
        patterns = {lead.pattern for lead in leads}
        if "NAME" in patterns:
            return paths
        data = self._workspace.data
        return [
            p for p in paths if any(matches_around(data(p) or b"", pattern, word) for pattern in patterns)
        ]

    def _within_caps(self, paths: list[str], leads: list[Lead]) -> list[str]:
        free = self._workspace.changed
        others = [path for path in paths if path not in free]
        if len(others) > min(MAX_FILES_A_NAME, MAX_FILES - len(self._parsed)):
            others = self._likeliest_first(others, leads[0])[:MAX_FILES_A_NAME]
        chosen = [path for path in paths if path in free]
        for path in others:
            if path in self._parsed or len(self._parsed) < MAX_FILES:
                self._parsed.add(path)
                chosen.append(path)
        if len(chosen) < len(paths):
            self.capped[decode(leads[0].word)] = len(chosen), len(paths)
        return chosen

    def _likeliest_first(self, paths: list[str], lead: Lead) -> list[str]:
        def unlikeliness(path: str) -> tuple[int, int, str]:
            hints = words_in(self._workspace.data(path) or b"", lead.hints)
            return -len(hints), -shared_depth(path, lead.path), path

        return sorted(paths, key=unlikeliness)


def _needs_search(lead: Lead) -> bool:
    return lead.reach != "file" and bool(lead.word)


def module_word(path: str, index_stems: Collection[str]) -> str:
    """What an import of the file has to spell."""
    stem = path.rpartition("/")[2].rpartition(".")[0]
    return folder_of(path).rpartition("/")[2] if stem in index_stems else stem
