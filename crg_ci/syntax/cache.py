"""Parsed files by blob id."""

from collections import OrderedDict

from crg_ci.repo.model import Blob
from crg_ci.syntax.language import Language
from crg_ci.syntax.source import SourceFile

# A tree takes some forty times the memory of its source.
_MAX_SOURCE_BYTES = 1_800_000


class ParseCache:
    """Forgets the files least recently used. Results never depend on what it holds."""

    def __init__(self) -> None:
        self._files: OrderedDict[tuple[str, str], SourceFile] = OrderedDict()
        self._size = 0

    def get(self, language: Language, blob: Blob) -> SourceFile:
        key = (language.name, blob.oid)
        if source := self._files.get(key):
            self._files.move_to_end(key)
            return source
        source = self._files[key] = SourceFile(language, blob.data)
        self._size += len(source.data)
        while self._size > _MAX_SOURCE_BYTES and len(self._files) > 2:
            self._size -= len(self._files.popitem(last=False)[1].data)
        return source
