"""Decide from ADC counts whether a magnet lies below."""

from edgar_firmware import const
from edgar_firmware.config import schema
from edgar_firmware.events import MAGNET_FOUND, MAGNET_LOST
from edgar_firmware.play import SAMPLE_MS
from edgar_firmware.play.health import HIGHEST_COUNTS, LOWEST_COUNTS, SensorHealth

# Over steel the thresholds are so low that a drifting zero can come to rest between them.
_STEEL_BETWEEN_MS = const(100)


class Detector:
    """Detects either pole, with hysteresis. Two samples in a row must agree, to reject glitches.

    The zero is never taken at switch-on (Edgar may stand on a magnet) and never tracked
    (resting beside one looks like drift).
    """

    def __init__(self) -> None:
        self.health = SensorHealth()
        self.pole = self._last_seen = self._between_ms = 0  # +1 north, -1 south, 0 no magnet
        self._steady = False  # the last sample agreed with `pole`, and the sensor is sound
        self.configure(schema.DEFAULTS, False)

    def reset(self) -> None:
        self.health.reset()
        self._set_pole(0)

    def configure(self, settings: list[int], ignores_magnets: bool) -> None:
        self._zero_counts = zero = settings[schema.ZERO_COUNTS]
        on_counts = HIGHEST_COUNTS + zero if ignores_magnets else settings[schema.ON_COUNTS]
        self._off_counts = holds_counts = settings[schema.OFF_COUNTS]
        if settings[schema.VARIANT] == schema.STEEL_VARIANT:
            holds_counts = on_counts
        # A magnet is held in its own direction only: judged by size alone, the reversed field
        # beside it would keep the detector on, and two magnets would merge.
        self._no_magnet_from = max(zero - on_counts + 1, LOWEST_COUNTS)
        self._no_magnet_to = min(zero + on_counts - 1, HIGHEST_COUNTS)
        self._north_from = max(zero + holds_counts, LOWEST_COUNTS)
        self._south_to = min(zero - holds_counts, HIGHEST_COUNTS)
        self._set_pole(0 if ignores_magnets else self.pole)

    def agrees_with(self, counts: int) -> bool:
        return self._agrees_from <= counts <= self._agrees_to

    def feed(self, counts: int) -> int:
        """Process one sample. Returns the event that it causes, or 0."""
        agrees = self._agrees_from <= counts <= self._agrees_to
        if agrees and self._steady:
            return 0  # nearly every sample ends here, which leaves it the time for a job
        plausible = LOWEST_COUNTS <= counts <= HIGHEST_COUNTS
        self._steady = plausible and not self.health.wants_good_samples
        if not self._steady:
            event = self.health.feed_good() if plausible else self.health.feed_bad()
            if event or not plausible or self.health.blind:
                return event or self._skip()
        if agrees:
            self._between_ms = 0
        elif self.pole * (counts - self._zero_counts) >= self._off_counts:
            self._between_ms += SAMPLE_MS
            self._steady = False
            agrees = self._between_ms < _STEEL_BETWEEN_MS
        seen = self.pole if agrees else 0 if self.pole else 1 if counts > self._zero_counts else -1
        if agrees or seen != self._last_seen:
            self._last_seen = seen
            self._steady &= agrees
            return 0
        self._set_pole(seen)
        self._between_ms = 0
        return MAGNET_FOUND if seen else MAGNET_LOST

    def _skip(self) -> int:
        """An unusable sample starts the count of two again. A blind sensor holds no magnet."""
        lost = self.pole and self.health.blind
        self._set_pole(0 if lost else self.pole)
        return MAGNET_LOST if lost else 0

    def _set_pole(self, pole: int) -> None:
        if pole > 0:
            self._agrees_from, self._agrees_to = self._north_from, HIGHEST_COUNTS
        elif pole < 0:
            self._agrees_from, self._agrees_to = LOWEST_COUNTS, self._south_to
        else:
            self._agrees_from, self._agrees_to = self._no_magnet_from, self._no_magnet_to
        self.pole = self._last_seen = pole
