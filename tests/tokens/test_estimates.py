from pathlib import PurePosixPath

import pytest

from crg_ci.errors import TokenizerError
from crg_ci.tokens.estimates import (
    attach_context_savings,
    compute_token_efficiency,
    estimate_context_savings,
    estimate_tokens,
    format_context_savings,
    verify_with_tiktoken,
)


def saved(tokens, percent):
    return {"estimated": True, "saved_tokens": tokens, "saved_percent": percent}


@pytest.mark.parametrize(
    ("value", "tokens"),
    [
        (None, 0),
        ("", 0),
        ("abcde", 2),
        ({}, 1),
        (0, 1),
        ({"b": [1, 2], "a": 1}, 5),
        ([PurePosixPath("a/b.py")], 3),
    ],
)
def test_estimate_tokens(value, tokens):
    assert estimate_tokens(value) == tokens


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ({}, None),
        ({"original_context": "", "returned_context": "x"}, None),
        ({"original_tokens": -5}, None),
        ({"original_tokens": 0, "original_context": "x" * 400}, None),
        ({"original_context": "x" * 400, "returned_context": "x" * 100}, saved(75, 75)),
        ({"original_tokens": 10, "original_context": "x" * 400, "returned_tokens": 4}, saved(6, 60)),
        ({"original_tokens": 10, "returned_tokens": 0, "returned_context": "x" * 400}, saved(10, 100)),
        ({"original_tokens": 10, "returned_tokens": 30}, saved(0, 0)),
    ],
)
def test_estimate_context_savings(given, expected):
    assert estimate_context_savings(**given) == expected


def test_attach_measures_the_result_itself_and_does_the_same_twice():
    result = {"a": "1234"}
    for _ in range(2):
        assert attach_context_savings(result, original_tokens=100) is result
        assert result == {"a": "1234", "context_savings": saved(97, 97)}


def test_attach_prefers_a_given_context_even_an_empty_one():
    result = attach_context_savings({"a": "1234"}, original_tokens=100, returned_context="")
    assert result["context_savings"] == saved(100, 100)


def test_attach_adds_nothing_without_a_baseline():
    assert attach_context_savings({"a": 1}) == {"a": 1}


def test_format_context_savings():
    assert format_context_savings(saved(850, 45)) == "Estimated context saved: ~850 tokens (~45%)"
    assert format_context_savings(saved(12000, 9)) == "Estimated context saved: ~12,000 tokens (~9%)"
    assert format_context_savings(None) is None


@pytest.mark.parametrize(("raw", "graph", "ratio"), [(10_000, 3_000, 3.3), (100, 0, 100.0), (0, 100, 0.0)])
def test_compute_token_efficiency(raw, graph, ratio):
    assert compute_token_efficiency(raw, graph) == {"raw_tokens": raw, "graph_tokens": graph, "ratio": ratio}


def test_verify_counts_each_file_once_and_passes_over_what_is_gone(tmp_path, vocabulary_dir):
    (tmp_path / "a.py").write_text(" word" * 9)
    (tmp_path / "latin.txt").write_bytes(b"\xe9")
    changed = ["a.py", tmp_path / "a.py", "latin.txt", "deleted.py", "."]
    assert verify_with_tiktoken(tmp_path, changed, "hello world", vocabulary_dir=vocabulary_dir) == {
        "verified_baseline": 10,
        "verified_returned": 2,
        "verified_saved": 8,
        "verified_percent": 80,
    }


def test_verify_with_no_files_and_a_json_response(tmp_path, vocabulary_dir):
    counts = verify_with_tiktoken(tmp_path, [], {"a": 1}, "o200k_base", vocabulary_dir=vocabulary_dir)
    assert list(counts.values()) == [0, 5, 0, 0]


def test_verify_never_falls_back_to_an_estimate(tmp_path, server):
    server.status = 500
    with pytest.raises(TokenizerError):
        verify_with_tiktoken(tmp_path, [], "text")
