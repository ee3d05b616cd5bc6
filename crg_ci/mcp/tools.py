"""What each tool answers. Every call reads the repository and its config anew, so none is stale."""

import os
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from crg_ci.config import NO_GATE, load_options
from crg_ci.context.body import symbol_body
from crg_ci.errors import UsageError
from crg_ci.mcp.verdict import nothing_changed, verdict
from crg_ci.options import Options
from crg_ci.pipeline import Pipeline
from crg_ci.repo import Repository, Selection
from crg_ci.text import plural, printable
from crg_ci.tokens import load_counter

DEFAULT_CAP = 12_000
"""Claude Code refuses an answer of over 25,000 tokens by its own count, which runs higher than ours."""
_ROOM_FOR_A_NOTE = 50
_SMALLEST_CAP = 200


class Tools:
    def __init__(self, folder: str, settings: Mapping[str, object]) -> None:
        """`settings` are the server's flags, which win over the config."""
        cap = settings.get("cap", DEFAULT_CAP)
        if not isinstance(cap, int) or cap < _SMALLEST_CAP:
            raise UsageError(f"--cap must be a whole number of {_SMALLEST_CAP} or more, not {cap}.")
        self._folder, self._ceiling = folder, cap
        self._settings = {"fold": True, **settings, "untracked": True, "context_format": "text"}

    def review_context(self, base: str | None, commit: str | None, paths: Sequence[str]) -> str:
        with self._open(paths, NO_GATE) as (repository, options):
            options = options._replace(cap=self._cap(options) - _ROOM_FOR_A_NOTE)
            review = Pipeline(repository, options).review(_selection(base, commit))
        if not review.change.files:
            return nothing_changed(review.change.info, review.change.skipped)
        if review.context.uncapped:
            return f"{review.context.text}This was cut to fit. Call again with `paths` for the rest.\n"
        return review.context.text

    def check_change(self, base: str | None, commit: str | None, paths: Sequence[str]) -> str:
        with self._open(paths, {"fail_on_breakage": True}) as (repository, options):
            report = Pipeline(repository, options._replace(cap=None)).measure(_selection(base, commit)).report
        return self._cut(verdict(report), options, "Call again with `paths` for a part of the change.")

    def get_symbol(self, path: str, name: str) -> str:
        if not name:
            raise UsageError("`name` is empty.", "Name a function or class, as in Cart.total.")
        with self._open((), NO_GATE) as (repository, options):
            spec = f"{_inside(repository.root, path)}::{name}"
            change = repository.read_change(
                Selection(worktree=True), exclude=options.exclude, include=options.include, untracked=True
            )
            body = symbol_body(change, spec, options._replace(cap=None))
        return self._cut(body, options, "Ask for one member, or read the file.")

    @contextmanager
    def _open(
        self, paths: Sequence[str], fixed: Mapping[str, object]
    ) -> Iterator[tuple[Repository, Options]]:
        with Repository.open(self._folder) as repository:
            only = {"only": [_pattern(repository.root, path) for path in paths]} if paths else {}
            yield repository, load_options(repository, {**self._settings, **only, **fixed})

    def _cap(self, options: Options) -> int:
        """The config's cap is for a reviewer's window, so it may lower the server's but not raise it."""
        return max(_SMALLEST_CAP, min(options.cap or self._ceiling, self._ceiling))

    def _cut(self, text: str, options: Options, advice: str) -> str:
        count, cap = load_counter(options.tokenizer, options.vocabulary_dir).count, self._cap(options)
        if count(text) <= cap:
            return text
        lines, room = text.split("\n"), cap - _ROOM_FOR_A_NOTE
        kept = bisect_right(range(len(lines)), room, key=lambda size: count("\n".join(lines[:size]))) - 1
        return "\n".join(
            [*lines[:kept], f"{plural(len(lines) - kept - 1, 'more line')} cut to fit. {advice}\n"]
        )


def _selection(base: str | None, commit: str | None) -> Selection:
    """Some clients send an empty string for an argument that is left out."""
    if base and commit:
        raise UsageError("`base` and `commit` name different changes.", "Give one of them.")
    for revision in filter(None, (base, commit)):
        if ".." in revision:
            hint = "For a branch's changes, give the branch that it forked from as `base`."
            raise UsageError(f"'{printable(revision)}' is not a single revision.", hint)
    return Selection(commit=commit) if commit else Selection(base=base or None, worktree=True)


def _inside(root: Path, path: str) -> str:
    """From the repository's top. Files are read through git, so a link is never followed."""
    full = Path(os.path.normpath(root / path))
    if "\0" not in path:
        # An absolute path may reach the repository by way of a link, as /tmp does on macOS.
        for form in (full, Path(os.path.realpath(full.parent), full.name)):
            if form.is_relative_to(root):
                return form.relative_to(root).as_posix()
    raise UsageError(f"{printable(path)} is outside the repository.", f"Give a path from its top, {root}.")


def _pattern(root: Path, path: str) -> str:
    """A file or folder as a gitignore pattern. Only `*` is special: brackets are common in routes."""
    inside = _inside(root, path)
    if inside == ".":
        return "*"
    literal = "".join(f"\\{char}" if char in "[]?\\ !#" else char for char in inside)
    return literal if inside.startswith("*") else f"/{literal}"
