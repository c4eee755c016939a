"""The bought parts that the figure is built around. Masses are estimates."""

from typing import NamedTuple


class Size(NamedTuple):
    name: str
    length_mm: float
    width_mm: float
    height_mm: float
    mass_g: float
    source: str


_TYPICAL = "Typical of sellers' drawings; not confirmed"

PICO = Size(
    "Pico, without its parts", 51, 21, 1, 3, "Raspberry Pi's data sheet, as others quote it"
)
USB_SOCKET = Size("Its USB socket", 5.5, 7.6, 2.8, 0, "A published CAD model of the Pico")
USB_PLUG = Size("USB plug's grip", 20, 11, 8, 0, "The largest that is allowed for")
HOLDER = Size("Open 2×AAA holder", 53, 25, 13, 5, "Keystone's 2468, as others quote it")
SENSOR = Size("Sensor's case", 3.15, 4, 1.52, 0.1, "TI's LPG package; not confirmed")
SWITCH = Size("Switch's case", 8.7, 4, 3.7, 0.4, _TYPICAL)
SWITCH_HANDLE = Size("Its handle, over all its travel", 4, 1.6, 4, 0, _TYPICAL)
PIEZO = Size("Piezo", 12.2, 12.2, 6.5, 0.7, "KiCad's footprint for the PS1240P02BT")
LED = Size("LED, with its flange", 5.8, 5.8, 8.7, 0.3, "The usual 5 mm case")
SCREW = Size("Countersunk screw M3 × 10", 6, 6, 10, 0.6, "Its nominal size")
NUT = Size("Nut M3", 5.5, 5.5, 2.4, 0.4, "Its nominal size")
CAPACITOR = Size("C2", 4, 2.6, 4, 0.1, _TYPICAL)
FOAM = Size("Foam tape, in layers if need be", 24, 6, 3, 0.1, "Cut to size")
SPEAKER = Size("Speaker", 20, 20, 4.5, 2.5, "The largest that is allowed for")
AMPLIFIER = Size(
    "Amplifier module", 24.13, 15.24, 3.6, 1.5, "Adafruit's layout; its height is a guess"
)
AMBER = Size("Amber LED, with its flange", 3.9, 3.9, 5.6, 0.2, "The usual 3 mm case")

SIZES = (
    PICO, USB_SOCKET, USB_PLUG, HOLDER, SENSOR, CAPACITOR, SWITCH, SWITCH_HANDLE, PIEZO, LED, SCREW,
    NUT, FOAM, SPEAKER, AMPLIFIER, AMBER,
)  # fmt: skip

BOOTSEL_MM = (13, 4.2)  # from the middle of the Pico's USB end: along it, and towards pins 1 to 20
USB_OVERHANG_MM = 1.3
LED_DOME_MM, AMBER_DOME_MM = 5, 3
CELL_G = 11.5


def sizes_table() -> str:
    """The table of sizes for the manual, in Markdown."""
    rows = (
        f"| {s.name} | {s.length_mm:.3g} × {s.width_mm:.3g} × {s.height_mm:.3g} | {s.source} |"
        for s in SIZES
    )
    return "\n".join(["| Part | mm | Source |", "|---|---|---|", *rows])
