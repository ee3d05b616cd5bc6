"""Downloads from a stand-in for the Hugging Face Hub, in a process that reads its settings afresh."""

import json
import os
import subprocess
import sys
from http.server import BaseHTTPRequestHandler

import pytest
import trustme

from tests.test_https import secured
from tests.tokens.server import VocabularyServer

WITHOUT_WAITING = "import time; time.sleep = lambda _: None; from crg_ci.cli.main import run; run()"


def word_tokenizer(*words):
    model = {"type": "WordLevel", "vocab": {word: n for n, word in enumerate(words)}, "unk_token": "?"}
    return json.dumps(
        {"version": "1.0", "pre_tokenizer": {"type": "WhitespaceSplit"}, "model": model}
    ).encode()


class Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.send_response(self.server.status)
        self.send_header("X-Repo-Commit", "a" * 40)
        self.send_header("ETag", '"one"')
        self.send_header("Content-Length", str(len(self.server.body)))
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.wfile.write(b"" if self.server.cut_short else self.server.body)

    def log_message(self, *_):
        pass


@pytest.fixture
def hub():
    server = VocabularyServer()
    server.RequestHandlerClass, server.body = Handler, word_tokenizer("?")
    return server


@pytest.fixture
def measure(repo, hub, tmp_path):
    repo.stage({"a.txt": "one two three\n", ".crg-ci.toml": 'tokenizer = "HF:acme/model.json"\n'})

    def run(**env):
        env |= {"HF_ENDPOINT": hub.url.removesuffix("/encodings"), "HF_HOME": str(tmp_path / "hf")}
        env |= {
            name: text for name, text in os.environ.items() if not name.startswith("HF_") and name not in env
        }
        command = [sys.executable, "-I", "-c", WITHOUT_WAITING, "--format=json", "--only=a.txt"]
        with hub:
            return subprocess.run(command, cwd=repo.path, env=env, capture_output=True, encoding="utf-8")

    return run


def test_a_model_named_in_capitals_behind_a_companys_certificate(measure, hub, tmp_path):
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "company.pem")
    secured(hub, authority)

    done = measure(NODE_EXTRA_CA_CERTS=str(tmp_path / "company.pem"))

    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout)["tokenizer"] == {"name": "HF:acme/model.json", "estimated": False}


@pytest.mark.parametrize(
    ("state", "env", "cause", "remedy"),
    [
        ({"status": 403}, {}, "answered 403", "HF_TOKEN's rights"),
        ({"status": 404}, {}, "answered 404", "Check the name"),
        ({"status": 503}, {}, "answered 503", "Try again later"),
        ({"cut_short": True}, {}, "the download failed", "Check the connection"),
        ({}, {"HF_HUB_OFFLINE": "1"}, "HF_HUB_OFFLINE is set", "give the path"),
        ({"body": word_tokenizer("one")}, {}, "can't encode this text", "any text"),
    ],
)
def test_each_failure_names_its_own_cause(measure, hub, state, env, cause, remedy):
    vars(hub).update(state)

    done = measure(**env)

    message, hint = done.stderr.splitlines()[-2:]
    assert done.returncode == 2 and cause in message and remedy in hint, done.stderr
