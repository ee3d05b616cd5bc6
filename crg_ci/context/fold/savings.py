"""Counts what each kind of folding saves on the changed lines and on their files' headings."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from crg_ci.context.fold.excerpts import printed_lines
from crg_ci.context.fold.sheet import Hunk, Sheet
from crg_ci.context.lines.model import Excerpt
from crg_ci.context.lines.write_lists import files_as_text
from crg_ci.context.lines.write_rules import rules_as_text


class Savings:
    def __init__(self, sheets: Sequence[Sheet], count: Callable[[str], int]) -> None:
        self._sheets, self._count = sheets, count
        self.by_kind: dict[str, int] = {}

    @contextmanager
    def of(self, kind: str) -> Iterator[None]:
        """Around the steps that fold one kind."""
        before = [(sheet.hunks, len(sheet.told)) for sheet in self._sheets]
        yield
        was, now = [], []
        for sheet, (hunks, told) in zip(self._sheets, before, strict=True):
            if sheet.change.new and (hunks != sheet.hunks or told != len(sheet.told)):
                was.append(_excerpt(sheet, set(hunks) - set(sheet.hunks), hunks, len(sheet.told)))
                now.append(_excerpt(sheet, set(sheet.hunks) - set(hunks), sheet.hunks, told))
        if was:
            self.by_kind[kind] = self.by_kind.get(kind, 0) + max(self._size(was) - self._size(now), 0)

    def of_shared_headings(self, excerpts: Sequence[Excerpt]) -> None:
        for kind, is_renamed in (("moved", True), ("reformatted", False)):
            own = [
                each._replace(lines=())
                for each in excerpts
                if each.may_share_heading and bool(each.file.change.old_path) == is_renamed
            ]
            apart = [each._replace(may_share_heading=False) for each in own]
            if own and (saved := self._size(apart) - self._size(own)) > 0:
                self.by_kind[kind] = self.by_kind.get(kind, 0) + saved

    def _size(self, excerpts: Sequence[Excerpt]) -> int:
        pieces = [*rules_as_text(excerpts), *files_as_text(excerpts)]
        return self._count("".join(piece.text for piece in pieces))


def _excerpt(sheet: Sheet, counted: set[Hunk], hunks: Sequence[Hunk], first_told: int) -> Excerpt:
    lines = [line for hunk in hunks if hunk in counted for line in printed_lines(sheet, hunk)]
    # A file keeps its heading as long as it has other lines, and a note keeps it here.
    notes = ("",) if len(counted) < len(hunks) else ()
    return Excerpt(sheet.file, notes, (*lines, *sheet.told[first_told:]))
