"""Forks, drivers and tests that follow the latest release's manual keep working."""

import subprocess
import sys
from zipfile import ZipFile

import pytest

from edgar_hardware.errors import EdgarWarning
from edgar_hardware.firmware import load_firmware
from edgar_host import open_dragon
from tests.released.frozen import LATEST, released_firmware
from tests.support.emulated import emulated
from tests.support.examples import apply_diff
from tests.support.forks import fork
from tests.support.live import live_model
from tests.support.rigs import wired_rig
from tests.support.runtime import runtime_path


def following_the_manual(name, folder):
    """Add this example's files to the firmware in `folder`, and make its changes."""
    with ZipFile(LATEST / "manual.zip") as manual:
        for path in (each for each in manual.namelist() if each.startswith(f"{name}/")):
            if path.endswith(".diff"):
                apply_diff(manual.read(path).decode(), folder)
            else:
                (folder / path.removeprefix(f"{name}/")).write_bytes(manual.read(path))
    return folder


def run_its_tests(folder):
    command = [sys.executable, "-m", "pytest", "--edgar-firmware=.", "--edgar-strict"]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True).stdout


@pytest.fixture(scope="module")
def eye(tmp_path_factory):
    """The release's own firmware, with the manual's eye."""
    return following_the_manual("eye", released_firmware(tmp_path_factory.mktemp("eye")))


def pass_a_magnet(dragon):
    dragon.switch_on()
    dragon.wait(340)
    dragon.slide("D5", speed_mm_s=1000)
    assert dragon.fire
    assert dragon.times_ms("magnet_found") == [pytest.approx(408, abs=10)]


def check_the_eye(dragon):
    pass_a_magnet(dragon)
    assert (dragon.pin(15), dragon.console) == (pytest.approx(0.25, abs=0.01), "found\n")


@pytest.mark.slow
def test_a_fork_of_the_release_passes_the_manuals_test(eye):
    said = run_its_tests(eye)
    assert " 1 passed in " in said, said


@pytest.mark.chip
def test_a_fork_of_the_release_runs_on_the_chip(eye):
    with open_dragon("chip", runtime=runtime_path(), firmware=eye) as dragon:
        check_the_eye(dragon)
    assert None not in dragon.timing


@pytest.mark.slow
def test_a_fork_of_the_release_runs_on_a_port(eye):
    with live_model(eye) as port, open_dragon(port, firmware=eye) as dragon:
        check_the_eye(dragon)


@pytest.mark.chip
@pytest.mark.soak_only("CI runs this fork on the other three targets")
def test_a_fork_of_the_release_runs_on_the_rig_with_a_notice(eye):
    with (
        emulated(wired_rig(load_firmware(eye))) as board,
        pytest.warns(EdgarWarning, match="^unmeasured: the firmware gives no signature[^\n]*$"),
        open_dragon(f"rig:{board.port}", firmware=eye) as dragon,
    ):
        pass_a_magnet(dragon)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "tests"), [("first_page", 3), ("tmag5273", 2), ("pixels", 1), ("wings", 1)]
)
def test_the_manuals_tests_and_drivers_serve_todays_firmware(name, tests, tmp_path):
    said = run_its_tests(following_the_manual(name, fork(tmp_path / "fork")))
    assert f" {tests} passed in " in said, said
