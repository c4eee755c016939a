"""A wheel holds all that the commands need, away from the checkout."""

import json
import os
import site
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from edgar_hardware.firmware import build_hash, rig_firmware

ROOT = Path(__file__).parents[2]
PACKAGES = ["firmware/lib/edgar_firmware", "sim/edgar_hardware", "sim/edgar_sim", "host/edgar_host"]
PACKAGES += ["firmware/rig/lib/edgar_rig", "host/edgar_workshop"]

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    with zipfile.ZipFile(next(folder.glob("*.whl"))) as wheel:
        wheel.extractall(folder / "site")
    return folder / "site"


def python_in(installed, *arguments):
    # -S, so that the editable install's .pth file does not bring the checkout back.
    env = {**os.environ, "PYTHONPATH": os.pathsep.join([str(installed), *site.getsitepackages()])}
    command = [sys.executable, "-S", *arguments]
    return subprocess.check_output(command, cwd=installed.parent, env=env, text=True)


def test_it_has_every_file_of_the_packages(installed):
    for package in map(ROOT.joinpath, PACKAGES):
        for path in package.rglob("*.*"):
            if path.suffix != ".pyc":
                assert (installed / path.relative_to(package.parent)).is_file()


def test_it_runs_the_tour_with_the_checkouts_build(installed):
    assert json.loads(python_in(installed, "-m", "edgar_host", "run", "--json"))["ok"]
    code = "import edgar_hardware.firmware as f; print(f.__file__); print(f.build_hash())"
    file, build = python_in(installed, "-c", code).splitlines()
    assert (Path(file).is_relative_to(installed), build) == (True, build_hash())


def test_it_has_the_rigs_firmware(installed):
    code = "import edgar_hardware.firmware as f; print(f.rig_firmware().build)"
    assert python_in(installed, "-c", code).strip() == rig_firmware().build
