"""What an import leads to."""

from typing import NamedTuple


class Module(NamedTuple):
    name: str
    importer: str
    files: tuple[str, ...]
    gone: tuple[str, ...] = ()
    """The files that it had before the change, where it has none now."""
