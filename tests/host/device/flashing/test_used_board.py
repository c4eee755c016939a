"""`edgar flash` on boards from earlier projects, against real MicroPython on the emulated chip.

Emulation is costly, so a board has many faults at once, and most get a small firmware.
"""

import pytest

from edgar_hardware.choices import Choices
from edgar_hardware.errors import DeviceError
from edgar_hardware.firmware import build_hash, load_firmware
from edgar_host.device.flashing import install, remote
from edgar_host.device.flashing.plan import STAMP_FILE
from edgar_host.device.image.bundle import firmware_bundle
from edgar_host.device.link import ports
from edgar_sim.rp2040.pico import Pico
from tests.support.cli import edgar
from tests.support.emulated import emulated
from tests.support.forks import program
from tests.support.repl import pico_with
from tests.support.small_firmware import small_firmware
from tests.support.wrong_runtimes import patched

pytestmark = [pytest.mark.chip, pytest.mark.slow]

BROKEN = b"raise ValueError('not the real module')"
MEDDLING_BOOT = b"""
import builtins, io, machine, micropython, os, rp2, sys, vfs
class Mirror(io.IOBase):
    def write(self, data): return len(data)
    def readinto(self, buffer): return None
    def ioctl(self, *_): return 0
os.dupterm(Mirror())
vfs.umount("/")
vfs.mount(vfs.VfsLfs2(rp2.Flash(), progsize=256), "/", readonly=True)
os.chdir("/data")
sys.path.clear()
machine.freq(64_000_000)
dog = machine.WDT(timeout=1000)
timer = machine.Timer(period=20, callback=lambda _, say=print: say(">>> OK\\x04>"))
builtins.open = builtins.print = builtins.exec = None
micropython.kbd_intr(-1)
"""
LOOP = b"import utime\nwhile True: utime.sleep(1)"


def flash(port, firmware=None):
    said = []
    install.install(port, None, None, said.append, firmware)
    return "\n".join(said)


def assert_set_aside(board, said, bundle, kept, in_the_way):
    """`in_the_way` has the files of each entry, by the rest of their paths."""
    moved = {
        f"{entry}.bak{rest}": content
        for entry, files in in_the_way.items()
        for rest, content in files.items()
    }
    assert board.call(Pico.files) == bundle | kept | moved
    assert [entry for entry in in_the_way if f"kept as /{entry}.bak" not in said] == []


def files_of(in_the_way):
    return {entry + rest: files[rest] for entry, files in in_the_way.items() for rest in files}


@pytest.mark.soak_only
def test_a_boot_py_that_fails_and_every_kind_of_shadow_are_set_aside_and_named():
    bundle = firmware_bundle()
    in_the_way = {
        "boot.py": {"": b"import wifi_manager"},
        **{name: {"": BROKEN} for name in ("time.py", "os.py", "lib/array.py", "lib/json.py")},
        "rp2.py": {"": BROKEN},
        "hashlib.mpy": {"": b"M\x05 for an old runtime"},
        "machine": {"/notes.txt": b"mine"},
        "lib/binascii": {"/__init__.py": BROKEN},
        "edgar_firmware.py": {"": BROKEN},
        "lib/edgar_firmware/__init__.py": {"": BROKEN},
        "lib/edgar_firmware/app": {"/mine.mpy": b"mine"},
        "settings": {"": b"ssid=home"},
    }
    kept = dict.fromkeys(["dht.py", "select", "lib/ssd1306.py", 'it\'s "grün".py'], BROKEN)
    with emulated(pico_with(bundle | kept | files_of(in_the_way))) as board:
        said = edgar("flash", "--port", board.port).stdout
        assert f"with build {build_hash()}" in said
        assert_set_aside(board, said, bundle | Choices("wide").files(), kept, in_the_way)


@pytest.mark.soak_only
def test_a_program_that_changes_all_its_surroundings_is_set_aside(tmp_path):
    firmware = small_firmware(tmp_path)
    bundle = firmware_bundle(firmware)
    main = b"import utime\nwhile True:\n  dog.feed()\n  utime.sleep_ms(200)"
    in_the_way = {"boot.py": {"": MEDDLING_BOOT}, "main.py": {"": main}}
    kept = {"data/main.py": main}  # boot.py changes into this folder
    with emulated(pico_with(bundle | kept | files_of(in_the_way))) as board:
        board.run(100)
        assert board.call(lambda pico: pico.clock_hz) == 64e6
        said = flash(board.port, firmware)
        assert f"with build {firmware.build}" in said
        assert board.call(lambda pico: pico.clock_hz) == 125e6
        assert_set_aside(board, said, bundle, kept, in_the_way)


