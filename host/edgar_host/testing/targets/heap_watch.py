"""Watch the emulated chip's heap from outside, from one boot to the next."""

from typing import NamedTuple

from edgar_sim.harness.gauge import COLLECTION, Gauge
from edgar_sim.harness.heap import HeapGauge
from edgar_sim.rp2040.interpreter import Heap

_WEIGH_EVERY_MS = 100
_SWEPT_BYTES = 2048  # only a collection frees so much at once


class _Weighing(NamedTuple):
    t_ms: float
    live_bytes: int
    garbage_bytes: int


class HeapWatch:
    """What is allocated in a pause, as to load a module, does not count. In sleep it does."""

    def __init__(self, heap: Heap, gauge: Gauge, heap_gauge: HeapGauge, now_ms: float) -> None:
        self._heap = heap
        self._gauge = gauge
        self._heap_gauge = heap_gauge
        self._looked_ms = self._weighed_ms = now_ms
        self._used_bytes = 0
        self._last: _Weighing | None = None

    def look(self, now_ms: float) -> None:
        """Call it every few milliseconds."""
        heap, used_bytes = self._heap, self._heap.used_bytes()
        if heap.is_marking() or used_bytes < self._used_bytes - _SWEPT_BYTES:
            self._gauge.busy(COLLECTION, self._looked_ms, now_ms)
        self._looked_ms, self._used_bytes = now_ms, used_bytes
        waited_ms = now_ms - self._weighed_ms
        if waited_ms >= _WEIGH_EVERY_MS or not self._last:
            self.weigh(now_ms, even_if_busy=waited_ms >= 2 * _WEIGH_EVERY_MS)

    def weigh(self, now_ms: float, even_if_busy: bool = False) -> None:
        heap, last = self._heap, self._last
        if self._gauge.is_paused(last.t_ms if last else now_ms, now_ms):
            self._last, self._weighed_ms = None, now_ms
            return
        if not (heap.is_at_rest or even_if_busy):
            return
        live_bytes = heap.live_bytes()
        self._last = now = _Weighing(now_ms, live_bytes, heap.used_bytes() - live_bytes)
        self._weighed_ms, last = now_ms, last or now
        self._heap_gauge.grew(now_ms - 1, live_bytes - last.live_bytes)
        garbage_bytes = now.garbage_bytes - last.garbage_bytes
        if garbage_bytes >= 0:  # or else a collection has hidden it
            room_bytes = heap.size_bytes - live_bytes
            self._heap_gauge.littered(now_ms - 1, now_ms - last.t_ms, garbage_bytes, room_bytes)
