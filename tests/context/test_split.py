from tests.graph.scenario import stage

RENAMED = """
    === a.py
    def «old→new»(x):
        y = x + 1
        z = y * 2
        return z
    === u.py
    from a import old
    old(1)
"""


def test_a_renamed_function_stays_in_one_part(repo):
    stage(repo, RENAMED)
    repo.crg("context", "--budget", 40, "--split", repo.path.parent / "parts")
    (part,) = (repo.path.parent / "parts").iterdir()
    assert "-def old(x):\n+def new(x):\n" in part.read_text()


def test_breakage_is_named_even_where_the_budget_drops_it(repo):
    stage(repo, RENAMED)
    assert "2 broken references of old" in repo.crg("context", "--budget", 40).stdout
