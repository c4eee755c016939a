"""Tell from the dragon's pins alone whether he has restarted, and whether he may be asleep."""

import math
from bisect import bisect_right

from edgar_firmware.play.voice import GREETING, NOTE_MS
from edgar_host.testing.targets.rig.lines import Change
from edgar_sim.harness.audio import CLIP_DUTY

_NOTES = 4  # of a greeting, by which it is known
_SAME_WITHIN = 0.04
_GREETING_CLIP_MS = 214
_SHORTEST_IDLE_MS = 1900  # the rig cannot ask for his `idle_s`, and has users store 2
_SHORTEST_BOOT_MS = 150


class VitalSigns:
    """From one switch-on. Times are the rig's, which include the pauses of a test."""

    def __init__(self, on_ms: float) -> None:
        self.on_magnet = False
        self.greeted_ms: float | None = None
        self._active_ms = on_ms
        self._sounds = [Change(on_ms, 0, 0)]
        self._onsets_ms: list[float] = []  # of tunes that are not yet known
        self._greeting: list[float] = list(GREETING[:_NOTES])
        self._clip_from_ms: float | None = None  # while one plays that no magnet has caused
        self._greeting_clip_ms: float = _GREETING_CLIP_MS
        self._clip_again_ms: float | None = None

    def see(self, line: str, change: Change) -> None:
        if line == "sound":
            if change.duty and not self._sounds[-1].duty:
                self._onsets_ms.append(change.t_ms)
                self.greeted_ms = self.greeted_ms or change.t_ms
            self._time_clip(change)
            self._sounds.append(change)
        elif line == "test point":
            self._clip_from_ms = None
            self.on_magnet, self._active_ms = bool(change.duty), change.t_ms

    def _time_clip(self, change: Change) -> None:
        """A clip has no pitch that the rig could hear, so his greeting is known by its length."""
        from_ms, self._clip_from_ms = self._clip_from_ms, None
        if change[1:] == (CLIP_DUTY, 0) and not self._sounds[-1].duty:
            if self.could_have_booted(change.t_ms) and not self.on_magnet:
                self._clip_from_ms = change.t_ms
        elif from_ms is not None and not change.duty:
            if from_ms == self.greeted_ms:
                self._greeting_clip_ms = change.t_ms - from_ms
            elif _is_same(change.t_ms - from_ms, self._greeting_clip_ms):
                self._clip_again_ms = from_ms

    def may_be_greeting(self) -> bool:
        """A sound has begun that no magnet explains, and it is too early to tell what it is."""
        return any(
            onset_ms != self.greeted_ms and self.could_have_booted(onset_ms) and not self.on_magnet
            for onset_ms in (*self._onsets_ms, *filter(None, [self._clip_from_ms]))
        )

    def may_sleep(self, t_ms: float) -> bool:
        """No pin shows it."""
        return t_ms - self._active_ms >= _SHORTEST_IDLE_MS

    def could_have_booted(self, t_ms: float) -> bool:
        """Since the test point last changed."""
        return t_ms - self._active_ms >= _SHORTEST_BOOT_MS

    def greeted_again_ms(self, now_ms: float) -> float | None:
        """A fork's own greeting is learnt, unless a magnet has cut it short."""
        while self._onsets_ms and self._onsets_ms[0] + _NOTES * NOTE_MS <= now_ms:
            onset_ms = self._onsets_ms.pop(0)
            tune = [self._hz(onset_ms + (note + 0.5) * NOTE_MS) for note in range(_NOTES)]
            if onset_ms == self.greeted_ms:
                is_tune = not _is_same(min(tune), max(tune))
                if is_tune and self._active_ms < onset_ms and not self.on_magnet:
                    self._greeting = tune
            elif all(map(_is_same, tune, self._greeting)):
                return onset_ms
        if not self._onsets_ms:
            del self._sounds[:-1]
        return self._clip_again_ms

    def _hz(self, t_ms: float) -> float:
        return self._sounds[bisect_right(self._sounds, t_ms, key=lambda each: each.t_ms) - 1].hz


def _is_same(a: float, b: float) -> bool:
    return math.isclose(a, b, rel_tol=_SAME_WITHIN)
