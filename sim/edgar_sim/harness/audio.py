"""What a listener would hear, before a piezo or a speaker colours it."""

from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from operator import itemgetter

import numpy as np

from edgar_hardware.errors import InputError
from edgar_sim.physics.field import Floats

RATE_HZ = 44_100
HIGHEST_AUDIBLE_HZ = 20_000
CLIP_DUTY = 0.5  # a whole clip is recorded as one change to this; as a sound, with 0 Hz

_GAIN = 24_000 / 32_768  # of a pin's whole swing
_STEADY_MS = 40  # a level that lasts this long has died away, as behind a coupling capacitor
_MOST_LEVELS = 10_000_000

Tone = tuple[float, float, float]  # t_ms, duty, hz


class Levels:
    """A sampled signal. Each level holds until the next, and a pin's whole swing is 1."""

    def __init__(self) -> None:
        self._times_ms = array("d", [0])
        self._levels = array("f", [0])
        self._is_whole = True

    def add(self, times_ms: Iterable[float], levels: Iterable[float]) -> None:
        self._is_whole = len(self._levels) < _MOST_LEVELS
        if self._is_whole:
            self._times_ms.extend(times_ms)
            self._levels.extend(levels)

    def hold(self, t_ms: float, level: float) -> None:
        if level != self._levels[-1]:
            self.add([max(t_ms, self._times_ms[-1])], [level])

    def forget_before(self, t_ms: float) -> None:
        """For a run without an end. What comes from `t_ms` on can still be heard."""
        first = max(bisect_right(self._times_ms, t_ms - _STEADY_MS) - 1, 0)
        del self._times_ms[:first], self._levels[:first]

    def is_silent_from(self, t_ms: float) -> bool:
        return self._times_ms[-1] <= t_ms - _STEADY_MS

    def heard(self, edges_ms: Floats) -> Floats:
        """The mean between each two edges, less what is steady."""
        if not self._is_whole:
            raise InputError(
                f"audio: only the first {_MOST_LEVELS:,} samples were kept; use a shorter run"
            )
        first = max(bisect_right(self._times_ms, edges_ms[0] - _STEADY_MS) - 1, 0)
        last = bisect_left(self._times_ms, edges_ms[-1])
        times_ms = np.append(self._times_ms[first:last], edges_ms[-1])
        area = np.append(0, np.cumsum(np.diff(times_ms) * self._levels[first:last]))
        now = np.interp(edges_ms, times_ms, area)
        steady = (now - np.interp(edges_ms - _STEADY_MS, times_ms, area)) / _STEADY_MS
        return np.asarray(np.diff(now) / np.diff(edges_ms) - steady[1:])


def seconds_of(
    tones: Sequence[Tone], sampled: Iterable[Levels], duration_ms: float
) -> Iterator[Floats]:
    """The sound from -1 to 1, a second at a time."""
    end = _frame(duration_ms)
    for first in range(0, end, RATE_HZ):
        last = min(first + RATE_HZ, end)
        edges_ms = np.linspace(first * 1000 / RATE_HZ, last * 1000 / RATE_HZ, last - first + 1)
        sound = tones_between(tones, first, last) + sum(each.heard(edges_ms) for each in sampled)
        yield np.clip(sound * _GAIN, -1, 1)


def _frame(t_ms: float, rate_hz: int = RATE_HZ) -> int:
    return round(t_ms * rate_hz / 1000)


def tones_between(tones: Sequence[Tone], first: int, last: int, rate_hz: int = RATE_HZ) -> Floats:
    """From the frame `first` up to `last`."""
    sound = np.zeros(last - first)
    earlier = bisect_left(tones, first * 1000 / rate_hz, key=itemgetter(0))
    for index in range(max(earlier - 1, 0), len(tones)):
        t_ms, duty, hz = tones[index]
        if (began := _frame(t_ms, rate_hz)) >= last:
            break
        ended = _frame(tones[index + 1][0], rate_hz) if index + 1 < len(tones) else last
        start, stop = max(began, first), min(ended, last)
        if start < stop and 0 < hz <= HIGHEST_AUDIBLE_HZ:
            # Each frame is the pin's mean over its span; plain sampling would alias audibly.
            periods = np.arange(start - began, stop - began + 1) * hz / rate_hz
            high_periods = np.floor(periods) * duty + np.minimum(periods % 1, duty)
            sound[start - first : stop - first] = np.diff(high_periods) * rate_hz / hz - duty
    return sound
