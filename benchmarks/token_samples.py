"""Texts of a clone, with their exact counts, for fitting and judging `approx`."""

import argparse
import collections
import hashlib
import sys
from pathlib import PurePosixPath
from typing import NamedTuple

from crg_ci.context import build_context
from crg_ci.errors import RepositoryError
from crg_ci.options import Options
from crg_ci.pipeline import Pipeline
from crg_ci.repo import Repository, Selection
from crg_ci.text import decode
from crg_ci.tokens import load_counter

FILES_A_GROUP = 100
COMMITS = 30
SMALLEST = 25  # tokens: below this, an error of one token is already 4%
SUFFIXES = {
    "Bash": ".sh .bash",
    "C": ".c",
    "C#": ".cs",
    "C++": ".cc .cpp .hpp",
    "Go": ".go",
    "Java": ".java",
    "JavaScript": ".js .jsx .mjs .cjs",
    "JSON": ".json",
    "Kotlin": ".kt",
    "Markdown": ".md",
    "PHP": ".php",
    "Python": ".py",
    "Ruby": ".rb",
    "Rust": ".rs",
    "Scala": ".scala",
    "Swift": ".swift",
    "TypeScript": ".ts .tsx",
    "YAML": ".yml .yaml",
}
GROUPS = {suffix: group for group, suffixes in SUFFIXES.items() for suffix in suffixes.split()}
CHANGES = ("patch", "context", "context as JSON")


class Sample(NamedTuple):
    group: str
    text: str
    tokens: int


def read_arguments(description):
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("clones", nargs="+", metavar="CLONE")
    parser.add_argument("--vocabulary-dir", metavar="DIR")
    arguments = parser.parse_args()
    return arguments.clones, load_counter("o200k_base", arguments.vocabulary_dir).count


def samples_of(clone, exact):
    with Repository.open(clone) as repository:
        texts = [*_files(repository), *_changes(repository)]
    samples = (Sample(group, text, exact(text)) for group, text in texts)
    return [sample for sample in samples if sample.tokens >= SMALLEST]


def _files(repository):
    snapshot = repository.snapshot("HEAD")
    shuffled = sorted(snapshot.paths(), key=lambda path: hashlib.sha256(ascii(path).encode()).digest())
    taken = collections.Counter()
    for path, blob in snapshot.read_many(shuffled):
        text = decode(blob.data)
        group = _group(path, text)
        taken[group] += 1
        if group and taken[group] <= FILES_A_GROUP:
            yield group, text


def _group(path, text):
    group = GROUPS.get(PurePosixPath(path).suffix)
    if group and sum(char.isalpha() and not char.isascii() for char in text) > len(text) / 200:
        return "non-English"
    return group


def _changes(repository):
    # chars4, so that the samples don't depend on the weights being fitted.
    pipeline = Pipeline(repository, Options(tokenizer="chars4"))
    listing = repository.git.run("rev-list", "--min-parents=1", "--no-merges", f"-{COMMITS}", "HEAD")
    for commit in listing.decode().split():
        try:
            change, graph, context, _ = pipeline.review(Selection(commit=commit))
        except RepositoryError as error:
            print(f"Left out {repository.name} {commit[:7]}: {error.message}", file=sys.stderr)
            continue
        yield "patch", decode(b"".join(file.patch for file in change.files))
        yield "context", context.text
        yield "context as JSON", build_context(graph, Options(context_format="json"), len, change).text
