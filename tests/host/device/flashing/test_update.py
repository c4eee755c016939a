"""`edgar flash` over the serial port, against real MicroPython on the emulated chip."""

from contextlib import closing
from dataclasses import replace
from zlib import crc32

import pytest
import serial

from edgar_hardware import flash_files
from edgar_hardware.choices import Choices
from edgar_hardware.errors import DeviceError
from edgar_hardware.firmware import build_hash
from edgar_hardware.settings import stored_files
from edgar_host.device.flashing import install, remote, scripts
from edgar_host.device.flashing import update as updating
from edgar_host.device.flashing.plan import STAMP_FILE
from edgar_host.device.image.bundle import firmware_bundle
from edgar_host.device.link import ports
from edgar_host.device.link.client import Client
from edgar_sim.rp2040.pico import Pico
from tests.support.cli import edgar
from tests.support.emulated import edgar_emulate, emulated, emulated_dragon
from tests.support.repl import pico_with
from tests.support.runtime import runtime_bytes
from tests.support.small_firmware import small_firmware
from tests.support.tiers import count
from tests.support.usb import silent_port

pytestmark = [pytest.mark.chip, pytest.mark.slow]

APP = "lib/edgar_firmware/app.mpy"
BOARD = "lib/edgar_firmware/board.mpy"
STALE = "lib/edgar_firmware/gone.mpy"
MODULES = {f"lib/edgar_firmware/{name}.py": f"NAME = {name!r}" for name in ("app", "board")}


def update(port, firmware=None):
    install.install(port, None, None, lambda _: None, firmware)


def repl_on(port):
    return closing(remote.RawRepl(ports.SerialDevice(port)))


def test_a_blank_emulated_board_is_flashed(tmp_path):
    build = small_firmware(tmp_path).build
    with edgar_emulate("--blank") as name:
        said = edgar("flash", "--port", name, "--firmware", tmp_path).stdout
        assert f"Edgar answers on {name} with build {build}" in said
        with ports.open_port(name) as port:
            assert Client(port).identify()["build"] == build


def test_an_uncalibrated_dragon_from_before_lessons_is_kept_and_told_to_learn():
    body = b"edgar-settings 1\nvariant=2\nzero_counts=2048\non_counts=91\noff_counts=57\n"
    files = firmware_bundle() | {"settings/current": body + b"crc32=%08x\n" % crc32(body)}
    with emulated(pico_with(files)) as board:
        said = []
        install.install(board.port, None, None, said.append)
        assert board.call(Pico.files) == files
    assert "no fire until he is taught" in said[-1]
    assert "`edgar calibrate`" in said[-1]


def test_only_what_changed_is_written_our_stale_files_go_and_the_users_stay(tmp_path):
    bundle = firmware_bundle(small_firmware(tmp_path, MODULES))
    theirs = {
        "notes.txt": b"mine",
        "lib/other.py": b"mine",
        "lib/edgar_firmware/README.txt": b"mine",
        **stored_files({"volume": 7}),
    }
    ours = {APP: b"M\x05 for an old runtime", STALE: b""}
    main = b"import time\nwhile True: time.sleep(1)"
    with emulated(pico_with(bundle | theirs | ours | {"main.py": main})) as board:
        said = edgar("flash", "--port", board.port, "--firmware", tmp_path).stdout
        assert board.call(Pico.files) == bundle | theirs | {"main.py.bak": main}
    assert f"Wrote 3 of {len(bundle)} files" in said
    assert "kept as /main.py.bak" in said


def test_a_runtime_that_cannot_load_the_files_is_refused_before_anything_is_deleted(monkeypatch):
    future = {path: b"M\x07" + content[2:] for path, content in firmware_bundle().items()}
    monkeypatch.setattr(updating, "firmware_bundle", lambda _: future)
    with emulated(pico_with({STALE: b"", "boot.py": b"pass", "main.py": b"pass"})) as board:
        before = board.call(lambda pico: pico.flash)
        with pytest.raises(DeviceError, match="Nothing was changed"):
            update(board.port)
        assert board.call(lambda pico: pico.flash) == before


def test_a_halted_dragon_stays_at_the_prompt_for_as_long_as_an_upload_takes():
    with emulated_dragon() as dragon, repl_on(dragon.port) as repl:
        repl.halt()
        dragon.call(lambda pico: pico.run(30_000))
        assert repl.query("report(6 * 7)") == [42]
        assert dragon.pico.watchdog_resets == 0


