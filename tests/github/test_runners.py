"""Checkouts as container jobs, SSH keys and other runners leave them."""

import pytest

from tests.github.runner import cart
from tests.github.standin import REPOSITORY
from tests.helpers import GIT_VERSION, GitRepo

EDIT = {"cart.py": cart("max(items)")}
# git's own switch for its tests; it came with the check of the owner.
ANOTHER_OWNER = {"GIT_TEST_ASSUME_DIFFERENT_OWNER": "1"}


@pytest.fixture
def foreign(hub):
    hub.push("main", {"web/a.py": "a = 1\n"})
    event, clone = hub.pull_request(EDIT), hub.checkout()
    refused = clone.crg(env=ANOTHER_OWNER)
    if refused.returncode == 0:
        pytest.skip("this git doesn't check the owner")
    assert "safe.directory" in refused.stderr
    return event, clone


@pytest.mark.parametrize("folder", [".", "web"])
def test_a_checkout_that_another_user_owns_is_measured(hub, foreign, folder):
    event, clone = foreign
    env = ANOTHER_OWNER | {"GITHUB_WORKSPACE": str(clone.path)}

    assert hub.run(event, clone=GitRepo(clone.path / folder), env=env).paths == ["cart.py"]
    assert clone.crg(env=env).returncode == 2


def test_a_repository_above_the_workspace_is_not_trusted(hub, foreign):
    event, clone = foreign
    workspace = clone.path / "web"

    result = hub.run(
        event, clone=GitRepo(workspace), env=ANOTHER_OWNER | {"GITHUB_WORKSPACE": str(workspace)}
    )

    assert result.code == 2 and "safe.directory" in result.log


@pytest.mark.parametrize("flags", [[], ["--filter=blob:none"]])
@pytest.mark.parametrize("url", [f"git@127.0.0.1:{REPOSITORY}", f"ssh://git@127.0.0.1/{REPOSITORY}"])
def test_an_ssh_origin_whose_key_is_gone_is_fetched_with_the_token(hub, pull, url, flags):
    clone = hub.checkout(flags=flags)
    clone.git("remote", "set-url", "origin", url)

    assert hub.run(pull, clone=clone, env={"GIT_SSH_COMMAND": "false"}).paths == ["cart.py"]
    assert clone.git("remote", "get-url", "origin") == url


def test_an_ssh_key_still_serves_where_the_token_cannot_read(hub, pull):
    clone = hub.checkout()
    clone.git("remote", "set-url", "origin", f"git@127.0.0.1:{REPOSITORY}")
    ssh = f"git upload-pack '{hub.origin.path.as_posix()}' #"
    env = {"GIT_SSH_COMMAND": ssh, "GIT_SSH_VARIANT": "simple", "GITHUB_TOKEN": "expired"}

    assert hub.run(pull, clone=clone, env=env).paths == ["cart.py"]


def test_a_credential_manager_is_told_to_open_no_dialog(hub, pull, tmp_path):
    clone, seen = hub.checkout(), tmp_path / "seen"
    clone.git("config", "credential.helper", f"!echo $GCM_INTERACTIVE > '{seen.as_posix()}' #")

    assert hub.run(pull, clone=clone, env={"GITHUB_TOKEN": ""}).code == 2
    assert seen.read_text().strip() == "Never"


@pytest.mark.parametrize("setting", ["GIT_DEFAULT_HASH=sha256", "GIT_DEFAULT_REF_FORMAT=reftable"])
def test_newer_repository_formats_are_fetched_into(request, monkeypatch, setting):
    if "reftable" in setting and GIT_VERSION < (2, 45):
        pytest.skip("reftable came with git 2.45")
    monkeypatch.setenv(*setting.split("="))
    hub, pull = request.getfixturevalue("hub"), request.getfixturevalue("pull")

    assert hub.run(pull, clone=hub.checkout("feature")).paths == ["cart.py"]
