"""Chooses the files worth parsing for references, likeliest first, up to a stated cap."""

from collections import defaultdict
from collections.abc import Callable, Collection
from functools import partial
from typing import NamedTuple

from crg_ci.graph.files.workspace import Workspace
from crg_ci.repo.model import Where
from crg_ci.syntax import language_for
from crg_ci.syntax.language import Reach
from crg_ci.syntax.languages import family_suffixes
from crg_ci.syntax.project import folder_of, shared_depth
from crg_ci.text import decode
from crg_ci.words import matches_around, search_word, words_in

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
    accepts: Callable[[str], bool] | None = None
    """The only paths worth searching."""

    @property
    def where(self) -> Where:
        return Where(family_suffixes(self.path), self.accepts)


class Candidates:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._parsed: set[str] = set()
        self.capped: dict[str, tuple[int, int]] = {}
        """For each busy word, how many files were chosen and how many hold it."""
        self.crowded: set[str] = set()
        """Files with more references than were looked at."""

    def choose(self, leads: Collection[Lead]) -> dict[str, set[bytes]]:
        """Files, with the words to look at in each."""
        self.prepare(leads)
        groups: dict[tuple[bytes, Where], list[Lead]] = defaultdict(list)
        for lead in filter(_needs_search, leads):
            groups[lead.word, lead.where].append(lead)
        holding = [(self._holding(group), group) for group in groups.values()]
        chosen: dict[str, set[bytes]] = defaultdict(set)
        # Rare words go first, so that a busy one can't use up the cap.
        for paths, group in sorted(holding, key=lambda pair: (len(pair[0]), pair[1][0].word)):
            for path in self._within_caps(paths, group):
                chosen[path].add(group[0].word)
        return dict(sorted(chosen.items()))

    def prepare(self, leads: Collection[Lead]) -> None:
        """Searches for many leads at once, ahead of choosing among them."""
        words = defaultdict(set)
        for lead in filter(_needs_search, leads):
            words[lead.where].add(lead.word)
        for where in list(words):
            # One pass over all the files answers for the tests among them too.
            if where.accepts and Where(where.suffixes) in words:
                words[Where(where.suffixes)] |= words.pop(where)
        for where, wanted in words.items():
            self._workspace.search(wanted, where)

    def _holding(self, leads: list[Lead]) -> list[str]:
        word = leads[0].word
        paths = self._workspace.files_naming(word, leads[0].where)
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


def import_leads(path: str) -> list[Lead]:
    """Towards the files that may import one."""
    language = language_for(path)
    stem, folder = module_word(path, ()), folder_of(path).rpartition("/")[2]
    is_index = language is not None and stem in language.modules.index_stems
    goes_by_folder = is_index or (language is not None and language.modules.namespace.goes_by_folder())
    leads = [Lead(search_word(folder if goes_by_folder and folder else stem), path)]
    if language and is_index:
        inside = partial(is_under, folder_of(path))
        leads += [
            Lead(word.encode(), path, pattern=p, accepts=inside)
            for word, p in language.modules.nameless_imports.items()
        ]
    return leads


def is_under(folder: str, path: str) -> bool:
    return not folder or path.startswith(f"{folder}/")
