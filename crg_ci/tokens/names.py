"""What can be said of a tokenizer from its name, without loading it."""

from crg_ci.tokens.counter import ESTIMATORS, is_file, is_on_hub


def describe(name: str) -> tuple[str, bool]:
    """The name as reports give it, and whether it estimates. An unknown one is refused without a download."""
    lowered = name.lower()
    if is_on_hub(name) or is_file(name):
        return name, False
    if lowered not in ESTIMATORS:
        from crg_ci.tokens.openai import encoding_name

        encoding_name(lowered)
    return lowered, lowered in ESTIMATORS
