"""The rig's firmware goes onto a board as the dragon's does, and the two are never mixed up."""

from pathlib import Path

import pytest

from edgar_hardware.errors import DeviceError
from edgar_hardware.firmware import load_firmware, rig_firmware
from edgar_host.device.flashing import drive
from edgar_host.device.flashing.install import install
from edgar_host.device.image.bundle import firmware_bundle
from edgar_host.device.link import ports
from edgar_sim.rp2040.pico import Pico
from tests.support.cli import edgar
from tests.support.emulated import edgar_emulate, emulated
from tests.support.repl import pico_with
from tests.support.runtime import runtime_path
from tests.support.small_firmware import small_firmware
from tests.support.workbench import noisy, served_model


def test_the_rig_is_no_part_of_the_dragons_firmware():
    from_folder = load_firmware(Path(__file__).parents[2] / "firmware")
    assert from_folder.build == load_firmware().build != rig_firmware().build
    assert [path for path in from_folder.sources if "edgar_rig" in path] == []


@pytest.mark.chip
def test_its_image_boots_and_answers(tmp_path):
    edgar("image", "--rig", "-o", tmp_path / "rig.uf2", "--runtime", runtime_path())
    pico = Pico((tmp_path / "rig.uf2").read_bytes())
    pico.run(400)
    pico.console.write(b"/1 id\r")
    pico.run(20)
    assert f"name=edgar-rig build={rig_firmware().build}" in pico.console.read().decode()
    assert [path for path in pico.files() if "edgar_firmware" in path] == []


@pytest.mark.chip
@pytest.mark.soak_only
def test_a_blank_board_becomes_the_rig_and_is_not_taken_for_a_dragon():
    with edgar_emulate("--rig", "--blank") as port:
        said = edgar("flash", "--rig", "--port", port, timeout_s=600).stdout
        assert f"answers on {port} with build {rig_firmware().build}" in said
        assert f"--target rig:{port}" in edgar("run", "--target", port, exits=3).stderr


@pytest.mark.chip
@pytest.mark.slow
@pytest.mark.soak_only
def test_a_rig_becomes_a_dragon_only_if_its_port_is_named(monkeypatch, tmp_path):
    dragon, rig = small_firmware(tmp_path), firmware_bundle(rig_firmware())
    with emulated(pico_with(rig)) as board:
        monkeypatch.setattr(drive, "mounted_drives", list)
        monkeypatch.setattr(drive, "waits_unmounted", lambda: False)
        monkeypatch.setattr(ports, "find_board", lambda _: ports.SerialDevice(board.port))
        with pytest.raises(DeviceError, match=f"is the test rig.*--rig.*--port {board.port}"):
            install(None, None, None, print, dragon)
        assert board.call(Pico.files) == rig
        install(board.port, None, None, print, dragon)
        assert board.call(Pico.files) == firmware_bundle(dragon)


@pytest.mark.slow
def test_a_dragon_is_not_taken_for_the_rig():
    with served_model(noisy(2048)) as port:
        assert "edgar flash --rig" in edgar("run", "--target", f"rig:{port}", exits=3).stderr


@pytest.mark.slow
def test_the_dragons_options_are_refused_with_rig(tmp_path):
    result = edgar("image", "--rig", "--variant", "wide", "-o", tmp_path / "rig.uf2", exits=2)
    assert "--variant is for the dragon" in result.stderr
