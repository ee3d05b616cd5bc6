"""Looks up top-level names across files, in the way that a language's `Namespace` asks for."""

from crg_ci.graph.resolve.lookup import Lookup
from crg_ci.graph.resolve.namespaces.common import NameFinder
from crg_ci.graph.resolve.namespaces.packages import InPackages, InPackagesWithProjectImports
from crg_ci.graph.resolve.namespaces.per_file import InFiles, InFolders
from crg_ci.graph.resolve.namespaces.repository import InLinkedFiles, InRepository
from crg_ci.syntax import namespaces

_FINDERS: dict[type[namespaces.Namespace], type[NameFinder]] = {
    namespaces.PerFile: InFiles,
    namespaces.DottedModules: InFiles,
    namespaces.PerFolder: InFolders,
    namespaces.Packages: InPackages,
    namespaces.PackagesWithProjectImports: InPackagesWithProjectImports,
    namespaces.WholeRepository: InRepository,
    namespaces.Linked: InLinkedFiles,
}


class Namespaces:
    def __init__(self, lookup: Lookup) -> None:
        self._workspace = lookup.workspace
        self._finders = {kind: finder(lookup) for kind, finder in _FINDERS.items()}

    def of(self, path: str) -> NameFinder:
        return self._finders[type(self._workspace.language(path).modules.namespace)]
