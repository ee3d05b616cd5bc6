"""The project as an installer gets it."""

import shutil

from tests.helpers import PROJECT, GitRepo

_PUBLISHED = ("pyproject.toml", "README.md", "LICENSE", ".gitignore", ".pre-commit-hooks.yaml")


def copy_project(folder):
    """A git repository with one commit of the files as they are now, committed here or not."""
    project = GitRepo.init(folder)
    for name in _PUBLISHED:
        shutil.copy(PROJECT / name, project.path)
    for name in ("crg_ci", "hooks", "tests"):
        shutil.copytree(PROJECT / name, project.path / name, ignore=shutil.ignore_patterns("__pycache__"))
    project.commit()
    return project
