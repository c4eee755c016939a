"""Where rp2040py differs from the silicon in ways that ordinary programs notice."""

from rp2040py.gpio_pin import FUNCTION_PIO0, FUNCTION_PIO1, FUNCTION_SIO, GPIOPin, GPIOPinState
from rp2040py.rp2040 import RP2040

_SYSINFO = 0x4000_0000
_CHIP_ID, _REVISION_B2 = 0, 0x2000_2927


def _be_revision_b2(mcu: RP2040) -> None:
    """As today's Picos. On an older chip, USB borrows GP15 while it starts (erratum E5)."""
    block = mcu.peripherals[_SYSINFO >> 12]
    read = block.read_uint32
    block.read_uint32 = lambda offset: _REVISION_B2 if offset == _CHIP_ID else read(offset)  # type: ignore[method-assign]  # no hook


def _read_back(pin: GPIOPin) -> None:
    """An output reads as what it drives, so that `led.value(not led.value())` blinks."""
    driving = (GPIOPinState.LOW, GPIOPinState.HIGH)

    def follow(state: GPIOPinState, before: GPIOPinState) -> None:
        if state in driving and pin.function_select in (FUNCTION_SIO, FUNCTION_PIO0, FUNCTION_PIO1):
            pin.set_input_value(state == GPIOPinState.HIGH)
        elif before in driving and state not in driving:
            pin.release_input()

    pin.add_listener(follow)


def correct(mcu: RP2040) -> None:
    _be_revision_b2(mcu)
    for pin in mcu.gpio:
        _read_back(pin)
