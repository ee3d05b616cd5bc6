"""The change that each event measures, from the clones that actions/checkout leaves."""

import shutil
from pathlib import Path

import pytest

from tests.github.runner import NULL, cart
from tests.github.standin import GIT_SECRET, TOKEN

EDIT = {"cart.py": cart("max(items)")}


def push_event(branch, before, after, **more):
    repository = {"default_branch": "main"}
    return {"ref": f"refs/heads/{branch}", "before": before, "after": after, "repository": repository, **more}


def run_push(hub, event):
    return hub.run(event, event="push", clone=hub.checkout(event["after"]))


def ends(result):
    return result.report["change"]["base"], result.report["change"]["head"]


def is_shallow(clone):
    return clone.git("rev-parse", "--is-shallow-repository") == "true"


@pytest.mark.parametrize("depth", [1, 0])
def test_merge_checkout_leaves_out_what_main_gained_and_equals_a_local_run(hub, depth):
    main = hub.push("main", {"other.py": "x = 1\n"})
    event = hub.pull_request(EDIT)
    clone = hub.checkout(depth=depth)

    result = hub.run(event, clone=clone)

    assert result.paths == ["cart.py"]
    assert ends(result) == (main, hub.tip("refs/pull/7/merge"))
    assert result.report["tokens"] == hub.origin.report("--commit", "refs/pull/7/merge")["tokens"]
    local = hub.origin.crg("context", "--commit", "refs/pull/7/merge").stdout
    assert Path(result.outputs["context-file"]).read_text("utf-8") == local
    assert is_shallow(clone) == bool(depth)


@pytest.mark.parametrize("depth", [1, 2, 0])
def test_head_checkout_finds_the_merge_base_though_the_head_merges_main(hub, depth):
    hub.push("feature", EDIT)
    merged = hub.push("main", {"other.py": "x = 1\n"})
    hub.origin.git("checkout", "-q", "feature")
    hub.origin.git("merge", "-q", "--no-edit", "main")
    hub.push("main", {"later.py": "y = 1\n"})
    event = hub.pull_request()

    result = hub.run(event, clone=hub.checkout("feature", depth=depth))

    assert ends(result) == (merged, hub.tip("feature"))
    assert result.report["tokens"] == hub.origin.report("--base", "main", "--head", "feature")["tokens"]


def test_a_nearer_merge_base_behind_the_shallow_edge_is_found(hub):
    hub.origin.git("branch", "side")
    hub.push("side", {"side.py": "s = 1\n"})
    fork = hub.push("main", {"other.py": "x = 1\n"})
    hub.origin.git("branch", "-f", "feature", fork)
    for _ in range(40):
        hub.origin.git("commit", "-q", "--allow-empty", "-m", "more")
    hub.origin.git("merge", "-q", "--no-edit", "side")  # a short way from main to an older ancestor
    event = hub.pull_request(EDIT)

    assert ends(hub.run(event, clone=hub.checkout("feature")))[0] == fork


def test_a_full_clone_stays_full_when_the_base_has_moved_since_the_checkout(hub, pull):
    clone = hub.checkout("feature", depth=0)
    hub.push("main", {"other.py": "x = 1\n"})

    assert hub.run(pull, clone=clone).paths == ["cart.py"]
    assert not is_shallow(clone)


def test_nothing_is_fetched_when_nothing_is_missing(hub, pull):
    assert hub.run(pull, "--comment", "never", clone=hub.checkout(depth=2)).paths == ["cart.py"]
    assert hub.server.requests == []


def test_a_merge_commit_that_lags_behind_the_event_is_still_measured(hub, pull):
    pull["pull_request"]["head"]["sha"] = hub.push("feature", {"new.py": "z = 1\n"})

    assert ends(hub.run(pull)) == (hub.start, hub.tip("refs/pull/7/merge"))


def test_pull_request_target_measures_the_head_without_checking_it_out(hub, pull):
    clone = hub.checkout("main")

    result = hub.run(pull, event="pull_request_target", clone=clone)

    assert ends(result) == (hub.start, hub.tip("feature"))
    assert (clone.git("rev-parse", "HEAD"), clone.git("status", "--short")) == (hub.start, "")


def test_a_pull_request_that_has_been_merged_still_shows_its_change(hub, pull):
    hub.origin.git("branch", "-f", "main", "feature")

    assert hub.run(pull, clone=hub.checkout("feature")).paths == ["cart.py"]


def test_a_checkout_of_the_fork_does_not_take_the_forks_main_for_the_base(hub):
    hub.origin.git("clone", "-q", "--bare", ".", hub.server.git_root / "guest/shop")
    main = hub.push("main", {"other.py": "x = 1\n"})
    hub.origin.git("branch", "-f", "feature", main)
    event = hub.pull_request(EDIT)
    event["pull_request"]["head"]["repo"]["full_name"] = "guest/shop"
    clone = hub.checkout("feature")
    clone.git("remote", "set-url", "origin", f"{hub.server.url}/guest/shop")

    assert ends(hub.run(event, clone=clone))[0] == main


