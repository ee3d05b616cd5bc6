"""Every setting, with its default. A field is a flag and a config key, with dashes for underscores."""

from typing import Any, Literal, NamedTuple

ReportFormat = Literal["table", "json", "markdown"]
Length = Literal["quiet", "brief", "verbose"]
Detail = Literal["outline", "standard", "full"]
ContextFormat = Literal["text", "json"]
Baseline = Literal["naive", "diff"]


GATE_LIMITS = {"min_savings": None, "max_tokens": None, "fail_on_breakage": False}
"""The settings that turn the gate on, at the values that leave it off."""
GATE_SETTINGS = (*GATE_LIMITS, "baseline", "gate_min_tokens", "gate_ignore_added")


class Area(NamedTuple):
    """Paths with limits of their own."""

    name: str
    paths: tuple[str, ...]
    gate: tuple[tuple[str, Any], ...] = ()
    """The gate's settings that it gives, by field name."""

    def options(self, around: "Options") -> "Options":
        """It inherits how the gate counts, and none of the limits, which are for the whole change."""
        settings: dict[str, Any] = {**GATE_LIMITS, **dict(self.gate), "cap": None}
        return around._replace(**settings)


class Options(NamedTuple):
    format: ReportFormat = "table"
    tokenizer: str = "approx"
    vocabulary_dir: str | None = None
    verify: bool = False
    verify_with: str | None = None
    detail: Detail = "standard"
    context_format: ContextFormat = "text"
    budget: int | None = None
    strip_comments: bool = False
    window: int = 128_000
    price: float | None = None
    exclude: tuple[str, ...] = ()
    include: tuple[str, ...] = ()
    min_savings: float | None = None
    baseline: Baseline = "naive"
    gate_min_tokens: int = 0
    gate_ignore_added: bool = False
    max_tokens: int | None = None
    fail_on_breakage: bool = False
    fold: bool = False
    cap: int | None = None
    only: tuple[str, ...] = ()
    extend_exclude: tuple[str, ...] = ()
    """`load_options` adds these to `exclude`."""
    quiet: bool = False
    verbose: bool = False
    untracked: bool = False
    intent: bool = False
    untested: bool = True
    area: tuple[Area, ...] = ()
