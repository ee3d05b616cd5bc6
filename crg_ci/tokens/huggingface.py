"""Exact counts with a tokenizer.json, from a file or from the Hugging Face Hub. Needs the `hf` extra."""

from collections.abc import Callable
from pathlib import Path

from crg_ci.errors import TokenizerError
from crg_ci.text import printable

try:
    import huggingface_hub
    from tokenizers import Tokenizer
except ImportError as error:
    raise TokenizerError(
        f"Hugging Face tokenizers need the package {error.name}, which isn't installed.",
        "Install crg-ci with its hf extra; under pre-commit, list tokenizers in additional_dependencies.",
    ) from error


def load_model(model: str) -> Callable[[str], int]:
    """`model` is a repository on the Hub, with an optional `@REVISION`."""
    repository, _, revision = model.partition("@")
    try:
        path = huggingface_hub.hf_hub_download(repository, "tokenizer.json", revision=revision or None)
    except (OSError, ValueError) as error:
        raise TokenizerError(
            f"Can't get the tokenizer.json of '{printable(model)}' from the Hugging Face Hub "
            f"({type(error).__name__}).",
            "Check the name, and set HF_TOKEN for a gated model. Offline, give the path of a tokenizer.json.",
        ) from error
    return load_file(path)


def load_file(path: str) -> Callable[[str], int]:
    try:
        tokenizer = Tokenizer.from_str(Path(path).expanduser().read_text("utf-8-sig")).compile()
    except OSError as error:
        raise TokenizerError(f"Can't read the tokenizer {printable(path)}: {error.strerror}.") from error
    except ValueError as error:
        raise TokenizerError(
            f"{printable(path)} is not a tokenizer.json: {printable(str(error))}.",
            "Use the file of that name from the model's repository.",
        ) from error

    def count(text: str) -> int:
        # A path that isn't UTF-8 brings surrogates, which the tokenizer refuses.
        encoding = tokenizer.encode(
            text.encode("utf-8", "replace").decode(),
            add_special_tokens=False,
            encode_special_tokens=True,
            padding=None,
            truncation=None,
        )
        return len(encoding.ids)

    return count
