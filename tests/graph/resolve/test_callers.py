import pytest

from tests.graph.scenario import cases, check_callers


@pytest.mark.parametrize(
    "scenario",
    cases(
        "python_names",
        "python_members",
        "javascript_names",
        "javascript_members",
        "javascript_applications",
        "javascript_variants",
        "embedded_variants",
        "receivers",
        "applications",
        "guards",
        "go",
    ),
)
def test_callers(repo, scenario):
    check_callers(repo, scenario)
