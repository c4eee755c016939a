"""`edgar monitor`, its recordings, and their replay, on the model."""

import io
import re
import signal

import numpy as np
import pytest

from edgar_hardware.rp2040 import TICKS_PERIOD
from edgar_hardware.settings import DEFAULT_SETTINGS
from edgar_host.device.diagnostics.monitor import Monitor
from edgar_host.device.link import lockstep
from edgar_host.device.link.client import Client
from edgar_sim.harness.serial import Serial
from edgar_sim.physics.build import Build
from edgar_sim.trace.file import load_trace
from edgar_sim.trace.replay import Replay
from tests.support.cli import edgar
from tests.support.dragons import (
    NORTH,
    QUIET,
    SOUTH,
    client_of,
    power_cycle,
    sleep_of,
    target_of,
)
from tests.support.workbench import (
    A_FIELD_AWAY,
    WAIT_S,
    edgar_running,
    following,
    served_model,
    signal_of,
)

pytestmark = pytest.mark.slow

# Each sample tells when it was taken.
CLOCK = 130 + np.arange(7600) // 2


class Screen(list):
    line = list.append

    def gauge(self, t_ms, text):
        self.append(text)

    def events(self):
        found = (re.fullmatch(r" *(\d+) ms  (\w+)", line) for line in self)
        return [(match[2], int(match[1])) for match in found if match]


def watch(dragon, length_ms, pause=None, port=None):
    screen, file = Screen(), io.StringIO()
    client = Client(port or dragon.serial)
    outcome = Monitor(client, screen, pause or sleep_of(dragon)).run(file, length_ms, lambda: False)
    return outcome, screen, file.getvalue()


def loaded(text, tmp_path):
    (tmp_path / "trace.csv").write_text(text)
    return load_trace(tmp_path / "trace.csv")


class Lagging(Serial):
    """After the third, so many fetches of samples are each held up on their way."""

    def __init__(self, dragon, lag_ms, fetches):
        super().__init__("model", target_of(dragon), dragon.wait)
        self._lags_ms = iter([0] * 3 + [lag_ms] * fetches)

    def write(self, data):
        if b"samples" in data:
            self._wait(next(self._lags_ms, 0))
        return super().write(data)


def kitchen_table(scene):
    scene.wait(200)
    scene.push([(72, 0), A_FIELD_AWAY], 400)
    scene.set_fault("sensor-open")
    scene.wait(600)
    scene.set_fault("none")
    scene.wait(600)
    scene.push([(72, 0)], 2000)
    scene.wait(300)


@pytest.mark.parametrize("ticks_ms", [0, TICKS_PERIOD - 1000])
def test_a_replay_gives_the_events_that_the_dragon_reported(ticks_ms, tmp_path):
    misfiring = {"on_counts": 70, "off_counts": 40}  # the reversed field passes for a magnet
    moves = signal_of(kitchen_table, Build())
    dragon = following(moves, settings=misfiring, ticks_ms=ticks_ms)
    outcome, screen, text = watch(dragon, 2200)
    trace = loaded(text, tmp_path)
    assert (outcome.samples, outcome.dropped) == (1100, 0)
    assert trace.times_ms.tolist() == list(range(0, 2200, 2))
    assert trace.conditions.settings == {**DEFAULT_SETTINGS, **misfiring}
    replayed = [each for each in Replay(trace).events() if each.event.startswith(("mag", "sensor"))]
    names, times_ms = zip(*screen.events(), strict=True)
    assert names.count("magnet_found") > 3
    assert {"sensor_fault", "sensor_ok"} <= set(names)
    assert tuple(each.event for each in replayed) == names
    assert [each.t_ms for each in replayed] == pytest.approx(times_ms, abs=2)


@pytest.mark.parametrize(
    ("lag_ms", "fetches", "gaps"),
    [(900, 1, 0), (1200, 4, 3), (3000, 1, 1)],
    ids=["his queue bridges it", "his queue overflows", "he stops recording"],
)
def test_time_stays_true_across_a_slow_host_and_drops_are_told(lag_ms, fetches, gaps, tmp_path):
    dragon = following(CLOCK)
    outcome, screen, text = watch(dragon, 7000, port=Lagging(dragon, lag_ms, fetches))
    trace = loaded(text, tmp_path)
    assert np.ptp(trace.counts - trace.times_ms / 2) == 0
    assert outcome.samples + outcome.dropped == 3500
    assert (np.diff(trace.times_ms) > 2).sum() == gaps
    told = re.findall(r"(\d+) samples were dropped", "\n".join(screen))
    assert sum(map(int, told)) == outcome.dropped


