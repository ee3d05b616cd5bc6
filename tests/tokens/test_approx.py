import sys
import sysconfig
from pathlib import Path
from statistics import median

import pytest
from bpe_openai import get_encoding
from hypothesis import given
from hypothesis import strategies as st

from crg_ci.tokens import load_counter, weights
from crg_ci.tokens.shape import KINDS, SCRIPTS, shape_of

approx = load_counter("approx").count
chars4 = load_counter("chars4").count
texts = st.text(st.characters() | st.sampled_from(list(" \t\n\n0123abeZ_.(){}\"'-─\udc80\ufeff")))


def error(estimate, text):
    return abs(estimate(text) / len(get_encoding("o200k_base").encode_ordinary(text)) - 1)


@pytest.mark.parametrize(("text", "tokens"), [("", 0), ("a", 1), ("abcd", 1), ("abcde", 2), ("é" * 8, 2)])
def test_chars4_is_characters_over_four_rounded_up(text, tokens):
    assert chars4(text) == tokens


@pytest.mark.parametrize("name", ["approx", "chars4", "Approx"])
def test_estimates_are_labelled(name):
    counter = load_counter(name)
    assert (counter.name, counter.estimated) == (name.lower(), True)


@given(texts)
def test_only_empty_text_is_free(text):
    assert (approx(text) > 0) == bool(text)


@given(texts, texts)
def test_more_text_never_counts_for_less(text, more):
    assert approx(f"{text}\n{more}") >= approx(f"{text}\n") >= approx(text)


@given(texts)
def test_crlf_and_a_bom_change_nothing(text):
    clean = f"x{text}\n"
    assert approx("\ufeff" + clean.replace("\n", "\r\n")) == approx(clean)


def test_pairs_name_each_character_and_the_one_before():
    kinds = list(KINDS)
    pairs = [(kinds[pair // 16], kinds[pair % 16]) for pair in shape_of("A1 é").pairs]
    assert pairs == [("newline", "capital"), ("capital", "digit"), ("digit", "blank"), ("blank", "accented")]


def test_the_weights_were_fitted_for_these_kinds():
    assert [len(row) for row in weights.PAIRS] == [len(KINDS)] * len(KINDS)
    assert len(weights.SCRIPTS) == len(SCRIPTS)


@pytest.mark.parametrize("mark", ["", "+", "{number}- "])
def test_close_on_code_that_it_was_not_fitted_on(mark):
    library = Path(sysconfig.get_path("stdlib"))
    samples = [
        "".join(f"{mark.format(number=number)}{line}\n" for number, line in enumerate(lines))
        for path in sorted(library.glob("asyncio/*.py"))
        for lines in [path.read_text("utf-8").splitlines()[:400]]
    ]
    assert median(error(approx, text) for text in samples) < 0.04


@pytest.mark.parametrize(
    "text",
    [
        "Эта функция возвращает список файлов, которые были изменены после последней проверки.\n",
        "この関数は、前回の確認以降に変更されたファイルの一覧を返します。\n",
        "该函数返回自上次检查以来被修改过的所有文件的列表。\n",
        "이 함수는 마지막 검사 이후에 변경된 파일의 목록을 반환합니다.\n",
        "# ── Settings " + "─" * 60 + "\nlimit = read_limit(path, default=10)\n",
    ],
)
def test_a_sentence_in_another_script_is_within_half(text):
    assert error(approx, text * 10) < 0.5


def test_a_long_text_counts_the_same_in_blocks(monkeypatch):
    text = "def total(rows):\r\n    return sum(rows) + 12345  # größe ──\n\n" * 200 + "end"
    whole = approx(text)
    monkeypatch.setattr(sys.modules[approx.__module__], "_BLOCK", 10)
    assert approx(text) == whole
