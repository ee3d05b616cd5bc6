"""A snapshot is a tree with some files replaced. The index and the work tree are HEAD's, with their edits."""

from codecs import BOM_UTF8
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence, Set
from functools import cached_property
from itertools import accumulate

from crg_ci.repo import limits
from crg_ci.repo.attributes import Attributes
from crg_ci.repo.model import Blob, Hit, Where
from crg_ci.repo.output import Delta, Entry, encode_path
from crg_ci.repo.search import GREP_BYTES, GREP_WORDS, NO_SUFFIX, grep
from crg_ci.repo.skips import OVER_A_LIMIT, Rules
from crg_ci.repo.survey import Survey
from crg_ci.repo.trees import Trees
from crg_ci.text import plural
from crg_ci.words import words_in


class TreeSnapshot:
    def __init__(
        self,
        trees: Trees,
        rules: Rules,
        tree: str,
        edits: Sequence[Delta] = (),
        changed: Collection[str] = (),
    ) -> None:
        """`edits` are applied to the tree. `changed` are the paths of the change that this is a side of."""
        self._trees, self._store, self._rules = trees, trees.store, rules
        self._tree, self._edits, self._changed = tree, edits, changed
        self._missing: set[str] = set()
        self._over_a_limit: set[str] = set()
        self._greppable: dict[tuple[str, ...], dict[str, tuple[str, int]]] = {}
        self._by_suffixes: dict[tuple[str, ...], list[str]] = {}
        self.withheld: set[str] = set()
        """Paths that the change skips, perhaps for a reason that only its other side shows."""

    @cached_property
    def _listing(self) -> dict[str, str]:
        listing = self._trees.listing(self._tree)
        if not self._edits:
            return listing
        edited = listing | {new.path: new.row for _, new in self._edits if new}
        for delta in self._edits:
            if not delta.new:
                edited.pop(delta.path, None)
        if all(old for old, _ in self._edits):
            return edited
        return {path: edited[path] for path in sorted(edited, key=encode_path)}

    @cached_property
    def attributes(self) -> Attributes:
        return self._trees.attributes(self._listing, self._changed)

    def paths(self) -> Collection[str]:
        return self._listing.keys()

    def read(self, path: str) -> Blob | None:
        return next((blob for _, blob in self.read_many([path])), None)

    def read_many(self, paths: Iterable[str]) -> Iterator[tuple[str, Blob]]:
        for entry, data in self._store.read_files(self._worth_loading(paths)):
            if not self._rules.by_content(entry.path, data):
                yield entry.path, Blob(entry.oid, data)

    def search(self, words: Set[bytes], where: Where) -> Iterator[Hit]:
        if not words:
            return
        paths = list(filter(where.accepts, self._paths_ending(where.suffixes)))
        if len(words) <= GREP_WORDS and self._is_worth_grepping(paths, where.suffixes):
            hits = grep(self._store.git, self._tree, words, where.suffixes)
            if hits is not None:
                hits.update(delta.path for delta in self._edits)
                paths = [path for path in paths if path in hits or _has_no_suffix(path)]
        entries, sizes = self._unskipped_by_path(paths)
        unsearchable = [entry for entry in entries if sizes[entry.oid] > limits.INCLUDED_FILE_BYTES]
        self._over_a_limit.update(entry.path for entry in unsearchable)
        for entry, data in self._store.read_files([entry for entry in entries if entry not in unsearchable]):
            if found := words_in(data.removeprefix(BOM_UTF8), words):
                reason = self._rules.by_size(entry.path, len(data)) or self._rules.by_content(
                    entry.path, data
                )
                if not reason:
                    yield Hit(entry.path, Blob(entry.oid, data), found)
                elif reason.startswith(OVER_A_LIMIT):
                    self._over_a_limit.add(entry.path)

    def start_survey(self, words: Set[bytes]) -> Callable[[], Mapping[bytes, Sequence[str]]]:
        survey = Survey(self._store.git, self._tree, words) if words else None

        def finish() -> Mapping[bytes, Sequence[str]]:
            answer = survey.result() if survey else ({}, [])
            found, unsearched = answer or ({}, list(self._listing))
            by_word = {word: set(found.get(word, ())) for word in words}
            for path, blob in self.read_many(
                [*unsearched, *(delta.path for delta in self._edits)] if words else ()
            ):
                for word in words_in(blob.data.removeprefix(BOM_UTF8), words):
                    by_word[word].add(path)
            return {word: sorted(paths) for word, paths in by_word.items()}

        return finish

    def warnings(self) -> list[str]:
        warnings = []
        if self._missing:
            lacking = plural(len(self._missing), "file")
            warnings.append(
                f"This clone lacks the contents of {lacking}, so references from there are not found."
            )
        if large := sorted(self._over_a_limit):
            others = f" and {plural(len(large) - 1, 'other file')}" if len(large) > 1 else ""
            warnings.append(
                f"Over a size limit, and not read though a changed name may stand there: {large[0]}{others}."
            )
        return warnings

    def path_reasons(self, entries: Sequence[Entry]) -> dict[str, str]:
        """Why files are skipped, for those where the path tells."""
        marks = self.attributes.skip_reasons((e.path for e in entries), self._listing) if entries else {}
        reasons = {entry.path: self._rules.by_path(entry, marks.get(entry.path, ())) for entry in entries}
        return {path: reason for path, reason in reasons.items() if reason}

    def _worth_loading(self, paths: Iterable[str]) -> list[Entry]:
        entries, sizes = self._unskipped_by_path(paths)
        return [entry for entry in entries if not self._rules.by_size(entry.path, sizes[entry.oid])]

    def _unskipped_by_path(self, paths: Iterable[str]) -> tuple[list[Entry], dict[str, int]]:
        """With their sizes by id."""
        listing = self._listing
        entries = [Entry.from_row(listing[p]) for p in paths if p in listing and p not in self.withheld]
        ruled_out = self.path_reasons(entries)
        entries = [entry for entry in entries if entry.path not in ruled_out]
        sizes = self._store.sizes(entries)
        self._missing.update(entry.path for entry in entries if entry.oid not in sizes)
        return [entry for entry in entries if entry.oid in sizes], sizes

    def _paths_ending(self, suffixes: tuple[str, ...]) -> list[str]:
        if suffixes not in self._by_suffixes:
            self._by_suffixes[suffixes] = [
                path
                for path in self._listing
                if path.lower().endswith(suffixes) or (NO_SUFFIX in suffixes and _has_no_suffix(path))
            ]
        return self._by_suffixes[suffixes]

    def _is_worth_grepping(self, paths: list[str], suffixes: tuple[str, ...]) -> bool:
        if not paths:
            return False
        if suffixes not in self._greppable:
            self._greppable[suffixes] = self._sizes_if_greppable(suffixes)
        sizes, recent = self._greppable[suffixes], self._store.recent
        unread = (sizes[path][1] for path in paths if path in sizes and sizes[path][0] not in recent)
        return any(total > GREP_BYTES for total in accumulate(unread))

    def _sizes_if_greppable(self, suffixes: tuple[str, ...]) -> dict[str, tuple[str, int]]:
        """Ids and sizes by path. git grep loads every blob, however large, and stumbles on a missing one."""
        listing = self._trees.listing(self._tree)
        paths = {
            *self._paths_ending(suffixes),
            *(d.path for d in self._edits if d.path.lower().endswith(suffixes)),
        }
        entries = [Entry.from_row(listing[path]) for path in paths if path in listing]
        if any(not entry.is_regular and not self._rules.by_path(entry) for entry in entries):
            return {}  # It passes over links, even those that `include` names.
        sizes = self._store.sizes(entries)
        if any(entry.oid not in sizes or sizes[entry.oid] > limits.INCLUDED_FILE_BYTES for entry in entries):
            return {}
        return {entry.path: (entry.oid, sizes[entry.oid]) for entry in entries}


def _has_no_suffix(path: str) -> bool:
    return path.rfind(".") <= path.rfind("/")
