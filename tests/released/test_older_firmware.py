"""Firmware from before the latest release gets one message, and can be updated."""

from pathlib import Path

import pytest

from edgar_hardware.errors import InputError
from edgar_hardware.firmware import load_firmware
from edgar_host.device.image.bundle import firmware_bundle
from edgar_sim.rp2040.pico import Pico
from tests.released.frozen import released_firmware
from tests.support.cli import edgar
from tests.support.emulated import emulated
from tests.support.repl import pico_with

STORE = {"settings/current": Path(__file__).with_name("dc0bd95").joinpath("settings-store")}
# As much of the first release as the tools ask before they give up.
ANSWERS_AS_THE_FIRST_RELEASE = b"""
import sys
while True:
    number, _, command = sys.stdin.readline().rpartition("/")[2].strip().partition(" ")
    print(number, "ok", "name=edgar protocol=1 build=0" if command == "id" else "id help get set")
"""


@pytest.mark.chip
@pytest.mark.slow
@pytest.mark.soak_only("CI updates an older store in tests/host/device/flashing")
@pytest.mark.soak_only("CI updates an older store in tests/host/device/flashing")
def test_an_older_board_is_told_to_be_flashed_and_then_keeps_its_settings():
    store = {path: file.read_bytes() for path, file in STORE.items()}
    old = {
        "main.py": b"from edgar_firmware.app import run\n\nrun()\n",
        "lib/edgar_firmware/app.py": ANSWERS_AS_THE_FIRST_RELEASE,
    }
    with emulated(pico_with(old | store)) as board:
        said = edgar("settings", "--port", board.port, exits=3).stderr
        assert "too old" in said
        assert "run `edgar flash`" in said
        edgar("flash", "--port", board.port)
        assert board.call(Pico.files).items() >= (firmware_bundle() | store).items()


def test_an_older_fork_is_refused(tmp_path):
    events = released_firmware(tmp_path) / "lib/edgar_firmware/events.py"
    events.write_text('NAMES = ("", "ready", "magnet_found", "magnet_lost")\n')
    with pytest.raises(InputError, match="too old"):
        load_firmware(tmp_path)
