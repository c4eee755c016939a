"""The RP2040 boards that Edgar runs on."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from edgar_firmware.config.schema import DEFAULTS, FIRST_PIN, KEYS
from edgar_hardware.errors import match_name
from edgar_hardware.variants import variant_named

VSYS_DIVIDER = 3  # between VSYS and the battery pin

_DEFAULT_PINS = dict(zip(KEYS[FIRST_PIN:], DEFAULTS[FIRST_PIN:], strict=True))


@dataclass(frozen=True)
class BoardType:
    name: str
    usb_id: tuple[int, int]  # vendor and product, as MicroPython's build for it reports them
    pins: Mapping[str, int | None] = field(default_factory=dict)  # where they are not the defaults

    def gpio(self, setting: str) -> int | None:
        return self.pins.get(setting, _DEFAULT_PINS[setting])

    @property
    def settings(self) -> dict[str, int | None]:
        return {**_DEFAULT_PINS, **self.pins}


PICO = BoardType("pico", (0x2E8A, 0x0005))
# Its GP16 is a WS2812, GP17 to GP25 are pads underneath, and it senses neither USB nor its supply.
RP2040_ZERO = BoardType(
    "rp2040-zero",
    (0x2E8A, 0x101F),
    {
        "flame_pin": 14,
        "sound_pin": 8,
        **dict.fromkeys(("sensor_power_pin", "battery_pin", "usb_pin", "led_pin")),
    },
)
BOARDS = {board.name: board for board in (PICO, RP2040_ZERO)}


def chosen_settings(variant: str | None, board: str | None) -> dict[str, int | None]:
    """What `--variant` and `--board` store. One that is not given changes nothing."""
    settings: dict[str, int | None] = {}
    if variant is not None:
        settings |= variant_named(variant).settings
    if board is not None:
        settings |= BOARDS[match_name("board", board, BOARDS)].settings
    return settings
