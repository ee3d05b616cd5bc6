"""The token functions of the Python API."""

import json
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, TypedDict

from crg_ci.errors import UsageError
from crg_ci.text import decode
from crg_ci.tokens.counter import chars4, load_counter
from crg_ci.tokens.savings import ratio, saving


class ContextSavings(TypedDict):
    estimated: bool
    saved_tokens: int
    saved_percent: int


class VerifiedSavings(TypedDict):
    verified_baseline: int
    verified_returned: int
    verified_saved: int
    verified_percent: int


class TokenEfficiency(TypedDict):
    raw_tokens: int
    graph_tokens: int
    ratio: float


def estimate_tokens(value: object) -> int:
    """Characters / 4, rounded up. A value that is not a string is counted as compact JSON; None is empty."""
    return chars4(_as_text(value))


def estimate_context_savings(
    *,
    original_context: object = None,
    returned_context: object = None,
    original_tokens: int | None = None,
    returned_tokens: int | None = None,
) -> ContextSavings | None:
    """What the returned context saves on the original, or None with no original. Counts win over contexts."""
    saved = saving(
        estimate_tokens(original_context) if original_tokens is None else original_tokens,
        estimate_tokens(returned_context) if returned_tokens is None else returned_tokens,
    )
    if saved is None:
        return None
    return {"estimated": True, "saved_tokens": saved.saved_tokens, "saved_percent": saved.saved_percent}


def attach_context_savings(
    result: dict[str, Any],
    *,
    original_context: object = None,
    returned_context: object = None,
    original_tokens: int | None = None,
    returned_tokens: int | None = None,
) -> dict[str, Any]:
    """Adds `context_savings` to `result` where there is a baseline, and returns `result`.

    The returned context defaults to `result` itself, without any savings attached before.
    """
    if returned_context is None:
        returned_context = {key: value for key, value in result.items() if key != "context_savings"}
    estimate = estimate_context_savings(
        original_context=original_context,
        returned_context=returned_context,
        original_tokens=original_tokens,
        returned_tokens=returned_tokens,
    )
    if estimate is not None:
        result["context_savings"] = estimate
    return result


def format_context_savings(savings: Mapping[str, Any] | None) -> str | None:
    if not savings:
        return None
    return f"Estimated context saved: ~{savings['saved_tokens']:,} tokens (~{savings['saved_percent']}%)"


def verify_with_tiktoken(
    repo_root: str | os.PathLike[str],
    changed_files: Iterable[str | os.PathLike[str]],
    response: object,
    encoding_name: str = "cl100k_base",
    *,
    vocabulary_dir: str | None = None,
) -> VerifiedSavings:
    """Exact counts of the changed files, as they are on disk, and of the response that stands in for them.

    A path that is no longer a file counts as nothing. Raises TokenizerError if the encoding can't be had.
    """
    if not os.path.isdir(repo_root) or isinstance(changed_files, str):
        raise UsageError("verify_with_tiktoken takes a folder that exists, and a list of paths in it.")
    count = load_counter(encoding_name, vocabulary_dir).count
    paths = {Path(repo_root, name) for name in changed_files}
    baseline = sum(count(decode(path.read_bytes())) for path in paths if path.is_file())
    returned = count(_as_text(response))
    saved = saving(baseline, returned)
    return {
        "verified_baseline": baseline,
        "verified_returned": returned,
        "verified_saved": saved.saved_tokens if saved else 0,
        "verified_percent": saved.saved_percent if saved else 0,
    }


def compute_token_efficiency(raw_tokens: int, graph_tokens: int) -> TokenEfficiency:
    return {"raw_tokens": raw_tokens, "graph_tokens": graph_tokens, "ratio": ratio(raw_tokens, graph_tokens)}


def _as_text(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, str):
        return value
    return json.dumps(value, separators=(",", ":"), sort_keys=True, default=str)
