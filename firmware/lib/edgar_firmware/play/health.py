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
# A bad sample outweighs so many good ones. So the dropouts of a loose contact add up to a fault,
# and a rare glitch does not.
_BAD_WEIGHT = const(8)
_BLIND_SCORE = _BAD_WEIGHT * _BLIND_AFTER_MS // SAMPLE_MS
_FAULT_SCORE = _BAD_WEIGHT * _FAULT_AFTER_MS // SAMPLE_MS

LOW_MV = 2000
_RECOVERED_MV = const(2200)  # tired cells come back a little when they rest
_LOW_FOR_MS = const(2000)  # the flame and the piezo make tired cells sag for a moment
_READ_EVERY_MS = const(200)
_READ_LOW_EVERY_MS = const(16)  # often enough to see the voltage recover between two sags


class SensorHealth:
    """`blind`: samples are ignored. `faulty`: the fault has lasted, and has been reported."""

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self.blind = self.faulty = self._loose = False
        self.wants_good_samples = False  # to heal, or to forget a dropout
        self._bad_sample_score = self._good_for_ms = self._bad_for_ms = 0
        self._forget_in_ms = self._held_for_ms = 0

    def feed_bad(self) -> int:
        """Count an out-of-range sample. Returns SENSOR_FAULT or 0."""
        self.wants_good_samples = True
        self._good_for_ms = 0
        self._bad_sample_score = score = min(self._bad_sample_score + _BAD_WEIGHT, _FAULT_SCORE)
        self._bad_for_ms = min(self._bad_for_ms + SAMPLE_MS, _FAULT_AFTER_MS)
        if not self.blind and (self._bad_for_ms >= _DROPOUT_MS or score >= _BLIND_SCORE):
            self._loose = self._forget_in_ms > 0
            self._held_for_ms = _REMEMBER_DROPOUT_MS - self._forget_in_ms
            self.blind = self._loose or score >= _BLIND_SCORE
        if self.faulty or not (score == _FAULT_SCORE or self._loose):
            return 0
        self.faulty = True
        return SENSOR_FAULT

    def feed_good(self) -> int:
        """Count a plausible sample. Returns SENSOR_OK or 0."""
        self._good_for_ms += SAMPLE_MS
        if self._bad_for_ms >= _DROPOUT_MS:
            self._forget_in_ms = _REMEMBER_DROPOUT_MS
        self._bad_for_ms = 0
        self._bad_sample_score = max(self._bad_sample_score - 1, 0)
        if not self.blind:
            self._forget_in_ms = max(self._forget_in_ms - SAMPLE_MS, 0)
            self.wants_good_samples = self._bad_sample_score > 0 or self._forget_in_ms > 0
        elif self._has_recovered():
            was_reported, may_be_loose = self.faulty, self._loose or not self.faulty
            good_for_ms = self._good_for_ms
            self.reset()
            if may_be_loose:
                self._forget_in_ms = _REMEMBER_DROPOUT_MS - good_for_ms
                self.wants_good_samples = True
            if was_reported:
                return SENSOR_OK
        return 0

    def _has_recovered(self) -> bool:
        if self._loose and self._held_for_ms >= _RECOVER_AFTER_MS:
            return self._good_for_ms >= _RECOVER_LOOSE_AFTER_MS
        return self._good_for_ms >= _RECOVER_AFTER_MS or not (self._bad_sample_score or self._loose)


class BatteryWatch:
    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self.low = self.still_low = False
        self.next_reading_in_ms = _READ_EVERY_MS
        self._under_ms = 0

    def feed(self, battery_mv: int) -> bool:
        """Returns True once, when the battery has stayed low. A negative reading is ignored."""
        self.still_low = self.low and battery_mv < _RECOVERED_MV
        if battery_mv >= LOW_MV or battery_mv < 0 or self.low:
            self.next_reading_in_ms = _READ_EVERY_MS
            self._under_ms = 0
            return False
        self.low = self._under_ms >= _LOW_FOR_MS
        self.next_reading_in_ms = _READ_LOW_EVERY_MS
        self._under_ms += _READ_LOW_EVERY_MS
        return self.low
