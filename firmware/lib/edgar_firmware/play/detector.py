"""Decide from the readings whether a magnet lies below."""

from edgar_firmware import const
from edgar_firmware.config import schema
from edgar_firmware.events import MAGNET_FOUND, MAGNET_LOST
from edgar_firmware.play import SAMPLE_MS
from edgar_firmware.play.health import HIGHEST_COUNTS, LOWEST_COUNTS, SensorHealth

NORTH = const(1)
SOUTH = const(-1)
NO_MAGNET = const(0)

# Over steel the thresholds are so low that a drifting zero can come to rest between them.
_STEEL_BETWEEN_MS = const(100)
_NONE_IS_CALM = const(-1)


class Detector:
    """Detects either pole, with hysteresis. Two readings in a row must agree, to reject glitches.

    The zero is never taken at switch-on (the figure may stand on a magnet) and never tracked
    (resting beside one looks like drift).
    """

    def __init__(self) -> None:
        self.health = SensorHealth()
        self.pole = NO_MAGNET
        self._last_seen = NO_MAGNET
        self._ignores_magnets = False
        self._between_ms = 0  # for how long a fire over steel has lain between the thresholds
        # Readings in this range would change nothing, so they need not be judged.
        self._calm_from = LOWEST_COUNTS
        self._calm_to = _NONE_IS_CALM
        self.configure(schema.DEFAULTS)

    def configure(self, settings: list[int]) -> None:
        self._zero_counts = settings[schema.ZERO_COUNTS]
        self._on_counts = settings[schema.ON_COUNTS]
        self._off_counts = settings[schema.OFF_COUNTS]
        self._needed_counts = self._on_counts  # for the next fire
        self._senses_steel = settings[schema.VARIANT] == schema.STEEL_VARIANT
        self._calm_to = _NONE_IS_CALM

    def ignore_magnets(self, ignores: bool) -> None:
        """The sensor's health is still watched."""
        self._ignores_magnets = ignores
        self._calm_to = _NONE_IS_CALM
        if ignores:
            self._change_to(NO_MAGNET)

    def reset(self) -> None:
        self.health.reset()
        self._calm_to = _NONE_IS_CALM
        self._change_to(NO_MAGNET)

    def feed(self, counts: int) -> int:
        """Returns the event that this reading causes, or 0."""
        if self._calm_from <= counts <= self._calm_to:
            return 0  # nearly every reading ends here
        self._calm_to = _NONE_IS_CALM
        event = self.health.feed(counts)
        if event or not self.health.trusts_reading:
            if self.health.blind and self.pole and not event:
                return self._change_to(NO_MAGNET)
            self._last_seen = self.pole  # the count of two begins again
            return event
        seen = self.classify(counts)
        if self._senses_steel and self._has_lingered(counts):
            seen = NO_MAGNET
        if seen != self._last_seen:
            self._last_seen = seen
        elif seen != self.pole:
            return self._change_to(seen)
        else:
            self._find_calm_range()
        return 0

    def classify(self, counts: int) -> int:
        """The pole that this reading speaks for."""
        signal = counts - self._zero_counts
        if self.pole:
            # A magnet is held in its own direction only. Judged by size alone, the reversed field
            # beside it would keep the detector on, and two magnets would merge.
            return self.pole if self.pole * signal >= self._off_counts else NO_MAGNET
        if self._ignores_magnets or abs(signal) < self._needed_counts:
            return NO_MAGNET
        return NORTH if signal > 0 else SOUTH

    def _has_lingered(self, counts: int) -> bool:
        """Whether a fire has lain between the thresholds for too long.

        To end it there takes away the hysteresis. So the next fire needs as much more, until the
        signal has been under both thresholds.
        """
        size = abs(counts - self._zero_counts)
        if size < self._off_counts:
            self._needed_counts = self._on_counts
        is_between = self.pole and self._off_counts <= size < self._on_counts
        self._between_ms = self._between_ms + SAMPLE_MS if is_between else 0
        if self._between_ms < _STEEL_BETWEEN_MS:
            return False
        self._needed_counts = 2 * self._on_counts - self._off_counts
        return True

    def _change_to(self, pole: int) -> int:
        self.pole = pole
        self._last_seen = pole
        return MAGNET_FOUND if pole else MAGNET_LOST

    def _find_calm_range(self) -> None:
        if self._between_ms or self._needed_counts != self._on_counts or self.health.is_counting:
            return
        held_counts = self._on_counts if self._senses_steel else self._off_counts
        lowest = LOWEST_COUNTS
        highest = HIGHEST_COUNTS
        if self.pole == NORTH:
            lowest = self._zero_counts + held_counts
        elif self.pole == SOUTH:
            highest = self._zero_counts - held_counts
        elif not self._ignores_magnets:
            lowest = self._zero_counts - self._on_counts + 1
            highest = self._zero_counts + self._on_counts - 1
        self._calm_from = max(lowest, LOWEST_COUNTS)
        self._calm_to = min(highest, HIGHEST_COUNTS)
