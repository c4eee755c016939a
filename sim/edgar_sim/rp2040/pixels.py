"""Read NeoPixel colours from a pin's pulses, as a WS2812B does, whatever makes them."""

from collections.abc import Callable

from rp2040py.gpio_pin import GPIOPinState

from edgar_sim.harness.pixels import ONE_FROM_NS, Colours, colours_of
from edgar_sim.rp2040.real_time import RealTime

_LONGEST_BIT_NS = 5000
_LATCH_NS = 50_000
_MOST_BITS = 32 * 1024  # more is some other signal


class PixelDecoder:
    def __init__(self, time: RealTime, latched: Callable[[Colours], None]) -> None:
        self._time, self._latched = time, latched
        self._rose_ns: float | None = None
        self._bits: list[bool] = []
        self._alarm = time.create_alarm(self._latch)

    @property
    def is_sending(self) -> bool:
        """Whether the pin is, or may be, in the middle of a frame."""
        if self._rose_ns is None:
            return bool(self._bits)
        return self._time.nanos - self._rose_ns < _LONGEST_BIT_NS

    def on_edge(self, state: GPIOPinState, _before: GPIOPinState) -> None:
        if state == GPIOPinState.HIGH:
            self._rose_ns = self._time.nanos
        elif self._rose_ns is not None:
            high_ns, self._rose_ns = self._time.nanos - self._rose_ns, None
            if high_ns >= _LONGEST_BIT_NS:
                self._bits.clear()
            elif len(self._bits) <= _MOST_BITS:
                self._bits.append(high_ns >= ONE_FROM_NS)
                self._alarm.schedule(_LATCH_NS)

    def _latch(self) -> None:
        bits, self._bits = self._bits, []
        if len(bits) <= _MOST_BITS and (colours := colours_of(bits)):
            self._latched(colours)
