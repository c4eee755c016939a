"""`machine.UART` and `neopixel`. What they send goes to the probe; nothing ever comes in."""

from collections.abc import Sequence
from types import ModuleType
from typing import ClassVar

from edgar_sim.model.builtins import Missing, module
from edgar_sim.model.builtins.pins import Pads, Pin


class UART(Missing):
    INV_TX, INV_RX, CTS, RTS = 1, 2, 1, 2
    _lacks = "irq sendbreak"
    _pads: ClassVar[Pads]

    def __init__(self, number: int, /, *_settings: object, **_named: object) -> None:
        if number not in (0, 1):
            raise ValueError(f"UART({number}) doesn't exist")
        self._name = f"UART{number}"

    def write(self, data: str | bytes, /) -> int:
        data = data.encode() if isinstance(data, str) else bytes(memoryview(data))
        self._pads.circuit.probe.sent(self._pads.core.now_ms, self._name, data)
        return len(data)

    def any(self) -> int:
        return 0

    def txdone(self) -> bool:
        return True

    def _nothing(self, *_settings: object, **_named: object) -> None:
        return None

    init = deinit = flush = read = readinto = readline = _nothing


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
        self._pads.circuit.outputs.pixels(self._pads.core.now_ms, self.pin._gpio, colours)


def neopixel_module(pads: Pads) -> ModuleType:
    return module("neopixel", NeoPixel=type("NeoPixel", (NeoPixel,), {"_pads": pads}))
