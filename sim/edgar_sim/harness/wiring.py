"""Whether the firmware talks to a part on the pins, and at the baud rate, that the part states."""

from collections.abc import Collection, Iterable
from typing import Literal

from edgar_firmware.config.schema import HIGHEST_PIN
from edgar_hardware.errors import InputError, quoted

Bus = Literal["I2C", "SPI", "UART"]

_BAUD_TOLERANCE = 0.04  # by the stop bit a receiver may be off by about 0.4 of a bit


def check_gpio(gpio: object) -> int:
    if type(gpio) is not int or not 0 <= gpio <= HIGHEST_PIN:
        raise InputError(f"{quoted(gpio)} is no GPIO; use a whole number from 0 to {HIGHEST_PIN}")
    return gpio


def line_of(bus: Bus, gpio: int) -> tuple[int, str]:
    """The one use that this GPIO has on such a bus: the bus's number, and the line."""
    if bus == "I2C":
        return gpio >> 1 & 1, ("SDA", "SCL")[gpio % 2]
    if bus == "SPI":
        return gpio >> 3 & 1, ("MISO", "CS", "SCK", "MOSI")[gpio % 4]
    return (gpio + 4) >> 3 & 1, ("TX", "RX", "CTS", "RTS")[gpio % 4]


def wrong_pin(
    wired: Collection[int], bus: Bus, number: int, lines: Iterable[str], given: Collection[int]
) -> str:
    """`given` are the GPIOs that the firmware has given to such a bus. Empty if all is right."""
    for line in lines:
        used = [gpio for gpio in given if line_of(bus, gpio) == (number, line)]
        if not any(gpio in wired for gpio in used):
            return (
                f"is wired to {_named(wired)}, and the firmware has {line} of {bus}{number} "
                f"on {_named(used) or 'no pin'}"
            )
    return ""


def wrong_baud(stated: int, used: float) -> str:
    if abs(used / stated - 1) <= _BAUD_TOLERANCE:
        return ""
    return f"talks at {stated} baud, and the firmware at {round(used, -2):.0f}"


def _named(gpios: Iterable[int]) -> str:
    return ", ".join(f"GP{gpio}" for gpio in gpios)
