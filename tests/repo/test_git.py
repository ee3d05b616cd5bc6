import pytest

from crg_ci.errors import RepositoryError
from crg_ci.repo import Repository
from crg_ci.repo.git import Server
from crg_ci.repo.output import read_header


@pytest.fixture
def git(repo):
    return Repository.open(repo.path).git


def test_a_failure_carries_gits_words_on_one_line(git):
    with pytest.raises(RepositoryError, match=r"^git: .*'nope'[^\n]*$"):
        git.run("log", "nope")
    assert git.run("log", "nope", ok=(128,)) == b""


def test_a_slow_command_is_given_up_on(git):
    with pytest.raises(RepositoryError, match=r"no answer in 0\.1 seconds"):
        git.run("-c", "alias.nap=!sleep 2", "nap", timeout=0.1)


def test_a_server_that_dies_says_why_and_starts_afresh(git, repo, tmp_path):
    commit = repo.commit()
    server = Server(git, tmp_path / "log", "cat-file", "--batch-check")
    with pytest.raises(RepositoryError, match="no upstream"):
        server.ask([b"HEAD\n", b"@{upstream}\n"], read_header)
    assert server.ask([b"HEAD\n"], read_header)[0][0] == commit
    server.close()
