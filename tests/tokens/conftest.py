import pytest

from crg_ci.tokens.vocabulary import MIRROR_VARIABLE
from tests.tokens.server import VocabularyServer
from tests.tokens.vocabulary import write_vocabularies


@pytest.fixture(scope="session")
def vocabulary_dir(tmp_path_factory):
    return str(write_vocabularies(tmp_path_factory.mktemp("vocabularies")))


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("TIKTOKEN_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture(autouse=True)
def server(cache, monkeypatch):
    """Whatever a test does, a download goes to loopback."""
    with VocabularyServer() as server:
        monkeypatch.setenv(MIRROR_VARIABLE, server.url)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield server
