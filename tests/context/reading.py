"""Reads a context as its legend tells a model to, with none of the code that wrote it."""

import json
import re
from typing import NamedTuple

from crg_ci.context.split import split_context
from crg_ci.options import Options
from crg_ci.pipeline import Pipeline
from crg_ci.repo import Repository, Selection


class Line(NamedTuple):
    mark: str
    number: int
    """In the new file. A removed line has the number of the line that follows it."""
    text: str


def measure(repo, commit=None, **options):
    with Repository.open(repo.path) as repository:
        return Pipeline(repository, Options(**options)).measure(Selection(commit=commit))


def context(repo, **options):
    return measure(repo, **options).context


def split(repo, **options):
    with Repository.open(repo.path) as repository:
        pipeline = Pipeline(repository, Options(**options))
        change, graph, _, intent = pipeline.review(Selection())
        return split_context(graph, pipeline.options, pipeline.counter.count, change, intent)


def read(text, path):
    """The lines that a context, text or JSON, gives of a changed file."""
    lines = []
    for number, rows in _json_hunks(text, path) if text.startswith("{") else _text_hunks(text, path):
        for row in rows:
            mark = row[:1] or " "
            assert mark in "+- ", f"a line without a mark: {row!r}"
            lines.append(Line(mark, number, row[1:]))
            number += mark != "-"
    return lines


def marked(lines, mark):
    return [line.text for line in lines if line.mark == mark]


def rows_of(content):
    """Lines as git counts them, less the BOM and the line ends."""
    rows = content.removeprefix("\ufeff").split("\n")
    return [row.removesuffix("\r") for row in rows[: -1 if rows[-1] == "" else None]]


def check_numbers(lines, content):
    rows = rows_of(content)
    kept = [line for line in lines if line.mark != "-"]
    assert [line.number for line in kept] == sorted({line.number for line in kept})
    for line in kept:
        row = rows[line.number - 1]
        assert line.text == row if line.mark == "+" else line.text.rstrip() == row.rstrip(), (line, row)


def _json_hunks(text, path):
    files = [file for file in json.loads(text)["files"] if file["path"] == path]
    return [(hunk["line"], hunk["lines"]) for file in files for hunk in file["hunks"]]


def _text_hunks(text, path):
    hunks, inside = [], False
    for row in text.split("\n")[1:-1]:
        if row.startswith("## "):
            inside = re.fullmatch(rf"## {re.escape(path)}( \(.*\))?", row)
        elif inside and row.startswith("@"):
            hunks.append((int(row[1:]), []))
        elif inside:
            hunks[-1][1].append(_with_line_breaks(row))
    return hunks


def _with_line_breaks(row):
    """A text context spells as an escape whatever could be taken for the end of a line."""
    escape = r"\\(?:r|x0[8bc]|x1[b-e]|x85|u202[89])"
    return re.sub(escape, lambda found: found[0].encode().decode("unicode_escape"), row)
