"""The repository that the stored files describe. Its dates are fixed, so its commit ids never change."""

import os
from unittest import mock

from tests.helpers import GitRepo

FILLER = "".join(f"\n\ndef filler_{n}(value):\n    return value * {n}\n" for n in range(20))
TAX = "def tax(amount):\n    return amount // 5\n"
START = {
    "cart.py": f"def total(items):\n    return sum(items)\n{FILLER}\n\ndef legacy():\n    return 0\n",
    "pay.py": "from cart import legacy, total\n\n\ndef pay(items):\n    return total(items) + legacy()\n",
    "tax.py": TAX,
    "notes.md": "The shop sells apples.\nIt takes cash.\n",
    "tests/test_cart.py": "from cart import total\n\n\ndef test_total():\n    assert total([]) == 0\n",
}
EDIT = {
    "cart.py": f"from tax import tax\n\n\ndef total(items):\n    return sum(items) + tax(9)\n{FILLER}",
    "notes.md": None,
    "README.md": START["notes.md"],
    "ship.py": "def ship(order):\n    return [order]\n",
    "logo.png": b"\x89PNG\0\0",
}
COMMITS = [("Open the shop", START), ("=Add tax, and drop “legacy”", EDIT), ("Change nothing", {})]


def build_shop(path):
    repo = GitRepo.init(path)
    for day, (message, files) in enumerate(COMMITS, 1):
        person = {"NAME": "Test", "EMAIL": "test@example.invalid", "DATE": f"2024-03-0{day}T12:00:00Z"}
        env = {f"GIT_{role}_{key}": text for role in ("AUTHOR", "COMMITTER") for key, text in person.items()}
        with mock.patch.dict(os.environ, env):
            repo.commit(files, message)
    return repo
