import json
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crg_ci.config import load_options
from crg_ci.errors import UsageError
from crg_ci.options import Options
from crg_ci.repo import Repository
from tests.helpers import PROJECT

KEYS = [field.replace("_", "-") for field in Options._fields]


@pytest.fixture
def load(repo):
    with Repository.open(repo.path) as repository:

        def load(content=None, name=".crg-ci.toml", **overrides):
            if content is not None:
                repo.write({name: content})
            return load_options(repository, overrides)

        yield load


def test_defaults(load):
    assert load() == Options()


def test_the_manual_lists_every_key_and_its_example_loads(load):
    manual = (PROJECT / "docs/configuration.md").read_text("utf-8")
    assert [key for key in KEYS if f"| `{key}` |" not in manual] == []
    assert load(manual.split("```toml")[1].split("```")[0]).max_tokens == 30000


def test_own_file_wins_over_pyproject_and_flags_over_both(load):
    assert load("[tool.crg-ci]\nbudget = 5\nwindow = 7", "pyproject.toml") == Options(budget=5, window=7)
    assert load("budget = 6\nexclude = ['a']") == Options(budget=6, exclude=("a",))
    assert load(budget=9, exclude=["b"]) == Options(budget=9, exclude=("b",))


def test_what_the_file_switches_on_can_be_switched_off(load):
    text = "verify-with = 'gpt-4o'\nstrip-comments = true\nmax-tokens = 5\nmin-savings = 5"
    assert load(text, verify=False, strip_comments=False, max_tokens="off", min_savings=None) == Options()


def test_verify_with_implies_verify(load):
    assert load("verify = false", verify_with="gpt-4o").verify
    assert load("verify-with = 'gpt-4o'").verify


def test_paths_in_the_file_are_relative_to_it_and_flags_are_not(load, repo):
    options = load("vocabulary-dir = 'v'\ntokenizer = 'm/Tokenizer.JSON'\nverify-with = 'hf:org/m'")
    assert Path(options.vocabulary_dir) == repo.path / "v"
    assert Path(options.tokenizer) == repo.path / "m/Tokenizer.JSON"
    assert options.verify_with == "hf:org/m"
    assert load(vocabulary_dir=Path("v")).vocabulary_dir == "v"


def test_a_bom_and_crlf_are_fine(load):
    assert load("\ufeff# é\r\nbudget = 5\r\nexclude = 'a'\r\n") == Options(budget=5, exclude=("a",))


@pytest.mark.parametrize("name", [".crg-ci.toml", "pyproject.toml"])
@pytest.mark.parametrize(("encoding", "cause"), [("utf-16", "UTF-16"), ("cp1252", "not UTF-8")])
def test_other_encodings_are_named(load, name, encoding, cause):
    with pytest.raises(UsageError, match=f"{name} is .*{cause}"):
        load("[tool.crg-ci]\n# é".encode(encoding), name)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("min-saving = 5", "no setting 'min-saving'. The nearest is min-savings."),
        ("max_tokens = 5", "The nearest is max-tokens."),
        ("detail = 'ful'", "detail must be one of outline, standard, full, not 'ful'. The nearest is full."),
        ("min-savings = nan", "min-savings must be a number from 0 to 100, not nan"),
        ("min-savings = 101", "from 0 to 100, not 101"),
        ("min-savings = '50%'", "must be a number, not '50%'"),
        ("price = inf", "price must be"),
        ("price = -1", "price must be"),
        ("budget = true", "budget must be a number, not true"),
        ("budget = 1.5", "whole number"),
        ("window = 0", "window must be"),
        ("window = 'off'", "window must be"),
        ("verify = 1", "verify must be true or false"),
        ("exclude = [1]", "exclude must be a list of patterns"),
        ("tokenizer = ''", "tokenizer must be a name"),
        ("budget = ", "not valid TOML"),
        ("budget = " + "[" * 5000, "not valid TOML"),
        ("budget = 0x" + "f" * 5000, "budget must be"),
        ("[tool.crg-ci]\nbudget = 5", "without a [tool.crg-ci] heading"),
    ],
    ids=lambda text: text[:25],
)
def test_a_mistake_names_the_file_the_key_and_the_remedy(load, text, words):
    with pytest.raises(UsageError, match=r"^\.crg-ci\.toml") as refusal:
        load(text)
    assert words in str(refusal.value)


def test_a_bad_flag_is_named_as_a_flag(load):
    with pytest.raises(UsageError, match=r"^--min-savings must"):
        load(min_savings=-1)


def test_a_broken_pyproject_matters_only_if_it_mentions_us(load):
    assert load("[project\n", "pyproject.toml") == Options()
    with pytest.raises(UsageError, match=r"pyproject\.toml is not valid TOML"):
        load("[project\n[tool.crg-ci]\n", "pyproject.toml")


def test_a_misspelt_table_is_not_ignored(load):
    with pytest.raises(UsageError, match=r"Did you mean \[tool.crg-ci\]"):
        load("[tool.crg_ci]\nmax-tokens = 1", "pyproject.toml")


@pytest.mark.parametrize("gate", ["min-savings", "max-tokens"])
def test_a_token_gate_refuses_an_outline(load, gate):
    with pytest.raises(UsageError, match="an outline holds no code"):
        load(f"{gate} = 0", detail="outline")


VALUES = st.sampled_from(
    ["nan", "-inf", "1e400", "2024-01-01", "{a = 1}", "[[]]", "'off'", "'full'", "'~nobody/a.json'", "true"]
) | st.one_of(st.integers(), st.floats(), st.text(), st.lists(st.text() | st.integers())).map(json.dumps)


@settings(max_examples=300)
@given(
    st.dictionaries(st.sampled_from([*KEYS, "tool", "tool.crg-ci", "x"]), VALUES, max_size=2),
    st.binary(max_size=3),
    st.booleans(),
)
def test_any_file_gives_usable_options_or_a_usage_error(load, table, noise, damaged):
    text = "".join(f"{key} = {value}\n" for key, value in table.items()).encode()
    with suppress(UsageError):
        options = load(text[: len(text) // 2] + noise + text[len(text) // 2 :] if damaged else text)
        json.dumps(options._asdict(), allow_nan=False)
        assert type(options.window) is int and options.window > 0
        assert all(isinstance(glob, str) for glob in options.exclude + options.include)
