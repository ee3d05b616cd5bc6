import pytest

from tests.helpers import GitRepo
from tests.states.shop import EDIT, FILES, callers, outcome


@pytest.fixture
def shop(repo):
    repo.commit(FILES)
    return repo


@pytest.fixture(scope="session")
def plain(tmp_path_factory):
    """The outcome in a repository with nothing special about it."""
    repo = GitRepo.init(tmp_path_factory.mktemp("plain") / "repo")
    repo.commit(FILES)
    repo.stage(EDIT)
    report, context = outcome(repo)
    assert callers(report) == [("till/pay.py", 5)]
    assert "round(sum(prices), 2)" in context
    return report, context
