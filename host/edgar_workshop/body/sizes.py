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
HOLDER = Size("Open 2×AAA holder with cells", 53, 25, 13, 28, _TYPICAL)
STRIPBOARD = Size("Stripboard, 11 strips of 6 holes", 27.94, 15.24, 1.6, 2.5, "A pitch of 2.54 mm")
SENSOR = Size("Sensor's case", 3.15, 4, 1.52, 0.1, "TI's LPG package; not confirmed")
SWITCH = Size("Switch's case", 8.7, 4, 3.7, 0.4, _TYPICAL)
SWITCH_HANDLE = Size("Its handle, over all its travel", 4, 1.6, 4, 0, _TYPICAL)
PIEZO = Size("Piezo", 12.2, 12.2, 6.5, 0.7, "KiCad's footprint for the PS1240P02BT")
LED = Size("LED, with its flange", 5.8, 5.8, 8.7, 0.3, "The usual 5 mm case")
SCREW = Size("Countersunk screw M3 × 16", 6, 6, 16, 0.9, "Its nominal size")
PICO_SCREW = Size("Pan head screw M2 × 4, with its head", 4, 4, 5.6, 0.2, "Its nominal size")

SIZES = (
    PICO, USB_SOCKET, USB_PLUG, HOLDER, STRIPBOARD, SENSOR, SWITCH, SWITCH_HANDLE, PIEZO, LED,
    SCREW, PICO_SCREW,
)  # fmt: skip

# On the Pico, from the middle of its USB end: along the board, and towards pins 1 to 20.
PICO_HOLES_MM = ((2, 5.7), (2, -5.7), (49, 5.7), (49, -5.7))
BOOTSEL_MM = (13, 4.2)
USB_OVERHANG_MM = 1.3
LED_DOME_MM = 5


def sizes_table() -> str:
    """The table of sizes for the manual, in Markdown."""
    rows = (
        f"| {s.name} | {s.length_mm:.3g} × {s.width_mm:.3g} × {s.height_mm:.3g} | {s.source} |"
        for s in SIZES
    )
    return "\n".join(["| Part | mm | Source |", "|---|---|---|", *rows])
