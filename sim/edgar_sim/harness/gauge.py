"""Hold what a target measures of time and heap against the firmware's promises."""

import math
from bisect import bisect_right
from collections.abc import Mapping

import numpy as np

from edgar_firmware.play import SAMPLE_MS
from edgar_firmware.play.health import HIGHEST_COUNTS, LOWEST_COUNTS
from edgar_sim.harness.probe import Probe
from edgar_sim.physics.sensor import Counts

FLAME_DEADLINE_MS = 5.0

_JITTER_MS = 0.5  # by which a sample may be late
_HARMLESS_GROWTH_BYTES = 255  # a few objects that are made on first use
_BLIND_MS = 2000  # for how long he may distrust a sensor that has failed
_SETTLE_MS = 10  # from the end of a pause to steady sampling
_PLAY_EVENTS = ("magnet_", "flame_", "sound_")


class Gauge:
    """Sets the probe's `timing`, and warns of the worst miss of each kind.

    A target whose signal is less than exact gives a `margin` on the threshold, as a share of it.
    """

    def __init__(
        self,
        probe: Probe,
        settings: Mapping[str, int | None],
        flame_deadline_ms: float = FLAME_DEADLINE_MS,
        margin: float = 0,
    ) -> None:
        self.thresholds_hold_until_ms = math.inf
        self._probe = probe
        self._flame_deadline_ms = flame_deadline_ms
        self._zero_counts = settings["zero_counts"] or 0
        self._on_counts = (settings["on_counts"] or 0) * (1 + margin)
        self._crossings_ms: list[int] = []  # out over the threshold, back, out again, ...
        self._excused: list[tuple[float, float]] = []
        self._blind_until_ms = 0
        self._grown_at_ms: float | None = None

    def hear(self, counts: Counts, from_ms: int) -> None:
        """The signal, one value a millisecond."""
        sound = (counts >= LOWEST_COUNTS) & (counts <= HIGHEST_COUNTS)
        beyond = sound & (np.abs(counts.astype(int) - self._zero_counts) >= self._on_counts)
        was_beyond = len(self._crossings_ms) % 2
        self._crossings_ms += (from_ms + np.diff(beyond, prepend=was_beyond).nonzero()[0]).tolist()
        if len(bad := np.flatnonzero(~sound)):
            self._blind_until_ms = from_ms + int(bad[-1]) + _BLIND_MS
            self.excuse(from_ms + int(bad[0]), self._blind_until_ms)

    def distrusts_sensor(self, now_ms: float) -> bool:
        return now_ms < self._blind_until_ms

    def beyond_since_ms(self, t_ms: float) -> int | None:
        """When the signal passed the threshold, if it is beyond it at this time."""
        index = bisect_right(self._crossings_ms, t_ms)
        return self._crossings_ms[index - 1] if index % 2 else None

    def _last_magnet_ms(self, t_ms: float) -> int | None:
        """When the last magnet came. A slow dragon may report it only after it has gone."""
        crossings_ms = self._crossings_ms
        index = bisect_right(crossings_ms, t_ms)
        if index % 2:
            return crossings_ms[index - 1]
        passes_ms = (crossings_ms[at : at + 2] for at in range(index - 2, -1, -2))
        return next((came for came, left in passes_ms if left - came >= 2 * SAMPLE_MS), None)

    def excuse(self, from_ms: float, to_ms: float) -> None:
        """He owes no flame in this time: he boots, sleeps, or distrusts his sensor."""
        self._excused.append((from_ms, to_ms))

    def _is_excused(self, from_ms: float, to_ms: float) -> bool:
        return any(a <= to_ms and from_ms - _SETTLE_MS <= b for a, b in reversed(self._excused))

    def gap(self, from_ms: float, gap_ms: float, period_ms: float = SAMPLE_MS) -> None:
        """The time from one sample to the next, while the timer ran."""
        probe, gap_ms = self._probe, round(gap_ms, 2)
        if gap_ms > (probe.timing.worst_gap_ms or 0) and not self._was_learning(from_ms):
            probe.timing = probe.timing._replace(worst_gap_ms=gap_ms)
            if gap_ms > period_ms + _JITTER_MS:
                warn_of_gap(probe, from_ms, gap_ms, period_ms)

    def _was_learning(self, t_ms: float) -> bool:
        """A lesson may hold a sample up by a millisecond, and he owes no flame in it."""
        marks = ("ready", "learning", "learned", "magnet_found")
        earlier = (e.event for e in reversed(self._probe.events) if e.t_ms <= t_ms)
        return next((event for event in earlier if event in marks), "") == "learning"

    def heap(self, t_ms: float, growth_bytes: int) -> None:
        """What is reachable now, less what was at `ready`. Only what stays draws a warning."""
        probe = self._probe
        probe.timing = probe.timing._replace(heap_growth_bytes=max(growth_bytes, 0))
        if growth_bytes <= _HARMLESS_GROWTH_BYTES:
            self._grown_at_ms = None
            probe.withdraw("heap")
            return
        self._grown_at_ms = self._grown_at_ms or t_ms
        message = (
            f"the heap had begun to grow by {self._grown_at_ms:.0f} ms, and at {t_ms:.0f} ms "
            f"holds {growth_bytes} bytes more than at ready; look for a list that only grows"
        )
        probe.warn(self._grown_at_ms, "heap", message)

    def time_flames(self, lags_ms: Mapping[float, float] | None = None) -> None:
        """Time each flame that a magnet lit from dark. `lags_ms` add to it, by its time."""
        quiet_since_ms = -math.inf  # the last flame or other business ended then
        crossed_ms = lit_ms = None
        delays_ms = []
        for t_ms, event in self._probe.timeline():
            if event == "learned" or t_ms > self.thresholds_hold_until_ms:
                break
            if event == "flame_on":
                lit_ms = t_ms
            elif event == "magnet_found" and crossed_ms is None:  # on the rig, after its flame
                since_ms = self._last_magnet_ms(t_ms - 1)
                crossed_ms = since_ms if since_ms and since_ms > quiet_since_ms else None
            elif event == "flame_off" or not event.startswith(_PLAY_EVENTS):
                quiet_since_ms = t_ms + _SETTLE_MS * (event != "flame_off")
                crossed_ms, lit_ms = None, None if event == "flame_off" else lit_ms
            if crossed_ms is not None and lit_ms is not None:
                if crossed_ms <= lit_ms and not self._is_excused(crossed_ms, lit_ms):
                    lag_ms = (lags_ms or {}).get(lit_ms, 0)
                    delays_ms.append((round(lit_ms + lag_ms - crossed_ms, 2), lit_ms, crossed_ms))
                crossed_ms = None
        if delays_ms:
            self._judge_flame(*max(delays_ms))

    def _judge_flame(self, delay_ms: float, lit_ms: float, crossed_ms: int) -> None:
        self._probe.timing = self._probe.timing._replace(worst_flame_ms=delay_ms)
        if delay_ms > self._flame_deadline_ms:
            message = (
                f"the flame came {delay_ms:.1f} ms after the signal passed the threshold at "
                f"{crossed_ms} ms; the deadline is {self._flame_deadline_ms:g} ms"
            )
            self._probe.warn(lit_ms, "deadline", message, "flame")


def warn_of_gap(probe: Probe, from_ms: float, gap_ms: float, period_ms: float) -> None:
    message = (
        f"after the sample at {from_ms:.0f} ms there was none for {gap_ms:.1f} ms; "
        f"the deadline is {period_ms + _JITTER_MS:g} ms"
    )
    probe.warn(from_ms, "deadline", message, "gap")
