"""Which possible callers the context prints."""

import pytest

from tests.graph.scenario import analyze

CODEC = """
    === codec.py
    class Codec:
        def decode(self, data): pass
    class Zip(Codec):
        def decode(self, data):
            return «1→2»
    === stream.py
    from codec import Codec
    def read(codec: Codec): codec.decode(1)
"""
JOB = """
    === job.py
    class Job:
        def {name}(self):
            return «1→2»
    === stream.py
    import base64
    def read(thing): {receiver}.{name}({arguments})
"""
PRINTED = {
    "through a base": CODEC,
    "by a name of two words": JOB.format(name="run_now", receiver="thing", arguments=""),
    "through a wrapper": """
        === view.js
        function View() {
          return «1→2»
        }
        export default memo(View)
        === stream.js
        import Shown from "./view"
        Shown()
    """,
}
COUNTED = {
    "through a base, beside a direct call": CODEC
    + "    === app.py\n    from codec import Zip\n    Zip().decode(1)",
    "by a name of one word": JOB.format(name="run", receiver="thing", arguments=""),
    "by a name that another has": JOB.format(name="run_now", receiver="thing", arguments="")
    + "    === other.py\n    class Other:\n        def run_now(self): pass",
    "on what a library gives": JOB.format(name="run_now", receiver="base64.decode().strip()", arguments=""),
}


def the_guess(repo, scenario):
    callers = (caller for symbol in analyze(repo, scenario).symbols for caller in symbol.callers)
    (guess,) = (caller for caller in callers if caller.path.startswith("stream."))
    assert guess.confidence == "possible"
    return guess


@pytest.mark.parametrize("scenario", PRINTED.values(), ids=PRINTED)
def test_a_guess_that_is_mostly_true_is_printed(repo, scenario):
    assert the_guess(repo, scenario).shown


@pytest.mark.parametrize("scenario", COUNTED.values(), ids=COUNTED)
def test_any_other_is_only_listed(repo, scenario):
    assert not the_guess(repo, scenario).shown
