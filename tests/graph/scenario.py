"""Small repositories written as text, whose comments say what the graph must find. For any language.

    ### a name for the case
    === lib.py
    def target(): return «1→2»
    === app.py
    from lib import target
    target()  # <- resolved

`«old→new»` is the edit; either side may be empty or span lines. A file's heading is `=== PATH`,
`=== PATH (added)`, `=== PATH (deleted)` or `=== OLD -> NEW`. A line without a marker must not be reported.

Markers for the callers of the changed symbols, taken together:
    resolved, possible   a caller, with that confidence
    found                a true caller that is hard to prove: either confidence
    tolerated            not provably a caller: possible or absent, never resolved
    optional             the issues leave it open: anything goes
Markers for breakage: dangling-reference, stale-import, broken (either kind), signature-mismatch, optional.
"""

import re
from pathlib import Path
from textwrap import dedent

import pytest

import crg_ci

_EDIT = re.compile(r"«(.*?)→(.*?)»", re.DOTALL)
_HEADING = re.compile(r"^=== (\S+)(?: -> (\S+)| \((added|deleted)\))?\n", re.MULTILINE)
_MARKER = re.compile(r"<- ([a-z-]+)\W*$")
_CALLERS = {
    "resolved": {"resolved"},
    "possible": {"possible"},
    "found": {"resolved", "possible"},
    "tolerated": {"possible", None},
    "optional": {"resolved", "possible", None},
}
_BREAKAGE = {
    "dangling-reference": {"dangling-reference"},
    "stale-import": {"stale-import"},
    "signature-mismatch": {"signature-mismatch"},
    "broken": {"dangling-reference", "stale-import"},
    "optional": {"dangling-reference", "stale-import", None},
}


def cases(*names):
    """The cases of cases/NAME.txt, as parameters of a test."""
    found = []
    for name in names:
        text = (Path(__file__).parent / "cases" / f"{name}.txt").read_text(encoding="utf-8")
        _, *parts = re.split(r"^### (.+)\n", text, flags=re.MULTILINE)
        for title, scenario in zip(parts[::2], parts[1::2], strict=True):
            found.append(pytest.param(scenario, id=f"{name}: {title}"))
    return found


def stage(repo, scenario):
    """Commits the old side and stages the new one, whose files it returns."""
    before, after = {}, {}
    _, *parts = _HEADING.split(dedent(scenario))
    for path, new_path, status, text in zip(*(parts[start::4] for start in range(4)), strict=True):
        text = text.rstrip() + "\n" if text.strip() else ""
        if status != "added":
            before[path] = _EDIT.sub(r"\1", text)
        if status != "deleted":
            after[new_path or path] = _EDIT.sub(r"\2", text)
    repo.commit(before)
    repo.stage(dict.fromkeys(before) | after)
    return after


def analyze(repo, scenario, **options):
    stage(repo, scenario)
    return crg_ci.analyze(repo.path, **options)


def check_callers(repo, scenario):
    files = stage(repo, scenario)
    report = crg_ci.analyze(repo.path)
    assert report.symbols, "no changed symbol was found"
    assert not [file.path for file in report.files if file.analysis == "partial"], "syntax errors"
    callers = {(c.path, c.line): c.confidence for symbol in report.symbols for c in symbol.callers}
    _compare(files, callers, _CALLERS)


def check_breakage(repo, scenario):
    files = stage(repo, scenario)
    report = crg_ci.analyze(repo.path, fail_on_breakage=True)
    findings = {(f.path, f.line): f.kind for f in report.findings if f.is_breakage}
    _compare(files, findings, _BREAKAGE)
    assert report.gate.status == ("failed" if findings else "passed")


def _compare(files, reported, allowed):
    lines = {(path, n): line for path, text in files.items() for n, line in enumerate(text.split("\n"), 1)}
    wrong = []
    for place in sorted(lines.keys() | reported.keys()):
        line = lines.get(place, "(no such line)")
        marker = _MARKER.search(line)
        if reported.get(place) not in (allowed[marker[1]] if marker else {None}):
            wrong.append(f"{place[0]}:{place[1]} is {reported.get(place, 'missed')}: {line.strip()}")
    if wrong:
        pytest.fail("\n".join(wrong), pytrace=False)
