"""The real server on stdio, spoken to by the SDK's client."""

import asyncio
import json
import os
import re
import subprocess
import sys

import pytest
from mcp import Client, StdioServerParameters

from crg_ci.mcp.tools import DEFAULT_CAP, Tools
from crg_ci.tokens.approx import approx
from tests.cli.shop import CART, EDIT, SHOP
from tests.helpers import PROJECT, SCRIPTS
from tests.history.samples import module

BROKEN = {"cart.py": CART.replace("def total", "def whole")}
SERVER = [sys.executable, "-I", "-m", "crg_ci", "mcp"]


def session(folder, talk):
    async def run():
        server = StdioServerParameters(command=SERVER[0], args=SERVER[1:], cwd=folder, env=dict(os.environ))
        async with Client(server) as client:
            return await talk(client)

    return asyncio.run(run())


async def call(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    (content,) = result.content
    return f"ERROR {content.text}" if result.is_error else content.text


def test_an_agent_edits_checks_and_reads_in_one_session(repo):
    repo.commit(SHOP)

    async def talk(client):
        tools = (await client.list_tools()).tools
        assert [tool.name for tool in tools] == ["review_context", "check_change", "get_symbol"]
        assert all(tool.annotations.read_only_hint and len(tool.description) < 120 for tool in tools)
        assert "Nothing to review" in await call(client, "review_context")

        repo.write(EDIT | {"größe.py": "from cart import total\n\n\ndef size():\n    return total([])\n"})
        context, check, symbol = await asyncio.gather(
            call(client, "review_context"),
            call(client, "check_change"),
            call(client, "get_symbol", path=str(repo.path / "größe.py"), name="size"),
        )
        assert context == repo.crg("context", "--worktree", "--untracked", "--fold").stdout
        assert check.startswith("Check passed") and "return total([])" in symbol

        repo.write(BROKEN)
        check = await call(client, "check_change")
        assert check.startswith("Check failed") and "- pay.py:" in check and "- größe.py:" in check

    session(repo.path, talk)


def test_nothing_leads_outside_the_repository_or_becomes_an_option(repo, tmp_path):
    (tmp_path / "outside.py").write_text("def hidden():\n    return 'out of bounds'\n")
    repo.commit(SHOP | {".gitignore": "ignored.py\n"})
    repo.write({"ignored.py": (tmp_path / "outside.py").read_text()})
    if os.name != "nt":
        (repo.path / "link.py").symlink_to(tmp_path / "outside.py")
        (repo.path / "up").symlink_to(tmp_path)
    paths = ["../outside.py", str(tmp_path / "outside.py"), "link.py", "up/outside.py", "ignored.py", "a\0"]
    revisions = [f"--output={tmp_path / 'written'}", "-p", "HEAD:../outside.py", "a..b", "nope", "\0"]

    async def talk(client):
        answers = [await call(client, "get_symbol", path=path, name="hidden") for path in paths]
        answers += [await call(client, "check_change", base=revision) for revision in revisions]
        answers += [await call(client, "review_context", commit=revision) for revision in revisions]
        answers.append(await call(client, "review_context", paths=["../"]))
        return answers, await call(client, "review_context")

    refusals, context = session(repo.path, talk)
    assert [text for text in refusals if not re.match(r"ERROR .*: .+\. [A-Z].+\.", text)] == []
    assert "out of bounds" not in "".join([*refusals, context])
    assert not (tmp_path / "written").exists()


def test_outside_a_repository_each_call_says_what_to_do(tmp_path):
    assert "-C PATH" in session(tmp_path, lambda client: call(client, "check_change"))


def test_stdout_holds_only_protocol_and_the_server_ends_with_its_input(repo):
    repo.commit(SHOP)
    repo.write({"cart.py": "def broken(:\n", "latin.txt": b"caf\xe9\n"})
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "t", "version": "1"}}
    messages = [
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": {"name": "review_context"}},
    ]
    with subprocess.Popen(SERVER, cwd=repo.path, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        for message in messages:
            server.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
            server.stdin.flush()
            if "id" in message:
                assert json.loads(server.stdout.readline())["id"] == message["id"]
        assert server.communicate()[0] == b""
    assert server.returncode == 0


def test_a_branch_a_commit_and_some_paths(repo):
    repo.commit(SHOP)
    repo.git("switch", "-c", "topic")
    repo.commit(EDIT)
    repo.write({"app/[id]/new.py": "first = 1\n", "app/i/new.py": "second = 2\n"})
    tools = Tools(str(repo.path), {})

    def shown(base=None, commit=None, paths=()):
        return re.findall("round|first|second", tools.review_context(base, commit, paths))

    assert sorted(shown(base="main")) == ["first", "round", "second"]
    assert shown(commit="HEAD") == ["round"]
    assert shown(base="", commit="", paths=["./app/[id]"]) == ["first"]


def test_long_answers_are_cut_to_fit_and_say_how_to_go_on(repo):
    body = "".join(f"    {line}\n" for line in module(1500).splitlines())
    repo.write({"big.py": f"class Big:\n{body}"})
    for settings, cap in (({}, DEFAULT_CAP), ({"cap": 300}, 300)):
        tools = Tools(str(repo.path), settings)
        context, symbol = tools.review_context(None, None, ()), tools.get_symbol("big.py", "Big")
        assert approx(context) <= cap and "`paths`" in context
        assert cap * 0.7 < approx(symbol) <= cap and "Ask for one member" in symbol


@pytest.mark.parametrize("args", ["--cap 5", "-C nowhere", "--config missing.toml"])
def test_a_bad_flag_stops_the_server_at_once(repo, args):
    done = repo.crg("mcp", *args.split())
    assert (done.returncode, done.stdout) == (2, "")
    assert args.split()[1] in done.stderr


def test_a_missing_extra_is_one_line(repo):
    script = "import sys; sys.modules['mcp'] = None; from crg_ci.cli.main import run; run()"
    done = subprocess.run([sys.executable, "-I", "-c", script, "mcp"], cwd=repo.path, capture_output=True)
    assert (done.returncode, done.stdout) == (2, b"")
    (line,) = done.stderr.splitlines()
    assert b"[mcp]" in line


@pytest.mark.skipif(os.name == "nt", reason="the hook is a line of sh")
def test_the_documented_stop_hook_blocks_once_on_breakage(repo):
    blocks = re.findall(r"```json\n(.*?)```", (PROJECT / "docs/agents.md").read_text("utf-8"), re.DOTALL)
    (config,) = [block for block in map(json.loads, blocks) if "hooks" in block]
    command = config["hooks"]["Stop"][0]["hooks"][0]["command"]
    env = os.environ | {"PATH": f"{SCRIPTS}{os.pathsep}{os.environ['PATH']}"}

    def stop(again=False):
        event = json.dumps({"stop_hook_active": again})
        return subprocess.run(
            command, shell=True, cwd=repo.path, env=env, input=event, capture_output=True, text=True
        )

    repo.commit(SHOP | {".crg-ci.toml": "max-tokens = 1"})
    repo.write(EDIT)
    assert stop().returncode == 0
    repo.write(BROKEN)
    blocked = stop()
    assert blocked.returncode == 2 and "pay.py" in blocked.stderr
    assert stop(again=True).returncode == 0
