import json
import sys
from pathlib import Path

import pytest
from huggingface_hub import hf_hub_download

from crg_ci.errors import TokenizerError
from crg_ci.tokens import load_counter

GPT2 = "openai-community/gpt2"


@pytest.fixture(scope="module")
def definition():
    return json.loads(Path(hf_hub_download(GPT2, "tokenizer.json")).read_bytes())


@pytest.mark.parametrize("name", [f"hf:{GPT2}", f"hf:{GPT2}@main"])
def test_a_model_from_the_hub(name):
    counter = load_counter(name)
    assert (counter.name, counter.estimated) == (name, False)
    texts = ["", "Hello world", "<|endoftext|>", "caf\udce9"]
    assert [counter.count(text) for text in texts] == [0, 2, 7, 3]


def test_a_local_file_neither_truncates_nor_pads_nor_adds_special_tokens(definition, tmp_path):
    end = "<|endoftext|>"
    settings = {
        "truncation": {"max_length": 8, "strategy": "LongestFirst", "direction": "Right", "stride": 0},
        "padding": {
            "strategy": {"Fixed": 8},
            "direction": "Right",
            "pad_to_multiple_of": None,
            "pad_id": 50256,
            "pad_type_id": 0,
            "pad_token": end,
        },
        "post_processor": {"type": "BertProcessing", "sep": [end, 50256], "cls": [end, 50256]},
    }
    path = tmp_path / "Tokenizer.JSON"
    path.write_text(json.dumps(definition | settings), "utf-8-sig")
    count = load_counter(str(path)).count
    assert (count(" word"), count(" word" * 5000)) == (1, 5000)


@pytest.mark.parametrize("content", [b"", b"{}", b"[1]", b"\xff\xfe", b'{"model": {"type": "New"}}'])
def test_a_file_that_is_not_a_tokenizer(content, tmp_path):
    (tmp_path / "tokenizer.json").write_bytes(content)
    with pytest.raises(TokenizerError, match=r"is not a tokenizer\.json"):
        load_counter(str(tmp_path / "tokenizer.json"))


def test_a_missing_file(tmp_path):
    with pytest.raises(TokenizerError, match="No such file"):
        load_counter(str(tmp_path / "tokenizer.json"))


@pytest.mark.parametrize("name", ["hf:", "hf:not a name"])
def test_a_name_that_no_model_can_have(name):
    with pytest.raises(TokenizerError, match="not a model's name"):
        load_counter(name)


def test_without_the_extra(monkeypatch):
    monkeypatch.delitem(sys.modules, "crg_ci.tokens.huggingface", raising=False)
    monkeypatch.setitem(sys.modules, "tokenizers", None)
    with pytest.raises(TokenizerError, match=r"need the package tokenizers.*hf extra"):
        load_counter(f"hf:{GPT2}")
