"""What it means for two targets to agree, and the scenarios that they are compared on."""

from collections import defaultdict
from pathlib import Path

import pytest

_FOLDER = Path(__file__).parents[1] / "scenarios"
PASSING = _FOLDER / "passing.toml"
ON_BATTERY = _FOLDER / "sleep_and_low_cells.toml"

_FROM_MS = 500
_WITHIN_MS = 10


def assert_agree(report, other):
    """From 500 ms, each kind of event occurs as often, at times within 10 ms.

    What the hand causes is timed from the start, and what the firmware's clock does from `ready`.
    """
    assert report["failures"] == other["failures"] == []
    assert report["warnings"] == other["warnings"] == []
    times, other_times = _times_by_event(report), _times_by_event(other)
    assert "magnet_found" in times or "magnet_lost" in times
    assert times.keys() == other_times.keys()
    ready_ms, other_ready_ms = _ready_ms(report), _ready_ms(other)
    later_ready_ms = other_ready_ms - ready_ms if ready_ms and other_ready_ms else 0
    for event in times:
        assert len(other_times[event]) == len(times[event]), event
        for t_ms, other_ms in zip(times[event], other_times[event], strict=True):
            expected = (pytest.approx(t_ms + ms, abs=_WITHIN_MS) for ms in (0, later_ready_ms))
            assert other_ms in list(expected), event


def _ready_ms(report):
    """None on the rig, which cannot see it."""
    return next((each["t_ms"] for each in report["events"] if each["event"] == "ready"), None)


def _times_by_event(report):
    times = defaultdict(list)
    for event in report["events"]:
        if event["t_ms"] >= _FROM_MS:
            times[event["event"]].append(event["t_ms"])
    return times
