"""Every setting, with its default. A field is a flag and a config key, with dashes for underscores."""

from typing import Literal, NamedTuple

ReportFormat = Literal["table", "json", "markdown"]
Detail = Literal["outline", "standard", "full"]
ContextFormat = Literal["text", "json"]
Baseline = Literal["naive", "diff"]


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
