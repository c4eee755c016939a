"""Feed a trace to the firmware on the model."""

import math
from collections.abc import Iterator

import numpy as np

from edgar_firmware.play import SAMPLE_MS
from edgar_hardware.errors import InputError, printable
from edgar_hardware.trace import COUNTS, TIME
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
_ROWS_FOR_THE_USUAL_GAP = 100_000


class Replay:
    """Checks the trace's scales at once. At the first row Edgar is running, on no magnet."""

    def __init__(self, trace: Trace) -> None:
        self.probe = Probe()
        self._trace = trace
        self._first_ms = float(trace.times_ms[0])
        self._length_ms = int(np.round(trace.times_ms[-1] - self._first_ms, 3)) + SAMPLE_MS
        settings = trace.conditions.all_settings
        self._zero, self._on_counts = settings["zero_counts"] or 0, settings["on_counts"] or 0
        self._lowest, self._highest = int(trace.counts.min()), int(trace.counts.max())
        self._check_counts()
        self._check_times()

    def events(self) -> Iterator[Event]:
        """In the trace's time."""
        trace, probe = self._trace, Probe()
        target = ModelTarget(probe, trace.conditions)
        target.switch(True)
        lead_in = np.full(_LEAD_IN_MS, self._zero, np.uint16)
        target.feed(lead_in[:-SAMPLE_MS])
        target.write(b"/record\r/release\r")  # this restarts the idle timer
        target.feed(lead_in[-SAMPLE_MS:])
        for from_ms in range(0, self._length_ms, _CHUNK_MS):
            probe.events.clear()
            grid_ms = np.arange(from_ms, min(from_ms + _CHUNK_MS, self._length_ms), dtype=float)
            grid_ms += self._first_ms + 0.0005  # times count to the microsecond
            target.feed(trace.counts[np.searchsorted(trace.times_ms, grid_ms, side="right") - 1])
            for event in probe.timeline():
                yield Event(round(self._first_ms + event.t_ms - _LEAD_IN_MS, 3), event.event)
        target.finish()
        for t_ms, (kind, message) in probe.timed_warnings:
            if kind != "output-dropped":  # a replay shows no output
                self.probe.warn(self._first_ms + t_ms - _LEAD_IN_MS, kind, message, message)

    def report(self) -> Report:
        """Without the events. The firmware's warnings are in it once `events` has ended."""
        return Report(
            self._trace.name,
            MODEL.name,
            duration_ms=round(self._first_ms + self._length_ms, 3),
            events_by_step=[],
            failures=[],
            step_starts_ms=[int(self._first_ms)],
            firmware_build=self._trace.conditions.firmware.build,
            warnings=self.probe.timed_warnings,
        )

    def _check_counts(self) -> None:
        place = f"{printable(self._trace.name)}: {COUNTS}"
        if (self._lowest, self._highest) == (0, 1):
            raise InputError(
                f"{place}: there is only 0 and 1, so these are logic levels; record the sensor's "
                "voltage with an analogue input, or with `edgar monitor --record`"
            )
        counts, zero = self._trace.counts, self._zero
        if not ((counts > zero - self._on_counts) & (counts < zero + self._on_counts)).any():
            message = (
                f"{place}: it stays from {self._lowest} to {self._highest} and never comes near "
                f"his zero of {zero}; if these are not 12-bit counts, scale them: 10-bit ones by 4"
            )
            self.probe.warn(self._first_ms, "scale", message, COUNTS)

    def _check_times(self) -> None:
        gap_ms = _usual_gap_ms(self._trace)
        if gap_ms >= _CLOSEST_USUAL_ROWS_MS:
            return
        # These may be seconds or a fast logger's milliseconds: refuse only if nothing is found.
        message = (
            f"{printable(self._trace.name)}: {TIME}: the times look like seconds, with "
            f"{gap_ms:.3g} between two rows; if they are, multiply them by 1000"
        )
        passes = max(self._highest - self._zero, self._zero - self._lowest) >= self._on_counts
        looks_void = self._length_ms < _SHORTEST_USEFUL_MS or passes
        if looks_void and not any(event.event == "magnet_found" for event in self.events()):
            raise InputError(message)
        self.probe.warn(self._first_ms, "scale", message, TIME)


def _usual_gap_ms(trace: Trace) -> float:
    """Rows that share a time, as under a clock of whole seconds, share the gap that follows it."""
    times_ms, rows = np.unique(trace.times_ms[:_ROWS_FOR_THE_USUAL_GAP], return_counts=True)
    return float(np.median(np.diff(times_ms) / rows[:-1])) if len(times_ms) > 1 else math.inf