def test_a_partial_clone_gets_its_missing_files_with_the_token(hub, pull):
    clone = hub.checkout(flags=["--filter=blob:none"])

    result = hub.run(pull, clone=clone)

    assert hub.start in (clone.path / ".git/shallow").read_text()
    assert result.report["tokens"] == hub.origin.report("--commit", "refs/pull/7/merge")["tokens"]


@pytest.mark.parametrize("persist", [False, True])
def test_the_token_is_sent_once_and_is_on_no_command_line_and_in_no_file(hub, pull, tmp_path, persist):
    clone = hub.checkout(persist=persist)
    config = (clone.path / ".git/config").read_bytes()
    trace = tmp_path / "trace"
    own = {"GIT_CONFIG_COUNT": "1", "GIT_CONFIG_KEY_0": "fetch.prune", "GIT_CONFIG_VALUE_0": "false"}

    assert hub.run(pull, clone=clone, env={"GIT_TRACE2": str(trace), **own}).paths == ["cart.py"]

    commands = trace.read_text("utf-8")
    assert " fetch " in commands and TOKEN not in commands and GIT_SECRET not in commands
    assert (clone.path / ".git/config").read_bytes() == config


def test_history_that_cannot_be_fetched_is_an_error_with_its_remedy(hub, pull):
    clone = hub.checkout()
    event = push_event("feature", hub.start, hub.tip("refs/pull/7/merge"))

    result = hub.run(event, event="push", clone=clone, env={"GITHUB_TOKEN": "expired"})

    assert result.code == 2 and "fetch-depth: 0" in result.messages("error")[0]


def test_push_measures_all_its_commits_and_comments_nowhere(hub):
    hub.push("main", {"other.py": "x = 1\n"})

    result = run_push(hub, push_event("main", hub.start, hub.push("main", EDIT)))

    assert result.paths == ["cart.py", "other.py"] and "tokens to review" in result.summary
    assert not [request for request in hub.server.requests if "/api/" in request]


@pytest.mark.parametrize("kind", ["new", "rebased", "gone"])
def test_a_new_or_rewritten_branch_counts_from_the_default_branch(hub, kind):
    old = hub.push("feature", {"dropped.py": "d = 1\n"})
    main = hub.push("main", {"other.py": "x = 1\n"})
    hub.origin.git("branch", "-f", "feature", main)
    hub.push("feature", {"first.py": "f = 1\n"})
    before = {"new": NULL, "rebased": old, "gone": "1" * 40}[kind]

    result = run_push(hub, push_event("feature", before, hub.push("feature", EDIT), forced=kind != "new"))

    assert result.paths == ["cart.py", "first.py"]


def test_a_forced_push_to_the_default_branch_whose_past_is_gone_says_what_it_measures(hub):
    hub.push("main", {"other.py": "x = 1\n"})

    result = run_push(hub, push_event("main", "1" * 40, hub.push("main", EDIT), forced=True))

    assert result.paths == ["cart.py"] and "last commit alone" in result.messages("notice")[0]


def test_the_first_push_of_a_repository(hub):
    assert run_push(hub, push_event("main", NULL, hub.start)).paths == ["cart.py", "pay.py"]


def test_an_annotated_tag_counts_from_the_default_branch(hub):
    commit = hub.push("feature", EDIT)
    hub.origin.git("tag", "-m", "release", "v1")
    event = push_event("", NULL, hub.tip("v1"), ref="refs/tags/v1", head_commit={"id": commit})

    assert ends(hub.run(event, event="push", clone=hub.checkout(commit))) == (hub.start, commit)


def test_a_deleted_branch_is_nothing_to_measure(hub):
    event = push_event("old", hub.start, NULL, deleted=True)

    result = hub.run(event, "--min-savings", 99, event="push", clone=hub.checkout("main"))

    assert (result.code, result.outputs["gate"], result.outputs["saved-percent"]) == (0, "skipped", "")


def test_merge_group_is_gated_and_has_no_pull_request(hub, pull):
    event = {"merge_group": {"base_sha": hub.start, "head_sha": hub.tip("refs/pull/7/merge")}}

    result = hub.run(event, "--max-tokens", 1, event="merge_group")

    assert (result.code, result.paths, hub.server.comments) == (1, ["cart.py"], [])
    assert result.messages("warning") == []


def test_another_event_measures_the_last_commit_or_what_a_flag_names(hub):
    hub.push("main", {"other.py": "x = 1\n"})
    hub.push("main", EDIT)

    assert hub.run({}, event="schedule", clone=hub.checkout("main")).paths == ["cart.py"]
    named = hub.run({}, "--commit", "HEAD~1", event="schedule", clone=hub.checkout("main", depth=0))
    assert named.paths == ["other.py"]


def test_an_event_cannot_pass_options_to_git(hub, pull):
    pull["pull_request"]["head"]["sha"] = "--upload-pack=false"

    result = hub.run(pull)

    assert result.code == 2 and "no commit id in `pull_request.head.sha`" in result.log


def test_without_a_checkout_the_error_says_so(hub, pull):
    clone = hub.checkout()
    shutil.move(clone.path / ".git", clone.path / "moved")

    result = hub.run(pull, clone=clone)

    assert result.code == 2 and "not a git repository" in result.messages("error")[0]
