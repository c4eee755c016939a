"""Register blocks that rp2040py lacks, and a way to watch those that it has."""

from collections.abc import Callable

from rp2040py.peripherals.peripheral import BasePeripheral, Peripheral
from rp2040py.rp2040 import RP2040

IO_BANK = 0x4001_4000

_CRYSTAL_HZ = 12_000_000
CLOCKS = 0x4000_8000
_PLL_SYS = 0x4002_8000
_PLL_USB = 0x4002_C000
_PLL_CONTROL, _PLL_POWER, _PLL_FEEDBACK, _PLL_DIVIDERS = 0, 4, 8, 12
_PLL_LOCKED = 1 << 31


def install(mcu: RP2040, address: int, block: Peripheral) -> None:
    mcu.peripherals[address >> 12] = block


def watch(mcu: RP2040, address: int, written: Callable[[], None], only: int | None = None) -> None:
    """Call `written` after each write to the block at `address`, or `only` to that offset."""
    block = mcu.peripherals[address >> 12]
    write = block.write_uint32

    def write_and_notify(offset: int, value: int) -> None:
        write(offset, value)
        if only is None or offset == only:
            written()

    block.write_uint32 = write_and_notify  # type: ignore[method-assign]  # rp2040py has no hook


class Registers(BasePeripheral):
    """Registers that only hold what was written."""

    def __init__(self, mcu: RP2040, after_reset: dict[int, int]) -> None:
        super().__init__(mcu, type(self).__name__)
        self.values = after_reset

    def read_uint32(self, offset: int) -> int:
        return self.values.get(offset, 0)

    def write_uint32(self, offset: int, value: int) -> None:
        self.values[offset] = value & 0xFFFF_FFFF


class _Pll(Registers):
    def __init__(self, mcu: RP2040) -> None:
        super().__init__(mcu, {_PLL_CONTROL: 1, _PLL_POWER: 0x2D, _PLL_DIVIDERS: 0x77000})

    def read_uint32(self, offset: int) -> int:
        locked = offset == _PLL_CONTROL and self.runs
        return super().read_uint32(offset) & ~_PLL_LOCKED | (_PLL_LOCKED if locked else 0)

    @property
    def runs(self) -> bool:
        return not self.values[_PLL_POWER] & 1

    @property
    def hz(self) -> float:
        dividers = self.values[_PLL_DIVIDERS]
        divisor = (self.values[_PLL_CONTROL] & 0x3F) * (dividers >> 16 & 7) * (dividers >> 12 & 7)
        return _CRYSTAL_HZ * self.read_uint32(_PLL_FEEDBACK) / max(divisor, 1)


class SystemClock:
    """The clock that the program has selected for the core."""

    def __init__(self, mcu: RP2040, changed: Callable[[], None]) -> None:
        self._clocks = mcu.clocks
        self._plls = (_Pll(mcu), _Pll(mcu))
        install(mcu, _PLL_SYS, self._plls[0])
        install(mcu, _PLL_USB, self._plls[1])
        watch(mcu, CLOCKS, changed)

    @property
    def hz(self) -> float:
        control = self._clocks.sys_ctrl
        auxiliary = control >> 5 & 7
        from_pll = control & 1 and auxiliary < len(self._plls)
        source_hz = self._plls[auxiliary].hz if from_pll else _CRYSTAL_HZ
        return (source_hz or _CRYSTAL_HZ) * 256 / max(self._clocks.sys_div, 256)

    @property
    def peripheral_hz(self) -> float:
        """Of UART and SPI."""
        sources_hz = (self.hz, self._plls[0].hz, self._plls[1].hz, _CRYSTAL_HZ)
        return sources_hz[min(self._clocks.peri_ctrl >> 5 & 7, 3)] or _CRYSTAL_HZ

    @property
    def usb_pll_runs(self) -> bool:
        return self._plls[1].runs
