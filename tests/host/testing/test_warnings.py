"""What is wrong without failing a step: time, heap, restarts and lost output."""

import re
from xml.etree import ElementTree

import numpy as np
import pytest

from edgar_hardware.errors import DeviceError, EdgarWarning, FirmwareCrash
from edgar_hardware.settings import DEFAULT_SETTINGS
from edgar_host import open_dragon
from edgar_host.device.link import client, ports
from edgar_sim import Dragon
from edgar_sim.harness import probe
from edgar_sim.harness.gauge import Gauge
from tests.support.cli import edgar, edgar_json
from tests.support.dragons import switch_on
from tests.support.emulated import emulated_dragon
from tests.support.forks import fork, on_flame, on_leaving, program, wrapped
from tests.support.live import live_model
from tests.support.planted import LEAKS_WITH_EACH_FLICKER
from tests.support.runtime import runtime_path

ON_MODEL_AND_CHIP = ["model", pytest.param("chip", marks=pytest.mark.chip)]
RESETS = "import machine, time\ntime.sleep_ms(40)\nmachine.reset()"
SLOW_FLAME = on_flame("""
    if duty and not self.duty():
        [(n / 255) ** 2.2 for n in range(256)]
""")
MAKES_GARBAGE = on_flame("""
    if duty and not self.duty():
        [0] * 400
""")


def pass_a_magnet(dragon):
    dragon.switch_on()
    dragon.wait(220)
    dragon.slide("D5", "E6", speed_mm_s=1000)
    dragon.wait(150)


def figures(warnings, kind):
    """The first duration or size in each message."""
    pattern = r"(?:for|came|holds) ([\d.]+) "
    return [float(re.search(pattern, message)[1]) for each, message in warnings if each == kind]


@pytest.mark.chip
@pytest.mark.parametrize("target", ["chip", "port"])
def test_a_late_flame_and_a_leak_are_measured(tmp_path, target):
    folder = fork(tmp_path / "fork", SLOW_FLAME, LEAKS_WITH_EACH_FLICKER)
    with emulated_dragon(firmware=folder) as board, pytest.warns(EdgarWarning):  # noqa: PT031
        name = board.port if target == "port" else target
        with open_dragon(name, firmware=folder, runtime=runtime_path(), usb_power=True) as dragon:
            pass_a_magnet(dragon)
    gap_ms, flame_ms, heap_bytes = dragon.timing
    assert 10 < gap_ms < 100
    assert gap_ms < flame_ms + 2 < gap_ms + 10
    assert sorted(figures(dragon.warnings, "deadline")) == pytest.approx(
        sorted([gap_ms, flame_ms]), abs=0.06
    )
    assert figures(dragon.warnings, "heap") == [heap_bytes]


@pytest.mark.chip
def test_garbage_storing_settings_and_sleep_draw_no_warning(tmp_path):
    folder = fork(tmp_path / "fork", MAKES_GARBAGE)
    with open_dragon("chip", firmware=folder, runtime=runtime_path()) as dragon:
        pass_a_magnet(dragon)
        dragon.serial.write(b"/set idle_s=2\r")
        dragon.wait(2300)
        dragon.slide("D5", speed_mm_s=1000)
        dragon.wait(300)
    assert dragon.times_ms("wake")
    assert dragon.warnings == []
    assert 2 <= dragon.timing.worst_gap_ms <= 2.5
    assert 2 <= dragon.timing.worst_flame_ms <= 5


@pytest.mark.parametrize("target", ON_MODEL_AND_CHIP)
def test_a_hang_that_the_watchdog_has_not_yet_ended_is_a_missed_deadline(tmp_path, target):
    folder = fork(tmp_path / "fork", on_leaving("while True: pass"))
    runtime = runtime_path() if target == "chip" else None
    with (
        pytest.warns(EdgarWarning, match=r"after the sample at 3\d\d ms there was none for 20\d"),
        open_dragon(target, firmware=folder, runtime=runtime) as dragon,
    ):
        pass_a_magnet(dragon)


@pytest.mark.parametrize("target", ON_MODEL_AND_CHIP)
def test_a_restart_is_a_warning_unless_the_test_asked(tmp_path, target):
    runtime = runtime_path() if target == "chip" else None
    with (
        pytest.warns(EdgarWarning, match=r"restart: .* unasked, by machine.reset"),
        open_dragon(target, firmware=program(tmp_path, RESETS), runtime=runtime) as dragon,
    ):
        switch_on(dragon, settle_ms=260)
    with open_dragon(target, runtime=runtime) as dragon:
        dragon.switch_on()
        dragon.wait(220)
        dragon.serial.write(b"\x03")
        dragon.serial.read_until(b">>> ")
        dragon.serial.write(b"\x04")
        dragon.serial.read_until(b"soft reboot")
    assert dragon.warnings == []


