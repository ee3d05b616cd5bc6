"""A repeated edit is told once, and a line that departs from it is printed. So is the edit in a long line."""

import re

import pytest

from tests.context.fold.folding import folded


def users(call, count=12):
    return {
        f"m{n}.go": f'package m\n\nfunc Use{n}(c *C) error {{\n\treturn {call}(ctx, "item-{n}", 3)\n}}\n'
        for n in range(count)
    }


def rows(template, count=12):
    return "".join(template.format(n=n) + "\n" for n in range(count))


def test_a_rename_is_one_rule_and_the_line_that_departs_is_printed(repo):
    after = users("c.Load")
    after["m7.go"] = after["m7.go"].replace(", 3)", ", 30)")
    text = folded(repo, users("c.Fetch"), after)
    assert text.splitlines()[1:7] == [
        "## Repeated edit: `Fetch` becomes `Load`, for example",
        '-\treturn c.Fetch(ctx, "item-0", 3)',
        '+\treturn c.Load(ctx, "item-0", 3)',
        "At these lines:",
        " m0.go:4",
        " m1.go:4",
    ]
    assert '-\treturn c.Fetch(ctx, "item-7", 3)\n+\treturn c.Load(ctx, "item-7", 30)\n' in text
    assert " m7.go:4" not in text
    assert "## m3.go" not in text


@pytest.mark.parametrize(
    ("was", "now", "wording"),
    [
        ('aws_{n} = ">= 6.20"', 'aws_{n} = ">= 6.23"', "`6.20` becomes `6.23`"),
        ("from old.tools import a{n}", "from lib.util import a{n}", "`old.tools` becomes `lib.util`"),
        ("send(order_{n}, 1)", "send(ctx, order_{n}, 1)", "`send(` becomes `send(ctx, `"),
        ("a{n} = get(get_all(), {n})", "a{n} = load(get_all(), {n})", "`get` becomes `load`"),
        ("* entry{n} of the list", "- entry{n} of the list", "`*` becomes `-`"),
        (
            "\t\tthe entry number {n}",
            "    the entry number {n}",
            "each level of indentation was 1 tab and is now 2 spaces",
        ),
        ("the entry number {n}  ", "the entry number {n}", "whitespace at the end of the line is removed"),
    ],
)
def test_kinds_of_rule(repo, was, now, wording):
    text = folded(repo, {"a.txt": rows(was)}, {"a.txt": rows(now)})
    assert f"## Repeated edit: {wording}, for example\n" in text
    assert text.endswith(" a.txt:1-12\n")


def test_a_line_in_which_only_some_occurrences_change_is_printed(repo):
    before = rows("total_{n} = fetch(order, {n})") + "both = fetch(1) + fetch(2) + fetch(3)\n"
    after = rows("total_{n} = load(order, {n})") + "both = load(1) + fetch(2) + load(3)\n"
    assert "+both = load(1) + fetch(2) + load(3)\n" in folded(repo, {"a.py": before}, {"a.py": after})


def test_an_operator_changed_in_a_few_lines_is_printed(repo):
    before = rows("check(order.total_number_{n} < the_limit_of_the_customer_number_{n})", 5)
    assert "Repeated" not in folded(repo, {"a.py": before}, {"a.py": before.replace("<", "<=")})


def test_a_licence_header_is_printed_once(repo):
    header = "// Copyright The Authors.\n// Use of this source code is governed by a licence.\n\n"
    before = users("c.Fetch")
    text = folded(repo, before, {path: header + code for path, code in before.items()})
    assert text.count("Copyright") == 1
    assert " m11.go:1\n" in text


def paragraph(word):
    return " ".join(word if n == 40 else f"word{n}" for n in range(80)) + "\n"


def test_a_long_line_is_cut_to_the_words_that_changed(repo):
    text = folded(repo, {"a.md": paragraph("never")}, {"a.md": paragraph("always")})
    assert text.splitlines()[2:] == [
        "@1 long line that starts `word0 word1 word2 word3 word4 word5 word6 word7 …`, changed only here",
        "-…word36 word37 word38 word39 never word41 word42 word43 word44…",
        "+…word36 word37 word38 word39 always word41 word42 word43 word44…",
    ]


def test_where_a_part_stands_more_than_once_its_place_is_given(repo):
    text = folded(repo, {"a.csv": "0," * 400 + "\n"}, {"a.csv": "0," * 200 + "7," + "0," * 199 + "\n"})
    assert "(from character 377)" in text


def test_edited_rows_of_data_are_printed_whole_and_their_old_forms_in_part(repo):
    before = rows("github.com/some-organisation/package-number-{n} v1.{n}.0")
    text = folded(repo, {"go.mod": before}, {"go.mod": re.sub(r"v1\.([2468])", r"v\1.1", before)})
    assert text.splitlines()[1:5] == [
        "## go.mod (… in a - line is as in its + line)",
        "@3",
        "-…number-2 v1.2.0",
        "+github.com/some-organisation/package-number-2 v2.1.0",
    ]


