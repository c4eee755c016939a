"""What is wrong although every step holds: time, heap, restarts and lost output."""

import re
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pytest

from edgar_hardware.errors import DeviceError, EdgarFault, EdgarWarning, FirmwareCrash, InputError
from edgar_host import open_dragon
from edgar_host.device.link import client, ports
from edgar_sim import Dragon
from edgar_sim.harness import probe
from edgar_sim.harness.gauge import Gauge
from edgar_sim.harness.heap import HeapGauge
from edgar_sim.harness.target import Conditions
from edgar_sim.parts import I2CPart
from tests.support.cli import edgar, edgar_json
from tests.support.dragons import switch_on
from tests.support.emulated import emulated_dragon
from tests.support.forks import fork, on_flame, on_leaving, on_reading, program, wrapped
from tests.support.live import live_model
from tests.support.planted import LEAKS_WITH_EACH_FLICKER
from tests.support.runtime import runtime_path

ON_MODEL_AND_CHIP = ["model", pytest.param("chip", marks=pytest.mark.chip)]
RESETS = "import machine, time\ntime.sleep_ms(219)\nmachine.reset()"
SLOW_FLAME = on_flame("""
    if duty and not self.duty():
        time.sleep_ms(30)
""")
USERS_TESTS = """
import pytest

def test_plain(dragon):
    dragon.switch_on()
    dragon.wait(300)
    dragon.slide("D5", "E6")

@pytest.mark.edgar(allow=["restart"])
def test_allowed(dragon):
    test_plain(dragon)

@pytest.mark.filterwarnings("ignore::edgar_hardware.errors.EdgarWarning")
def test_excused(dragon):
    test_plain(dragon)
"""


def pass_a_magnet(dragon):
    dragon.switch_on()
    dragon.wait(300)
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
    _, flame_ms, heap_bytes = dragon.timing
    assert 30 < flame_ms < 45
    assert max(figures(dragon.warnings, "deadline")) == pytest.approx(flame_ms, abs=0.06)
    assert figures(dragon.warnings, "heap") == [heap_bytes]


@pytest.mark.chip
def test_storing_settings_and_sleep_draw_no_warning():
    with open_dragon("chip", runtime=runtime_path()) as dragon:
        pass_a_magnet(dragon)
        dragon.serial.write(b"/set idle_s=2\r")
        dragon.wait(2300)
        dragon.slide("D5", speed_mm_s=1000)
        dragon.wait(300)
    assert dragon.times_ms("wake")
    assert dragon.warnings == []
    assert 2 <= dragon.timing.worst_gap_ms <= 4
    assert 2 <= dragon.timing.worst_flame_ms <= 10


@pytest.mark.parametrize("target", ON_MODEL_AND_CHIP)
def test_a_hang_that_the_watchdog_has_not_yet_ended_is_a_missed_deadline(tmp_path, target):
    folder = fork(tmp_path / "fork", on_reading("while abs(counts - 2048) > 400: pass"))
    runtime = runtime_path() if target == "chip" else None
    with (
        pytest.warns(EdgarWarning, match=r"after the reading at 3\d\d ms there was none for 2\d\d"),
        open_dragon(target, firmware=folder, runtime=runtime) as dragon,
    ):
        pass_a_magnet(dragon)


