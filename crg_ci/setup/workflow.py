"""The GitHub workflow that comments on pull requests and applies the config's gate."""

import re
from pathlib import Path

from crg_ci.setup.origin import Origin
from crg_ci.setup.steps import Step, create

_FOLDER = ".github/workflows"
_FILE = f"{_FOLDER}/crg-ci.yml"
_PLACEHOLDER = "OWNER/crg-ci@COMMIT"


def add_workflow(root: Path, origin: Origin | None, is_wanted: bool) -> list[Step]:
    for path in sorted((root / _FOLDER).glob("*.y*ml")):
        if path.is_file() and re.search(rb"(?m)^[^#\n]*uses:[^#\n]*/crg-ci\b", path.read_bytes()):
            return [Step("kept", f"{_FOLDER}/{path.name}, which uses the Action.")]
    if not is_wanted:
        offer = f"`crg-ci init --workflow` writes {_FILE}, which comments on pull requests and gates them."
        return [Step("optional", offer)]
    if (root / _FILE).exists():
        return [Step("kept", f"{_FILE}, though it doesn't use the Action. Rename it to have one written.")]
    action = origin.action if origin else None
    template = Path(__file__).with_suffix(".yml").read_text("utf-8")
    create(root / _FILE, template.replace(_PLACEHOLDER, action or _PLACEHOLDER).encode())
    steps = [Step("wrote", f"{_FILE}, which comments on pull requests and gates them.")]
    if not action:
        how = f"In the workflow, replace {_PLACEHOLDER} with crg-ci's GitHub repository and a commit of it."
        steps.append(Step("to do", f"{how} This copy was not installed from GitHub, so it can't tell."))
    return steps
