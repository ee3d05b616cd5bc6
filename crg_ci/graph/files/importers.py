"""Which files can reach a definition through their imports, told from their text without parsing them.

A name only resolves to a file that its user imports, directly or through others. The rest are ruled out.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator

from crg_ci.graph.files.workspace import Workspace
from crg_ci.syntax import Language
from crg_ci.syntax.languages import is_test_path
from crg_ci.syntax.project import Project, folder_of, folders_above, stem_of
from crg_ci.text import decode
from crg_ci.words import all_words


class Importers:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._scanned: set[str] = set()
        self._imported: dict[str, set[str]] = {}
        self._importers: dict[str, list[str]] = defaultdict(list)
        self._located: dict[tuple[str, str], tuple[str, ...] | None] = {}

    def can_tell(self, path: str) -> bool:
        language = self._workspace.language_if_any(path)
        return bool(language and language.modules.scan_imports)

    def reaching(self, definers: Collection[str], paths: list[str]) -> list[str]:
        """Those of the paths from which imports lead to one of the definers."""
        unsure = [path for path in paths if self._imported_by(path).isdisjoint(definers)]
        self._scan(unsure)
        reached = list(definers)
        seen = set(reached)
        for path in reached:
            fresh = set(self._importers.get(path, ())) - seen
            seen |= fresh
            reached += fresh
        unreached = set(unsure) - seen
        return [path for path in paths if path not in unreached]

    def _scan(self, paths: Iterable[str]) -> None:
        while unscanned := sorted(set(paths) - self._scanned):
            self._scanned.update(unscanned)
            self._workspace.load(unscanned)
            paths = set()
            for path in unscanned:
                imported = self._imported_by(path)
                paths |= imported
                for file in imported:
                    self._importers[file].append(path)

    def _imported_by(self, path: str) -> set[str]:
        if path not in self._imported:
            self._imported[path] = set(self._imports(path))
        return self._imported[path]

    def _imports(self, path: str) -> Iterator[str]:
        workspace = self._workspace
        language, data = workspace.language_if_any(path), workspace.data(path)
        if not (language and data and language.modules.scan_imports):
            return
        modules = language.modules
        if language.grammar.embedding:
            data = language.grammar.embedding.unescape(data)
        if modules.namespace.is_shared:
            yield from workspace.siblings(path)
        if is_test_path(path):
            yield from self._shared_with_tests(path)
        for module, names in language.modules.scan_imports(data):
            files = self._files(module, path)
            yield from files or ()
            if names and files is not None:
                yield from self._submodules(language, module, names, path, files)

    def _shared_with_tests(self, path: str) -> Iterator[str]:
        """A test runner may hand a test what the test code in the folders above it has set up."""
        for folder in folders_above(path):
            yield from self._workspace.project.derived(
                _test_helpers, folder, self._workspace.language(path).tests.names
            )

    def _submodules(
        self, language: Language, module: str, names: bytes, path: str, files: tuple[str, ...]
    ) -> Iterator[str]:
        """The files among the names that are imported from a folder."""
        if not files or stem_of(files[0]) in language.modules.index_stems:
            for name in map(decode, all_words(names)):
                is_a_file = name in self._workspace.stems
                if is_a_file and (inside := language.modules.namespace.submodule(module, name)):
                    yield from self._files(inside, path) or ()

    def _files(self, module: str, importer: str) -> tuple[str, ...] | None:
        key = (module, folder_of(importer))
        if key not in self._located:
            found = self._workspace.locate(module, importer)
            self._located[key] = found and (*found.files, *found.gone)
        return self._located[key]


def _test_helpers(project: Project, folder: str, test_names: str) -> list[str]:
    return [
        path
        for path in project.files_in(folder)
        if is_test_path(path) and not re.match(test_names, stem_of(path))
    ]
