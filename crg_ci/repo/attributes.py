"""What a snapshot's own .gitattributes files say of its paths, whatever is checked out."""

import codecs
import itertools
import re
from collections.abc import Iterable, Sequence
from typing import IO

from crg_ci.repo.output import Entry, encode_path
from crg_ci.repo.store import ObjectStore

MARKED_BINARY = "binary (by .gitattributes)"

_NAMES = ("diff", "linguist-generated", "linguist-vendored")
_MAY_SKIP = re.compile(rb"linguist-(?:generated|vendored)|-diff|binary")
_serial = itertools.count()


class Attributes:
    """git reads attributes from an index, so each set of .gitattributes files gets its own."""

    def __init__(self, store: ObjectStore, files: Sequence[Entry]) -> None:
        self._may_skip = False
        self.env = {"GIT_INDEX_FILE": str(store.folder / f"attributes-{next(_serial)}")}
        """Makes a command of the store obey these attributes."""
        rows = []
        for file, data in store.read_files(files):
            self._may_skip |= bool(_MAY_SKIP.search(data))
            if data.startswith(codecs.BOM_UTF8):  # git passes over it in a checkout, but not in an index.
                file = file._replace(oid=store.write("blob", data.removeprefix(codecs.BOM_UTF8)))
            rows.append(encode_path(f"{file.row}\0"))
        if rows:
            store.git.run("update-index", "-z", "--index-info", input=b"".join(rows), env=self.env)
        self._server = store.server("check-attr", "--cached", "--stdin", "-z", *_NAMES, env=self.env)
        self._reasons: dict[str, tuple[str, ...]] = {}

    def skip_reasons(self, paths: Iterable[str]) -> dict[str, tuple[str, ...]]:
        """For those of the paths that have any."""
        if not self._may_skip:
            return {}
        paths = list(paths)
        unknown = [path for path in paths if path not in self._reasons]
        replies = self._server.ask([b"./%b\0" % encode_path(path) for path in unknown], read_reasons)
        self._reasons.update(zip(unknown, replies, strict=True))
        return {path: self._reasons[path] for path in paths if self._reasons[path]}

    def close(self) -> None:
        self._server.close()


def read_reasons(stream: IO[bytes]) -> tuple[str, ...]:
    """One path's reply from `check-attr -z`: the path, a name and a value, for each name."""
    diff, generated, vendored = [_read_field(stream) for _ in range(3 * len(_NAMES))][2::3]
    off = (b"unspecified", b"unset", b"false")
    found = {
        "generated": generated not in off,
        "vendored": vendored not in off,
        MARKED_BINARY: diff == b"unset",
    }
    return tuple(reason for reason, applies in found.items() if applies)


def _read_field(stream: IO[bytes]) -> bytes:
    field = b""
    while not field.endswith(b"\0"):
        ahead = stream.peek()  # type: ignore[attr-defined]
        if not ahead:
            raise EOFError
        field += stream.read(ahead.find(b"\0") + 1 or len(ahead))
    return field[:-1]
