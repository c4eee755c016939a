"""Time any firmware by its readings of the sensor and by its flame, against the deadlines."""

import math
from collections import defaultdict
from typing import Literal

from edgar_sim.harness.findings import Miss
from edgar_sim.harness.magnets import Magnets
from edgar_sim.harness.probe import ANSWER_WITHIN_MS, Probe
from edgar_sim.harness.spans import Spans
from edgar_sim.harness.target import Conditions

GAP_DEADLINE_MS = 6.0
FLAME_DEADLINE_MS = 15.0
COLLECTION, FLASH_WRITE = "a garbage collection", "a flash write"

_BOOT_MS = 500  # for firmware that logs no `ready`
_BLIND_FROM_MS = 12  # so long a gap between readings can hide a fast pass
_SETTLE_MS = 10  # from the end of a boot until a flame is owed
_WAKING_MS = 20  # from the end of a lightsleep to steady readings
_FALLING_ASLEEP_MS = 100  # from the event `sleep` to the first lightsleep
_MAY_MOVE_THRESHOLDS = (b"=", b"defaults", b"inject")
_LEAST_BUS_SHARE = 0.3  # of a miss; a sensor on a bus makes short transfers all the time


class Gauge:
    """A target tells it what happens, and calls `judge` whenever its probe is up to date.

    It warns of the worst miss of each deadline, and sets the probe's `timing` if the target
    `measures`. A target whose signal is less than exact gives a `margin` on the threshold, as a
    share of it, and one that sees the flame late gives `pin_lag_ms`.
    """

    def __init__(
        self,
        probe: Probe,
        conditions: Conditions,
        *,
        measures: bool = True,
        margin: float = 0,
        pin_lag_ms: float = 0,
    ) -> None:
        rules, settings = conditions.rules, conditions.all_settings
        self.is_edgar = conditions.firmware.is_edgar
        by_default = self.is_edgar or rules.strict
        gap_ms = rules.gap_ms or (GAP_DEADLINE_MS if by_default else math.inf)
        flame_ms = rules.flame_ms or (FLAME_DEADLINE_MS if by_default else math.inf)
        self.deadlines_ms = {"gap": gap_ms, "flame": flame_ms + pin_lag_ms}
        on_counts = (settings["on_counts"] or 0) * (1 + margin)
        self.magnets = Magnets(settings["zero_counts"] or 0, on_counts)
        self.flame_lags_ms: dict[float, float] = {}  # to add to a flame, by its time
        self._probe = probe
        self._measures = measures
        self._worst_ms = {"gap": 0.0, "flame": 0.0}
        self._pauses = Spans()  # boots, lessons, and what the test has asked for
        self._paused_since_ms = math.inf  # finite in a boot or a lesson
        self._pressed_since_ms = math.inf
        self._is_learning = False
        self._naps = Spans()
        self._activities: dict[str, Spans] = defaultdict(Spans)
        self._read_ms = math.inf  # infinite while no next reading is owed
        self._usual_gap_ms = 0.0 if measures else min(gap_ms, _BLIND_FROM_MS)  # it tells nothing
        self._gaps_ms: list[tuple[float, float]] = []
        self._dark_since_ms = -math.inf
        self._thresholds_known_until_ms = math.inf

    def boots(self, t_ms: float) -> None:
        self.no_reading_is_owed()
        if self.is_edgar:
            self._paused_since_ms = min(self._paused_since_ms, t_ms)
        else:
            self.pause(t_ms, t_ms + _BOOT_MS)

    def pause(self, from_ms: float, to_ms: float) -> None:
        """The firmware owes nothing in this time."""
        self._pauses.add(from_ms, to_ms)

    def asked(self, t_ms: float, typed: bytes = b"") -> None:
        """The test has typed, or set a pin: loading, storing or a restart may follow."""
        self._probe.asked_ms = t_ms
        self.pause(t_ms, t_ms + ANSWER_WITHIN_MS)
        if any(word in typed for word in _MAY_MOVE_THRESHOLDS):
            self._forget_thresholds(t_ms)

    def press(self, t_ms: float, down: bool) -> None:
        """The BOOTSEL button, which may store a volume or begin a lesson."""
        self.pause(min(self._pressed_since_ms, t_ms), t_ms + ANSWER_WITHIN_MS)
        self._pressed_since_ms = t_ms if down else math.inf

    def naps(self, from_ms: float, to_ms: float) -> None:
        """The chip is in lightsleep."""
        self._read_ms = math.inf
        self._naps.add(from_ms, to_ms + _WAKING_MS)

    def busy(self, activity: str, from_ms: float, to_ms: float) -> None:
        """Something that may be the cause of a miss."""
        self._activities[activity].add(from_ms, to_ms)

    def reading(self, t_ms: float) -> None:
        if t_ms - self._read_ms > self._usual_gap_ms:
            self._gaps_ms.append((self._read_ms, t_ms))
            if t_ms - self._read_ms > _BLIND_FROM_MS:
                self._probe.blind_spans_ms.append((self._read_ms, t_ms))
        self._read_ms = t_ms

    def part_was_read(self, t_ms: float | None) -> None:
        """A simulated part that feels the field. None if it is unplugged, and so owed nothing."""
        if t_ms is None:
            self.no_reading_is_owed()
        else:
            self.reading(t_ms)

    def no_reading_is_owed(self) -> None:
        self._read_ms = math.inf

    def gap(self, from_ms: float, to_ms: float) -> None:
        """For a target that is told of its worst gap, and not of each reading."""
        self._gaps_ms.append((from_ms, to_ms))

    def is_paused(self, from_ms: float, to_ms: float) -> bool:
        since_ms = min(self._paused_since_ms, self._pressed_since_ms)
        return to_ms >= since_ms or self._pauses.touches(from_ms, to_ms)

    def judge(self, now_ms: float) -> None:
        if events := self._probe.unjudged:
            for t_ms, event in sorted(events, key=lambda event: event.t_ms):
                self._follow(t_ms, event)
            events.clear()
        if now_ms - self._read_ms > self.deadlines_ms["gap"]:  # it may be hanging
            self._gaps_ms.append((self._read_ms, now_ms))
        for from_ms, to_ms in self._gaps_ms:
            self._time("gap", from_ms, to_ms)
        self._gaps_ms.clear()

    def _follow(self, t_ms: float, event: str) -> None:
        match event:
            case "flame_on":
                self._time_flame(t_ms)
            case "flame_off":
                self._dark_since_ms = t_ms
            case "ready":
                self._end_pause(t_ms - 1, 0)  # a reading in this very millisecond counts
                self._dark_since_ms = t_ms + _SETTLE_MS
            case "sleep":
                self._naps.add(t_ms, t_ms + _FALLING_ASLEEP_MS)
            case "learning":
                self._paused_since_ms = min(self._paused_since_ms, t_ms)
                self._is_learning = True
            case "learned":
                self._end_pause(t_ms, ANSWER_WITHIN_MS)
                self._forget_thresholds(t_ms)
            case "magnet_found" if self._is_learning:
                self._end_pause(t_ms, ANSWER_WITHIN_MS)
            case "readings_lost":
                message = (
                    f"readings were lost at {self._probe.moment(t_ms)}, since the firmware's loop "
                    "fell too far behind them; look for slow code"
                )
                self._probe.warn(t_ms, "deadline", message, "lost")

    def _end_pause(self, t_ms: float, after_ms: float) -> None:
        self.pause(min(self._paused_since_ms, t_ms), t_ms + after_ms)
        self._paused_since_ms, self._is_learning = math.inf, False

    def _forget_thresholds(self, t_ms: float) -> None:
        self._thresholds_known_until_ms = min(self._thresholds_known_until_ms, t_ms)

    def _time_flame(self, lit_ms: float) -> None:
        came_ms = self.magnets.take_last(lit_ms)
        if came_ms is None or came_ms <= self._dark_since_ms:  # no magnet has lit it from dark
            return
        is_known = lit_ms <= self._thresholds_known_until_ms
        if is_known and not self.magnets.sensor_faults.touches(came_ms, lit_ms):
            self._time("flame", came_ms, lit_ms + self.flame_lags_ms.get(lit_ms, 0))

    def _time(self, what: Literal["gap", "flame"], from_ms: float, to_ms: float) -> None:
        took_ms = round(to_ms - from_ms, 2)
        is_worst, is_late = took_ms > self._worst_ms[what], took_ms > self.deadlines_ms[what]
        if not (is_worst or is_late):
            return
        if self.is_paused(from_ms, to_ms) or self._naps.touches(from_ms, to_ms):
            return
        miss = Miss(from_ms, to_ms, what, self._cause(from_ms, to_ms))
        if is_late:
            self._probe.missed(miss)
        if is_worst:
            self._worst_ms[what] = took_ms
        if is_worst and is_late:
            self._warn(miss)
        if self._measures:
            self._probe.timing = self._probe.timing._replace(
                worst_gap_ms=self._worst_ms["gap"] or None,
                worst_flame_ms=self._worst_ms["flame"] or None,
            )

    def _cause(self, from_ms: float, to_ms: float) -> str:
        causes = []
        for activity, spans in self._activities.items():
            is_long = spans.overlap_ms(from_ms, to_ms) >= _LEAST_BUS_SHARE * (to_ms - from_ms)
            if is_long or (activity in (COLLECTION, FLASH_WRITE) and spans.touches(from_ms, to_ms)):
                causes.append(activity)
        return " and ".join(causes)

    def _warn(self, miss: Miss) -> None:
        from_ms, to_ms, what, cause = miss
        began, took = self._probe.moment(from_ms), f"{to_ms - from_ms:.1f} ms"
        if what == "gap":
            message = f"after the reading at {began} there was none for {took}"
        else:
            message = f"the flame came {took} after the signal passed the threshold at {began}"
        if cause:
            message += f", because of {cause}"
        message += f"; the deadline is {self.deadlines_ms[what]:g} ms"
        self._probe.warn(from_ms if what == "gap" else to_ms, "deadline", message, what)
