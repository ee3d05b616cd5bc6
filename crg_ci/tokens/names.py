"""What can be said of a tokenizer from its name, without loading it."""

from crg_ci.tokens.counter import ESTIMATORS


def describe(name: str) -> tuple[str, bool]:
    """The name as reports give it, and whether it estimates. An unknown one is refused without a download."""
    lowered = name.lower()
    if lowered.startswith("hf:") or lowered.endswith(".json"):
        return name, False
    if lowered not in ESTIMATORS:
        from crg_ci.tokens.openai import _encoding_name

        _encoding_name(lowered)
    return lowered, lowered in ESTIMATORS
