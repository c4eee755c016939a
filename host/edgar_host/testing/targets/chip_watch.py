"""Measure the emulated chip's sampling and heap from outside."""

from edgar_firmware.play import SAMPLE_MS
from edgar_sim.harness.gauge import Gauge
from edgar_sim.rp2040.interpreter import Heap, PeriodicTimer
from edgar_sim.rp2040.pico import Pico

_WEIGH_EVERY_MS = 100
_TIMER_WITHIN_MS = 100  # after `ready`


class ChipWatch:
    """From one `ready` on. To stop or restart the sample timer is to pause on purpose.

    A pause is no gap, and what he allocates in one, as to load a module, is no growth. Sleep is
    the exception: it comes again and again, so a leak in it counts.
    """

    def __init__(self, pico: Pico, gauge: Gauge, ready_ms: float) -> None:
        self.has_woken = False  # since the last weighing
        self._pico = pico
        self._gauge = gauge
        self._ready_ms = self._weighed_ms = self._read_ms = ready_ms
        self._timer: PeriodicTimer | None = None
        self._read_in_alarm: int | None = None
        self._weighed_in_alarm: int | None = None
        self._heap = Heap.find(pico)
        self._live_bytes: int | None = None
        self._growth_bytes = 0

    def sensor_was_read(self, t_ms: float | None) -> None:
        """None if it is unplugged, which is no gap of his making."""
        if t_ms is None:
            self._read_in_alarm = None
        elif self._timer:
            self._time_gap(self._timer, t_ms)
            self._read_ms, self._read_in_alarm = t_ms, self._timer.alarm()

    def look(self, now_ms: float, is_last: bool = False) -> None:
        """Call it every few milliseconds, and with `is_last` before the results are read."""
        if not self._timer and now_ms - self._ready_ms < _TIMER_WITHIN_MS and self._pico.ram:
            self._timer = PeriodicTimer.find(self._pico.ram, SAMPLE_MS)
        if self._timer and is_last:
            self._time_gap(self._timer, now_ms)  # he may be hanging
        if self._heap:
            waited_ms = now_ms - self._weighed_ms
            is_due = is_last or self._live_bytes is None or waited_ms >= _WEIGH_EVERY_MS
            if (is_due and self._heap.is_at_rest) or waited_ms >= 2 * _WEIGH_EVERY_MS:
                self._weigh(self._heap, now_ms)

    def _time_gap(self, timer: PeriodicTimer, t_ms: float) -> None:
        if self._read_in_alarm and timer.alarm() == self._read_in_alarm:
            self._gauge.gap(self._read_ms, t_ms - self._read_ms, timer.period_ms)

    def _weigh(self, heap: Heap, now_ms: float) -> None:
        alarm = self._timer.alarm() if self._timer else None
        if self._timer and not alarm:
            return
        live_bytes = heap.live_bytes()
        if self._live_bytes is not None and (alarm == self._weighed_in_alarm or self.has_woken):
            self._growth_bytes += live_bytes - self._live_bytes
        self._live_bytes, self._weighed_in_alarm = live_bytes, alarm
        self._weighed_ms, self.has_woken = now_ms, False
        self._gauge.heap(now_ms - 1, self._growth_bytes)
