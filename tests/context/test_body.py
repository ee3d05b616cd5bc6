import pytest

from tests.context.reading import check_numbers, marked, read
from tests.context.shop import SHOP
from tests.graph.scenario import stage


def body(repo, symbol, *flags):
    done = repo.crg("context", "--symbol", symbol, *flags)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize(("name", "form"), [("Cart.total", "text"), ("total", "json")])
def test_one_body_whole_with_its_edits_marked(repo, name, form):
    source = stage(repo, SHOP)["shop/cart.py"]
    repo.write({"shop/cart.py": "unstaged = 1\n"})
    lines = read(body(repo, f"shop/cart.py::{name}", "--context-format", form), "shop/cart.py")
    check_numbers(lines, source)
    assert {line.number for line in lines} == set(range(10, source.count("\n") + 1))
    assert [row.strip() for row in marked(lines, "-")] == ["price = item.price"]


def test_the_body_of_an_unchanged_neighbour(repo):
    stage(repo, SHOP)
    assert "BODY_OF_A_CALLEE" in body(repo, "shop/tax.py::vat")


def test_the_body_of_a_removed_or_renamed_function(repo):
    renamed = "def «old→new»(a):\n    b = a + 1\n    return b * 2"
    stage(repo, f"=== gone.py (deleted)\ndef f():\n    return 'was here'\n=== a.py\n{renamed}")
    assert marked(read(body(repo, "gone.py::f"), "gone.py"), "-") == ["def f():", "    return 'was here'"]
    assert marked(read(body(repo, "a.py::new"), "a.py"), "-") == ["def old(a):"]


def test_a_skipped_file_has_no_body_to_give(repo):
    stage(repo, SHOP)
    done = repo.crg("context", "--symbol", "shop/tax.py::vat", "--exclude", "tax.py")
    assert (done.returncode, done.stdout) == (2, "")
    assert "shop/tax.py" in done.stderr


def test_a_script_is_known_by_its_first_line(repo):
    repo.commit({"run": "#!/usr/bin/env python3\ndef go():\n    return 1\n"})
    assert " def go():\n" in repo.crg("context", "--symbol", "run::go").stdout
