"""Moved and copied blocks: where from, where to, and only what changed on the way."""

import re
from textwrap import indent

import pytest

from tests.context.fold.folding import folded


def steps(numbers):
    return "".join(
        f"def step_{n}(order, ledger):\n    amount = order.total_{n} + ledger.balance\n"
        f"    ledger.record('step {n}', amount, order.customer)\n    return amount * {n}\n\n\n"
        for n in numbers
    )


def statements(name, count=10):
    return "".join(f"{name}_{n} = ledger.record(order, 'the {name}', {n})\n" for n in range(count))


def changed(text):
    return [line for line in text.splitlines() if line.startswith(("+", "-"))]


def test_a_split_file_shows_only_the_edit_made_on_the_way(repo):
    moved = steps(range(30)).replace("total_17 +", "total_17 -")
    before = {"a.py": steps(range(100, 140)) + steps(range(30))}
    text = folded(repo, before, {"a.py": steps(range(100, 140)), "b.py": moved})
    assert changed(text) == [
        "-    amount = order.total_17 + ledger.balance",
        "+    amount = order.total_17 - ledger.balance",
    ]
    assert "@241 old lines 241-420 moved to b.py:1\n" in text
    assert "@1-180 moved from a.py:241-420 (step_0, step_1, " in text
    assert " and 22 more), with the edits below\n@103\n def step_17(order, ledger):\n" in text


def test_merged_files_say_where_their_lines_went(repo):
    before = {"a.py": steps(range(3)), "b.py": steps(range(3, 6)), "c.py": steps(range(6, 20))}
    text = folded(repo, before, {"a.py": None, "b.py": None, "c.py": steps([*range(6, 20), *range(6)])})
    assert not changed(text)
    assert "## a.py (deleted, 18 lines; 18 of them moved to c.py)\n## b.py" in text


def test_the_lock_that_a_block_has_left_and_the_loop_that_it_entered_are_shown(repo):
    def source(locked, looped):
        return (
            f"def f(order):\n    with lock:\n        begin()\n{locked}"
            f"{indent(statements('kept', 20), '    ')}"
            f"    for each in order:\n        if each:\n            check()\n{looped}    end()\n"
        )

    block = statements("fee")
    text = folded(
        repo, {"a.py": source(indent(block, " " * 8), "")}, {"a.py": source("", indent(block, " " * 12))}
    )
    assert not changed(text)
    assert "     with lock:\n         begin()\n@4 old lines 4-13 moved to line 27\n" in text
    assert "     for each in order:\n         if each:\n             check()\n" in text
    assert "@27-36 moved from old lines 4-13, indented by 4 spaces\n" in text


def test_a_few_moved_statements_are_printed_where_they_land(repo):
    few, many = statements("fee", 4), statements("kept", 20)
    text = folded(repo, {"a.py": few + many}, {"a.py": many + few})
    assert changed(text) == [f"+{line}" for line in few.splitlines()]
    assert "@1 old lines 1-4 moved to line 21\n" in text


def test_a_moved_function_brings_no_callers_but_an_edited_one_does(repo):
    before = {"a.py": steps(range(20)), "use.py": "from a import *\n\nstep_1(1, 2)\nstep_2(3, 4)\n"}
    after = steps([*range(3, 20), *range(3)]).replace("total_2 +", "total_2 -")
    text = folded(repo, before, {"a.py": after})
    assert "step_2(3, 4)" in text
    assert "step_1(1, 2)" not in text


def test_what_a_move_breaks_is_still_shown(repo):
    before = {"a.py": steps(range(20)), "use.py": "from a import step_1\n\nstep_1(1, 2)\n"}
    text = folded(repo, before, {"a.py": steps(range(3, 20)), "b.py": steps(range(3))})
    assert "moved from a.py:1-18" in text
    assert "BROKEN" in text


def test_a_copy_of_an_unchanged_file_is_told_with_its_edits(repo):
    copy = steps(range(10)).replace("amount * 7", "amount / 7")
    text = folded(repo, {"v1/pay.py": steps(range(10))}, {"v2/pay.py": copy})
    assert "@1-60 copied from v1/pay.py:1-60" in text
    assert changed(text) == ["-    return amount * 7", "+    return amount / 7"]


def test_a_short_copy_is_printed(repo):
    text = folded(repo, {"a.py": steps(range(10))}, {"b.py": steps([3])})
    assert "+    return amount * 3\n" in text