def test_a_boot_py_that_hangs_once_usb_is_up_is_set_aside(tmp_path):
    firmware = load_firmware(program(tmp_path, "print('hello')"))
    with emulated(pico_with({})) as board:
        repl = remote.RawRepl(ports.SerialDevice(board.port))
        repl.halt()
        repl.run(f"with open('boot.py', 'wb') as file: file.write({LOOP!r})")
        repl.restart()
        repl.close()
        said = flash(board.port, firmware)
        assert_set_aside(board, said, firmware_bundle(firmware), {}, {"boot.py": {"": LOOP}})
    assert "cannot confirm that it runs" in said


def test_a_fork_keeps_the_library_that_it_imports_and_its_crash_is_named(tmp_path):
    sources = {
        "main.py": "import rp2, ssd1306, eyes\neyes.blink()",
        "lib/eyes.py": "def blink():\n    raise ValueError('no eyes')",
    }
    firmware = small_firmware(tmp_path, sources)
    bundle, kept = firmware_bundle(firmware), {"lib/ssd1306.py": b"WIDTH = 128"}
    in_the_way = {name: {"": BROKEN} for name in ("rp2.py", "eyes.mpy", "lib/eyes.py")}
    said = []
    with emulated(pico_with(kept | files_of(in_the_way))) as board:
        with pytest.raises(
            DeviceError, match=r"stops in .*eyes.py, line 2, with ValueError: no eyes"
        ):
            install.install(board.port, None, None, said.append, firmware)
        assert_set_aside(board, "\n".join(said), bundle, kept, in_the_way)


@pytest.mark.parametrize(
    "main",
    [
        b"import time\nwhile True:\n  try: time.sleep(1)\n  except: time.sleep_ms(300)",
        b"import sys, time\ntime.sleep_ms(100)\nsys.exit()",
        b"import machine, time\ntime.sleep_ms(400)\nmachine.reset()",
        b"import sys\nwhile True: sys.stdin.read(1)",
        b"kept = []\nwhile True: kept = [kept, bytes(4000)]",
        b"import time\nwhile True: print('21.5 C' * 50); time.sleep_ms(5)",
    ],
    ids=["catches Ctrl-C", "exits", "resets", "eats input", "fills the heap", "prints unheard"],
)
def test_a_program_that_is_hard_to_stop_is_stopped(main, monkeypatch):
    # The limit is on the wall clock. Collecting a full heap can take a starved emulator longer.
    monkeypatch.setattr(remote, "_HALT_S", 300)
    with emulated(pico_with({"main.py": main})) as board:
        board.run(50)
        repl = remote.RawRepl(ports.SerialDevice(board.port))
        repl.halt()
        assert repl.query("report(len(bytes(5000)))") == [5000]
        repl.close()


def test_a_program_that_turns_ctrl_c_off_is_named_as_the_cause(monkeypatch):
    monkeypatch.setattr(remote, "_HALT_S", 3)
    main = b"import micropython, time\nmicropython.kbd_intr(-1)\n"
    main += b"while True: print('21.5 C'); time.sleep_ms(20)"
    cause = r"last printed '21.5 C'.*ignores Ctrl-C.*BOOTSEL.*erases"
    with emulated(pico_with({"main.py": main})) as board, pytest.raises(DeviceError, match=cause):
        flash(board.port)


def test_micropython_for_the_pico_w_is_refused_by_name():
    runtime = patched((b"Raspberry Pi Pico with RP2040", b"Raspb. Pi Pico W with RP2040."))
    with emulated(Pico(runtime)) as board:
        assert "for the Pico W" in edgar("flash", "--port", board.port, exits=3).stderr
        assert board.call(Pico.files) == {}


def interrupt_at(monkeypatch, words):
    """Ctrl-C comes when half of the first script with these words has been sent."""
    run = remote.RawRepl.run

    def run_or_interrupt(repl, script):
        if words not in script:
            return run(repl, script)
        monkeypatch.setattr(remote.RawRepl, "run", run)
        repl._port.write(script[: len(script) // 2].encode())
        raise KeyboardInterrupt

    monkeypatch.setattr(remote.RawRepl, "run", run_or_interrupt)


@pytest.mark.soak_only
def test_ctrl_c_puts_an_unchanged_board_back_and_else_says_how_to_finish(monkeypatch):
    files = {"boot.py": b"import machine", "main.py": b"machine.Pin(5, machine.Pin.OUT).toggle()"}
    said = []
    with emulated(pico_with(files)) as board:
        assert board.call(lambda pico: pico.output(5).duty) == 1
        interrupt_at(monkeypatch, "statvfs")
        with pytest.raises(KeyboardInterrupt):
            install.install(board.port, None, None, said.append)
        board.run(200)
        assert board.call(lambda pico: (pico.files(), pico.output(5).duty)) == (files, 0)
        assert said[-1] == "Nothing was changed, and the board's program was started again."

        interrupt_at(monkeypatch, "add(b")
        with pytest.raises(KeyboardInterrupt):
            install.install(board.port, None, None, said.append)
        assert "To finish, run the same `edgar flash` again" in said[-1]
        assert STAMP_FILE not in board.call(Pico.files)