def test_a_board_that_the_watchdog_keeps_resetting_is_caught():
    crash = b"import machine; machine.WDT(timeout=2400); 1 / 0"
    with emulated(pico_with({"main.py": crash})) as board:
        board.call(lambda pico: pico.run(5000))
        assert board.pico.watchdog_resets >= 2
        with repl_on(board.port) as repl:
            repl.halt()
        resets = board.pico.watchdog_resets
        board.call(lambda pico: pico.run(30_000))
        assert board.pico.watchdog_resets == resets


def test_a_cut_off_upload_has_no_build_hash_and_is_mended_by_running_it_again(
    monkeypatch, tmp_path
):
    firmware = small_firmware(tmp_path, MODULES)
    bundle = firmware_bundle(firmware)
    outdated = dict.fromkeys([APP, BOARD], b"old")
    app = {APP: bundle[APP]}
    whole = scripts.update
    with emulated(pico_with(bundle | outdated)) as board:
        with monkeypatch.context() as patch:
            cut = f"file = open({BOARD!r}, 'wb'); file.write(bytes(5000)); raise OSError(5)"
            patch.setattr(
                scripts, "update", lambda plan: [*whole(replace(plan, write=app, compact=[])), cut]
            )
            with pytest.raises(DeviceError, match=r"broke off.*EIO.*`edgar flash` again"):
                update(board.port, firmware)
        board.call(lambda pico: (pico.power_off(), pico.power_on()))
        half = board.call(Pico.files)
        assert (half[APP], STAMP_FILE in half) == (bundle[APP], False)
        update(board.port, firmware)
        assert board.call(Pico.files) == bundle


@pytest.mark.soak_only
def test_a_file_system_that_will_not_mount_is_rescued_and_he_is_ready_in_300_ms():
    area = bytearray(flash_files.make_image(firmware_bundle()))
    area[: 2 * flash_files.BLOCK_BYTES] = b"\x55" * 2 * flash_files.BLOCK_BYTES
    with emulated(Pico(runtime_bytes(), flash=bytes(flash_files.FLASH_OFFSET) + area)) as board:
        assert build_hash() in edgar("flash", "--port", board.port).stdout
    assert board.pico.files() == firmware_bundle() | Choices("wide").files()
    pico = Pico(flash=board.pico.flash, usb_host=False)
    pico.analog[0] = lambda _: 2048
    greeting = []
    pico.on_output = lambda *change: greeting.append(change)
    pico.run(300)
    assert greeting


def test_a_listing_from_which_another_program_took_a_line_is_not_believed(monkeypatch):
    with emulated(pico_with({})) as board, repl_on(board.port) as repl:
        repl.halt()
        run, script = repl.run, "report('main.py'); report('grün')"
        assert repl.query(script) == ["main.py", "grün"]
        monkeypatch.setattr(repl, "run", lambda code: run(code).replace(b'\x1e"main.py"\r\n', b""))
        with pytest.raises(DeviceError, match=r"garbled.*another program may hold the port"):
            repl.query(script)


def test_a_board_that_falls_silent_in_an_upload_ends_it(monkeypatch):
    monkeypatch.setattr(remote, "_SCRIPT_S", 0.2)
    complaint = "broke off.*fell silent.*another program may hold the port"
    with silent_port() as port, repl_on(port) as repl, pytest.raises(DeviceError, match=complaint):
        repl.run("print()")


def test_a_port_without_micropython_ends_with_a_remedy(monkeypatch):
    monkeypatch.setattr(remote, "_HALT_S", 0.5)
    with (
        silent_port() as port,
        pytest.raises(DeviceError, match=r"prints nothing.*boot.py.*BOOTSEL"),
    ):
        update(port)


def test_absent_and_busy_ports_exit_3(tmp_path):
    assert "no such serial port" in edgar("flash", "--port", tmp_path / "absent", exits=3).stderr
    with silent_port() as port, serial.Serial(port, exclusive=True):
        assert "busy" in edgar("flash", "--port", port, exits=3).stderr


@pytest.mark.soak_only
def test_a_data_file_larger_than_a_chunk_of_ram_arrives_whole_and_goes_again(monkeypatch, tmp_path):
    monkeypatch.setattr(scripts, "_MOST_BYTES_IN_RAM", count(4096, scripts._MOST_BYTES_IN_RAM))
    plain = small_firmware(tmp_path, MODULES)
    roar = replace(plain, data={"sounds/roar.raw": bytes(range(251)) * count(40, 1200)})
    with emulated(pico_with(firmware_bundle(plain))) as board:
        for firmware in (roar, plain):
            update(board.port, firmware)
            assert board.call(Pico.files) == firmware_bundle(firmware)
