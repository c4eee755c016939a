"""Whatever the host does, the rig ends with the dragon off, and a run is never bent."""

import base64
import time
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from edgar_hardware.errors import DeviceError
from edgar_hardware.firmware import rig_firmware
from edgar_host.testing.targets.rig.lines import Line
from edgar_host.testing.targets.rig.link import connect_rig
from edgar_host.testing.targets.rig.playback import Playback
from edgar_rig import spec
from tests.support.cli import edgar
from tests.support.emulated import emulated
from tests.support.rigs import wired_rig

FLAME_GPIO = spec.INPUT_GPIOS[0]


@pytest.fixture
def rig():
    """Without the power wire, which spares the dragon's boot."""
    rig = wired_rig(cut=["power"])
    rig.run(400)
    ask(rig, b"start")
    return rig


def ask(rig, request, samples=None):
    packed = (
        b"" if samples is None else base64.b64encode(np.array(samples, "<u2").tobytes()) + b"\r"
    )
    rig.console.write(b"/1 " + request + b"\r" + packed)
    heard = b""
    for _ in range(100):
        rig.run(2)
        if b"\n1 " in b"\n" + (heard := heard + rig.console.read()) and heard.endswith(b"\r\n"):
            break
    return heard.splitlines()[-1].decode()


def switch_on(rig):
    ask(rig, b"last", [spec.POWER_ON + 500] * 30)
    rig.run(2)
    assert not is_safe(rig)


def is_safe(rig):
    return (rig.output(spec.POWER_GPIO).duty, rig.output(spec.FIELD_GPIO).duty) == (1, 0)


@pytest.mark.chip
def test_a_host_that_dies_between_two_steps_leaves_him_off(rig):
    switch_on(rig)
    rig.run(spec.SILENCE_MS - 50)
    assert not is_safe(rig)
    rig.run(50)
    assert is_safe(rig)
    assert "fault=silence" in ask(rig, b"last", [spec.POWER_ON])
    rig.run(5)
    assert is_safe(rig)


@pytest.mark.chip
@pytest.mark.parametrize("ending", [b"\x03", b"\x03\x03", b"/2 stop\r", b"/2 nonsense\r"])
def test_ctrl_c_a_stop_and_a_bad_request_leave_him_off(rig, ending):
    switch_on(rig)
    rig.console.write(ending)
    rig.run(25)
    assert is_safe(rig)


@pytest.mark.chip
def test_garbage_and_half_a_request_are_passed_over(rig):
    rig.console.write(b"\xff\xfe\rAT\r" + b"x" * 2000 + b"/7 pla")
    assert "name=edgar-rig" in ask(rig, b"id")


@pytest.mark.chip
def test_more_samples_than_fit_are_refused(rig):
    requests = range(2 * spec.SAMPLE_SLOTS // spec.SAMPLES_A_REQUEST)
    chunk = [spec.POWER_ON] * spec.SAMPLES_A_REQUEST
    assert any("error" in ask(rig, b"play", chunk) for _ in requests)
    assert is_safe(rig)


@pytest.mark.chip
@pytest.mark.parametrize("lost", [0, 1])
def test_edges_that_were_overwritten_are_a_fault(lost, monkeypatch):
    slots = 64  # the same code with a small ring: filling the real one takes the emulator long
    firmware = rig_firmware()
    path = "lib/edgar_rig/spec.py"
    small = firmware.sources[path] + b"EDGE_SLOTS = %d\n" % slots
    smaller = replace(firmware, sources={**firmware.sources, path: small})
    monkeypatch.setattr("tests.support.rigs.rig_firmware", lambda: smaller)
    rig = wired_rig(cut=["power"])
    rig.run(400)
    ask(rig, b"start")
    for number in range(slots + lost):
        rig.set_input(FLAME_GPIO, number % 2 == 0)
        rig.run(0.2)
    assert ("fault=overflow" if lost else "fault= ") in ask(rig, b"play", [])


@pytest.mark.chip
def test_a_host_that_stalls_fails_the_run_and_the_next_one_works(rig, monkeypatch):
    lines = {name: Line() for name in spec.INPUT_NAMES}
    with emulated(rig) as board, connect_rig(board.port) as link:
        exchange = link.exchange

        def stall_after_the_first_samples(request, samples):
            answer = exchange(request, samples)
            if samples:
                board.run(spec.SAMPLES_A_REQUEST + 5)
                assert is_safe(rig)
            return answer

        monkeypatch.setattr(link, "exchange", stall_after_the_first_samples)
        with pytest.raises(DeviceError, match="underrun"):
            Playback(link, lines).play(np.full(1000, 2048))
        monkeypatch.undo()
        with closing(Playback(link, lines)) as playback:
            playback.play(np.full(10, 2048))
            assert not is_safe(rig)
        assert is_safe(rig)


@pytest.mark.chip
@pytest.mark.soak_only
def test_a_pause_is_kept_alive_and_times_stay_true_when_the_rigs_clock_wraps(rig):
    lines = {name: Line() for name in spec.INPUT_NAMES}
    ask(rig, b"stop")
    rig.run((spec.TIME_MASK_US + 1) / 1000 - 1500 - rig.now_ms)
    with (
        emulated(rig) as board,
        connect_rig(board.port) as link,
        closing(Playback(link, lines)) as playback,
    ):
        playback.play(np.full(10, 2048))
        rose_ms = board.call(lambda _: (rig.set_input(FLAME_GPIO, True), rig.now_ms)[1])
        while rig.now_ms < rose_ms + spec.SILENCE_MS + 100:
            time.sleep(0.05)
        fell_ms = board.call(lambda _: (rig.set_input(FLAME_GPIO, False), rig.now_ms)[1])
        playback.play(np.full(10, 2048))
    rise, fall = lines["flame"].take_changes()
    assert rose_ms * 1000 < spec.TIME_MASK_US < fell_ms * 1000
    assert fall.t_ms - rise.t_ms == pytest.approx(fell_ms - rose_ms, abs=0.1)


@pytest.mark.chip
def test_what_the_last_run_left_in_his_capacitors_is_not_reported(rig):
    lines = {name: Line() for name in spec.INPUT_NAMES}
    with (
        emulated(rig) as board,
        connect_rig(board.port) as link,
        closing(Playback(link, lines)) as playback,
    ):
        for level in (True, False):
            board.call(lambda _, level=level: rig.set_input(FLAME_GPIO, level))
            board.run(2)
        playback.play(np.full(10, 2048))
    assert list(lines["flame"].take_changes()) == []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["emulate", "--cut", "flame"], "add --rig"),
        (["emulate", "--rig", "--cut", "flme"], "did you mean 'flame'"),
        (["emulate", "--rig", "--set", "idle_s=1"], "idle_s"),
        (["run", "tests/scenarios/sleep_and_low_cells.toml", "--target", "rig:none"], "settings"),
    ],
)
def test_what_the_rig_cannot_do_is_refused_before_anything_runs(arguments, complaint):
    assert complaint in edgar(*arguments, exits=2, cwd=Path(__file__).parents[2]).stderr
