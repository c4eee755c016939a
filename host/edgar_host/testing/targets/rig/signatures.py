"""Pick the firmware's signature out of the edges of one input."""

import math
from collections import deque
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from edgar_firmware import LONG_US, SHORT_US, SIGNED_DIGITS
from edgar_host.testing.targets.rig.lines import Change, Line

_EDGES = 4 * SIGNED_DIGITS + 2
_BURST_ENDS_AFTER_MS = 2 * LONG_US / 1000
_MIDDLE_MS = (SHORT_US + LONG_US) / 2000
_DOUBT_MS = 0.03


class Signature(NamedTuple):
    t_ms: float
    build: str | None  # its first digits; None if a bit was neither short nor long


class SignedLine(Line):
    """Keeps the signatures, and passes all other edges on to `line`."""

    def __init__(self, line: Line) -> None:
        self.signatures: deque[Signature] = deque()
        self._line = line
        self._held: list[tuple[float, int]] = []  # t_ms, level
        self._burst_edges = 0
        self._edge_ms = -math.inf

    def edge(self, t_ms: float, level: int) -> None:
        self._end_burst_by(t_ms)
        self._held.append((t_ms, level))
        self._burst_edges, self._edge_ms = self._burst_edges + 1, t_ms
        if self._burst_edges > _EDGES:  # a tone
            self._pass_on()

    def carrier(self, t_ms: float, present: bool) -> None:
        self._pass_on()
        self._line.carrier(t_ms, present)

    def quiet_until(self, t_ms: float) -> None:
        self._end_burst_by(t_ms)
        if not self._held:
            self._line.quiet_until(t_ms)

    def take_changes(self, before_ms: float = math.inf) -> Iterator[Change]:
        return self._line.take_changes(before_ms)

    def _end_burst_by(self, t_ms: float) -> None:
        if t_ms - self._edge_ms <= _BURST_ENDS_AFTER_MS:
            return
        if len(self._held) == _EDGES:
            times_ms = [edge_ms for edge_ms, _ in self._held]
            self.signatures.append(Signature(times_ms[0], _build_of(times_ms[1:])))
            self._held.clear()
        self._pass_on()
        self._burst_edges = 0

    def _pass_on(self) -> None:
        for t_ms, level in self._held:
            self._line.edge(t_ms, level)
        self._held.clear()


def _build_of(edges_ms: list[float]) -> str | None:
    lengths_ms = [later - earlier for earlier, later in pairwise(edges_ms)]
    if any(abs(length_ms - _MIDDLE_MS) < _DOUBT_MS for length_ms in lengths_ms):
        return None
    bits = "".join("1" if length_ms > _MIDDLE_MS else "0" for length_ms in lengths_ms)
    return f"{int(bits, 2):0{SIGNED_DIGITS}x}"