def test_events_from_before_are_not_shown_and_a_magnet_below_is_mentioned():
    dragon = following([NORTH] * 300 + [QUIET])
    _, screen, _ = watch(dragon, 600)
    assert [name for name, _ in screen.events()] == ["magnet_lost"]
    assert "on a magnet already" in screen[1]


def test_he_is_taken_off_samples_that_another_program_injected(tmp_path):
    dragon = following(2100)
    lockstep.park(client_of(dragon), {})
    outcome, _, text = watch(dragon, 200)
    assert (outcome.error, set(loaded(text, tmp_path).counts)) == (None, {2100})


def test_a_restart_ends_the_recording_and_keeps_it(tmp_path):
    dragon = following(QUIET)
    pauses = iter([sleep_of(dragon), sleep_of(dragon), lambda _: power_cycle(dragon)])
    outcome, _, text = watch(dragon, 9000, lambda seconds: next(pauses, sleep_of(dragon))(seconds))
    assert "restarted" in str(outcome.error)
    assert len(loaded(text, tmp_path).counts) == outcome.samples > 90


@pytest.mark.parametrize(
    ("counts", "gauge"),
    [
        (QUIET, "[            | :     #     : |            ]  2048 =  +0.0 mT"),
        (SOUTH, "[#           | :     0     : |            ]   800 = -33.5 mT"),
        (QUIET + 335, "[            | :     0     : |#           ]  2383 =  +9.0 mT"),
        (0, "[#           | :     0     : |            ]     0 =   fault?"),
    ],
)
def test_the_gauge_shows_the_reading_against_the_thresholds(counts, gauge):
    assert watch(following(counts), 50)[1][-1].endswith(gauge)


@pytest.mark.parametrize("ending", ["SIGINT", "SIGTERM", "SIGHUP", "closed pipe"])
def test_ctrl_c_and_its_kin_save_a_complete_file(ending, tmp_path):
    file = tmp_path / "table.csv"
    with served_model() as port, edgar_running("monitor", "--port", port, "--record", file) as run:
        assert any("2048 =" in line for line in run.stdout)
        if ending == "closed pipe":
            run.stdout.close()
        else:
            run.send_signal(signal.Signals[ending])
        said, complaints = run.communicate(timeout=WAIT_S)
    rows = len(load_trace(file).counts)
    assert (run.returncode, complaints, list(tmp_path.iterdir())) == (0, "", [file])
    assert ending == "closed pipe" or f"Wrote {rows} samples to {file}; none was dropped" in said


def test_a_kill_leaves_what_was_recorded(tmp_path):
    file = tmp_path / "table.csv"
    with served_model() as port, edgar_running("monitor", "--port", port, "--record", file) as run:
        shown_ms = next(int(line.split()[0]) for line in run.stdout if "2048 =" in line)
        run.kill()
    assert load_trace(file).times_ms[-1] >= shown_ms
    assert list(tmp_path.iterdir()) == [file]


def test_pulling_the_cable_keeps_what_was_recorded(tmp_path):
    file = tmp_path / "table.csv"
    with served_model(CLOCK, unplug_at_ms=1500) as port:
        result = edgar("monitor", "--port", port, "--record", file, exits=3)
    counts = load_trace(file).counts
    assert (len(counts) > 300, set(np.diff(counts))) == (True, {1})
    assert f"Wrote {len(counts)} samples" in result.stdout
    assert "check the cable" in result.stderr


def test_without_a_dragon_an_old_recording_stays(tmp_path):
    file = tmp_path / "old.csv"
    file.write_text("old")
    edgar("monitor", "--port", tmp_path / "absent", "--record", file, exits=3)
    assert (file.read_text(), list(tmp_path.iterdir())) == ("old", [file])


def test_a_file_that_cannot_be_written_is_refused_before_the_port_is_opened(tmp_path):
    result = edgar("monitor", "--port", tmp_path / "absent", "--record", tmp_path, exits=2)
    assert "folder" in result.stderr
