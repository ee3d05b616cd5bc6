"""Code inside components, notebooks and scripts without a suffix."""

import pytest

import crg_ci
from tests.graph.scenario import cases, check_breakage, check_callers, stage


def as_windows_saves(text):
    """Behind a BOM, `#!` names no interpreter."""
    return ("" if text.startswith("#!") else "\ufeff") + text.replace("\n", "\r\n")


@pytest.mark.parametrize("scenario", cases("embedded"))
def test_callers(repo, scenario):
    check_callers(repo, scenario)


@pytest.mark.parametrize("scenario", cases("embedded_breakage"))
def test_breakage(repo, scenario):
    check_breakage(repo, scenario)


@pytest.mark.parametrize("scenario", cases("embedded"))
def test_a_bom_and_crlf_change_no_caller(repo, scenario):
    def callers(**selection):
        return [(s.name, s.callers) for s in crg_ci.analyze(repo.path, **selection).symbols]

    after = stage(repo, scenario)
    clean = callers()
    before = {path: repo.git("show", f"HEAD:{path}") + "\n" for path in after}
    for save, files in ((repo.commit, before), (repo.stage, after)):
        save({path: as_windows_saves(text) for path, text in files.items()})
    assert callers() == clean
