"""Where the parts of Edgar's circuit sit in its wiring diagram."""

from collections.abc import Callable
from dataclasses import replace

from edgar_hardware.circuits.dragon import DRAGON, EXTRAS, with_extras
from edgar_hardware.circuits.netlist import GROUND, PICO_HEADER, Netlist
from edgar_hardware.circuits.soldering import PICO, Soldering
from edgar_workshop.pack.circuit.schematic import Schematic


def wiring(netlist: Netlist = DRAGON, say: Callable[[str], str] = str) -> Schematic:
    sheet = Schematic(netlist, say)
    left = {"VSYS": 10, "GND": 7, "FLAME": 4, "SOUND": 0.5}
    used = {int(j.pins[0].pin) for j in Soldering(netlist).joints if j.pins[0].ref == PICO}
    grounds = ", ".join(str(n) for n in sorted(used) if PICO_HEADER.split()[n - 1] == GROUND)
    sheet.box("A1", (0, -1), (5, 11), left, {"VCC": 7.5, "ADC": 4, "AGND": 0}, grounds)
    sheet.part("BT1", (-8, 10), (-8, 7))
    sheet.text("+", (-8.6, 9.3))
    sheet.part("S1", (-8, 10), (-4.5, 10))
    sheet.part("D1", (-4.5, 10), (-1, 10))
    for first, second, y in (("R3", "D2", 4), ("R4", "BZ1", 0.5)):
        sheet.part(first, (-1, y), (-4.5, y))
        sheet.part(second, (-4.5, y), (-8, y))

    sheet.part("R2", (7, 4), (7, 0))
    sheet.part("R1", (11, 4), (7, 4))
    sheet.box("U1", (12, 2), (15, 6), left={"OUT": 4}, right={"VCC": 5, "AGND": 3})
    sheet.part("C2", (17.5, 7.5), (17.5, 0))
    return sheet


def extras_wiring(say: Callable[[str], str] = str) -> Schematic:
    """The optional step alone."""
    pico, nets = with_extras(DRAGON)["A1"], {"SOUND": 9, "ENABLE": 4.5, "VSYS": 3, "EMBER": -1}
    used = {pin: net for pin, net in pico.pins.items() if net in nets}
    sheet = Schematic(EXTRAS.with_part(replace(pico, pins=used)), say)
    sheet.box("A1", (0, -2), (4, 10), left={}, right=nets)
    sheet.part("R5", (5, 9), (9, 9))
    sheet.part("R6", (9, 9), (9, 6.5))
    sheet.part("C3", (12, 9), (12, 6.5))
    sheet.part("R7", (5, 4.5), (9, 4.5))
    left = {"AUDIO": 9, "A-": 7.5, "SD": 4.5, "VSYS": 3, "Gnd": 1.5}
    sheet.box("A3", (16.5, 1), (20.5, 10), left, right={"COIL1": 7, "COIL2": 4})
    sheet.part("LS1", (22.5, 7), (22.5, 4))
    sheet.part("R8", (5, -1), (9, -1))
    sheet.part("D3", (9, -1), (13, -1))
    return sheet
