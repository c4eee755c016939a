"""Where the parts of Edgar's circuit sit in its wiring diagram."""

from docs.images.redraw.schematic import SMALL, Schematic
from edgar_firmware.config.schema import TEST_POINT_GPIO
from edgar_hardware.circuits.dragon import DRAGON
from edgar_hardware.circuits.netlist import Netlist
from edgar_hardware.settings import DEFAULT_SETTINGS

_NOT_WIRED = {"battery_pin": "VSYS / 3", "usb_pin": "USB power", "led_pin": "its LED"}


def wiring_svg(netlist: Netlist = DRAGON) -> str:
    sheet = Schematic(netlist)
    sheet.box(
        "A1",
        (0, -1),
        (5, 13),
        left={"VSYS": 12, "GND": 9, "FLAME": 5, "SOUND": 1.5},
        right={"V33": 12, "GATE": 9.5, "ADC": 4, "AGND": 0},
    )
    unwired = (f"GP{DEFAULT_SETTINGS[key]}: {use}" for key, use in _NOT_WIRED.items())
    for row, words in enumerate(("Nothing to wire:", f"GP{TEST_POINT_GPIO}: test point", *unwired)):
        sheet.text(words, (0.3, 8 - 0.5 * row), "left", SMALL)

    sheet.part("BT1", (-8, 12), (-8, 9))
    sheet.text("+", (-8.6, 11.3))
    sheet.part("S1", (-8, 12), (-4.5, 12))
    sheet.part("D1", (-4.5, 12), (-1, 12))
    for first, second, y in (("R3", "D2", 5), ("R4", "BZ1", 1.5)):
        sheet.part(first, (-1, y), (-4.5, y))
        sheet.part(second, (-4.5, y), (-8, y))

    sheet.mosfet("Q1", (8, 9.5))
    sheet.part("C1", (7, 4), (7, 0))
    sheet.part("R2", (10, 4), (10, 0))
    sheet.part("R1", (14, 4), (10, 4))
    sheet.box("U1", (15, 2), (18, 6), left={"OUT": 4}, right={"VCC": 5, "AGND": 3})
    sheet.part("C2", (20.5, 7.5), (20.5, 0))
    return sheet.svg()
