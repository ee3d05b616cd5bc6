import pytest

from crg_ci.setup.yaml_list import with_item

ITEM = "repo: new\nhooks:\n  - id: x\n"
ADDED = "  - repo: new\n    hooks:\n      - id: x\n"
FLUSH = "- repo: new\n  hooks:\n    - id: x\n"


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("# Top\nrepos:\n  - repo: a # why\n", f"# Top\nrepos:\n  - repo: a # why\n{ADDED}"),
        ("repos:\n- repo: a\n\n# About ci\nci: {}\n", f"repos:\n- repo: a\n{FLUSH}\n# About ci\nci: {{}}\n"),
        ("repos:\n-   repo: a\n", "repos:\n-   repo: a\n-   repo: new\n    hooks:\n      - id: x\n"),
        ("repos:\n- repo: a\n  # rev: 1\n# End\n", f"repos:\n- repo: a\n  # rev: 1\n{FLUSH}# End\n"),
        ("repos:\n- files: |\n    a\n    # b\n", f"repos:\n- files: |\n    a\n    # b\n{FLUSH}"),
        (
            "---\nrepos:\n  - &a {repo: é}\n  - *a\n...\n",
            f"---\nrepos:\n  - &a {{repo: é}}\n  - *a\n{ADDED}...\n",
        ),
        ("repos:\n  - repo: a\n\n  - repo: b", f"repos:\n  - repo: a\n\n  - repo: b\n{ADDED}"),
        ("repos: [] # none yet\nci: {}\n", f"repos: # none yet\n{ADDED}ci: {{}}\n"),
        ("repos:\nci: {}\n", f"repos:\n{ADDED}ci: {{}}\n"),
        ("# Nothing\n", f"# Nothing\nrepos:\n{ADDED}"),
    ],
)
def test_only_the_item_is_added(before, after, newline, mark):
    before, after = (mark + text.replace("\n", newline) for text in (before, after))
    assert with_item(before, "repos", ITEM) == after


@pytest.mark.parametrize("text", ["repos: [{repo: a}]\n", "{repos: []}\n", "- repo: a\n", "repos: 5\n"])
def test_a_layout_that_cannot_take_it_is_left_alone(text):
    assert with_item(text, "repos", ITEM) is None
