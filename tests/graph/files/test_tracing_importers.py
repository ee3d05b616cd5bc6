"""Tracing a file's importers back must find what following each file's imports finds."""

import pytest

import crg_ci
from crg_ci.graph import limits

NAMESAKES = {f"other{n}/job.py": "def go(task):\n    task.start()\n" for n in range(45)}
PYTHON = {
    "shop/__init__.py": "",
    "shop/tills/__init__.py": "from .till import Till\n",
    "shop/tills/till.py": "class Till:\n    def start(self):\n        return 1\n",
    "shop/tills/deep/use.py": "from ..till import Till\n\ndef near():\n    Till().start()\n",
    "shop/direct.py": "from shop.tills import till\n\ndef direct():\n    till.Till().start()\n",
    "shop/relay.py": "from .tills import Till as Desk\n",
    "app/far.py": "from shop.relay import Desk\n\ndef far():\n    Desk().start()\n",
    **NAMESAKES,
}
GO = {
    "go.mod": "module example.com/shop\n",
    "tills/till.go": "package tills\n\ntype Till struct{}\n\nfunc (t Till) Start() int {\n\treturn 1\n}\n",
    "tills/near.go": "package tills\n\nfunc near() { Till{}.Start() }\n",
    "cmd/tills/main.go": 'package main\nimport "example.com/shop/tills"\nfunc f() { tills.Till{}.Start() }\n',
    **{f"other{n}/job.go": "package other\n\nfunc run(t Task) { t.Start() }\n" for n in range(45)},
}


def without(files, *paths):
    return {path: text for path, text in files.items() if path not in paths}


@pytest.mark.parametrize("traced", [100, 0])
@pytest.mark.parametrize(
    ("files", "edited", "callers"),
    [
        (PYTHON, "shop/tills/till.py", ["app/far.py", "shop/direct.py", "shop/tills/deep/use.py"]),
        (
            without(PYTHON, "shop/direct.py", "shop/relay.py", "app/far.py", "shop/tills/deep/use.py")
            | {"tests/tills/__init__.py": "from shop.tills import Till\n\nTill().start()\n"},
            "shop/tills/till.py",
            ["tests/tills/__init__.py"],
        ),
        (GO, "tills/till.go", ["cmd/tills/main.go", "tills/near.go"]),
    ],
)
def test_a_common_name_keeps_the_callers_that_import_it(repo, monkeypatch, files, edited, callers, traced):
    monkeypatch.setattr(limits, "TRACED_IMPORTERS", traced)
    repo.commit(files)
    repo.stage({edited: files[edited].replace("return 1", "return 2")})
    report = crg_ci.analyze(repo.path)
    assert sorted(caller.path for caller in report.symbols[0].callers) == callers
    assert any("names are common" in warning for warning in report.warnings)