def test_text_that_is_added_twice_is_printed_once(repo):
    body = "".join(f"ALTER TABLE orders ADD COLUMN extra_{n} TEXT;\n" for n in range(20))
    text = folded(repo, {"a": ""}, {"mysql/2.sql": body + "-- m\n", "sqlite/2.sql": "-- s\n" + body})
    assert text.count("extra_9 ") == 1
    assert "@2-21 added, the same as the new mysql/2.sql:1-20\n" in text


def test_rows_that_another_file_has_in_another_order_are_listed(repo):
    rows = [f'"message{n}": "The text of message number {n} in English",\n' for n in range(60)]
    shuffled = [rows[n * 7 % 60] for n in range(60)]
    shuffled[30] = '"message30": "Colour",\n'
    text = folded(repo, {"lang/en.json": "".join(rows)}, {"lang/en-GB.json": "".join(shuffled)})
    assert "@1-60 copied line by line from lang/en.json:1,8,15," in text
    assert changed(text) == ['+"message30": "Colour",']


def test_a_block_is_found_though_a_rename_touches_most_of_its_lines(repo):
    moved = steps(range(10)).replace("ledger", "book").replace("amount * 7", "amount / 7")
    moved = "class Steps:\n" + indent(moved, "    ")
    before = {"a.py": steps(range(100, 140)) + steps(range(10))}
    text = folded(repo, before, {"a.py": steps(range(100, 140)), "b.py": moved})
    assert "`ledger` becomes `book`" in text
    assert "indented by 4 spaces (" in text
    assert "+        return amount / 7\n" in text
    assert "total_5" not in text


def test_functions_that_differ_in_little_are_told_apart_when_shuffled(repo):
    def source(numbers):
        return "package a\n\n" + "".join(
            f"func Step{n}(o *Order) error {{\n\tif err := o.check({n}); err != nil {{\n"
            f'\t\treturn fmt.Errorf("step {n}: %w", err)\n\t}}\n\to.total += {n} * o.rate\n'
            f"\treturn nil\n}}\n\n"
            for n in numbers
        )

    shuffled = source(n * 7 % 30 for n in range(30)).replace("+= 22", "-= 22")
    text = folded(repo, {"a.go": source(range(30))}, {"a.go": shuffled})
    assert changed(text) == ["-\to.total += 22 * o.rate", "+\to.total -= 22 * o.rate"]


def test_the_statements_that_a_block_stood_between_are_shown(repo):
    block, rest = (indent(statements(name, count), "    ") for name, count in (("fee", 10), ("kept", 20)))
    before = f"def f():\n    acquire()\n{block}    release()\n{rest}"
    text = folded(repo, {"a.py": before}, {"a.py": before.replace(block, "") + block})
    assert "     acquire()\n@3 old lines 3-12 moved to line 24\n     release()\n" in text


def test_the_files_of_a_moved_folder_share_a_heading(repo):
    names = {name: steps([n]) for n, name in enumerate(("a.py", "b c.py", "d/e.py", "d/f.py", "d/g.py"))}
    before = {f"src/old/{name}": code for name, code in names.items()}
    text = folded(repo, before, dict.fromkeys(before) | {f"lib/{name}": code for name, code in names.items()})
    assert text.splitlines()[1:] == [
        "## 5 files (moved from src/old/ to lib/):",
        " a.py",
        " b c.py",
        " in d/: e.py f.py g.py",
    ]


def test_a_copy_in_a_new_folder_is_found_under_another_name(repo):
    assert "copied from a/pay.py:1-60" in folded(
        repo, {"a/pay.py": steps(range(10))}, {"b/bill.py": steps(range(10))}
    )


def messages(numbers):
    return "{\n" + "".join(f'  "key{n:02}": "The text of message {n}",\n' for n in numbers) + '  "z": ""\n}\n'


@pytest.mark.parametrize(("step", "order"), [(1, "sorted"), (11, "in the order")])
def test_rows_that_are_put_in_another_order_show_only_their_edits(repo, step, order):
    after = messages(n * step % 60 for n in range(60)).replace("message 31", "message 13")
    text = folded(repo, {"a.json": messages(n * 7 % 60 for n in range(60))}, {"a.json": after})
    assert re.search(rf"old lines \d+-\d+, {order}.*, with the edits below\n", text)
    assert changed(text) == ['-  "key31": "The text of message 31",', '+  "key31": "The text of message 13",']


def test_statements_that_are_put_in_another_order_are_printed(repo):
    lines = statements("fee", 30).splitlines(keepends=True)
    text = folded(repo, {"a.py": "".join(lines)}, {"a.py": "".join(lines[n * 7 % 30] for n in range(30))})
    assert len(changed(text)) > 30
