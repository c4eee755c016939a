"""Where the parts of the test rig sit in its wiring diagram."""

from edgar_host.testing.targets.rig.circuit import RIG
from edgar_workshop.pack.circuit.schematic import Schematic


def rig_wiring_svg() -> str:
    sheet = Schematic(RIG)
    watched = {"VCC": 7, "FLAME": -3, "SOUND": -5, "TEST": -7}
    inputs: dict[str, float] = {f"{net}_IN": y for net, y in watched.items()}
    outputs = {"RIG_V33": 13, "POWER_GATE": 10.5, "PWM": 2}
    sheet.box("A2", (0, -8), (4, 14), left={"GND": -6}, right=outputs | inputs)
    wires = {"CELLS": 8.6, "OUT": 2, **watched}
    sheet.box("J1", (24, -8), (28, 10.5), left=wires, right={"GND": -6})

    sheet.part("R11", (6, 13), (6, 10.5))
    sheet.mosfet("Q2", (9.5, 10.5))
    sheet.part("R12", (10.333333, 8.6), (17, 8.6))

    left = {"NC": 3.5, "PWM": 2, "GND": 0.5}
    sheet.box("U2", (8, 0), (11, 4), left=left, right={"SQUARE": 2, "VCC": 3.5})
    sheet.part("R13", (12.5, 2), (16, 2))
    sheet.part("C11", (16, 2), (16, -0.5))
    sheet.part("R14", (16, 2), (20, 2))
    sheet.part("C12", (20, 2), (20, -0.5))
    sheet.part("C13", (15, 7), (15, 4.5))
    sheet.part("R15", (19, 7), (19, 4.5))

    for ref, net in (("R16", "FLAME"), ("R17", "SOUND"), ("R18", "TEST"), ("R19", "VCC")):
        sheet.part(ref, (6, watched[net]), (10, watched[net]))
    return sheet.svg()
