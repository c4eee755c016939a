"""Turn the edges that the rig saw on one input into levels, or into duty and frequency."""

import math
from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

from edgar_hardware.rp2040 import FULL_DUTY
from edgar_rig.spec import CARRIER_GONE_MS
from edgar_sim.harness.audio import CLIP_DUTY

_GAP_MS = 5.0  # a wave has ended after this long without an edge; the lowest note is 260 Hz
_WINDOW_MS = 3.0  # whole periods are averaged over this time, to smooth interrupt jitter
_REPEAT_MS = 0.15
_FAINTEST_DUTY = 1 / FULL_DUTY
_SAME_WITHIN = 0.02
LOOK_AHEAD_MS = _WINDOW_MS + 2 * _GAP_MS  # the state at a given time is known this much later


class Change(NamedTuple):
    t_ms: float
    duty: float
    hz: float  # 0 for a steady level


class Line:
    """A plain logic level. One thread may add edges while another takes changes."""

    def __init__(self) -> None:
        self._changes: deque[Change] = deque()
        self._last = Change(0, 0, 0)

    def edge(self, t_ms: float, level: int) -> None:
        self._change(t_ms, level, 0)

    def carrier(self, t_ms: float, present: bool) -> None:
        """The rig has found a clip's carrier, or has missed it for some time."""

    def quiet_until(self, t_ms: float) -> None:
        """There has been no further edge up to this time."""

    def take_changes(self, before_ms: float = math.inf) -> Iterator[Change]:
        while self._changes and self._changes[0].t_ms < before_ms:
            yield self._changes.popleft()

    def _change(self, t_ms: float, duty: float, hz: float) -> None:
        pairs = ((duty, self._last.duty), (hz, self._last.hz))
        if not all(math.isclose(*pair, rel_tol=_SAME_WITHIN) for pair in pairs):
            self._last = Change(t_ms, duty, hz)
            self._changes.append(self._last)


class PwmLine(Line):
    """A PWM input. A wave lasts from its first pulse until the next pulse is overdue."""

    def __init__(self) -> None:
        super().__init__()
        self._level = 0
        self._edge_ms = -math.inf
        self._rises_ms: list[float] = []  # in this window
        self._high_ms = 0.0  # in this window's whole periods
        self._period_ms = 0.0
        self._has_carrier = False

    def carrier(self, t_ms: float, present: bool) -> None:
        if present:
            began_ms = self._rises_ms[0] if self._rises_ms and not self._last.hz else t_ms
            self._change(began_ms, CLIP_DUTY, 0)
        else:
            self._change(t_ms - CARRIER_GONE_MS, 0, 0)
        self._has_carrier = present
        self._rises_ms.clear()
        self._level, self._period_ms, self._high_ms = 0, 0, 0

    def edge(self, t_ms: float, level: int) -> None:
        if self._has_carrier:  # MicroPython serves a masked pin along with the others
            return
        self.quiet_until(t_ms)
        if level == self._level:  # a pulse that was over before the interrupt read the pin
            if t_ms - self._edge_ms < _REPEAT_MS:  # its second edge may interrupt once more
                return
            self._follow(t_ms, 1 - level)
        self._follow(t_ms, level)

    def quiet_until(self, t_ms: float) -> None:
        if not self._rises_ms or t_ms - self._edge_ms <= _GAP_MS:
            return
        if not self._last.hz:  # else the last, short window would add nothing but jitter
            self._close_window()
        rise_ms = self._rises_ms[-1]
        self._rises_ms.clear()
        if self._level or not self._period_ms:
            self._change(rise_ms, 1, 0)
        if not self._level:
            self._change(max(rise_ms + self._period_ms, self._edge_ms), 0, 0)
        self._period_ms = self._high_ms = 0

    def _follow(self, t_ms: float, level: int) -> None:
        rises_ms = self._rises_ms
        if level and rises_ms:
            self._high_ms += self._edge_ms - rises_ms[-1]
            self._period_ms = t_ms - rises_ms[-1]
        if level or not rises_ms:  # a steady level that falls may be going over into a wave
            rises_ms.append(t_ms)
        self._level, self._edge_ms = level, t_ms
        if rises_ms[-1] - rises_ms[0] >= _WINDOW_MS:
            self._close_window()

    def _close_window(self) -> None:
        rises_ms = self._rises_ms
        if span_ms := rises_ms[-1] - rises_ms[0]:
            duty = max(self._high_ms / span_ms, _FAINTEST_DUTY)
            self._change(rises_ms[0], duty, 1000 * (len(rises_ms) - 1) / span_ms)
        self._high_ms = 0
        del rises_ms[:-1]
