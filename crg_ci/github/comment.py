"""Keeps one comment on a pull request, in place."""

import contextlib
from collections.abc import Callable
from typing import NamedTuple
from urllib.parse import quote

from crg_ci.github.client import ApiError, Client
from crg_ci.github.job import dig

_JOB_TOKEN_LOGIN = "github-actions[bot]"


class Comment(NamedTuple):
    id: str
    author: str
    body: str


def marker(key: str) -> str:
    return f"<!-- crg-ci:{quote(key, safe='')} -->"


def keep_comment(client: Client, number: str, key: str, write: Callable[[str], str], *, create: bool) -> None:
    """`write` turns the comment's present text, empty if there is none, into its next."""
    path = f"issues/{number}/comments"
    posts = 0

    def attempt() -> None:
        # A POST that seemed to fail may have landed, so each attempt looks first.
        nonlocal posts
        ours = _own_comments(client, path, key)
        if ours:
            client.send("PATCH", f"issues/comments/{ours[0].id}", {"body": write(ours[0].body)})
            _delete(client, ours[1:])
        elif create:
            posts += 1
            client.send("POST", path, {"body": write("")})

    client.retrying(attempt)
    if posts > 1:  # or it may have landed after the look
        with contextlib.suppress(ApiError):
            _delete(client, _own_comments(client, path, key)[1:])


def _own_comments(client: Client, path: str, key: str) -> list[Comment]:
    """Anyone can paste the marker, so the author must match too."""
    comments = (Comment(dig(c, "id"), dig(c, "user.login"), dig(c, "body")) for c in client.items(path))
    marked = [comment for comment in comments if comment.body.startswith(marker(key))]
    if not marked:
        return []
    try:
        login = client.login()
    except ApiError:
        login = _JOB_TOKEN_LOGIN
        if all(comment.author != login for comment in marked):
            raise
    return [comment for comment in marked if comment.author in (login, f"{login}[bot]")]


def _delete(client: Client, spares: list[Comment]) -> None:
    for spare in spares:
        with contextlib.suppress(ApiError):  # the next run tries again
            client.send("DELETE", f"issues/comments/{spare.id}")
