"""Looks up a top-level name in other files: a module's, a package's, or those that share one namespace."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from crg_ci.graph.resolve.values import (
    FOREIGN,
    UNKNOWN,
    UNLOCATED,
    Found,
    Missing,
    Module,
    Values,
    is_defined,
    merge,
)
from crg_ci.syntax import SourceFile
from crg_ci.syntax.definitions import definition_at
from crg_ci.syntax.model import DEFAULT_EXPORT, FILE_SCOPE, STAR, TYPE_KINDS, Link
from crg_ci.syntax.project import folder_of, stem_of

if TYPE_CHECKING:
    from crg_ci.graph.resolve.resolver import Resolver


class Modules:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._workspace = resolver.workspace
        self._homes = resolver.homes

    def offered(self, module: Module, name: str) -> Values:
        language = self._workspace.language(module.importer)
        if language.namespace == "package":
            return self._in_package(module, name)
        if language.namespace == "repository":
            return self._in_repository(module.importer, name, with_own_file=True) or (UNKNOWN,)
        found = self._in_files(module.files, name, module.importer)
        if is_defined(found) and not all(isinstance(value, Module) and value.gone for value in found):
            return found
        inside = language.submodule(module.name, name)
        submodule = self._workspace.locate(inside, module.importer) if inside else None
        if submodule and (submodule.files or submodule.gone or not module.files + module.gone):
            return (submodule,)
        if module.gone:
            return tuple(Missing(self._workspace.namespace(path), name) for path in module.gone)
        return found or (UNLOCATED,)

    def unbound(self, path: str, name: str) -> Values:
        """A name that a file uses without declaring or importing it."""
        source = self._workspace.source(path)
        stars = [link for link in source.links_named(STAR) if not link.exported]
        if source.language.ambient_imports:
            stars += source.language.ambient_imports(path, self._workspace.project)
        places: list[Values] = [(Missing(self._workspace.namespace(path), name),)]
        match source.language.namespace:
            case "folder":
                places.append(self._in_files(self._workspace.siblings(path), name, path))
                if not is_defined(places[-1]) and name not in source.language.builtins:
                    places.append(self._imported_by_its_own_name(path, source, name))
            case "package":
                places.append(self._in_visible_packages(path, source, stars, name))
            case "repository":
                places.append(self._in_repository(path, name))
        if not is_defined(places[-1]):
            places.append(self._through_stars(path, stars, name))
        if name in source.language.builtins and not any(map(is_defined, places)):
            return (FOREIGN,)
        return _defined_or_all(places)

    def _imported_by_its_own_name(self, path: str, source: SourceFile, name: str) -> Values:
        """An imported package that calls itself otherwise than its folder."""
        for link in source.links:
            module = link.origin and self._workspace.locate(link.origin.module, path)
            for file in self._homes.matching(module.files[:1], name) if module else ():
                if module and self._workspace.source(file).package == name:
                    return (module,)
        return ()

    def _in_package(self, package: Module, name: str) -> Values:
        workspace, user = self._workspace, package.importer
        wanted = f".{package.name}"
        declared = self._anywhere(user, name, with_own_file=True)
        if found := tuple(
            value for value in declared if f".{workspace.namespace(value.path)}".endswith(wanted)
        ):
            return found
        own_root = workspace.namespace(user).split(".")[:2]
        is_ours = package.name.split(".")[:2] == own_root or package.name in workspace.changed_namespaces
        return (Missing(package.name, name),) if is_ours else (FOREIGN,)

    def _in_visible_packages(self, path: str, source: SourceFile, stars: list[Link], name: str) -> Values:
        """The file's own package first, then those that it imports whole, then those around its own."""
        declared = self._anywhere(path, name)
        parts = source.package.split(".")
        around = [".".join(parts[:length]) for length in range(len(parts) - 1, -1, -1)]
        imported = [link.origin.module for link in stars if link.origin and link.origin == link.target]
        for package in (source.package, *imported, *around):
            if found := tuple(
                value for value in declared if self._workspace.namespace(value.path) == package
            ):
                return found
        guesses = tuple(value._replace(sure=False) for value in declared if source.language.ambient_imports)
        return guesses or tuple(Missing(package, name) for package in around)

    def _in_repository(self, path: str, name: str, with_own_file: bool = False) -> Values:
        """Of several definitions, those in a file that this one includes or stands beside; else guesses."""
        declared = self._anywhere(path, name, with_own_file)
        linked = {stem_of(file) for file in (path, *self._homes.linked(path))}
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

    def _anywhere(self, user: str, name: str, with_own_file: bool = False) -> list[Found]:
        files = self._homes.declaring(self._homes.anywhere(name, user), name, user)
        files = [*([user] if with_own_file else []), *(path for path in files if path != user)]
        return [
            value
            for path in files
            for value in self._in_file(path, name)
            if isinstance(value, Found) and (path == user or self._is_shared(value))
        ]

    def _is_shared(self, found: Found) -> bool:
        source = self._workspace.source(found.path)
        if found.binding.kind in TYPE_KINDS:
            return True
        return source.language.reach(definition_at(source, found.binding.at), found.path) != "file"

    def _in_files(self, files: Sequence[str], name: str, user: str) -> Values:
        likely = files if len(files) == 1 else self._homes.declaring(files, name, user)
        places = [self._in_file(path, name) for path in likely]
        if len(files) > 1:
            places.append((Missing(self._workspace.namespace(files[0]), name),))
        return _defined_or_all(places)

    def _in_file(self, path: str, name: str) -> Values:
        return self._resolver.once(("in file", path, name), partial(self._public, path, name))

    def _public(self, path: str, name: str) -> Values:
        """What one file lets others see under a name."""
        source, names = self._workspace.source_if_any(path), self._resolver.names
        if source is None:
            return (UNLOCATED,)
        if source.language.public == "exports":
            links = [link for link in source.links_named(name) if link.exported]
            found = merge(names.imported(path, link.at, f"export {name}", link.target) for link in links)
        else:
            top = [b for b in source.bindings_in(FILE_SCOPE, name) if not b.owner]
            with_imports = source.language.public == "definitions and imports"
            found = names.follow(
                path, (binding for binding in top if with_imports or binding.kind != "import")
            )
        return found or self._passed_on(path, source, name)

    def _passed_on(self, path: str, source: SourceFile, name: str) -> Values:
        language = source.language
        passes_imports_on = language.public == "definitions and imports"
        places: list[Values] = [(Missing(self._workspace.namespace(path), name),)]
        if name != DEFAULT_EXPORT:
            stars = [link for link in source.links_named(STAR) if link.exported or passes_imports_on]
            places += [self._through_stars(path, stars, name), self._of_whole_export(path, source, name)]
        if language.catch_all and source.bindings_in(FILE_SCOPE, language.catch_all):
            places.append((UNLOCATED,))
        return _defined_or_all(places)

    def _of_whole_export(self, path: str, source: SourceFile, name: str) -> Values:
        """A member of the one value that a module exports in its own place."""
        whole = [link for link in source.links_named(DEFAULT_EXPORT) if link.whole]
        values = merge(self._resolver.values(path, link.target) for link in whole)
        return merge(self._resolver.members.of(value, name, path) for value in values)

    def _through_stars(self, path: str, stars: list[Link], name: str) -> Values:
        resolver = self._resolver
        places = []
        for source in merge(resolver.names.imported(path, link.at, STAR, link.target) for link in stars):
            if isinstance(source, Module) and (source.files == (path,) or self._hides(source, name)):
                continue
            found = (UNLOCATED,) if source is UNKNOWN else resolver.members.of(source, name, path)
            # Nearly every file imports a library's package whole, so that casts no doubt on a removal.
            is_package = isinstance(source, Module) and self._workspace.language(path).namespace == "package"
            places.append(tuple(value for value in found if not (is_package and value is FOREIGN)))
        return _defined_or_all(places)

    def _hides(self, module: Module, name: str) -> bool:
        hides = self._workspace.language(module.importer).hides_from_star
        return len(module.files) == 1 and hides(self._workspace.data(module.files[0]) or b"", name)


def _defined_or_all(places: list[Values]) -> Values:
    return merge(place for place in places if is_defined(place)) or merge(places)