@pytest.mark.parametrize(
    ("events", "delay_ms"),
    [
        ({103: "magnet_found", 104: "flame_on"}, 4),
        ({170: "flame_on", 171: "magnet_found"}, 70),  # as the rig sees it, after the magnet
        ({110: "wake", 111: "magnet_found", 112: "flame_on"}, None),
        ({50: "flame_on", 103: "magnet_found"}, None),
    ],
)
def test_a_flame_is_timed_from_its_magnet_if_he_was_awake_and_dark(events, delay_ms):
    record = probe.Probe()
    gauge = Gauge(record, DEFAULT_SETTINGS)
    gauge.hear(np.repeat([2048, 3300, 2048, 3300, 2048], [100, 20, 30, 1, 50]), 0)
    for t_ms, event in events.items():
        record.event(t_ms, event)
    gauge.time_flames()
    assert (record.timing.worst_flame_ms, len(record.warnings)) == (delay_ms, delay_ms == 70)


def test_dropped_output_is_a_warning(tmp_path, monkeypatch):
    monkeypatch.setattr(probe, "_MOST_PRINTS", 50)
    code = "import time\nwhile True:\n print(1)\n time.sleep_ms(1)"
    dragon = Dragon(firmware=program(tmp_path, code))
    dragon.switch_on()
    dragon.wait(300)
    ((kind, message),) = dragon.warnings
    assert (kind, "up to 249 ms" in message) == ("output-dropped", True)
    assert dragon.timing == (None, None, None)


@pytest.mark.slow
def test_a_warning_is_in_every_report_and_fails_a_strict_run(tmp_path):
    program(tmp_path / "fork", RESETS)
    (tmp_path / "s.toml").write_text('steps = [{ switch = "on" }, { wait_ms = 300 }]')
    run = ("run", "s.toml", "--firmware", "fork", "--junit", "r.xml")
    assert "239 ms      warning, restart: he restarted at 239" in edgar(*run, cwd=tmp_path).stdout
    assert "restarted" in ElementTree.parse(tmp_path / "r.xml").findtext(".//system-err")
    (report,) = edgar_json(*run, "--strict", cwd=tmp_path, exits=1)
    ((warning,), (failure,)) = report["warnings"], report["failures"]
    assert failure == {"step": 2, "message": "{kind}: {message}".format(**warning)}
    assert set(report["timing"]) == {"worst_gap_ms", "worst_flame_ms", "heap_growth_bytes"}
    assert "restarted" in ElementTree.parse(tmp_path / "r.xml").findtext(".//failure")


@pytest.mark.slow
def test_another_build_than_the_named_one_is_an_error(tmp_path):
    folder = fork(tmp_path / "fork", MAKES_GARBAGE)
    with live_model() as port:
        assert "runs build" in edgar("run", "--target", port, "--firmware", folder, exits=3).stderr


@pytest.mark.slow
@pytest.mark.parametrize("serial_number", [None, "E66"])
def test_a_board_that_hangs_says_so(tmp_path, monkeypatch, serial_number):
    """With a serial number it is a USB board, which is opened anew."""
    monkeypatch.setattr(client.Client.__init__, "__defaults__", (4,))
    folder = fork(tmp_path / "fork", on_leaving("while True: pass"))
    with live_model(folder) as port:
        monkeypatch.setattr(ports, "plugged_in", lambda: [ports.SerialDevice(port, serial_number)])
        with (
            pytest.raises(FirmwareCrash, match="it hung, until its watchdog"),
            open_dragon(port, firmware=folder) as dragon,
        ):
            pass_a_magnet(dragon)


@pytest.mark.slow
def test_a_board_that_hangs_at_its_start_says_where(tmp_path, monkeypatch):
    monkeypatch.setattr(client.Client.__init__, "__defaults__", (1,))
    hangs = wrapped("drivers.HallSensor.power_up", "self", "while True: pass")
    with (
        live_model(fork(tmp_path / "fork", hangs)) as port,
        pytest.raises(DeviceError, match=r"(?s)it hung.*main\.py"),
        open_dragon(port),
    ):
        pass
