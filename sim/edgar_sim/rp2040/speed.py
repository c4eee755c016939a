"""Take the overhead out of rp2040py's inner loop. No instruction is skipped."""

from collections.abc import Callable
from functools import partial
from types import SimpleNamespace
from typing import Any

from rp2040py import sio
from rp2040py.clock.simulation_clock import SimulationClock
from rp2040py.gpio_pin import FUNCTION_PIO0, FUNCTION_PIO1
from rp2040py.peripherals import timer
from rp2040py.peripherals.io import GPIO_CTRL_LAST, RPIO
from rp2040py.peripherals.peripheral import Peripheral
from rp2040py.rp2040 import RP2040

from edgar_sim.rp2040.registers import IO_BANK, install
from edgar_sim.rp2040.second_core import SioWithFifo

_BUS_METHODS = [f"{way}_uint{bits}" for way in ("read", "write") for bits in (8, 16, 32)]
_WORD = 0xFFFF_FFFF
_QUOTIENT = -1  # no offset, since reading the register itself must clear DIRTY
_READY, _READY_AND_DIRTY = 1, 3


class _NullLogger:
    """Discards log calls. `slice` ignores its arguments faster than a Python method can."""

    debug = info = warning = error = staticmethod(slice)


class _Readable(dict[int, int | float]):
    """Registers that are read without a call of Python. `others` serves the rest."""

    others: Callable[[int], int | float]

    def __missing__(self, offset: int) -> int | float:
        if offset == sio.DIV_QUOTIENT:
            self[sio.DIV_CSR] = _READY
            return self[_QUOTIENT]
        return self.others(offset)


def _register(offset: int) -> Any:
    return property(
        lambda block: block._readable[offset],
        lambda block, value: block._readable.__setitem__(offset, value),
    )


class QuickSio(SioWithFifo):
    """Every dictionary look-up in MicroPython divides, so unsigned division is served first."""

    div_csr = _register(sio.DIV_CSR)
    div_remainder = _register(sio.DIV_REMAINDER)
    div_quotient = _register(_QUOTIENT)

    def __init__(self, mcu: RP2040, on_second_core: Callable[[], None]) -> None:
        self._readable = _Readable({sio.CPUID: 0})
        self._readable.others = super().read_uint32
        super().__init__(mcu, on_second_core)
        self.read_uint32 = self._readable.__getitem__  # type: ignore[assignment, method-assign]

    def write_uint32(self, offset: int, value: int) -> None:
        if offset == sio.DIV_UDIVIDEND and self.div_divisor:
            self.div_dividend = value
        elif offset == sio.DIV_UDIVISOR and value:
            self.div_divisor = value
        else:
            super().write_uint32(offset, value)
            return
        readable = self._readable
        readable[_QUOTIENT], readable[sio.DIV_REMAINDER] = divmod(
            self.div_dividend & _WORD, self.div_divisor & _WORD
        )
        readable[sio.DIV_CSR] = _READY_AND_DIRTY


def _read_time_first(mcu: RP2040) -> None:
    """Every wait reads the time again and again, and rp2040py takes four calls to tell it."""
    block, clock = mcu.timer, mcu.clock
    read = block.read_uint32

    def read_quickly(offset: int) -> int:
        if offset == timer.TIMERAWL:
            return int((clock.nanos - block._epoch_nanos) / 1000) & _WORD
        if offset == timer.TIMERAWH:
            return int((clock.nanos - block._epoch_nanos) / 1000) >> 32
        return read(offset)

    block.read_uint32 = read_quickly  # type: ignore[method-assign]  # no hook


class _PioOnDemand(RPIO):
    """PIO is polled after every instruction, so it is left out until a pin is given to it."""

    def __init__(self, mcu: RP2040) -> None:
        super().__init__(mcu, "IO_BANK0")
        self._blocks, mcu.pio = mcu.pio, []

    def write_uint32(self, offset: int, value: int) -> None:
        if offset <= GPIO_CTRL_LAST and value & 0x1F in (FUNCTION_PIO0, FUNCTION_PIO1):
            self.rp2040.pio = self._blocks
        super().write_uint32(offset, value)


class QuickRP2040(RP2040):
    """On every memory access Cython looks its method up, in case it was overridden.

    That takes half of an instruction's time, unless it finds the plain function in a slot.
    """

    __slots__ = (*_BUS_METHODS, "peripherals", "sio")

    def __init__(self, clock: SimulationClock) -> None:
        for name in _BUS_METHODS:
            setattr(self, name, getattr(RP2040, name))
        super().__init__(clock)

    def find_peripheral(self, address: int) -> Peripheral | None:
        return self.peripherals.get(address >> 14 << 2)


def speed_up(mcu: QuickRP2040) -> None:
    mcu.logger = _NullLogger()  # type: ignore[assignment]  # its methods return slices, not None
    mcu.core.bl_taken = slice  # type: ignore[assignment]  # a hook that every call pays for
    install(mcu, IO_BANK, _PioOnDemand(mcu))
    _read_time_first(mcu)
    # DMA is the only caller from Python, and needs bound methods.
    bus = SimpleNamespace(**{name: partial(getattr(RP2040, name), mcu) for name in _BUS_METHODS})
    for channel in mcu.dma.channels:
        channel.rp2040 = bus  # type: ignore[assignment]
