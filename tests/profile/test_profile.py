import json
import os
import signal
import subprocess
import sys
from contextlib import suppress

import bpe_openai
import pytest

from crg_ci.profile.batches import BATCH_BYTES
from tests.helpers import GitRepo, run_crg
from tests.tokens.vocabulary import write_vocabularies

CART = '''\
# Prices are in cents.
def total_price(items):
    """The sum."""
    return sum(items) + len(items)
'''
FILES = {
    "shop/cart.py": CART,
    "shop/tax.go": "package shop\n\nfunc Vat(items int) int { return items }\n",
    "shopping.md": "ab, c_d!\n" * 100,
    "uv.lock": "version = 1\n",
}
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX terminals, signals or names")


@pytest.fixture
def shop(repo):
    repo.commit(FILES)
    return repo


@pytest.fixture
def large(repo):
    """Enough for several workers, with a module that would shadow one of theirs."""
    filler = f"text = {'word ' * 50!r}\n"
    repo.commit(
        {
            f"m{n}.py": f"def name_{n}(): pass\n" + filler * (BATCH_BYTES // 4 // len(filler))
            for n in range(20)
        }
        | {"signal.py": "open('ran', 'w')\n"}
    )
    return repo


def profile(repo, *args):
    done = repo.crg("profile", "--format", "json", *args)
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout)


def by_path(result):
    return {file["path"]: file for file in result["files"]}


def test_figures_of_a_file_with_no_grammar(shop):
    assert by_path(profile(shop, "--tokenizer", "chars4"))["shopping.md"] == {
        "path": "shopping.md",
        "language": "markdown",
        "lines": 100,
        "chars": 900,
        "tokens": 225,
        "fit": "low",
        "chars_per_token": 4.0,
        "tokens_per_line": 2.25,
        "whitespace_share": 0.222,
        "punctuation_share": 0.222,
        "identifier_fragmentation": None,
        "without_comments": None,
        "signatures_only": None,
        "costliest_identifiers": [],
    }


def test_figures_of_source_with_an_exact_tokenizer(shop, tmp_path):
    def count(text):
        return len(bpe_openai.get_encoding("o200k_base").encode_ordinary(text))

    result = profile(shop, "--tokenizer", "o200k_base", "--vocabulary-dir", write_vocabularies(tmp_path))
    cart = by_path(result)["shop/cart.py"]
    code = "def total_price(items):\n    return sum(items) + len(items)\n"
    assert result["tokenizer"] == {"name": "o200k_base", "estimated": False}
    assert cart["tokens"] == count(CART)
    assert cart["without_comments"]["saved_tokens"] == count(CART) - count(code)
    assert cart["without_comments"]["saved_tokens"] < cart["signatures_only"]["saved_tokens"] < count(CART)
    assert cart["identifier_fragmentation"] == 1.25
    assert cart["costliest_identifiers"][:2] == [
        {"name": "items", "uses": 3, "tokens_each": 1, "tokens": 3},
        {"name": "total_price", "uses": 1, "tokens_each": 2, "tokens": 2},
    ]


def test_languages_and_files_add_up_to_the_total(shop):
    result = profile(shop)
    total = result["total"]
    for parts in (result["languages"], result["files"]):
        assert sum(part["tokens"] for part in parts) == total["tokens"]
        assert sum(part["lines"] for part in parts) == total["lines"] == 107
        saved = sum(part["without_comments"]["saved_tokens"] for part in parts if part["without_comments"])
        assert saved == total["without_comments"]["saved_tokens"] > 0
    assert [group["language"] for group in result["languages"]] == ["markdown", "python", "go"]
    assert total["costliest_identifiers"][0]["uses"] == 5
    assert (total["files"], result["skipped"]) == (3, ["uv.lock"])


def test_files_with_no_grammar_are_grouped_by_extension(repo):
    names = [
        "a.DART",
        "b.yml",
        "c.yaml",
        "Makefile",
        "d/.keep",
        "e.d/f",
        "g.[b]",
        *(f"h.x{n}" for n in range(12)),
    ]
    repo.commit(dict.fromkeys(names, "text\n"))
    files = {group["language"]: group["files"] for group in profile(repo)["languages"]}
    assert (files["dart"], files["yaml"], files["other"]) == (1, 2, 4)
    assert "\nall 15 " in repo.crg("profile").stdout


def test_largest_files_with_their_risk(shop):
    result = profile(shop, "--tokenizer", "chars4", "--window", 40, "--top", 2)
    assert result["total"]["largest_files"] == [
        {"path": "shopping.md", "tokens": 225, "fit": "high"},
        {"path": "shop/cart.py", "tokens": 26, "fit": "medium"},
    ]
    assert by_path(result)["shop/tax.go"]["fit"] == "low"


def test_crlf_and_a_bom_change_nothing(repo):
    repo.commit({"a.py": CART, "b.py": "\ufeff" + CART.replace("\n", "\r\n")})
    clean, saved = profile(repo, "--tokenizer", "chars4")["files"]
    assert saved == clean | {"path": "b.py"}


