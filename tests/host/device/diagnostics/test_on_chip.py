"""Doctor, calibrate and monitor over serial on the emulated chip, with faults at its pins."""

import os
import re

import pytest

from edgar_firmware.config import store
from edgar_hardware.sensors import DRV5055A2
from edgar_hardware.settings import DEFAULT_SETTINGS, as_values
from edgar_sim.physics.build import Build
from edgar_sim.trace.file import load_trace
from tests.support.cli import edgar, edgar_json
from tests.support.dragons import (
    QUIET,
    SOUTH,
)
from tests.support.emulated import edgar_emulate, emulated_dragon
from tests.support.workbench import (
    A_FIELD_AWAY,
    edgar_running,
    pseudo_terminal,
    signal_of,
)

pytestmark = [pytest.mark.chip, pytest.mark.slow]


def verdicts(said):
    return dict(re.findall(r"(\w+) +(ok|FAILED|not checked)  ", said))


@pytest.mark.soak_only
def test_doctor_finds_an_open_sensor_and_flat_cells_with_nobody_there():
    with emulated_dragon() as dragon:
        dragon.pico.analog[0] = lambda _: 0
        dragon.pico.vsys_v = 1.7
        said = edgar("doctor", "--port", dragon.port, exits=1).stdout
    assert [check for check, it in verdicts(said).items() if it == "FAILED"] == [
        "sensor",
        "battery",
    ]
    assert "OUT to GP26" in said
    assert "1.7 V at VSYS" in said


@pytest.mark.soak_only
def test_doctor_guides_a_person_to_a_flame_that_is_on_another_pin_than_its_setting():
    stored = store.encode(as_values({"flame_pin": 14}))
    with (
        emulated_dragon({store.FILE.lstrip("/"): stored}) as dragon,
        pseudo_terminal() as (keys, terminal, _),
        open(terminal) as stdin,
    ):
        driven = set()

        def note(t_ms, gpio, duty, hz):
            driven.update([gpio] if duty else [])

        def watch(gpio):
            dragon.run(20)
            return "y" if gpio in driven else "n"

        def set_on_a_magnet():
            dragon.pico.analog[0] = lambda _: SOUTH
            return ""

        dragon.run(200)  # the greeting ends
        dragon.pico.on_output = note
        script = {
            "Lay Edgar down": str,
            "Watch his flame": str,
            "Did it burn": lambda: watch(16),
            "Did he beep": lambda: watch(18),
            "Set him on a magnet": set_on_a_magnet,
        }
        said = ""
        with edgar_running("doctor", "--port", dragon.port, stdin=stdin) as doctor:
            for question, answer in script.items():
                while not said.endswith(question) and (character := doctor.stdout.read(1)):
                    said += character
                os.write(keys, f"{answer()}\n".encode())
            said += doctor.stdout.read()
            assert doctor.wait() == 1
    failed = {check for check, verdict in verdicts(said).items() if verdict != "ok"}
    assert (failed, "wire from GP14" in said, 14 in driven) == ({"flame"}, True, True), said


@pytest.mark.soak_only
def test_calibrate_follows_a_figure_that_the_emulator_moves(tmp_path):
    scenario = tmp_path / "calibrate.toml"
    scenario.write_text(
        'magnets = ["D5"]\npolarity = "south"\nzero_mt = 1.5\ngap_mm = 10\nsteps = [\n'
        '{ wait_ms = 400 }, { slide = ["D5", "start"], speed_mm_s = 500 }, { wait_ms = 400 }]'
    )
    with edgar_emulate("--scenario", scenario) as port:
        edgar("calibrate", "--port", port)
        (stored,) = edgar_json("settings", "--port", port)
    assert (stored["zero_counts"] - QUIET) / DRV5055A2.counts_per_mt == pytest.approx(1.5, abs=0.3)
    assert stored["on_counts"] / DRV5055A2.counts_per_mt == pytest.approx(3.9, abs=0.3)  # of 16 mT


@pytest.mark.soak_only
def test_calibrate_refuses_a_shorted_sensor_and_stores_nothing():
    with emulated_dragon() as dragon:
        dragon.pico.analog[0] = lambda _: 4095
        result = edgar("calibrate", "--port", dragon.port, exits=1)
        files = dragon.call(lambda pico: pico.files())
    assert ("edgar doctor" in result.stderr, store.FILE.lstrip("/") in files) == (True, False)


@pytest.mark.soak_only("CI runs monitor on the model, and streams in tests/hil")
def test_monitor_records_every_sample_and_the_replay_gives_his_events(tmp_path):
    def moves(scene):
        scene.wait(100)
        scene.push([(72, 0), A_FIELD_AWAY], 1500)
        scene.set_fault("sensor-open")
        scene.wait(800)

    signal, file, sampled = signal_of(moves, Build()), tmp_path / "table.csv", {}
    arguments = ("--record", file, "--seconds", 1.2)
    with (
        emulated_dragon() as dragon,
        edgar_running("monitor", "--port", dragon.port, *arguments) as monitor,
    ):

        def sensor(t_ms):
            if t_ms > max(sampled, default=0) + 1:  # one reading takes two conversions
                sampled[t_ms] = signal[min(2 * len(sampled), len(signal) - 1)]
            return sampled[max(sampled)]

        assert "Ctrl-C stops" in monitor.stdout.readline()
        dragon.pico.analog[0] = sensor
        said = monitor.stdout.read()
        assert monitor.wait() == 0
    trace = load_trace(file)
    assert trace.times_ms.tolist() == list(range(0, 1200, 2))
    assert trace.conditions.settings == DEFAULT_SETTINGS
    assert b"".join([*sampled.values()][:350]) in trace.counts.tobytes()
    assert "none was dropped" in said
    times_ms, names = zip(*re.findall(r"(?m)^ *(\d+) ms  (\w+)$", said), strict=True)
    assert names == (*("magnet_found", "magnet_lost") * 2, "sensor_fault")
    (report,) = edgar_json("replay", file)
    replayed = [each for each in report["events"] if each["event"] in names]
    assert tuple(each["event"] for each in replayed) == names
    assert [each["t_ms"] for each in replayed] == pytest.approx(list(map(int, times_ms)), abs=10)
