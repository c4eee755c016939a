"""Feed a trace to the firmware on the model."""

import math
from collections.abc import Callable, Iterator
from warnings import warn

import numpy as np

from edgar_firmware.play import SAMPLE_MS
from edgar_hardware.errors import InputError, printable
from edgar_hardware.trace import TIME
from edgar_sim.harness.capabilities import MODEL
from edgar_sim.harness.probe import Event, Probe
from edgar_sim.harness.target import READY_AFTER_MS
from edgar_sim.model.target import ModelTarget
from edgar_sim.scenario.report import Report
from edgar_sim.trace.file import Trace

# The first row stands for the first sample after `ready`. A second later the greeting is over,
# and all that the firmware does at fixed intervals is in the same phase again.
_LEAD_IN_MS = READY_AFTER_MS + 1000 + SAMPLE_MS
_CHUNK_MS = 2000
_CLOSEST_USUAL_ROWS_MS = 0.5
_SHORTEST_USEFUL_MS = 100


def report_without_events(trace: Trace) -> Report:
    """All that is known before the replay."""
    first_ms = float(trace.times_ms[0])
    return Report(
        trace.name,
        MODEL.name,
        duration_ms=round(first_ms + _length_ms(trace), 3),
        events_by_step=[],
        failures=[],
        step_starts_ms=[int(first_ms)],
        firmware_build=trace.conditions.firmware.build,
    )


def replay_events(trace: Trace, tell: Callable[[str], None] = warn) -> Iterator[Event]:
    """Yield events in the trace's time. At the first row Edgar is running, on no magnet."""
    events = _events(trace)
    gap_ms = _usual_gap_ms(trace)
    if gap_ms >= _CLOSEST_USUAL_ROWS_MS:
        return events
    # These may be seconds or a fast logger's milliseconds: refuse only if nothing is found.
    warning = (
        f"{printable(trace.name)}: {TIME}: the times look like seconds, with {gap_ms:.3g} between "
        "two rows; if they are, multiply them by 1000"
    )
    looks_void = _length_ms(trace) < _SHORTEST_USEFUL_MS or _passes_threshold(trace)
    if looks_void and not any(event.event == "magnet_found" for event in _events(trace)):
        raise InputError(warning)
    tell(warning)
    return events


def _events(trace: Trace) -> Iterator[Event]:
    probe = Probe()
    target = ModelTarget(probe, trace.conditions)
    target.switch(True)
    lead_in = np.full(_LEAD_IN_MS, trace.conditions.all_settings["zero_counts"], np.uint16)
    target.feed(lead_in[:-SAMPLE_MS])
    target.write(b"/record\r/release\r")  # this restarts the idle timer
    target.feed(lead_in[-SAMPLE_MS:])
    first_ms, length_ms = float(trace.times_ms[0]), _length_ms(trace)
    offsets_ms = np.round(trace.times_ms - first_ms, 3)
    for from_ms in range(0, length_ms, _CHUNK_MS):
        probe.events.clear()
        grid_ms = np.arange(from_ms, min(from_ms + _CHUNK_MS, length_ms), dtype=float)
        target.feed(trace.counts[np.searchsorted(offsets_ms, grid_ms, side="right") - 1])
        for event in probe.timeline():
            yield Event(round(first_ms + event.t_ms - _LEAD_IN_MS, 3), event.event)
    target.finish()


def _usual_gap_ms(trace: Trace) -> float:
    """Rows that share a time, as under a clock of whole seconds, share the gap that follows it."""
    times_ms, rows = np.unique(trace.times_ms, return_counts=True)
    return float(np.median(np.diff(times_ms) / rows[:-1])) if len(times_ms) > 1 else math.inf


def _length_ms(trace: Trace) -> int:
    return int(np.round(trace.times_ms[-1] - trace.times_ms[0], 3)) + SAMPLE_MS


def _passes_threshold(trace: Trace) -> bool:
    settings = trace.conditions.all_settings
    off_zero = np.abs(trace.counts.astype(int) - (settings["zero_counts"] or 0))
    return bool(off_zero.max() >= settings["on_counts"])
