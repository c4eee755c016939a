"""Watch the reading against the thresholds, and record it."""

import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol, TextIO

from edgar_firmware.config import schema
from edgar_firmware.play.health import HIGHEST_COUNTS, LOWEST_COUNTS
from edgar_hardware.errors import DeviceError
from edgar_hardware.rp2040 import ticks_diff
from edgar_hardware.settings import as_values
from edgar_hardware.trace import TraceWriter
from edgar_hardware.variants import variant_of
from edgar_host.device.diagnostics.stream import Pause, Sample, SampleStream
from edgar_host.device.link.client import Client
from edgar_host.device.link.protocol import DragonEvent, Reply

_GAUGE_CELLS = 20  # on each side of zero
_CELLS_TO_ON = 8
_MOST_CLOSING_LINES = 8  # more replies than the device's queue can fill


class Screen(Protocol):
    def line(self, text: str) -> None: ...

    def gauge(self, t_ms: int, text: str) -> None:
        """Show the gauge, replacing the previous one."""


@dataclass
class Outcome:
    samples: int = 0
    dropped: int = 0
    error: DeviceError | None = None  # what ended the run early


class Monitor:
    def __init__(self, client: Client, screen: Screen, pause: Pause = time.sleep) -> None:
        self._client = client
        self._screen = screen
        self._stream = SampleStream(client, pause)
        self._settings = client.settings()
        self._values = as_values(self._settings)
        self._variant = variant_of(self._settings)
        self._counts_per_mt = self._variant.sensor.counts_per_mt
        self._events: deque[DragonEvent] = deque()
        self._outcome = Outcome()

    def run(self, file: TextIO | None, length_ms: float, stop: Callable[[], bool]) -> Outcome:
        """Watch and record. A DeviceError after the first sample is returned, not raised."""
        # He stays awake while he is watched, as he does on USB power.
        writer = TraceWriter(file, self._settings, usb_power=True) if file else None
        try:
            self._watch(writer, length_ms, stop)
        except DeviceError as error:
            if not self._outcome.samples:
                raise
            self._outcome.error = error
        return self._outcome

    def _watch(
        self, writer: TraceWriter | None, length_ms: float, stop: Callable[[], bool]
    ) -> None:
        self._client.ask("release")
        self._client.drain_events()
        status = self._client.ask("status")
        with self._stream as stream:
            self._events.extend(
                event
                for event in self._client.drain_events()
                if ticks_diff(event.ticks_ms, status.integer("ticks_ms")) > 0
            )
            self._show_header(status)
            closing_lines = 0
            while stream.next_ms < length_ms and closing_lines < _MOST_CLOSING_LINES:
                closing_lines += self._outcome.samples > 0 and stop()
                self._step(writer, length_ms)
                if closing_lines and not stream.behind:
                    return

    def _show_header(self, status: Reply) -> None:
        zero, on, off = self._values[schema.ZERO_COUNTS : schema.OFF_COUNTS + 1]
        on_mt, off_mt = (counts / self._counts_per_mt for counts in (on, off))
        self._screen.line(
            f"Zero (0) is {zero} counts. Fire begins (|) at ±{on_mt:.1f} mT "
            f"and ends (:) below ±{off_mt:.1f} mT. Ctrl-C stops."
        )
        if status.integer("magnet"):
            self._screen.line(
                f"He is on a {self._variant.disc_name} already; a replay finds it at the start."
            )
        if status.text("sensor") == "fault":
            self._screen.line("His sensor is faulty already; `edgar doctor` names the wire.")

    def _step(self, writer: TraceWriter | None, length_ms: float) -> None:
        outcome, stream = self._outcome, self._stream
        samples = [sample for sample in stream.take() if sample.t_ms < length_ms]
        if writer and samples:
            writer.write(samples)
            writer.flush()
        outcome.samples += len(samples)
        if stream.dropped > outcome.dropped:
            self._screen.line(f"{stream.dropped - outcome.dropped} samples were dropped.")
            outcome.dropped = stream.dropped
        self._show_events(min(stream.next_ms, length_ms))
        if samples:
            self._screen.gauge(samples[-1].t_ms, self._gauge(samples))

    def _show_events(self, until_ms: float) -> None:
        lost_before = self._client.events_lost
        self._events.extend(self._client.drain_events())
        if self._client.events_lost > lost_before:
            self._screen.line(f"{self._client.events_lost - lost_before} events were lost.")
        if any(event.name == "ready" for event in self._events):
            raise self._client.device_error("the dragon restarted; check the cable and his supply")
        while self._events and (t_ms := self._stream.time_of(self._events[0].ticks_ms)) < until_ms:
            self._screen.line(f"{max(t_ms, 0):9d} ms  {self._events.popleft().name}")

    def _gauge(self, samples: list[Sample]) -> str:
        """The bar spans all of the samples, so that a fast pass shows."""
        zero, on, off = self._values[schema.ZERO_COUNTS : schema.OFF_COUNTS + 1]

        def cell(signal: int) -> int:
            from_middle = round(signal * _CELLS_TO_ON / on)
            return _GAUGE_CELLS + max(-_GAUGE_CELLS, min(from_middle, _GAUGE_CELLS))

        cells = [" "] * (2 * _GAUGE_CELLS + 1)
        for signal, mark in ((0, "0"), (off, ":"), (-off, ":"), (on, "|"), (-on, "|")):
            cells[cell(signal)] = mark
        signals = [sample.counts - zero for sample in samples]
        for at in range(cell(min(signals)), cell(max(signals)) + 1):
            cells[at] = "#"
        t_ms, counts = samples[-1]
        plausible = LOWEST_COUNTS <= counts <= HIGHEST_COUNTS
        field = f"{signals[-1] / self._counts_per_mt:+5.1f} mT" if plausible else "  fault?"
        return f"{t_ms:9d} ms  [{''.join(cells)}]  {counts:4d} = {field}"
