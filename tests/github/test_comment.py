"""One comment, whatever GitHub answers."""

import time

import pytest

from crg_ci.github import client
from crg_ci.github.client import ApiError, Client
from crg_ci.github.comment import keep_comment, marker
from crg_ci.github.job import Job
from tests.github.standin import BOT, REPOSITORY, TOKEN, Fault

POST = "POST /api/v3"
OURS = f"{marker('')}\nnew"
OLD = f"{marker('')}\nold"


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    waits = []
    monkeypatch.setattr(time, "sleep", waits.append)
    return waits


def keep(server, key="", token=TOKEN, text="new"):
    urls = (server.url, f"{server.url}/api/v3", f"{server.url}/api/graphql")
    job = Job("pull_request", {}, REPOSITORY, "", "", *urls, token)
    keep_comment(Client(job), "7", key, lambda _old: f"{marker(key)}\n{text}", create=True)


def refusal(server, **arguments):
    with pytest.raises(ApiError) as caught:
        keep(server, **arguments)
    return str(caught.value)


def test_our_comment_is_found_on_the_third_page(server):
    for _ in range(230):
        server.add_comment("guest", "Looks good")
    server.add_comment(BOT, OLD)

    keep(server)

    assert server.bodies == ["Looks good"] * 230 + [OURS]


def test_a_pasted_or_quoted_marker_is_left_alone(server):
    others = [("guest", OLD), ("github-actions", OLD), ("other[bot]", OLD), (BOT, f"> {OLD}"), (BOT, None)]
    for login, body in others:
        server.add_comment(login, body)

    keep(server, text="first")
    keep(server)

    assert server.bodies == [body for _, body in others] + [OURS]


def test_a_personal_token_keeps_its_own_comment(server):
    server.login = "maintainer"
    server.add_comment(BOT, OLD)
    server.add_comment("maintainer", OLD)

    keep(server)

    assert server.bodies == [OLD, OURS]


def test_without_graphql_the_job_token_still_updates_and_another_never_doubles(server):
    server.faults = [Fault(200, on="POST /api/graphql")] * 2
    comment = server.add_comment(BOT, OLD)
    keep(server)
    comment["user"]["login"] = "maintainer"

    assert "whose token" in refusal(server)
    assert server.bodies == [OURS]


def test_each_key_has_its_own_comment_and_stays_inside_the_marker(server):
    for key in ["web", "", "web-2", "a --> @all", "web"]:
        keep(server, key)

    assert len(server.comments) == 4
    assert all(body.count("-->") == 1 and "@" not in body for body in server.bodies)


@pytest.mark.parametrize("lands", ["never", "at once", "late"])
@pytest.mark.parametrize("status", [502, None])
def test_a_retried_post_leaves_one_comment(server, monkeypatch, status, lands):
    monkeypatch.setattr(client, "TIMEOUT_SECONDS", 1)
    server.faults = [Fault(status, on=POST, lands=lands)]

    keep(server)

    assert server.bodies == [OURS] and not server.late


def test_doubles_from_two_runs_at_once_are_removed(server):
    first = server.add_comment(BOT, OLD)
    server.add_comment(BOT, OLD)

    keep(server)

    assert server.comments == [first] and server.bodies == [OURS]


@pytest.mark.parametrize("on", ["GET", POST])
def test_an_outage_ends_after_four_attempts(server, waits, on):
    server.faults = [Fault(503, "No server is available", on=on)] * 10

    assert "unavailable (HTTP 503: No server is available)" in refusal(server)
    assert (waits, len(server.faults)) == ([1, 2, 4], 6)


def test_a_server_that_never_answers_times_out(server, monkeypatch):
    monkeypatch.setattr(client, "TIMEOUT_SECONDS", 0.05)
    server.faults = [Fault(None)] * 10

    assert "did not answer within" in refusal(server)


@pytest.mark.parametrize("status", [403, 429])
def test_retry_after_is_obeyed(server, waits, status):
    server.faults = [Fault(status, "Slow down", {"retry-after": 7}, on=POST)]

    keep(server)

    assert (waits, server.bodies) == ([7], [OURS])


@pytest.mark.parametrize("status", [403, 429])
def test_a_near_reset_is_waited_for(server, waits, status):
    reset = int(time.time()) + 30
    server.faults = [Fault(status, "", {"x-ratelimit-remaining": 0, "x-ratelimit-reset": reset})]

    keep(server)

    assert time.time() + sum(waits) >= reset and server.bodies == [OURS]


@pytest.mark.parametrize(
    "fault",
    [
        Fault(403, "", {"x-ratelimit-remaining": 0, "x-ratelimit-reset": 2**33}),
        Fault(403, "You have exceeded a secondary rate limit"),
        Fault(429, "", {"retry-after": 600}),
        Fault(429, "", {"retry-after": "soon"}),
    ],
)
def test_a_long_rate_limit_is_named_and_not_waited_for(server, waits, fault):
    server.faults = [fault]

    message = refusal(server)

    assert "rate limit was hit" in message and "read-only" not in message
    assert (waits, len(server.requests)) == ([], 1)


def test_waits_are_bounded_in_all(server, waits):
    server.faults = [Fault(429, "", {"retry-after": 20})] * 10

    assert "rate limit" in refusal(server)
    assert waits == [20, 20]


def test_a_read_only_token_is_told_from_a_rate_limit_and_not_retried(server, waits):
    server.read_only = True

    message = refusal(server)

    assert "read-only" in message and "pull-requests: write" in message and "rate limit" not in message
    assert waits == []


@pytest.mark.parametrize("token", ["", "expired_secret", "two\nsecret lines", "sécret"])
def test_a_bad_token_is_named_and_not_shown(server, token):
    message = refusal(server, token=token)

    assert "`github-token`" in message and "cret" not in message


def test_a_token_in_githubs_answer_is_not_passed_on(server):
    server.faults = [Fault(400, f"Bad header: Bearer {TOKEN}")]

    assert "Bearer ***" in refusal(server)


def test_the_token_does_not_follow_a_link_out_of_the_api(server):
    server.link_root = f"{server.url}/elsewhere"
    for _ in range(101):
        server.add_comment("guest", "Looks good")

    assert "outside GITHUB_API_URL" in refusal(server)
    assert len(server.requests) == 1


def test_a_netrc_file_does_not_replace_the_token(server, tmp_path, monkeypatch):
    (tmp_path / "netrc").write_text("machine 127.0.0.1 login someone password else\n")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))

    keep(server)

    assert server.bodies == [OURS]


def test_the_stand_in_enforces_the_size_limit(server):
    assert "too long" in refusal(server, text="x" * 65_536)
