"""Stream samples to the rig and edges from it, from one switch-on to the switch-off."""

import math
import threading
import time
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from edgar_hardware.errors import DeviceError
from edgar_host.device.link.protocol import Reply
from edgar_host.testing.targets.rig.circuit import FULL_DUTY_COUNTS
from edgar_host.testing.targets.rig.lines import LOOK_AHEAD_MS, Line
from edgar_host.testing.targets.rig.link import RigLink
from edgar_rig import spec

DISCHARGE_MS = 250  # time off that empties the dragon's capacitors, even from sleep

_POLL_MS = 150  # of the rig's time
_SHORTEST_POLL_MS = 4
_LONGEST_SLEEP_S = 1
_QUIETER = "the run would no longer be true to time. Try again on a quieter computer"
_FAULTS = {
    "underrun": f"underrun: the rig ran out of samples, and {_QUIETER}",
    "overflow": f"overflow: the rig's edges were not fetched in time, and {_QUIETER}",
    "silence": f"the rig heard nothing for {spec.SILENCE_MS} ms, and {_QUIETER}",
}


class Playback:
    """Times are the rig's, in ms. `lines` get the edges, by the names in spec.INPUT_NAMES.

    Between two calls of `play` the rig holds the last sample, and a thread fetches the edges.
    """

    def __init__(self, link: RigLink, lines: Mapping[str, Line]) -> None:
        self._link = link
        self._lines = [lines[name] for name in spec.INPUT_NAMES]
        self._marks_ms: dict[int, float] = {}  # when playback began (1) and ended (0)
        self._known_ms = 0.0  # no edge before this is still to come
        self._discharged_ms = math.inf
        self._room = 0
        self._s_per_rig_ms = 0.001  # an emulated rig is slower
        self._error: DeviceError | None = None
        self._holder: threading.Thread | None = None
        self._release = threading.Event()
        self._unplayed = np.zeros(DISCHARGE_MS, np.uint16)
        reply, edges = link.exchange("start", None)
        self._now_us, self._heard_s = reply.integer("now_us"), time.monotonic()
        self._take(reply, edges)

    def play(self, counts: NDArray[np.uint16], powered: bool = True) -> float:
        """One value a millisecond, as his ADC should read it. Returns when the first began."""
        self._stop_holding()
        steps = np.rint(counts * (spec.FIELD_STEPS / FULL_DUTY_COUNTS)).clip(0, spec.FIELD_STEPS)
        lead_ms = len(self._unplayed)
        samples = np.concatenate([self._unplayed, steps + spec.POWER_ON * powered]).astype("<u2")
        self._unplayed = self._unplayed[:0]
        self._marks_ms.clear()
        self._stream(samples)
        while (left_ms := self._left_ms(len(samples))) > 0 or 0 not in self._marks_ms:
            time.sleep(
                self._sleep_s(left_ms / 3)
            )  # the pace may change, and a late look is a pause
            self._exchange("play")
        self._release.clear()
        self._holder = threading.Thread(target=self._hold, daemon=True)
        self._holder.start()
        return self._marks_ms[1] + lead_ms

    def close(self) -> None:
        """Stop playback, which switches the dragon off."""
        self._join_holder()
        if not self._error:
            self._link.ask("stop")

    def _stream(self, samples: NDArray[np.uint16]) -> None:
        while len(samples):
            chunk = samples[: spec.SAMPLES_A_REQUEST]
            if self._room < len(chunk):
                time.sleep(self._sleep_s(_POLL_MS))
                chunk = chunk[:0]
            samples = samples[len(chunk) :]
            self._exchange("play" if len(samples) else "last", chunk.tobytes())

    def _left_ms(self, length_ms: int) -> float:
        if 1 not in self._marks_ms:
            return 1
        return self._marks_ms[1] + length_ms + LOOK_AHEAD_MS - self._known_ms

    def _sleep_s(self, rig_ms: float) -> float:
        """The host's sleep for `rig_ms` of the rig's time. Polling sooner would slow the rig."""
        if self._known_ms < self._now_us / 1000:  # edges are waiting
            return 0
        rig_ms = min(max(rig_ms, _SHORTEST_POLL_MS), _POLL_MS)
        return min(rig_ms * self._s_per_rig_ms, _LONGEST_SLEEP_S)

    def _hold(self) -> None:
        try:
            while not self._release.wait(self._sleep_s(_POLL_MS)):
                self._exchange("play")
        except DeviceError:
            return  # the next `play` raises it

    def _join_holder(self) -> None:
        self._release.set()
        if self._holder:
            self._holder.join()

    def _stop_holding(self) -> None:
        self._join_holder()
        if self._error:
            raise self._error

    def _exchange(self, request: str, samples: bytes = b"") -> None:
        try:
            self._take(*self._link.exchange(request, samples))
        except DeviceError as error:
            self._error = error
            raise

    def _take(self, reply: Reply, edges: bytes) -> None:
        if fault := reply.text("fault"):
            why = _FAULTS.get(fault, "the rig was stopped; run it again")
            raise self._link.device_error(f"{self._link.port.port}: {why}")
        passed_us = (reply.integer("now_us") - self._now_us) & spec.TIME_MASK_US
        heard_s = time.monotonic()
        if passed_us > 1000:
            pace = (heard_s - self._heard_s) * 1000 / passed_us
            self._s_per_rig_ms = (self._s_per_rig_ms + pace) / 2
        self._now_us, self._heard_s = self._now_us + passed_us, heard_s
        self._room = reply.integer("room")
        for edge in np.frombuffer(edges, "<u4").tolist():
            self._take_edge(edge >> 4, edge >> 1 & 7, edge & 1)
        if not reply.integer("more"):
            self._known_ms = self._now_us / 1000
            for line in self._lines:
                line.quiet_until(self._known_ms)

    def _take_edge(self, wrapped_us: int, source: int, level: int) -> None:
        half_us = spec.TIME_MASK_US // 2
        ahead_us = ((wrapped_us - self._now_us + half_us) & spec.TIME_MASK_US) - half_us
        t_ms = (self._now_us + ahead_us) / 1000
        if source == spec.CARRIER:
            self._lines[spec.INPUT_NAMES.index("sound")].carrier(t_ms, bool(level))
        elif source == spec.PLAYBACK:
            self._marks_ms[level] = t_ms
            self._discharged_ms = min(self._discharged_ms, t_ms + DISCHARGE_MS)
        elif t_ms >= self._discharged_ms:  # ignore edges until the capacitors have discharged
            self._lines[source].edge(t_ms, level)
