import json
import os
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import pytest

from crg_ci import __version__
from tests.cli.shop import stage_edit
from tests.installation import copy_project

# Runs before the program, and ends it if it so much as makes a socket.
NO_NETWORK = (
    "import os, sys; sys.addaudithook(lambda event, _: event.startswith('socket.') and os._exit(99))\n"
)


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return copy_project(tmp_path_factory.mktemp("project"))


@pytest.fixture(scope="module")
def wheel(project, tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    subprocess.run(
        [sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", folder, project.path], check=True
    )
    return next(folder.glob("*.whl"))


def test_the_wheel_holds_the_package_with_its_queries_and_nothing_else(project, wheel):
    with zipfile.ZipFile(wheel) as archive:
        names = {
            name for name in archive.namelist() if not name.startswith(f"crg_ci-{__version__}.dist-info/")
        }
    assert names == set(project.git("ls-files", "crg_ci").splitlines())
    assert "crg_ci/py.typed" in names and any(name.endswith(".scm") for name in names)


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_installed_outside_the_checkout_it_measures_with_no_network(project, wheel, repo, tmp_path, source):
    """The dependencies are borrowed. The hook's test installs them afresh."""
    home = tmp_path / "venv"
    venv.create(home)
    paths = sysconfig.get_paths("venv", vars={"base": home, "platbase": home})
    scripts, packages = Path(paths["scripts"]), Path(paths["purelib"])
    requirement = wheel if source == "wheel" else f"git+{project.path.as_uri()}"
    pip = [sys.executable, "-m", "pip", "--python", home]
    subprocess.run([*pip, "install", "-q", "--no-deps", requirement], check=True)
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib") + os.linesep + NO_NETWORK)

    output = subprocess.check_output([scripts / "crg-ci", "--format", "json"], cwd=stage_edit(repo).path)

    (symbol,) = json.loads(output)["symbols"]
    assert (symbol["name"], symbol["callers"][0]["path"]) == ("total", "pay.py")
    where = subprocess.check_output(
        [scripts / "python", "-Ic", "import crg_ci; print(crg_ci.__file__)"], text=True
    )
    assert Path(where.strip()).is_relative_to(home)
