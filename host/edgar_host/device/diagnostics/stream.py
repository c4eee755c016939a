"""Fetch the real sensor's samples at the full rate, each at its true time."""

import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple, Self

from edgar_firmware.console import QUEUE_SAMPLES, SAMPLES_PER_LINE
from edgar_firmware.play import SAMPLE_MS
from edgar_hardware.errors import DeviceError
from edgar_hardware.rp2040 import ticks_diff
from edgar_host.device.link.client import Client
from edgar_host.device.link.remedies import PLUG_IN_AGAIN

Pause = Callable[[float], None]  # sleeps for this many seconds

_MOST_SAMPLES_WHILE_PACKING = 8
_SHORTEST_PAUSE_S = 0.1
_LONGEST_PAUSE_S = 0.4  # well below the queue's length, and the firmware's HOST_GONE_MS
_MOST_EMPTY_REPLIES = 50


class Sample(NamedTuple):
    t_ms: int  # from the first sample
    counts: int


class SampleStream:
    """Use it in a `with` block. Dropped samples leave a gap in time."""

    def __init__(self, client: Client, pause: Pause = time.sleep) -> None:
        self.dropped = 0
        self.next_ms = 0  # all samples before it have been handed out, or were dropped
        self.behind = False  # whether more samples are waiting already
        self._client = client
        self._pause = pause
        self._pause_s = _SHORTEST_PAUSE_S
        self._empty_replies = 0
        self._first_ticks_ms = 0
        self._gaps: deque[tuple[int, int]] = deque()  # (samples taken before, samples lost)
        self._taken = self._missed = 0  # since the last `record`

    def __enter__(self) -> Self:
        self._client.ask("release")  # the last program may have left him on injected samples
        self._first_ticks_ms = self._record()
        return self

    def __exit__(self, error: type[BaseException] | None, *_: object) -> None:
        if error is None:  # after an error the port may be dead; the firmware times out
            with suppress(DeviceError):
                self._client.ask("release")

    def time_of(self, ticks_ms: int) -> int:
        """Convert a recent device `ticks_ms` to sample time, to within one request's latency."""
        return self.next_ms + ticks_diff(ticks_ms, self._first_ticks_ms + self.next_ms)

    def take(self) -> list[Sample]:
        """Fetch up to one reply of new samples, pausing first unless more are waiting."""
        if not self.behind:
            self._pause(self._pause_s)
        reply = self._client.ask_unchecked("samples")
        if not reply.ok:
            self._resume()
            return []
        self._note_drops(reply.integer("dropped"))
        samples = [self._timed(counts) for counts in reply.samples()]
        self._pace(len(samples))
        return samples

    def _record(self) -> int:
        """Start recording. Returns the device's `ticks_ms` at the first sample."""
        before_ms = self._client.ask("status").integer("ticks_ms")
        self._client.ask("record")
        after_ms = self._client.ask("status").integer("ticks_ms")
        self._gaps.clear()
        self._taken = self._missed = 0
        return before_ms + ticks_diff(after_ms, before_ms) // 2 + SAMPLE_MS // 2

    def _resume(self) -> None:
        """Restart a recording that timed out, and count the gap by the device's clock."""
        missing = (self.time_of(self._record()) - self.next_ms) // SAMPLE_MS
        if missing < 0:
            raise self._client.device_error("the dragon restarted; check the cable and his supply")
        self._skip(missing)
        self._pace(0)

    def _note_drops(self, missed: int) -> None:
        # A full queue drops new samples, so the gap comes after all that it holds.
        missing, self._missed = max(missed - self._missed, 0), missed
        if missing:
            # A small count was dropped while the last reply was packed, and is reported late.
            told_late = self.behind and missing <= _MOST_SAMPLES_WHILE_PACKING
            after = self._taken + QUEUE_SAMPLES - SAMPLES_PER_LINE * told_late
            self._gaps.append((after, missing))

    def _timed(self, counts: int) -> Sample:
        while self._gaps and self._gaps[0][0] <= self._taken:
            self._skip(self._gaps.popleft()[1])
        self._taken += 1
        self.next_ms += SAMPLE_MS
        return Sample(self.next_ms - SAMPLE_MS, counts)

    def _skip(self, missing: int) -> None:
        self.dropped += missing
        self.next_ms += missing * SAMPLE_MS

    def _pace(self, received: int) -> None:
        """Adapt the polling interval: frequent requests slow an emulated dragon down."""
        self.behind = received >= SAMPLES_PER_LINE
        if received < SAMPLES_PER_LINE // 4:
            self._pause_s = min(self._pause_s * 2, _LONGEST_PAUSE_S)
        elif self.behind:
            self._pause_s = _SHORTEST_PAUSE_S
        self._empty_replies = 0 if received else self._empty_replies + 1
        if self._empty_replies > _MOST_EMPTY_REPLIES:
            raise self._client.device_error(f"the dragon sends no samples; {PLUG_IN_AGAIN}")
