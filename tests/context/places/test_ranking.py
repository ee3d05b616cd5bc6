"""All that stands beside the changed lines competes for one allowance."""

import re

from crg_ci.graph import limits
from tests.context.reading import context, measure
from tests.graph.scenario import stage

RIVALS = """
=== lib.py
def fetch_page(url):
    return open_socket(url, «verify_peer=False→verify_peer=True»)
=== twin.py
def fetch_feed(url):
    return open_socket(url, verify_peer=False)
=== alike.py
def fetch_icon(address):
    icon = open_socket(address, verify_peer=False)
=== net.py
def open_socket(url, verify_peer): pass
"""
CALLERS = "".join(f"=== use_{n}.py\nfrom lib import fetch_page\nfetch_page({n})\n" for n in range(4))


def quoted(text):
    return re.findall(r"(?m)^(\S+):\d+", text)


def test_a_budget_drops_the_least_likely_first(repo):
    stage(repo, RIVALS + CALLERS)
    whole = measure(repo).report.tokens.graph
    kept = [set(quoted(context(repo, budget=budget))) for budget in range(whole, 40, -12)]
    lifetime = {path: sum(path in paths for paths in kept) for path in kept[0]}
    assert lifetime["use_0.py"] >= lifetime["twin.py"] > lifetime["alike.py"] > 0
    assert lifetime["twin.py"] > lifetime["use_1.py"]


def test_a_line_is_quoted_once_whatever_ties_it(repo):
    scenario = """
        === a.py
        print_report(«OLD_PAGE_WIDTH→PAGE_WIDTH»)
        «OLD_PAGE_WIDTH→PAGE_WIDTH» = 80
        === b.py
        print_report(OLD_PAGE_WIDTH)
    """
    stage(repo, scenario)
    assert quoted(context(repo)) == ["b.py"]


def test_the_allowance_holds_however_many_places_are_likely(repo):
    lines = [f"register_handler_{n}(queue_{n}, «retries_{n}→attempts_{n}»)" for n in range(40)]
    twins = [re.sub("«(.*)→.*»", r"\1", line) for line in lines]
    stage(repo, "\n".join(["=== a.py", *lines, "=== b.py", *(f"{line}\n" for line in twins)]))
    beside = context(repo).partition("\n## a.py")[2].partition("\n## ")[2]
    assert 10 < len(quoted(beside)) < 40
    assert len(beside) < 1600


def test_a_line_that_stands_everywhere_is_no_twin(repo):
    notice = "# Copyright {} The Example Authors\n"
    others = "".join(f"=== m{n}.py\n{notice.format(2016)}" for n in range(30))
    stage(repo, f"=== a.py\n{notice.format('«2016→2017»')}{others}")
    assert quoted(context(repo, detail="full")) == []


def test_edits_beyond_the_limit_are_said(repo):
    count = limits.RELATED_EDITS.most + 1
    stage(repo, "=== a.txt\n" + "".join(f"«1→2»\nkept {n}\n" for n in range(count)))
    report, text = measure(repo)
    (warning,) = report.warnings
    assert "related places" in warning and "a.txt" in warning and warning in text


def test_every_run_gives_the_same_bytes(repo):
    stage(repo, RIVALS + CALLERS)
    assert repo.crg("context").stdout == repo.crg("context").stdout == context(repo)
