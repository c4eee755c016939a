"""The RP2040 boards that Edgar runs on."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from edgar_hardware.errors import match_name
from edgar_hardware.schemas import OUR_SCHEMA
from edgar_hardware.settings import changed
from edgar_hardware.variants import variant_named

VSYS_DIVIDER = 3  # between VSYS and the battery pin

# A board says nothing of the parts that one may add.
_DEFAULT_PINS = {
    key: gpio for key in OUR_SCHEMA.pin_keys if (gpio := OUR_SCHEMA.defaults[key]) is not None
}


@dataclass(frozen=True)
class BoardType:
    name: str
    usb_id: tuple[int, int]  # vendor and product, as MicroPython's build for it reports them
    pins: Mapping[str, int | None] = field(default_factory=dict)  # where they are not the defaults
    has_radio: bool = False
    caution: str = ""  # for whoever writes an image for it

    def gpio(self, setting: str) -> int | None:
        return self.pins.get(setting, _DEFAULT_PINS[setting])

    @property
    def settings(self) -> dict[str, int | None]:
        return {**_DEFAULT_PINS, **self.pins}


PICO = BoardType("pico", (0x2E8A, 0x0005))
# The radio has GP23 to GP25, and GP29 reads VSYS only while GP25 is high. The firmware finds out.
PICO_W = BoardType("pico-w", PICO.usb_id, has_radio=True)
RADIO_SELECT_GPIO = 25
USB_VSYS_V = 4.7  # behind the board's diode
# Its GP16 is a WS2812, GP17 to GP25 are pads underneath, and it senses neither USB nor its supply.
RP2040_ZERO = BoardType(
    "rp2040-zero",
    (0x2E8A, 0x101F),
    {
        "flame_pin": 14,
        "sound_pin": 8,
        **dict.fromkeys(("sensor_power_pin", "battery_pin", "usb_pin", "led_pin")),
    },
    caution="Some RP2040-Zeros stay dead after replugging with the Pico's MicroPython, whose flash "
    "clock is too fast for them. If yours does, give --runtime the Zero's own build of 1.28.",
)
# A Pico's outline, with a button on GP24 and no divider on GP29: it senses neither USB nor supply.
YD_RP2040 = BoardType("yd-rp2040", PICO.usb_id, {"battery_pin": None, "usb_pin": None})
BOARDS = {board.name: board for board in (PICO, PICO_W, RP2040_ZERO, YD_RP2040)}


def board_named(name: str | None) -> BoardType:
    """Without a name, the Pico."""
    return PICO if name is None else BOARDS[match_name("board", name, BOARDS)]


def chosen_settings(
    variant: str | None,
    board: str | None,
    typed: Mapping[str, int | None] | None = None,
) -> dict[str, int | None]:
    """What `--variant` and `--board` store, and what was typed over it. None changes nothing."""
    settings: dict[str, int | None] = {}
    if variant is not None:
        named = variant_named(variant)
        settings |= {**named.settings, "learn": int(named.needs_calibration)}
    if board is not None:
        settings |= board_named(board).settings
    return changed(settings, typed or {})
