"""Three WS2812B NeoPixels on the flame's pin, in place of the LED."""

import machine

from edgar_firmware.config import schema

_PIXELS = 3
# High and low for a 0, then for a 1. It is what `neopixel` gives to `bitstream`, which follows the
# core's clock by itself. A PIO program would have to be started anew after each change.
_TIMING_NS = (400, 850, 800, 450)


class PixelFlame:
    def __init__(self, settings: list[int]) -> None:
        self._pin = machine.Pin(settings[schema.FLAME_PIN], machine.Pin.OUT, value=0)
        self._frame = bytearray(3 * _PIXELS)  # green, red and blue for each
        self.set(0)  # pixels keep their colour through a reset

    def set(self, duty: int) -> None:
        red = min((duty + 255) >> 8, 255)
        for index in range(_PIXELS):
            self._frame[3 * index] = red >> index + 1  # yellow at the root, red at the tip
            self._frame[3 * index + 1] = red
        machine.bitstream(self._pin, 0, _TIMING_NS, self._frame)

    def duty(self) -> int:
        return self._frame[1] * 257
