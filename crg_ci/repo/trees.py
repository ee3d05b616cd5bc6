"""What snapshots of one repository share: listings, attributes, and blobs that have yet to be fetched."""

from collections.abc import Collection, Iterable
from functools import lru_cache

from crg_ci.errors import RepositoryError
from crg_ci.repo import limits
from crg_ci.repo.attributes import Attributes
from crg_ci.repo.git import Git
from crg_ci.repo.output import Entry, RawDiff, parse_raw, parse_tree
from crg_ci.repo.store import ObjectStore
from crg_ci.text import decode, plural, printable

_RAW = ("--raw", "-z", "--no-abbrev", "--no-renames", "--no-relative", "--ignore-submodules=none")

_ATTRIBUTES = ".gitattributes"
_LIVE_ATTRIBUTE_SETS = 4
_FETCH_SECONDS = 600


class Trees:
    def __init__(self, git: Git, store: ObjectStore) -> None:
        self._git = git
        self.store = store
        self._attributes: dict[tuple[Entry, ...], Attributes] = {}
        self.listing = lru_cache(maxsize=2)(self._list)

    def run(self, *args: str, input: bytes | None = None, env: dict[str, str] | None = None) -> bytes:
        """git in the user's repository, where it can fetch a missing tree, but writing to the store."""
        return self._git.run(*args, input=input, env=self.store.redirect | (env or {}))

    def differences(self, command: str, *args: str, env: dict[str, str] | None = None) -> RawDiff:
        """Changed paths and their ids, for which no blob is read."""
        return parse_raw(self.run(command, *_RAW, *args, "--", env=env))

    def _list(self, tree: str) -> dict[str, str]:
        return parse_tree(self.run("ls-tree", "-r", "-z", "--full-tree", tree))

    def attributes(self, listing: dict[str, str], changed: Collection[str]) -> Attributes:
        """Of the files that a partial clone lacks, only those that govern a changed path are fetched."""
        named = [Entry.from_row(listing[path]) for path in listing if path.endswith(_ATTRIBUTES)]
        named = [file for file in named if file.is_regular and f"/{file.path}".endswith(f"/{_ATTRIBUTES}")]
        sizes = self.store.sizes(named)
        sizes |= self.require([file for file in named if file.oid not in sizes and _governs(file, changed)])
        files = tuple(file for file in named if 0 < sizes.get(file.oid, 0) <= limits.FILE_BYTES)
        if files not in self._attributes:
            if len(self._attributes) == _LIVE_ATTRIBUTE_SETS:
                self._attributes.pop(next(iter(self._attributes))).close()
            self._attributes[files] = Attributes(self.store, files)
        return self._attributes[files]

    def require(self, entries: Collection[Entry]) -> dict[str, int]:
        """Sizes by id. What a partial clone lacks is fetched in one go, into the temporary store."""
        sizes = self.store.sizes(entries)
        missing = {entry.oid: entry.path for entry in entries if entry.oid not in sizes}
        if missing:
            self._fetch(missing)
            sizes = self.store.sizes(entries)
        for oid, path in missing.items():
            if oid not in sizes:
                message = f"The repository lacks the contents of {printable(path)} (blob {oid})."
                raise RepositoryError(message, "Check it with `git fsck`.")
        return sizes

    def _fetch(self, oids: Collection[str]) -> None:
        request = "".join(f"{oid}\n" for oid in oids).encode()
        failure = None
        self._git.disable_configured_hooks()
        for remote in self._promisors():
            try:
                self._git.run(
                    *("-c", "fetch.negotiationAlgorithm=noop", "-c", "fetch.writeCommitGraph=false"),
                    *("fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--no-auto-gc"),
                    *("--recurse-submodules=no", "--filter=blob:none", "--stdin", "--", remote),
                    input=request,
                    env=self.store.redirect,
                    timeout=_FETCH_SECONDS,
                )
                return
            except RepositoryError as error:
                failure = error
        if failure:
            lack = f"This partial clone lacks {plural(len(oids), 'blob')} that the change needs"
            raise RepositoryError(f"{lack}, and fetching failed.", failure.message)

    def _promisors(self) -> Iterable[str]:
        pattern = r"^(remote\..*\.promisor|extensions\.partialclone)$"
        for setting in decode(self._git.run("config", "-z", "--get-regexp", pattern, ok=(0, 1))).split("\0"):
            key, _, value = setting.partition("\n")
            if key == "extensions.partialclone":
                yield value
            elif key and value != "false":
                yield key.removeprefix("remote.").removesuffix(".promisor")


def _governs(attributes: Entry, paths: Iterable[str]) -> bool:
    folder = attributes.path.removesuffix(_ATTRIBUTES)
    return any(path.startswith(folder) for path in paths)
