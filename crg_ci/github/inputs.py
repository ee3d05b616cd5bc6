"""The Action's inputs, which arrive in variables so that no shell ever reads them, as flags."""

import shlex
from collections.abc import Mapping

from crg_ci.errors import UsageError

_FLAGS = ("min-savings", "baseline", "max-tokens", "tokenizer", "comment", "comment-key", "from-report")


def input_arguments(env: Mapping[str, str]) -> list[str]:
    """An empty input gives no flag, which leaves the config file's value in force."""

    def read(name: str) -> str:
        return env.get("CRG_CI_INPUT_" + name.upper().replace("-", "_"), "").strip()

    try:
        arguments = shlex.split(read("args"))
    except ValueError as error:
        raise UsageError(f"Can't split the `args` input: {error}.", "Quote it as for a shell.") from error
    arguments += [f"--{name}={read(name)}" for name in _FLAGS if read(name)]
    arguments += [f"--exclude={line.strip()}" for line in read("exclude").splitlines() if line.strip()]
    return arguments
