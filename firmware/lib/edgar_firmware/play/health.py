"""Detect a faulty sensor and a low battery."""

from edgar_firmware import const
from edgar_firmware.events import SENSOR_FAULT, SENSOR_OK
from edgar_firmware.play import SAMPLE_MS

# 0.1 V and 3.2 V. A sensor that a strong magnet saturates stays between them.
LOWEST_COUNTS = 124
HIGHEST_COUNTS = 3971

_BLIND_AFTER_MS = const(100)
_FAULT_AFTER_MS = const(400)
_RECOVER_AFTER_MS = const(400)
# A dropout is forgiven once. Another one this soon is a loose contact, which has to work for longer
# before it is trusted again. Anything shorter than a dropout is a glitch.
_DROPOUT_MS = const(6)
_REMEMBER_DROPOUT_MS = const(10_000)
_RECOVER_LOOSE_AFTER_MS = const(1500)
# A bad reading outweighs so many good ones. So the dropouts of a loose contact add up to a fault,
# and a rare glitch does not.
_BAD_WEIGHT = const(8)
_BLIND_SCORE = _BAD_WEIGHT * _BLIND_AFTER_MS // SAMPLE_MS
_FAULT_SCORE = _BAD_WEIGHT * _FAULT_AFTER_MS // SAMPLE_MS

LOW_MV = 2000
_LOW_WITH_AMPLIFIER_MV = const(2200)  # it needs 2.0 V, and the warning must still be heard
_RECOVERY_MV = const(200)  # tired cells come back by this much when they rest
_LOW_FOR_MS = const(2000)  # the flame and the piezo make tired cells sag for a moment
_READ_EVERY_MS = const(200)
_READ_LOW_EVERY_MS = const(16)  # often enough to see the voltage recover between two sags


def is_plausible(counts: int) -> bool:
    return LOWEST_COUNTS <= counts <= HIGHEST_COUNTS


class SensorHealth:
    """`blind`: readings are ignored. `faulty`: the fault has lasted, and has been reported."""

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self.blind = False
        self.faulty = False
        self.trusts_reading = True  # the last one
        self.is_counting = False  # otherwise a plausible reading changes nothing
        self._is_loose = False
        self._score = 0  # rises with bad readings, and sinks with good ones
        self._good_for_ms = 0
        self._bad_for_ms = 0
        self._forget_in_ms = 0  # the last dropout
        self._held_for_ms = 0  # between the last two dropouts

    def feed(self, counts: int) -> int:
        """Returns SENSOR_FAULT, SENSOR_OK or 0."""
        is_good = LOWEST_COUNTS <= counts <= HIGHEST_COUNTS
        if is_good and not self.is_counting:
            return 0
        event = self._count_good() if is_good else self._count_bad()
        self.trusts_reading = is_good and not self.blind
        self.is_counting = self.blind or self._score > 0 or self._forget_in_ms > 0
        return event

    def _count_bad(self) -> int:
        self._good_for_ms = 0
        self._score = min(self._score + _BAD_WEIGHT, _FAULT_SCORE)
        self._bad_for_ms = min(self._bad_for_ms + SAMPLE_MS, _FAULT_AFTER_MS)
        if not self.blind and (self._bad_for_ms >= _DROPOUT_MS or self._score >= _BLIND_SCORE):
            self._is_loose = self._forget_in_ms > 0
            self._held_for_ms = _REMEMBER_DROPOUT_MS - self._forget_in_ms
            self.blind = self._is_loose or self._score >= _BLIND_SCORE
        if not self.faulty and (self._score == _FAULT_SCORE or self._is_loose):
            self.faulty = True
            return SENSOR_FAULT
        return 0

    def _count_good(self) -> int:
        self._good_for_ms += SAMPLE_MS
        if self._bad_for_ms >= _DROPOUT_MS:
            self._forget_in_ms = _REMEMBER_DROPOUT_MS
        self._bad_for_ms = 0
        self._score = max(self._score - 1, 0)
        if not self.blind:
            self._forget_in_ms = max(self._forget_in_ms - SAMPLE_MS, 0)
        elif self._has_recovered():
            was_reported = self.faulty
            may_be_loose = self._is_loose or not self.faulty
            good_for_ms = self._good_for_ms
            self.reset()
            if may_be_loose:
                self._forget_in_ms = _REMEMBER_DROPOUT_MS - good_for_ms
            if was_reported:
                return SENSOR_OK
        return 0

    def _has_recovered(self) -> bool:
        if self._is_loose and self._held_for_ms >= _RECOVER_AFTER_MS:
            return self._good_for_ms >= _RECOVER_LOOSE_AFTER_MS
        return self._good_for_ms >= _RECOVER_AFTER_MS or not (self._score or self._is_loose)


class BatteryWatch:
    def __init__(self) -> None:
        self._low_mv = LOW_MV
        self.reset()

    def configure(self, has_amplifier: bool) -> None:
        self._low_mv = _LOW_WITH_AMPLIFIER_MV if has_amplifier else LOW_MV

    def reset(self) -> None:
        self.has_warned = False
        self.next_reading_in_ms = _READ_EVERY_MS
        self._low_for_ms = 0

    def is_low(self, battery_mv: int) -> bool:
        """A negative reading means that the board cannot measure its cells."""
        limit_mv = self._low_mv + _RECOVERY_MV if self.has_warned else self._low_mv
        return 0 <= battery_mv < limit_mv

    def feed(self, battery_mv: int, is_silent: bool) -> bool:
        """Returns True once, when the cells have stayed low. A long roar alone does not count."""
        if self.has_warned or not self.is_low(battery_mv):
            self.next_reading_in_ms = _READ_EVERY_MS
            self._low_for_ms = 0
            return False
        self.has_warned = is_silent and self._low_for_ms >= _LOW_FOR_MS
        self.next_reading_in_ms = _READ_LOW_EVERY_MS
        self._low_for_ms += _READ_LOW_EVERY_MS
        return self.has_warned
