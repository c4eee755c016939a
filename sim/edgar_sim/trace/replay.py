"""Feed a trace to the firmware on the model."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from edgar_firmware.play import SAMPLE_MS
from edgar_hardware.errors import printable
from edgar_sim.harness.capabilities import MODEL
from edgar_sim.harness.probe import Event, Probe
from edgar_sim.harness.target import READY_AFTER_MS
from edgar_sim.model.target import ModelTarget
from edgar_sim.scenario.report import Report
from edgar_sim.trace.file import Trace
from edgar_sim.trace.scale import doubts

# The first row stands for the first sample after `ready`. A second later the greeting is over,
# and all that the firmware does at fixed intervals is in the same phase again.
_LEAD_IN_MS = READY_AFTER_MS + 1000 + SAMPLE_MS
_CHUNK_MS = 2000


class Replay:
    """Checks the trace's scales at once. At the first row Edgar is running, on no magnet."""

    def __init__(self, trace: Trace, strict: bool = False) -> None:
        self.probe = Probe()
        self._rules = replace(trace.conditions.rules, strict=strict)
        self._trace = trace
        self._first_ms = float(trace.times_ms[0])
        self._length_ms = int(np.round(trace.times_ms[-1] - self._first_ms, 3)) + SAMPLE_MS
        self._zero = trace.conditions.all_settings["zero_counts"] or 0
        for doubt in doubts(trace):
            self.probe.warn(self._first_ms, "scale", f"{printable(trace.name)}: {doubt}", doubt)

    def events(self) -> Iterator[Event]:
        """In the trace's time."""
        trace, probe = self._trace, Probe()
        is_edgar = trace.conditions.firmware.is_edgar
        lead_in_ms = _LEAD_IN_MS if is_edgar else trace.conditions.boot_ms
        probe.shown_offset_ms = self._first_ms - lead_in_ms
        target = ModelTarget(probe, replace(trace.conditions, rules=self._rules))
        target.switch(True)
        lead_in = np.full(lead_in_ms, self._zero, np.uint16)
        target.feed(lead_in[:-SAMPLE_MS])
        if is_edgar:
            # This restarts the idle timer. It goes past `write`, which excuses the next second.
            target.cable.to_dragon.extend(b"/record\r/release\r")
        target.feed(lead_in[-SAMPLE_MS:])
        for from_ms in range(0, self._length_ms, _CHUNK_MS):
            probe.events.clear()
            grid_ms = np.arange(from_ms, min(from_ms + _CHUNK_MS, self._length_ms), dtype=float)
            grid_ms += self._first_ms + 0.0005  # times count to the microsecond
            target.feed(trace.counts[np.searchsorted(trace.times_ms, grid_ms, side="right") - 1])
            for event in probe.timeline():
                yield Event(round(self._first_ms + event.t_ms - lead_in_ms, 3), event.event)
        target.finish()
        self.probe.restarts = probe.restarts
        for t_ms, (kind, message) in probe.timed_warnings:
            if kind != "output-dropped":  # a replay shows no output
                self.probe.warn(self._first_ms + t_ms - lead_in_ms, kind, message, message)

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
            restarts=self.probe.restarts,
        ).judged(self._rules)