def test_paths_pick_whole_folders_and_files_once(shop):
    assert list(by_path(profile(shop, "shop/", "./shop/cart.py"))) == ["shop/cart.py", "shop/tax.go"]
    assert list(by_path(profile(GitRepo(shop.path / "shop"), "tax.go", "../shopping.md"))) == [
        "shop/tax.go",
        "shopping.md",
    ]


def test_a_path_picks_its_repository(shop, tmp_path):
    assert profile(GitRepo(tmp_path), "repo") == profile(GitRepo(tmp_path), "-C", "repo") == profile(shop)


def test_reads_the_index_or_a_commit_or_a_bare_repository(shop, tmp_path):
    committed = profile(shop)["files"]
    shop.stage({"new.py": "x = 1\n"})
    shop.write({"untracked.py": "y = 2\n"})
    shop.git("clone", "-q", "--bare", ".", tmp_path / "bare.git")
    assert set(by_path(profile(shop))) - set(FILES) == {"new.py"}
    assert profile(shop, "--commit", "HEAD")["files"] == committed
    assert profile(GitRepo(tmp_path / "bare.git"), "shop")["files"] == committed[:2]


def test_the_config_file_and_flags_choose_what_is_skipped(shop):
    shop.write({".crg-ci.toml": 'exclude = ["*.md"]\nformat = "markdown"\n'})
    assert profile(shop, "--include", "uv.lock")["skipped"] == ["shopping.md"]
    assert "largest files" in shop.crg("profile").stdout


@pytest.mark.parametrize(
    ("args", "words"),
    [
        (["sho"], "No tracked file is at or under sho."),
        (["shop", ".."], "is outside the repository"),
        (["--commit", "nowhere"], "nowhere"),
        (["--tokenizer", "aprox"], "Did you mean approx?"),
        (["--format", "markdown"], "--format"),
        (["--jobs", "0"], "--jobs"),
    ],
)
def test_bad_input_is_one_clear_message(shop, args, words):
    done = shop.crg("profile", *args)
    assert (done.returncode, done.stdout) == (2, "")
    assert words in done.stderr


def test_nothing_to_profile(repo):
    assert repo.crg("profile").stdout == "repo: no files to profile.\n"
    repo.stage({"empty.py": ""})
    assert profile(repo)["total"]["chars_per_token"] is None
    assert "0 tokens in 1 file, 0 lines" in repo.crg("profile").stdout


def test_syntax_errors_are_said(repo):
    repo.commit({"a.py": "def broken(:\n"})
    assert "1 file parsed only in part" in repo.crg("profile").stdout


def test_the_table_says_when_it_is_an_estimate(shop, tmp_path):
    exact = shop.crg("profile", "--tokenizer", "gpt-4", "--vocabulary-dir", write_vocabularies(tmp_path))
    assert "counted with gpt-4" in exact.stdout
    assert "estimate" not in exact.stdout
    assert "estimated with approx" in shop.crg("profile").stdout


@posix_only
@pytest.mark.parametrize("encoding", ["utf-8", "ascii"])
def test_names_stay_text_and_the_table_stays_narrow(repo, encoding):
    names = ["app/[slug]/:smile:.py", "a\x1b[2J\n.py", "日本語/" * 20 + "deep.py"]
    repo.commit(dict.fromkeys(names, "x" * 200 + " = 1\n"))
    done = subprocess.run(
        [sys.executable, "-P", "-m", "crg_ci", "profile"],
        cwd=repo.path,
        env=os.environ | {"PYTHONIOENCODING": encoding},
        capture_output=True,
    )
    table = done.stdout.decode(encoding)
    assert all(name in table for name in ("app/[slug]/:smile:.py", r"a\x1b[2J\n.py", "deep.py"))
    assert max(map(len, table.splitlines())) <= 76


def test_workers_give_the_same_bytes_and_run_none_of_the_repositorys_code(large):
    as_installed = [sys.executable, "-P", "-m", "crg_ci", "profile", "--format", "json", "--jobs", "3"]
    spread = subprocess.check_output(as_installed, cwd=large.path, text=True)
    assert spread == run_crg("profile", "--format", "json", "--jobs", 1, cwd=large.path).stdout
    assert json.loads(spread)["total"]["files"] == 21
    assert not (large.path / "ran").exists()


@posix_only
@pytest.mark.parametrize(("interrupt", "code"), [(False, 0), (True, 130)])
def test_a_terminal_gets_a_progress_bar_and_ctrl_c_no_traceback(large, interrupt, code):
    ours, theirs = os.openpty()
    command = [sys.executable, "-I", "-m", "crg_ci", "profile", "--jobs", "2"]
    with subprocess.Popen(
        command,
        cwd=large.path,
        env=os.environ | {"TERM": "xterm"},
        stdout=subprocess.DEVNULL,
        stderr=theirs,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        os.close(theirs)
        shown = b""
        with suppress(OSError):  # Linux's way to say that the other end is closed
            while chunk := os.read(ours, 4096):
                shown += chunk
                if interrupt and b"Profiling" in shown:
                    os.killpg(process.pid, signal.SIGINT)
                    interrupt = False
    os.close(ours)
    assert process.returncode == code
    assert b"Profiling" in shown
    assert b"Traceback" not in shown
