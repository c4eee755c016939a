"""`edgar emulate`, and the pseudo-terminal behind it."""

import os
import signal
import subprocess
import sys
import time
from contextlib import closing

import pytest
import serial

from edgar_hardware.choices import Choices
from edgar_hardware.errors import DeviceError
from edgar_hardware.firmware import build_hash, load_firmware
from edgar_host.testing.emulator.server import Server
from edgar_host.testing.emulator.session import emulate
from tests.support.cli import EDGAR, edgar
from tests.support.emulated import edgar_emulate
from tests.support.repl import pico_with
from tests.support.runtime import runtime_path

pytestmark = pytest.mark.chip

WAIT_S = 120


def mpremote_prints(port, code):
    command = [sys.executable, "-m", "mpremote", "connect", port, "exec", code]
    return subprocess.run(
        command, capture_output=True, text=True, timeout=WAIT_S, check=True
    ).stdout.strip()


@pytest.fixture
def server():
    with closing(Server(pico_with({}))) as server:
        server.boot()
        yield server


@pytest.mark.slow
def test_pyserial_hears_the_dragon_and_mpremote_finds_usb_power_and_a_good_battery():
    with edgar_emulate() as name:
        with serial.Serial(name, timeout=WAIT_S) as port:
            port.write(b"/7 id\n")
            assert f"build={build_hash()}".encode() in port.readline()
        code = "from machine import *; print(Pin(24).value(), round(ADC(29).read_u16() / 662))"
        assert mpremote_prints(name, code) == "1 28"


def test_blank_is_micropython_alone_and_ctrl_c_ends_it_cleanly():
    command = [*EDGAR, "emulate", "--blank", "--runtime", runtime_path()]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **pipes) as process:
        try:
            port = process.stdout.readline().strip()
            assert mpremote_prints(port, "import os; print(os.listdir())") == "[]"
        finally:
            process.send_signal(signal.SIGTERM)
        rest, complaints = process.communicate(timeout=WAIT_S)
    assert (process.returncode, rest, "Traceback" in complaints) == (0, "", False)


@pytest.mark.slow
@pytest.mark.soak_only
def test_a_scenario_moves_him_over_and_over_with_its_settings(tmp_path):
    scenario = tmp_path / "hop.toml"
    scenario.write_text(
        'magnets = ["D5"]\nsettings = { sensor_pin = 27 }\n'
        'steps = [{ switch = "off" }, { slide = ["D5"], speed_mm_s = 900 }, { wait_ms = 50 }]'
    )
    code = """
import machine, time
sensor, near, arrivals = machine.ADC(machine.Pin(27)), True, 0
while arrivals < 2:
    time.sleep_ms(10)
    was_near, near = near, sensor.read_u16() >> 4 > 3000
    arrivals += near and not was_near
print(arrivals, 'sensor_pin=27' in open('settings/current').read())
"""
    with edgar_emulate("--scenario", scenario) as port:
        assert mpremote_prints(port, code) == "2 True"


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("ticks_ms = 5\nsteps = [{ wait_ms = 1 }]", "ticks_ms"),
        ("settings = { battery_pin = 28 }\nsteps = [{ wait_ms = 1 }]", "battery_pin"),
        ("steps = [{ wiat = 1 }]", "step 1"),
    ],
)
def test_a_bad_scenario_is_refused_before_a_port_is_named(tmp_path, text, complaint):
    (tmp_path / "bad.toml").write_text(text)
    result = edgar(
        "emulate", "--scenario", tmp_path / "bad.toml", "--runtime", runtime_path(), exits=2
    )
    assert (result.stdout, complaint in result.stderr) == ("", True)


def test_windows_is_told_what_to_use_instead(monkeypatch):
    runtime = runtime_path()
    monkeypatch.setattr(sys, "platform", "win32")
    with pytest.raises(DeviceError, match=r"Windows.*--target chip"):
        emulate(runtime, True, None, load_firmware(), None, print, Choices())


def test_an_idle_chip_does_not_run_ahead_of_real_time(server):
    start_s, start_ms = time.monotonic(), server.pico.now_ms
    server.serve(200)
    assert server.pico.now_ms - start_ms == 200 <= (time.monotonic() - start_s) * 1000


def test_a_client_gets_nothing_that_was_meant_for_the_one_before(server):
    with serial.Serial(server.port) as port:
        port.write(b"'unread'\r")
        server.serve(20)
        port.write(b"last = 'words'; 'unheard'\r")
    server.serve(20)
    plain = os.open(server.port, os.O_RDWR | os.O_NOCTTY)  # unlike pyserial, this flushes nothing
    try:
        os.write(plain, b"last\r")
        server.serve(20)
        assert os.read(plain, 1000) == b"last\r\n'words'\r\n>>> "
    finally:
        os.close(plain)


def test_a_client_that_does_not_read_holds_the_chip_up_and_loses_nothing(server):
    code = b"import machine; print('x' * 100_000); done = machine.Pin(5, 1, value=1)\r"
    with serial.Serial(server.port, timeout=0) as port:
        # For 16 ms after opening, TinyUSB queues an event each millisecond. A long call in that
        # time, like this one, would overflow the queue.
        server.serve(25)
        port.read(1000)
        port.write(code)
        server.serve(400)
        assert server.pico.output(5).duty == 0
        heard = b""
        for _ in range(1000):
            server.serve(2)
            heard += port.read(100_000)
            if heard.endswith(b">>> "):
                break
    assert (heard.count(b"x" * 1000), server.pico.output(5).duty) == (100, 1)