def test_one_edited_row_of_data_is_not_worth_the_note(repo):
    before = rows("github.com/some-organisation/package-number-{n} v1.{n}.0")
    text = folded(repo, {"go.mod": before}, {"go.mod": before.replace("v1.7.0", "v2.0.1")})
    assert text.splitlines()[1:4] == [
        "## go.mod",
        "@8",
        "-github.com/some-organisation/package-number-7 v1.7.0",
    ]


def test_a_call_that_is_put_into_another_form_is_one_rule(repo):
    before = rows("self.assertEqual(total({n}, 'a, b'), prices[{n}])")
    after = rows("assert prices[{n}] == total({n}, 'a, b')").replace("[7] ==", "[7] !=")
    text = folded(repo, {"a.py": before}, {"a.py": after})
    assert "`self.assertEqual($1, $2)` becomes `assert $2 == $1` (with any arguments), for example\n" in text
    assert " a.py:1-7,9-12\n" in text
    assert "+assert prices[7] != total(7, 'a, b')\n" in text


def test_rules_combine_within_one_line(repo):
    before = rows("a{n}: t.Optional[Kind{n}] = None") + rows("b{n}: t.List[Kind{n}] = []")
    after = rows("a{n}: Kind{n} | None = None") + rows("b{n}: list[Kind{n}] = []")
    text = folded(
        repo, {"a.py": before + "c: t.Optional[t.List[int]]\n"}, {"a.py": after + "c: list[int] | None\n"}
    )
    assert " a.py:1-12,25\n" in text
    assert " a.py:13-25\n" in text


def test_edits_that_always_go_together_are_one_rule(repo):
    text = folded(
        repo,
        {"a.txt": rows("old {n} of the {n} lines here")},
        {"a.txt": rows("new {n} of the {n} rows here")},
    )
    assert "## Repeated edit: `old` becomes `new`, and `lines` becomes `rows`, for example\n" in text


def test_text_that_goes_to_the_next_line_is_not_told_as_removed(repo):
    before, after = (
        rows("package{n}\n  # needed by {n} sphinx"),
        rows("package{n}\n  # needed by {n}\n  # sphinx {n}"),
    )
    assert "is removed" not in folded(repo, {"a.txt": before}, {"a.txt": after})


def test_a_paragraph_that_is_wrapped_anew_is_not_shortened(repo):
    first = "This is useful when the application is made by a factory"
    before, after = f"{first}\npattern or in blueprints.\n", f"{first} pattern\nor in extensions.\n"
    assert f"-{first}\n" in folded(repo, {"a.rst": before}, {"a.rst": after})


def test_a_folder_is_named_once_among_the_places(repo):
    before, after = (
        {f"shop/{path}": code for path, code in users(call).items()} for call in ("Fetch", "Load")
    )
    assert "\n in shop/: m0.go:4 m1.go:4 m10.go:4 " in folded(repo, before, after)


def test_lines_that_only_gain_a_carriage_return_are_under_no_rule(repo):
    before = rows("the entry number {n} of a list")
    assert "whitespace" not in folded(
        repo, {"a.txt": before + "x\n"}, {"a.txt": before.replace("\n", "\r\n") + "x\n"}
    )


def test_a_word_that_is_renamed_inside_many_names_is_one_rule(repo):
    before = "".join(
        rows(f"a{{n}} = {name}({{n}})", 2) for name in ("Order", "listOrders", "OrderId", "getOrder")
    )
    text = folded(repo, {"a.py": before}, {"a.py": before.replace("Order", "Purchase")})
    assert "## Repeated edit: `Order` becomes `Purchase` (inside names too), for example\n" in text
    assert text.count("## ") == 1


def test_one_longer_name_that_a_rename_has_caught_is_printed(repo):
    before = rows("a{n} = fetch(order, {n})") + "b = fetch_all(order)\n"
    assert "+b = load_all(order)\n" in folded(
        repo, {"a.py": before}, {"a.py": before.replace("fetch", "load")}
    )


@pytest.mark.parametrize(
    ("now", "shows_callers"),
    [("rate: int | None = 1", False), ("fee: Optional[int] = 1", True), ("rate: Optional[int] = 2", True)],
)
def test_a_signature_under_a_rule_brings_callers_unless_only_its_types_change(repo, now, shows_callers):
    before = rows("def charge{n}(order, rate: Optional[int] = 1):\n    return order\n")
    use = "from a import charge3\n\n\ndef pay():\n    return charge3(cart, 2)\n"
    after = before.replace("rate: Optional[int] = 1", now)
    text = folded(repo, {"a.py": before, "use.py": use}, {"a.py": after})
    assert "Repeated edit" in text
    assert ("charge3(cart, 2)" in text) == shows_callers