@pytest.mark.parametrize("target", ON_MODEL_AND_CHIP)
def test_a_restart_is_a_fault_unless_the_test_asked(tmp_path, target):
    runtime = runtime_path() if target == "chip" else None
    with (
        pytest.warns(EdgarFault, match=r"restart: .* unasked, by machine.reset"),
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


class Display(I2CPart):
    address = 0x3C

    def write(self, data):
        pass

    def read(self, count):
        return b""


# Each is what the sensor's driver does once, at the first magnet.
HOLD_UPS = {
    "a garbage collection": "gc.collect()",
    "an I2C transfer": "bus.writeto(0x3C, frame)",
    "a flash write": "file = open('log', 'wb'); file.write(frame); file.close()",
}


@pytest.mark.chip
@pytest.mark.parametrize("cause", HOLD_UPS)
def test_a_missed_deadline_names_its_cause(tmp_path, cause):
    folder = fork(
        tmp_path / "fork",
        "import gc\nbus, frame, due = machine.I2C(0), bytes(400), [1]",
        on_reading(f"if abs(counts - 2048) > 400 and due:\n    due.pop(); {HOLD_UPS[cause]}"),
    )
    keys = {"firmware": folder, "parts": [Display], "allow": ["deadline", "heap"]}
    with open_dragon("chip", runtime=runtime_path(), **keys) as dragon:
        dragon.switch_on()
        dragon.feed(2048, 300)
        dragon.feed(3000, 100)
    (gap,) = [message for _, message in dragon.warnings if "there was none" in message]
    assert f", because of {cause};" in gap


@pytest.mark.chip
def test_a_float_in_each_reading_is_found_long_before_its_collection(tmp_path):
    folder = fork(tmp_path / "fork", on_reading("counts = int(counts * 1.0)"))
    with (
        pytest.warns(EdgarFault, match=r"heap: play makes (79|80)\d\d bytes of garbage a second"),
        open_dragon("chip", firmware=folder, runtime=runtime_path()) as dragon,
    ):
        switch_on(dragon, settle_ms=700)


@pytest.mark.parametrize(
    ("lots_bytes", "fails"),
    [([5000], False), ([5000, 32, 32, 32], False), ([16] * 100, False), ([32] * 100, True)],
)
def test_only_steady_garbage_that_fills_the_heap_within_ten_minutes_counts(lots_bytes, fails):
    record = probe.Probe()
    gauge = HeapGauge(record, is_edgar=True)
    for number, lot_bytes in enumerate(lots_bytes):
        gauge.littered(100 * number, 100, lot_bytes, room_bytes=150_000)
    assert bool(record.warnings) == fails


def gauge_after_ready():
    record = probe.Probe()
    gauge = Gauge(record, Conditions())
    gauge.boots(0)
    record.event(50, "ready")
    return record, gauge


@pytest.mark.parametrize(("gap_ms", "is_late"), [(6, False), (6.1, True)])
def test_a_gap_is_late_from_6_ms_on(gap_ms, is_late):
    record, gauge = gauge_after_ready()
    for t_ms in (10, 100, 102, 102 + gap_ms):
        gauge.reading(t_ms)
    gauge.judge(110)
    assert (record.timing.worst_gap_ms, len(record.warnings)) == (gap_ms, is_late)


@pytest.mark.parametrize(
    ("events", "delay_ms", "is_late"),
    [
        ({115: "flame_on"}, 15, False),
        ({115.1: "flame_on"}, 15.1, True),
        ({170: "flame_on"}, 70, True),  # after the magnet, and after a glitch
        ({105: "learning", 170: "flame_on"}, None, False),
        ({60: "flame_on", 110: "flame_off", 170: "flame_on"}, None, False),
        ({104: "flame_on", 130: "readings_lost"}, 4, True),
    ],
)
def test_a_flame_is_timed_from_the_magnet_that_lit_it(events, delay_ms, is_late):
    record, gauge = gauge_after_ready()
    gauge.magnets.hear(np.repeat([2048, 3300, 2048, 3300, 2048], [100, 20, 30, 1, 50]), 0)
    for t_ms, event in events.items():
        record.event(t_ms, event)
    gauge.judge(200)
    assert record.timing.worst_flame_ms == delay_ms
    assert [kind for kind, _ in record.warnings] == ["deadline"] * is_late


def test_the_model_reports_a_flame_that_a_wait_makes_late_and_the_vcd_marks_it(tmp_path):
    fork(tmp_path / "fork", SLOW_FLAME)
    steps = 'steps = [{ switch = "on" }, { wait_ms = 500 }, { slide = ["D5"] }, { wait_ms = 50 }]'
    (tmp_path / "s.toml").write_text(steps)
    run = ("run", "s.toml", "--firmware", "fork", "--vcd", "s.vcd")
    (report,) = edgar_json(*run, cwd=tmp_path, exits=1)
    late_ms, from_ms = re.search(
        r"came (3\d).0 ms .*? at (\d+) ms", str(report["failures"])
    ).groups()
    dump = (tmp_path / "s.vcd").read_text()
    code = re.escape(re.search(r"(\S+) late_flame", dump)[1])
    marks = re.findall(rf"^#(\d+)000\n(?:[^#].*\n)*?([01]){code}$", dump, re.M)
    assert marks == [(from_ms, "1"), (str(int(from_ms) + int(late_ms)), "0")]


POLLS = """
    import machine, time
    sensor, led = machine.ADC(machine.Pin(26)), machine.Pin(16, machine.Pin.OUT)
    while True:
        led.value(abs(sensor.read_u16() - 32768) > 6000)
        time.sleep_ms(10)
"""


@pytest.mark.parametrize("target", ON_MODEL_AND_CHIP)
def test_other_firmware_is_judged_only_by_the_deadlines_that_are_given(tmp_path, target):
    def run(**keys):
        runtime = runtime_path() if target == "chip" else None
        with open_dragon(target, runtime=runtime, firmware=program(tmp_path, POLLS), **keys) as it:
            it.switch_on()
            it.feed(2048, 540)
            it.feed(3000, 20)
        return it

    free = run()
    assert free.warnings == []
    if target == "chip":
        assert 10 <= free.timing.worst_gap_ms < 11.5
        assert 0 < free.timing.worst_flame_ms < 11.5
    else:
        assert run(deadlines={"gap_ms": 12}).warnings == []
        for keys, deadline_ms in (({"deadlines": {"gap_ms": 8}}, 8), ({"_strict": True}, 6)):
            with pytest.warns(EdgarFault, match=f"none for 10.0 ms; the deadline is {deadline_ms}"):
                run(**keys)


@pytest.mark.chip
def test_a_deadline_that_could_not_be_checked_is_a_notice(tmp_path):
    idles = program(tmp_path, "import time\ntime.sleep(9)")
    with (
        pytest.warns(EdgarWarning, match="unmeasured: the firmware never read its sensor"),
        open_dragon("chip", runtime=runtime_path(), firmware=idles, deadlines={"gap_ms": 6}) as it,
    ):
        switch_on(it, settle_ms=700)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"allow": ["restarts"]}, "did you mean 'restart'"),
        ({"deadlines": {"gap": 6}}, "did you mean 'gap_ms'"),
        ({"deadlines": {"flame_ms": 0}}, "flame_ms"),
    ],
)
def test_a_wrong_rule_is_refused(keys, message):
    with pytest.raises(InputError, match=message):
        Dragon(**keys)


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
def test_every_restart_is_in_every_report_and_fails_the_run_unless_allowed(tmp_path):
    program(tmp_path / "fork", RESETS)
    steps = 'steps = [{ switch = "on" }, { wait_ms = 800 }, { expect = "dark" }]'
    (tmp_path / "s.toml").write_text(steps)
    (tmp_path / "allowed.toml").write_text(f'allow = ["Restart"]\n{steps}')
    run = ("run", "allowed.toml", "s.toml", "--firmware", "fork", "--junit", "r.xml")
    said = edgar(*run, cwd=tmp_path, exits=1).stdout
    assert "\nPassed: 1 check, 0 magnets found, 0.8 s simulated, 3 warnings\n" in said
    assert said.rstrip().endswith(
        "FAILED: the firmware restarted 3 times; 0 magnets found, 0.8 s simulated"
    )
    (failure,) = ElementTree.parse(tmp_path / "r.xml").findall(".//failure")
    assert failure.text.count("restarted") == 3
    allowed, failed = edgar_json(*run, "--strict", cwd=tmp_path, exits=1)
    assert (allowed["ok"], failed["ok"], allowed["warnings"]) == (True, False, failed["warnings"])
    assert failed["failures"] == [
        {"step": 2, "message": "{kind}: {message}".format(**each)} for each in failed["warnings"]
    ]


@pytest.mark.slow
def test_a_restart_fails_a_game_a_replay_and_a_test_with_no_option(tmp_path):
    fork(tmp_path / "fork", on_leaving("machine.reset()"))
    games = edgar("games", "--count", 1, "--firmware", "fork", cwd=tmp_path, exits=1)
    assert "restart or a missed deadline: 1" in games.stdout.splitlines()[-1]
    (tmp_path / "t.csv").write_text("t_ms,adc\n0,2048\n100,3000\n150,2048\n600,2048\n")
    replayed = edgar("replay", "t.csv", "--firmware", "fork", cwd=tmp_path, exits=1)
    assert re.search(r"(?s)restarted at 1[56]\d ms.*FAILED: the firmware", replayed.stdout)
    (tmp_path / "test_mine.py").write_text(USERS_TESTS)
    command = [sys.executable, "-m", "pytest", "-W", "ignore", "--edgar-firmware=fork"]
    said = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    assert "FAILED test_mine.py::test_plain" in said
    assert "1 failed, 2 passed" in said


@pytest.mark.slow
def test_another_build_than_the_named_one_is_an_error(tmp_path):
    folder = fork(tmp_path / "fork", SLOW_FLAME)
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
