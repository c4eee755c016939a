"""`edgar flash` with a folder that stands for the BOOTSEL drive."""

import errno
import os
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from serial.tools import list_ports

from edgar_hardware.choices import Choices
from edgar_hardware.errors import DeviceError
from edgar_hardware.firmware import build_hash
from edgar_host.device.flashing import drive as bootsel
from edgar_host.device.flashing import install
from edgar_host.device.image.bundle import firmware_bundle
from edgar_sim.rp2040.pico import Pico
from tests.support.cli import edgar
from tests.support.emulated import emulated
from tests.support.repl import pico_with
from tests.support.runtime import runtime_path
from tests.support.small_firmware import small_firmware
from tests.support.usb import usb_port

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="fakes Linux's list of mounts")


@pytest.fixture
def mount(tmp_path, monkeypatch):
    """Mount a drive on a computer that has nothing else plugged in."""
    table = tmp_path / "mounts"
    table.write_text("proc /proc proc rw 0 0\n")
    monkeypatch.setattr(bootsel, "_LINUX_MOUNTS", table)
    monkeypatch.setattr(bootsel, "_LINUX_USB_DEVICES", tmp_path / "usb")
    monkeypatch.setattr(list_ports, "comports", list)

    def mount(name="RPI RP2", board_id="RPI-RP2", kind="vfat"):
        folder = tmp_path / name
        folder.mkdir()
        (folder / "INFO_UF2.TXT").write_text(f"UF2 Bootloader v3.0\nBoard-ID: {board_id}\n")
        with table.open("a") as file:
            file.write("/dev/sdb1 " + str(folder).replace(" ", "\\040") + f" {kind} rw 0 0\n")
        return folder

    return mount


def flash(port=None):
    said = []
    install.install(port, None, runtime_path(), said.append)
    return said[-1]


def vanishing_drive(monkeypatch, then=lambda: None):
    def fsync(_):
        then()
        raise OSError(errno.EIO, "Input/output error")

    monkeypatch.setattr(os, "fsync", fsync)


@pytest.mark.chip
@pytest.mark.slow
def test_the_command_copies_one_uf2_and_waits_for_the_dragon(mount):
    drive = mount()
    with emulated(Pico(usb_power=True)) as board, ThreadPoolExecutor() as pool:
        arguments = ("--drive", drive, "--port", board.port, "--runtime", runtime_path())
        command = pool.submit(edgar, "flash", *arguments)
        while board.call(lambda pico: pico.in_bootloader) and not command.done():
            board.run(20)
            for file in drive.glob("*.UF2"):
                data = file.read_bytes()
                if data and len(data) % 512 == 0:
                    board.call(lambda pico, data=data: pico.copy_uf2(data))
        assert build_hash() in command.result().stdout
        assert "variant `wide`" in command.result().stdout
        assert board.call(Pico.files) == firmware_bundle() | Choices("wide").files()
    assert len(list(drive.glob("*.UF2"))) == 1


@pytest.mark.chip
@pytest.mark.slow
def test_a_drive_that_vanishes_is_a_success_if_the_dragon_answers(mount, monkeypatch):
    mount("a CircuitPython board", "SAMD21G18A-Feather-v0")
    drive = mount()
    with emulated(Pico(usb_power=True)) as board:

        def restart():
            board.call(lambda pico: pico.copy_uf2((drive / "EDGAR.UF2").read_bytes()))
            monkeypatch.setattr(list_ports, "comports", lambda: [usb_port(board.port)])

        vanishing_drive(monkeypatch, then=restart)
        assert flash() == f"Edgar answers on {board.port} with build {build_hash()}."


@pytest.mark.parametrize("outcome", ["it was copied", "ended early"])
def test_a_copy_alone_is_no_success(mount, monkeypatch, outcome):
    mount()
    monkeypatch.setattr(install, "_ANSWER_S", 0.2)
    if outcome == "ended early":
        vanishing_drive(monkeypatch)
    with pytest.raises(DeviceError, match=f"not confirmed.*{outcome}.*does not answer"):
        flash()


@pytest.mark.chip
def test_a_dragon_with_another_build_is_no_success(mount, tmp_path):
    other = small_firmware(tmp_path / "other")
    with (
        emulated(pico_with(firmware_bundle(other))) as board,
        pytest.raises(DeviceError, match=f"build '{other.build}', not {build_hash()}"),
    ):
        install.install(board.port, mount(), runtime_path(), lambda _: None)


def test_no_board_and_an_unmounted_one_have_their_remedies(mount, tmp_path):
    with pytest.raises(DeviceError, match=r"no board found.*BOOTSEL"):
        flash("usb")
    (tmp_path / "usb/1-2").mkdir(parents=True)
    (tmp_path / "usb/1-2/uevent").write_text("DEVTYPE=usb_device\nPRODUCT=2e8a/3/100\n")
    with pytest.raises(DeviceError, match=r"not mounted.*udisksctl"):
        flash()


def test_under_wsl_a_mounted_drive_is_found_and_a_missing_one_explained(mount, monkeypatch):
    monkeypatch.setattr("platform.release", lambda: "6.6.0-microsoft-standard-WSL2")
    with pytest.raises(DeviceError, match=r"usbipd.*--drive"):
        flash()
    drive = mount(kind="9p")
    assert bootsel.mounted_drives() == [drive]


def test_with_two_boards_neither_is_written(mount, monkeypatch):
    drive = mount()
    monkeypatch.setattr(list_ports, "comports", lambda: [usb_port("ttyACM7")])
    with pytest.raises(DeviceError, match=r"more than one board.*--drive.*ttyACM7"):
        flash()
    assert os.listdir(drive) == ["INFO_UF2.TXT"]


def test_a_wrong_drive_or_runtime_is_refused_before_anything_is_written(mount, tmp_path):
    drive, pico_2 = mount(), mount("RP2350", "RP2350")
    good = ("--runtime", runtime_path())
    assert "Pico 2" in edgar("flash", "--drive", pico_2, *good, exits=3).stderr
    assert "not the drive" in edgar("flash", "--drive", tmp_path, *good, exits=2).stderr
    for target in (("--drive", drive), ("--port", tmp_path / "absent")):
        result = edgar("flash", *target, "--runtime", drive / "INFO_UF2.TXT", exits=2)
        assert "not a UF2" in result.stderr
    assert os.listdir(drive) == os.listdir(pico_2) == ["INFO_UF2.TXT"]
