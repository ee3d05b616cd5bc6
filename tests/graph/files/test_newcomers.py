"""Where a change adds many files, old code is not searched for their names. No true caller may be lost."""

import pytest

from crg_ci.graph import limits
from tests.context.reading import measure
from tests.graph.scenario import check_callers, stage

MANY = "".join(
    f"=== fresh/m{n}.py (added)\ndef made{n}(): pass\n" for n in range(limits.NEW_FILES_SEARCHED + 1)
)
SCENARIOS = {
    "one new file calls another": """
=== fresh/use.py (added)
from fresh.m1 import made1
made1()  # <- resolved
""",
    "an edited index hands it on to old code": """
=== api.py
«from library import made1→from fresh.m1 import made1»
=== old.py
from api import made1
made1()  # <- resolved
""",
    "by way of another new file": """
=== api.py
«from library import *→from fresh.index import *»
=== fresh/index.py (added)
from fresh.m1 import *
=== old.py
from api import made1
made1()  # <- resolved
""",
    "a module becomes a package": """
=== shop.py (deleted)
from library import total
=== shop/__init__.py (added)
def total(): return 1
=== old.py
from shop import total
total()  # <- resolved
""",
    "a function moves within its package": """
=== go.mod
module example.com/shop
=== a.go
package shop
«func total() int { return 1 }→»
=== b.go (added)
package shop
func total() int { return 2 }
=== c.go
package shop
var sum = total() // <- resolved
""",
}


@pytest.mark.parametrize("name", SCENARIOS)
def test_callers_of_a_new_file(repo, name):
    check_callers(repo, MANY + SCENARIOS[name])


def test_past_the_limit_new_files_are_listed_and_printed_but_not_searched_for(repo, monkeypatch):
    monkeypatch.setattr(limits, "NEW_SOURCE_BYTES", limits.NEW_SOURCE_BYTES._replace(most=100))
    stage(
        repo,
        MANY
        + """
=== fresh/use.py (added)
from fresh.m1 import made1
from old import edited, gone
made1(), edited(), gone()
=== old.py
def edited(): return «1→2»
«def gone(): pass→»
""",
    )
    report, text = measure(repo)
    callers = {symbol.name: [caller.path for caller in symbol.callers] for symbol in report.symbols}
    assert (callers["made1"], callers["edited"]) == ([], ["fresh/use.py"])
    assert {finding.path for finding in report.findings if finding.kind != "untested"} == {"fresh/use.py"}
    assert not any("made" in finding.message for finding in report.findings)
    assert "+def made1(): pass" in text and report.context.complete
    assert "over 100 bytes of code" in text and "over 100 bytes of code" in report.warnings[0]
