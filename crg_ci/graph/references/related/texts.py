"""The unchanged lines that hold a word, from the files that the search found."""

from codecs import BOM_UTF8
from collections.abc import Sequence, Set
from typing import NamedTuple

from crg_ci.graph import limits
from crg_ci.graph.changes.rows import Rows
from crg_ci.graph.files.text_search import TextSearch
from crg_ci.graph.files.workspace import Workspace
from crg_ci.graph.model import FileGraph
from crg_ci.graph.references.related.edits import LONGEST_LINE
from crg_ci.graph.references.related.kinds import is_quotable
from crg_ci.repo.generated import says_generated
from crg_ci.text import decode
from crg_ci.words import word_offsets

_LINES_A_RARE_WORD = 150


class Line(NamedTuple):
    path: str
    row: int
    text: bytes
    """Without its indentation."""

    @property
    def code(self) -> str:
        return decode(self.text)


class Texts:
    def __init__(self, workspace: Workspace, files: Sequence[FileGraph], searched: Set[bytes]) -> None:
        self._workspace, self._searched = workspace, searched
        self._search = TextSearch(workspace, searched)
        self._added = {file.change.path: Rows(edit.new for edit in file.change.edits) for file in files}
        self._in_file: dict[tuple[str, bytes], list[Line]] = {}
        self._anywhere: dict[bytes, list[Line] | None] = {}

    def anywhere(self, word: bytes) -> list[Line] | None:
        """None for a word that is common, or that wasn't searched for."""
        if word not in self._anywhere:
            self._anywhere[word] = self._if_rare(word) if word in self._searched else None
        return self._anywhere[word]

    def in_file(self, path: str, word: bytes) -> list[Line]:
        if (path, word) not in self._in_file:
            self._in_file[path, word] = self._read(path, word)
        return self._in_file[path, word]

    def below(self, line: Line, count: int) -> list[bytes]:
        return [
            text.strip()
            for text in self._data(line.path).split(b"\n", line.row + count + 1)[line.row + 1 : -1]
        ]

    def _if_rare(self, word: bytes) -> list[Line] | None:
        paths = self._search.files_naming(word, limits.FILES_A_RARE_WORD)
        if paths is None:
            return None
        lines: list[Line] = []
        for path in (
            path for path in paths if is_quotable(path) and not says_generated(path, self._data(path))
        ):
            lines += self.in_file(path, word)
            if len(lines) > _LINES_A_RARE_WORD:
                return None
        return lines

    def _data(self, path: str) -> bytes:
        return (self._workspace.data(path) or b"").removeprefix(BOM_UTF8)

    def _read(self, path: str, word: bytes) -> list[Line]:
        data, added = self._data(path), self._added.get(path, ())
        lines, row, end = [], 0, 0
        for at in word_offsets(data, [word]):
            if at < end:
                continue
            row += data.count(b"\n", end, at)
            start, end = data.rfind(b"\n", 0, at) + 1, data.find(b"\n", at)
            end = len(data) if end < 0 else end
            if end - start <= LONGEST_LINE and row not in added:
                lines.append(Line(path, row, data[start:end].strip()))
                if len(lines) > _LINES_A_RARE_WORD:
                    break
        return lines
