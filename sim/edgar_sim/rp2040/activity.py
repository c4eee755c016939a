"""Tell from the chip's registers what it is busy with, whatever program runs."""

from collections.abc import Callable
from enum import Enum
from functools import partial

from rp2040py.peripherals import ssi
from rp2040py.rp2040 import RP2040

from edgar_sim.harness.gauge import FLASH_WRITE
from edgar_sim.rp2040.registers import CLOCKS, watch

_SLEEP_EN1 = 0xAC  # which clocks run in sleep; lightsleep writes it before and after
_FLASH_WRITES = (ssi.CMD_PAGE_PROGRAM, ssi.CMD_SECTOR_ERASE, ssi.CMD_BLOCK_ERASE)


class Activity(Enum):
    SLEEP = "lightsleep"
    FLASH = FLASH_WRITE
    I2C = "an I2C transfer"
    SPI = "an SPI transfer"
    UART = "a UART transfer"


_BUSES = {
    Activity.I2C: (0x4004_4000, 0x4004_8000),
    Activity.SPI: (0x4003_C000, 0x4004_0000),
    Activity.UART: (0x4003_4000, 0x4003_8000),
}


def watch_activity(mcu: RP2040, tell: Callable[[Activity], None]) -> None:
    """Call it when the buses are attached. A bus tells of each byte."""
    for activity, addresses in _BUSES.items():
        for address in addresses:
            watch(mcu, address, partial(tell, activity))
    watch(mcu, CLOCKS, partial(tell, Activity.SLEEP), only=_SLEEP_EN1)
    flash = mcu.ssi
    apply_command = flash._apply_command

    def apply_and_tell() -> None:
        if flash._tx_buffer and flash._tx_buffer[0] in _FLASH_WRITES:
            tell(Activity.FLASH)
        apply_command()

    flash._apply_command = apply_and_tell  # type: ignore[method-assign]  # rp2040py has no hook
