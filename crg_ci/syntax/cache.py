"""Parsed files by blob id."""

from collections import OrderedDict, deque
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from crg_ci.repo.model import Blob, FileChange
from crg_ci.syntax.language import Language
from crg_ci.syntax.languages import language_for
from crg_ci.syntax.parsing import Parsing
from crg_ci.syntax.source import SourceFile

# A tree takes some forty times the memory of its source.
_MAX_SOURCE_BYTES = 1_200_000
_FILES_AHEAD = 8

T = TypeVar("T")


class ParseCache:
    """Forgets the files least recently used. Results never depend on what it holds."""

    def __init__(self) -> None:
        self._files: OrderedDict[tuple[str, str], SourceFile] = OrderedDict()
        self._size = 0

    def get(self, language: Language, blob: Blob) -> SourceFile:
        return self._kept((language.name, blob.oid), lambda: SourceFile(language, blob.data))

    def sides(self, file: FileChange) -> tuple[SourceFile | None, SourceFile | None]:
        """A changed file before and after, where it has a grammar."""
        language, old, new = language_for(file.path), file.old, file.new
        if language is None:
            return None, None
        if old is None or new is None:
            return old and self.get(language, old), new and self.get(language, new)
        after = self.get(language, new)

        def derive() -> SourceFile:
            before = SourceFile(language, old.data)
            before.parsing = Parsing(language, before.data, (after.parsing, file.edits))
            return before

        return self._kept((language.name, old.oid + new.oid), derive), after

    def _kept(self, key: tuple[str, str], make: Callable[[], SourceFile]) -> SourceFile:
        if source := self._files.get(key):
            self._files.move_to_end(key)
            return source
        source = self._files[key] = make()
        self._size += len(source.data)
        while self._size > _MAX_SOURCE_BYTES and len(self._files) > 2:
            self._size -= len(self._files.popitem(last=False)[1].data)
        return source

    def start_on(self, files: Iterable[tuple[str, Blob]]) -> None:
        """Begins parsing as many of the files as it can keep."""
        room = _MAX_SOURCE_BYTES // 2
        for path, blob in files:
            if language := language_for(path):
                room -= len(blob.data)
                if room < 0:
                    return
                self.get(language, blob).parsing.start()

    def done_with(self, language: Language, blob: Blob) -> None:
        """Makes it the first to go, so that a pass over many files spares those that they all import."""
        if (key := (language.name, blob.oid)) in self._files:
            self._files.move_to_end(key, last=False)


def look_ahead(items: Iterable[T], sources: Callable[[T], Iterable[SourceFile]]) -> Iterator[T]:
    """The items, each after the sources of the next few have begun parsing on other cores."""
    waiting: deque[T] = deque()
    for item in items:
        for source in sources(item):
            source.parsing.start()
        waiting.append(item)
        if len(waiting) > _FILES_AHEAD:
            yield waiting.popleft()
    yield from waiting
