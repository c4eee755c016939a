"""`neopixel`, and `machine.bitstream` behind it."""

from collections.abc import Sequence
from types import ModuleType
from typing import Any, ClassVar

from edgar_sim.harness.pixels import ONE_FROM_NS, colours_of
from edgar_sim.model.builtins import module
from edgar_sim.model.builtins.pins import Pads, Pin, gpio_of


class NeoPixel:
    ORDER = (1, 0, 2, 3)  # green goes first
    _pads: ClassVar[Pads]

    def __init__(self, pin: Pin, n: int, bpp: int = 3, timing: object = 1) -> None:
        self.pin, self.n, self.bpp, self.timing = pin, n, bpp, timing
        self.buf = bytearray(n * bpp)
        pin.init(pin.OUT)

    def __len__(self) -> int:
        return self.n

    def __getitem__(self, index: int) -> tuple[int, ...]:
        return tuple(self.buf[index * self.bpp + at] for at in self.ORDER[: self.bpp])

    def __setitem__(self, index: int, colour: Sequence[int]) -> None:
        for part, at in enumerate(self.ORDER[: self.bpp]):
            self.buf[index * self.bpp + at] = colour[part] & 0xFF

    def fill(self, colour: Sequence[int]) -> None:
        for index in range(self.n):
            self[index] = colour

    def write(self) -> None:
        colours = [self[index] for index in range(self.n)]
        self._pads.show_pixels(self.pin._gpio, colours)


def bitstream(pads: Pads, pin: object, encoding: int, timing_ns: Sequence[int], data: Any) -> None:
    """`timing_ns` is how long a 0 is high and low, and then a 1."""
    if encoding:
        raise ValueError("encoding")
    read_as = [high_ns >= ONE_FROM_NS for high_ns in timing_ns[::2]]
    bits = [read_as[byte >> at & 1] for byte in bytes(data) for at in range(7, -1, -1)]
    gpio = gpio_of(pin)
    is_output = gpio in pads.pin_by_gpio and pads.pin_by_gpio[gpio]._mode == Pin.OUT
    if is_output and (colours := colours_of(bits)):
        pads.show_pixels(gpio, colours)


def neopixel_module(pads: Pads) -> ModuleType:
    return module("neopixel", NeoPixel=type("NeoPixel", (NeoPixel,), {"_pads": pads}))
