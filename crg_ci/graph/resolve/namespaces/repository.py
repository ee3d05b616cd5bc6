"""Languages in which any file may see any other's names."""

from crg_ci.graph.resolve.namespaces.common import NameFinder
from crg_ci.graph.resolve.values import (
    UNKNOWN,
    Found,
    Module,
    Values,
)
from crg_ci.syntax import SourceFile
from crg_ci.syntax.model import (
    Link,
)
from crg_ci.syntax.project import folder_of, stem_of


class InRepository(NameFinder):
    def offered(self, module: Module, name: str) -> Values:
        return self._in_repository(module.importer, name, with_own_file=True) or (UNKNOWN,)

    def _without_import(self, path: str, source: SourceFile, stars: list[Link], name: str) -> list[Values]:
        return [self._in_repository(path, name)]

    def _in_repository(self, path: str, name: str, with_own_file: bool = False) -> Values:
        """Of several definitions, those in a file that this one includes or stands beside; else guesses."""
        declared = self._anywhere(path, name, with_own_file)
        linked = {stem_of(file) for file in (path, *self._files.linked(path))}
        for choice in (
            declared,
            [value for value in declared if stem_of(value.path) in linked],
            [value for value in declared if folder_of(value.path) == folder_of(path)],
        ):
            if choice and self._are_one(choice):
                return tuple(choice)
        return tuple(value._replace(sure=False) for value in declared)

    def _are_one(self, found: list[Found]) -> bool:
        """A header and its source file, or the parts of a module that several files reopen."""
        paths = {value.path for value in found}
        names = {path.rpartition("/")[2] for path in paths}
        is_one_unit = len(names) == len(paths) and len(set(map(stem_of, paths))) == 1
        return is_one_unit or all(value.binding.kind == "module" for value in found)
