"""The flags that subcommands share."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

import click

from crg_ci.config import CHOICES, SWITCHES

F = TypeVar("F", bound=Callable[..., Any])

# Setting: the word for its value, and its help.
_HELP = {
    "format": ("", "The report's form. [default: table]"),
    "tokenizer": (
        "NAME",
        "approx, chars4, a tiktoken encoding or model name, hf:MODEL, or a tokenizer.json. [default: approx]",
    ),
    "vocabulary_dir": ("DIR", "Read NAME.tiktoken vocabularies from here."),
    "verify": ("", "Also count exactly, with o200k_base, and show the estimate's error."),
    "verify_with": ("NAME", "Verify with this tokenizer."),
    "detail": ("", "Signatures only; changed lines in their scope; whole functions. [default: standard]"),
    "context_format": ("", "The form of the context that is printed and counted. [default: text]"),
    "budget": ("N", "Drop the lowest-ranked neighbours until the context fits N tokens."),
    "strip_comments": ("", "Leave unchanged comments out of the context."),
    "window": ("N", "The model's window, for the fit. [default: 128000]"),
    "price": ("USD", "Price per million input tokens; adds a cost to each count."),
    "exclude": ("GLOB", "Skip these paths (gitignore style; repeatable)."),
    "include": ("GLOB", "Measure these paths though they are skipped by default (repeatable)."),
    "min_savings": ("PCT", "Gate: fail when a smaller share is saved."),
    "baseline": ("", "What the gate's savings are measured against. [default: naive]"),
    "gate_min_tokens": ("N", "The savings gate passes over changes whose baseline is smaller."),
    "gate_ignore_added": ("", "The savings gate leaves out new files."),
    "max_tokens": ("N", "Gate: fail when the graph count is higher."),
    "fail_on_breakage": ("", "Gate: fail on a reference, import or call that the change is proven to break."),
    "fold": ("", "Tell moved, reformatted and repeated edits in a line."),
    "cap": ("N", "Never print more than N tokens: the parts that matter most whole, the rest by name."),
    "only": (
        "GLOB",
        "Measure just these paths; callers and breakage are still found everywhere (repeatable).",
    ),
    "extend_exclude": ("GLOB", "Skip these paths as well as the config's `exclude` (repeatable)."),
    "intent": ("", "Start the context with the commits' messages."),
    "untracked": ("", "With --worktree: files that are neither tracked nor ignored count as new."),
    "untested": ("", "Report changed functions that no test refers to. [default: on]"),
    "quiet": ("", "One line when the gate doesn't fail."),
    "verbose": ("", "Also show the costliest files and what the context is made of."),
}
ALL_SETTINGS = tuple(_HELP)
_NUMBER_WORDS = ("N", "PCT", "USD")


def repository_options(function: F) -> F:
    """-C, --config, --debug and --version, which every subcommand takes."""
    return _decorate(
        function,
        click.option("-C", "directory", default=".", metavar="PATH", help="The repository. [default: .]"),
        click.option("--config", metavar="FILE", help="Read this config file, not the repository's."),
        click.option("--debug", is_flag=True, expose_value=False, help="Print an error's traceback."),
        click.version_option(package_name="crg-ci", message="crg-ci %(version)s"),
    )


def selection_options(function: F) -> F:
    return _decorate(
        function,
        click.option("--commit", metavar="REV", help="A commit, against its first parent."),
        click.option("--base", metavar="REF", help="What --head has changed since it forked from REF."),
        click.option("--head", metavar="REF", help="The other end for --base. [default: HEAD]"),
        click.option(
            "--worktree", is_flag=True, help="Staged and unstaged edits; with --base, on top of the branch."
        ),
    )


def setting_options(*names: str) -> Callable[[F], F]:
    """A flag for each of these fields of Options."""
    return lambda function: _decorate(function, *map(_setting_option, names))


def _decorate(function: F, *decorators: Callable[[F], F]) -> F:
    for decorator in reversed(decorators):
        function = decorator(function)
    return function


def _setting_option(name: str) -> Callable[[F], F]:
    key = name.replace("_", "-")
    word, text = _HELP[name]
    if name in SWITCHES:
        return click.option(f"--{key}/--no-{key}", default=None, help=text)
    return click.option(
        f"--{key}",
        metavar=word or "|".join(CHOICES[name]),
        multiple=word == "GLOB",
        callback=_as_number if word in _NUMBER_WORDS else None,
        help=text,
    )


def _as_number(_context: click.Context, _option: click.Parameter, text: str | None) -> object:
    """Anything else stays text, for `load_options` to refuse in the words it uses for a config file."""
    if text is not None:
        for convert in (int, float):
            with suppress(ValueError):
                return convert(text)
    return text
