"""The unchanged files that added lines may be copied from: a file's namesakes, or the nearest of its kind."""

import posixpath
from bisect import bisect_left
from collections.abc import Collection, Iterator, Sequence

from crg_ci.context.fold.sheet import Sheet
from crg_ci.graph.model import FileGraph
from crg_ci.repo.model import FileChange, Snapshot
from crg_ci.repo.notebook import is_notebook

_RELATIVES_OF_A_KIND = 12
_MOST_RELATIVES = 200


def relatives(paths: Sequence[str], changed: Collection[str], before: Snapshot) -> Iterator[Sheet]:
    if not paths:
        return
    families: dict[tuple[str, str], list[str]] = {key: [] for path in paths for key in _families(path)}
    endings = tuple({posixpath.splitext(path)[1] or posixpath.basename(path) for path in paths})
    for path in before.paths():
        if path.endswith(endings) and path not in changed and not is_notebook(path):
            for key in families.keys() & _families(path):
                families[key].append(path)
    chosen: dict[str, None] = {}
    for path in paths:
        namesakes, beside, of_its_kind = (_nearest(path, families[key]) for key in _families(path))
        chosen |= dict.fromkeys([*namesakes, *beside] or of_its_kind)
    for path, blob in before.read_many(list(chosen)[:_MOST_RELATIVES]):
        yield Sheet(FileGraph(FileChange(path, None, "modified", blob, blob, (), b""), None, "text"))


def _families(path: str) -> list[tuple[str, str]]:
    folder, _, name = path.rpartition("/")
    suffix = name.rpartition(".")[2]
    return [("", name), (f"{folder}/", suffix), ("*", suffix)]


def _nearest(path: str, family: list[str]) -> list[str]:
    """Those that come just before and after it by name."""
    at = bisect_left(family, path)
    return family[max(at - _RELATIVES_OF_A_KIND // 2, 0) : at + _RELATIVES_OF_A_KIND // 2]
