import socket
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from tiktoken.load import read_file_cached

from crg_ci.errors import TokenizerError
from crg_ci.tokens import load_counter
from crg_ci.tokens import vocabulary as module
from crg_ci.tokens.openai import ENCODINGS
from tests.tokens.vocabulary import vocabulary

CL100K = ENCODINGS["cl100k_base"][0]
DATA = vocabulary("cl100k_base")


def read(folder=None):
    return module.read_vocabulary(CL100K, folder and str(folder))


def test_downloads_once_with_a_note_on_stderr(server, capsys):
    assert load_counter("gpt-4").count("hello world") == 2
    assert capsys.readouterr() == (
        "",
        "crg-ci: downloading the cl100k_base vocabulary from 127.0.0.1 (first use only)\n",
    )
    assert load_counter("cl100k_base").count("hello world") == 2
    assert capsys.readouterr() == ("", "")
    assert server.requests == ["/encodings/cl100k_base.tiktoken"]


def test_tiktoken_reads_the_cache_that_we_fill(monkeypatch):
    read()
    monkeypatch.delattr("tiktoken.load.read_file")
    assert read_file_cached(CL100K.url, CL100K.sha256) == DATA


def test_reads_the_cache_that_tiktoken_fills(server, cache, monkeypatch):
    monkeypatch.setattr("tiktoken.load.read_file", lambda url: DATA)
    read_file_cached(CL100K.url)
    assert read() == read(cache) == DATA
    assert server.requests == []


@pytest.mark.skipif(sys.platform != "linux", reason="the user's cache can't be redirected elsewhere")
@pytest.mark.parametrize("variables", [{}, {"TIKTOKEN_CACHE_DIR": ""}])
def test_the_default_cache_is_the_users_and_not_the_temp_folder(variables, tmp_path, monkeypatch):
    monkeypatch.delenv("TIKTOKEN_CACHE_DIR")
    for name, value in {"XDG_CACHE_HOME": str(tmp_path), **variables}.items():
        monkeypatch.setenv(name, value)
    read()
    assert (tmp_path / "crg-ci" / CL100K.cache_key).read_bytes() == DATA


def test_a_damaged_cache_is_replaced(cache):
    cache.mkdir()
    (cache / CL100K.cache_key).write_bytes(DATA[:500])
    assert read() == (cache / CL100K.cache_key).read_bytes() == DATA


def test_runs_side_by_side_leave_one_whole_file(cache):
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(read, [None] * 4)) == {DATA}
    assert [path.read_bytes() for path in cache.iterdir()] == [DATA]


def test_a_cache_that_cannot_be_written_is_a_note(cache, capsys):
    cache.write_text("a file where the folder should be")
    assert read() == DATA
    assert "can't keep the vocabulary" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("fault", "limits", "cause"),
    [
        ({"status": 503}, {}, "answered 503"),
        ({"body": b"<html>Sign in to the Wi-Fi</html>"}, {}, "wrong hash"),
        ({"cut_short": True}, {}, "connection failed|wrong hash"),
        ({"silent": True}, {"SILENCE_SECONDS": 0.1}, "no answer in 0.1 seconds"),
        ({}, {"TOTAL_SECONDS": -1}, "took over"),
        ({}, {"MAX_BYTES": 1000}, "too large"),
    ],
)
def test_a_failed_download_names_its_cause_and_keeps_nothing(
    fault, limits, cause, server, cache, monkeypatch
):
    vars(server).update(fault)
    for name, value in limits.items():
        monkeypatch.setattr(module, name, value)
    with pytest.raises(TokenizerError, match=cause):
        read()
    assert not cache.exists()


def test_offline_gives_the_remedy_and_no_password(monkeypatch, capsys):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv(module.MIRROR_VARIABLE, f"http://me:hunter2@127.0.0.1:{deaf.getsockname()[1]}")
        monkeypatch.setattr(module, "SILENCE_SECONDS", 1)
        with pytest.raises(TokenizerError) as caught:
            load_counter("o200k_base")
    for remedy in ("--vocabulary-dir", "TIKTOKEN_CACHE_DIR", "approx", "/o200k_base.tiktoken"):
        assert remedy in caught.value.hint
    assert "hunter2" not in str(caught.value) + capsys.readouterr().err


@pytest.mark.parametrize("saved", [DATA, b"\xef\xbb\xbf" + DATA.replace(b"\n", b"\r\n")], ids=["LF", "CRLF"])
def test_a_plain_file_in_the_users_folder(saved, tmp_path, server, cache):
    (tmp_path / "cl100k_base.tiktoken").write_bytes(saved)
    assert read(tmp_path) == DATA
    assert server.requests == []
    assert not cache.exists()


def test_the_users_folder_is_the_only_source(tmp_path, server):
    with pytest.raises(TokenizerError, match=r"Can't read .*cl100k_base\.tiktoken: No such file"):
        read(tmp_path)
    (tmp_path / "cl100k_base.tiktoken").write_bytes(DATA[:500])
    with pytest.raises(TokenizerError, match="is not the cl100k_base vocabulary"):
        read(tmp_path)
    assert (tmp_path / "cl100k_base.tiktoken").read_bytes() == DATA[:500]
    assert server.requests == []


def test_on_the_command_line_a_failed_download_is_exit_2_and_no_count(repo, server):
    repo.stage({"a.py": "x = 1\n"})
    server.status = 404
    done = repo.crg("profile", "--tokenizer", "gpt-4o")
    assert (done.returncode, done.stdout) == (2, "")
    assert "Can't download the o200k_base vocabulary: the server answered 404." in done.stderr
