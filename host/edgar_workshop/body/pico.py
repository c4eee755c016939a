"""The Pico's back, seen from above as it lies in the figure: its pads, and what lies on it."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from edgar_hardware.circuits.netlist import GROUND, PICO_HEADER, Terminal
from edgar_hardware.circuits.soldering import PICO, Soldering
from edgar_workshop.body.places import PICO_X, pico_pad
from edgar_workshop.body.solids import Spot

FREE_LEG_MM = 3  # what is left of a resistor's or the diode's leg, for its wire

# Its bare copper besides the pins, after the KiCad footprint in recursivenomad/ki-lime-pi-pico:
# from the middle of the USB end along the board and towards pins 1 to 20; length and width.
_TEST_PADS = (
    (GROUND, 4.5, 0, 1.5, 1.5),  # TP1
    ("USB D-", 1.2, -1, 1.5, 1.5),
    ("USB D+", 1.2, 1, 1.5, 1.5),
    ("GP23", 8, 2.5, 1.5, 1.5),
    ("GP25", 10.5, 2.5, 1.5, 1.5),
    ("BOOTSEL", 13, 2.5, 1.5, 1.5),  # TP6
    *((GROUND, 1.5, side * 2.725, 1.8, 1.1) for side in (1, -1)),  # the USB socket's shell
    *((GROUND, 4.53, side * 2.425, 1.45, 1.05) for side in (1, -1)),
    ("SWCLK", 49.8, 2.54, 2.4, 1.6),
    (GROUND, 49.8, 0, 2.4, 1.6),
    ("SWDIO", 49.8, -2.54, 2.4, 1.6),
)
# From straight across the board, towards the head. They lean to keep their joints off the pads.
_LEAN_DEG = {"R1": 20, "R2": 0, "R3": -20, "R4": -20, "R5": -20, "R7": -20, "R8": -20, "D1": 90}
_RESISTOR_MM, _DIODE_MM = (6.3, 2.3), (5.2, 2.7)
_BEND_MM = 1.2  # between a leg's bend and the body


class Pad(NamedTuple):
    name: str
    at: Spot
    length_mm: float
    width_mm: float


TEST_PADS = [Pad(name, (PICO_X[0] + x, y), *size) for name, x, y, *size in _TEST_PADS]


def header_pads() -> Iterator[Pad]:
    """From pin 1 to pin 40. Each reaches from its hole to the board's edge."""
    for pin, name in enumerate(PICO_HEADER.split(), 1):
        x, y = pico_pad(pin)
        yield Pad(name, (x, y + math.copysign(0.4, y)), 1.6, 2.4)


@dataclass(frozen=True)
class Lying:
    """A resistor or the diode, flat on the Pico's back, with one leg in a pin."""

    ref: str
    pins: dict[str, int]  # for each leg that is soldered to the Pico; the first is the short one

    @property
    def size_mm(self) -> tuple[float, float]:
        return _DIODE_MM if self.ref == "D1" else _RESISTOR_MM

    @property
    def lean_deg(self) -> float:
        return _LEAN_DEG[self.ref]

    @property
    def body(self) -> tuple[Spot, Spot]:
        return self.along(_BEND_MM), self.along(_BEND_MM + self.size_mm[0])

    def along(self, mm: float) -> Spot:
        """On its axis. The diode's runs lengthwise, between the pins and the test pads."""
        x, y = pico_pad(next(iter(self.pins.values())))
        y += 3.6 if self.ref == "D1" else 0
        lean = math.radians(self.lean_deg)
        return x + mm * math.sin(lean), y + mm * math.cos(lean)

    def way_of(self, leg: str) -> list[Spot]:
        """From the body to the leg's end."""
        near, far = self.body
        if leg not in self.pins:
            return [far, self.along(_BEND_MM + self.size_mm[0] + FREE_LEG_MM)]
        pad = pico_pad(self.pins[leg])
        if leg == next(iter(self.pins)):
            return list(dict.fromkeys([near, self.along(0), pad]))
        x, y = self.along(_BEND_MM + self.size_mm[0] + 1)  # it turns back, beside the body
        return [far, (x, y), (x + 2.3, y), (x + 2.3, pad[1] + 3), (pad[0] - 1, pad[1] + 1.6), pad]


def lying_parts(soldering: Soldering) -> dict[str, Lying]:
    pins: dict[str, dict[str, int]] = {}
    for joint in soldering.joints:
        first, *others = joint.pins
        for ref, leg in others if first.ref == PICO else ():
            pins.setdefault(ref, {})[leg] = int(first.pin)
    return {ref: Lying(ref, legs) for ref, legs in pins.items()}


def pad_of(terminal: Terminal) -> Spot:
    return pico_pad(int(terminal.pin))
