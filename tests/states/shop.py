"""One small change with a caller in another folder, to be measured in every state a repository can be in."""

import json

from tests.repo.reading import fingerprint

CART = "def total(prices):\n    amount = sum(prices)\n    return amount\n"
EDITED_CART = CART.replace("sum(prices)", "round(sum(prices), 2)")
PAY = "from shop.cart import total\n\n\ndef pay(prices):\n    return total(prices)\n"
FILES = {"shop/__init__.py": "", "shop/cart.py": CART, "till/pay.py": PAY}
EDIT = {"shop/cart.py": EDITED_CART}


def measure(repo, *args, env=None):
    """The report and the context. Everything in the repository's parent folder must stay as it was."""
    untouched = fingerprint(repo.path.parent)
    checked = repo.crg("--format", "json", *args, env=env)
    context = repo.crg("context", *args, env=env)
    assert (checked.returncode, context.returncode) == (0, 0), checked.stderr + context.stderr
    assert fingerprint(repo.path.parent) == untouched
    return json.loads(checked.stdout), context.stdout


def outcome(repo, *args, env=None):
    """What must not depend on the repository's state: all but the commit ids."""
    report, context = measure(repo, *args, env=env)
    del report["change"]
    return report, context


def callers(report):
    return [(c["path"], c["line"]) for symbol in report["symbols"] for c in symbol["callers"]]
