"""Edges become duty and frequency, as silicon delivers them and not only as the emulator does."""

import random

import pytest

from edgar_host.testing.targets.rig.lines import LOOK_AHEAD_MS, PwmLine


def wave(start_ms, periods, hz, duty):
    rises_ms = [start_ms + number * 1000 / hz for number in range(periods)]
    return [edge for t_ms in rises_ms for edge in ((t_ms, 1), (t_ms + duty * 1000 / hz, 0))]


def decoded(edges, until_ms=1000):
    line = PwmLine()
    for edge in edges:
        line.edge(*edge)
    line.quiet_until(until_ms)
    return list(line.take_changes())


@pytest.mark.parametrize("hz", [260, 2000, 3000])
@pytest.mark.parametrize("duty", [0.01, 0.5, 0.99])
def test_a_wave_is_one_change_and_its_end_another(hz, duty):
    on, off = decoded(wave(10, 40, hz, duty))
    assert on == pytest.approx((10, duty, hz))
    assert off == pytest.approx((10 + 40_000 / hz, 0, 0))


def test_two_notes_are_told_apart():
    changes = decoded(wave(0, 24, 1000, 0.2) + wave(24, 48, 2000, 0.2))
    assert [(change.t_ms, round(change.hz)) for change in changes] == [
        (0, 1000),
        (24, 2000),
        (48, 0),
    ]


def test_late_interrupts_barely_change_the_pitch():
    late = random.Random(0)
    edges = [(t_ms + late.uniform(0, 0.05), level) for t_ms, level in wave(0, 300, 3000, 0.5)]
    *notes, end = decoded(edges)
    assert [note.hz for note in notes] == pytest.approx([3000] * len(notes), rel=0.03)
    assert end.t_ms == pytest.approx(100, abs=0.2)


@pytest.mark.parametrize("level", [0, 1])
@pytest.mark.parametrize("interrupts_ms", [[0], [0, 0.04]])
def test_pulses_that_are_over_before_the_pin_is_read_still_count_once(level, interrupts_ms):
    edges = [
        (10 + number / 2 + late_ms, level) for number in range(40) for late_ms in interrupts_ms
    ]
    on = decoded(edges)[0]
    assert on.duty > 0
    assert on == pytest.approx((10, level, 2000), abs=0.001)


def test_a_steady_level_has_no_frequency():
    assert decoded([(10, 1), (50, 0), (80, 1), (81, 0)]) == [
        (10, 1, 0), (50, 0, 0), (80, 1, 0), (81, 0, 0),
    ]  # fmt: skip


@pytest.mark.parametrize("hz", [260, 2000])
def test_after_the_look_ahead_the_past_no_longer_changes(hz):
    edges = wave(10, 5, hz, 0.2) + wave(10 + 5000 / hz, 9, hz, 0.7)
    for now_ms in range(80):
        heard = decoded(
            [e for e in edges if e[0] <= now_ms + LOOK_AHEAD_MS], now_ms + LOOK_AHEAD_MS
        )
        assert [c for c in heard if c.t_ms < now_ms] == [
            c for c in decoded(edges) if c.t_ms < now_ms
        ]
