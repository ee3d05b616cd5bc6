"""Runs of the two peers on a staged change. Each has its own clone, cache and settings."""

import shutil
import sys
from functools import partial

from harness import git, succeeded


def diffctx(program, case, home):
    """It keeps its cache between runs."""
    clone, env = _clone(case, home)
    _stage(case, clone)
    return partial(succeeded, [program, ".", "--diff", "staged", "-q"], clone, env)


def code_review_graph(program, case, home):
    """Each run starts from the graph of the parent commit, as in a hook. That is built once for a `home`."""
    clone, env = _clone(case, home)
    graph, saved = clone / ".code-review-graph", home / "graph"
    if not saved.exists():
        build = succeeded([program, "build"], clone, env)
        print(f"code-review-graph's build took {build.wall:.1f} s and {build.mib:.0f} MiB.", file=sys.stderr)
        shutil.copytree(graph, saved)
    _stage(case, clone)

    def run():
        shutil.rmtree(graph)
        shutil.copytree(saved, graph)
        first = succeeded([program, "update"], clone, env)
        then = succeeded([program, "detect-changes", "--brief", "--base", "HEAD"], clone, env)
        return then._replace(
            wall=first.wall + then.wall, cpu=first.cpu + then.cpu, mib=max(first.mib, then.mib)
        )

    return run


def _clone(case, home):
    """At the parent commit, with the peer's environment."""
    clone = home / "clone"
    if not clone.exists():
        git(".", "clone", "--shared", case, clone)
    git(clone, "reset", "--hard")
    return clone, {"HOME": str(home), "XDG_CACHE_HOME": str(home / "cache")}


def _stage(case, clone):
    git(clone, "apply", "--index", data=git(case, "diff", "--cached", "--binary"))
