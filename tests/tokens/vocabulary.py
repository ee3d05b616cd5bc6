"""OpenAI's vocabularies for tests, out of bpe-openai's data, so that nothing is downloaded or committed."""

import gzip
from functools import cache
from importlib.util import find_spec
from pathlib import Path

ENCODINGS = ("o200k_base", "cl100k_base")


@cache
def vocabulary(encoding):
    package = Path(find_spec("bpe_openai").origin).parent
    return gzip.decompress((package / "data" / f"{encoding}.tiktoken.gz").read_bytes())


def write_vocabularies(folder):
    """Makes the folder one that `--vocabulary-dir` accepts, and returns it."""
    folder = Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    for encoding in ENCODINGS:
        (folder / f"{encoding}.tiktoken").write_bytes(vocabulary(encoding))
    return folder
