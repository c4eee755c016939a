"""The scenarios that every target runs, and what it means for two targets to agree."""

from collections import defaultdict
from pathlib import Path

import pytest

_FOLDER = Path(__file__).parents[1] / "scenarios"
SHARED_SCENARIOS = sorted(_FOLDER.glob("*.toml"))
BATTERY_SCENARIOS = sorted(_FOLDER.glob("on_battery/*.toml"))

_FROM_MS = 500
_WITHIN_MS = 10


def assert_agree(report, other):
    """From 500 ms, each kind of event occurs as often, at times within 10 ms."""
    assert report["failures"] == other["failures"] == []
    assert report["warnings"] == other["warnings"] == []
    times, other_times = _times_by_event(report), _times_by_event(other)
    assert "magnet_found" in times or "magnet_lost" in times
    assert times.keys() == other_times.keys()
    for event in times:
        assert other_times[event] == pytest.approx(times[event], abs=_WITHIN_MS), event


def _times_by_event(report):
    times = defaultdict(list)
    for event in report["events"]:
        if event["t_ms"] >= _FROM_MS:
            times[event["event"]].append(event["t_ms"])
    return times
