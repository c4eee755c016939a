"""When the signal was beyond the firmware's threshold, and when it was no sensor's at all."""

from collections import deque

import numpy as np

from edgar_firmware.play.health import HIGHEST_COUNTS, LOWEST_COUNTS
from edgar_sim.harness.spans import Spans
from edgar_sim.physics.sensor import Counts

_SURELY_SEEN_MS = 6  # two readings fall into so long a time; what is shorter may be noise
_DISTRUSTED_MS = 2000  # for how long the firmware may ignore a sensor that has failed


class Magnets:
    def __init__(self, zero_counts: int, on_counts: float) -> None:
        self.sensor_faults = Spans()
        self._south_counts = zero_counts - on_counts
        self._north_counts = zero_counts + on_counts
        self._arrivals_ms: deque[int] = deque()  # of those that have gone again
        self._beyond_since_ms: int | None = None

    def hear(self, counts: Counts, from_ms: int) -> None:
        """The signal, one value a millisecond."""
        if not len(counts):
            return
        lowest, highest = int(counts.min()), int(counts.max())
        is_working = lowest >= LOWEST_COUNTS and highest <= HIGHEST_COUNTS
        is_quiet = lowest > self._south_counts and highest < self._north_counts
        if is_working and is_quiet and self._beyond_since_ms is None:
            return
        beyond = (counts <= self._south_counts) | (counts >= self._north_counts)
        if not is_working:
            broken = np.flatnonzero((counts < LOWEST_COUNTS) | (counts > HIGHEST_COUNTS))
            first_ms, last_ms = (from_ms + broken[[0, -1]]).tolist()
            self.sensor_faults.add(first_ms, last_ms + _DISTRUSTED_MS)
        if beyond[0] != (self._beyond_since_ms is not None):
            self._cross(from_ms)
        for index in (beyond[1:] != beyond[:-1]).nonzero()[0].tolist():
            self._cross(from_ms + index + 1)

    def take_last(self, before_ms: float) -> int | None:
        """When the last magnet came before this time. Earlier ones are forgotten."""
        came_ms = None
        while self._arrivals_ms and self._arrivals_ms[0] <= before_ms:
            came_ms = self._arrivals_ms.popleft()
        if self._beyond_since_ms is not None and self._beyond_since_ms <= before_ms:
            return self._beyond_since_ms
        return came_ms

    def _cross(self, t_ms: int) -> None:
        if self._beyond_since_ms is None:
            self._beyond_since_ms = t_ms
            return
        if t_ms - self._beyond_since_ms >= _SURELY_SEEN_MS:
            self._arrivals_ms.append(self._beyond_since_ms)
        self._beyond_since_ms = None
