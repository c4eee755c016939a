"""The parts' bare legs, cut and bent as the guide says, with their joints and sleeves."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from manifold3d import Manifold

from edgar_hardware.circuits.netlist import Terminal
from edgar_hardware.circuits.soldering import Soldering
from edgar_workshop.body import places, sizes
from edgar_workshop.body.design import Design
from edgar_workshop.body.pico import lying_parts
from edgar_workshop.body.places import BACK_Z, HAUNCH_X, LYING_Z, PIEZO_Z, SOUNDER_Y
from edgar_workshop.body.sculpting import Vector
from edgar_workshop.body.solids import around, box, cable

SLEEVE_MM = 5
SENSOR_BEND_MM = 1  # from its case
LED_LEGS_MM = {"anode": 6, "cathode": 4}  # the anode stays the longer one
PIEZO_LEG_MM, SWITCH_LEG_MM = 5, 3
SENSOR_LEGS = ("VCC", "GND", "OUT")

_LEG_RADIUS_MM, _JOINT_RADIUS_MM, _SLEEVE_RADIUS_MM = 0.25, 0.45, 0.7
_JOINT_MM = 2.5
_OVERLAP_MM = 2  # of a sleeve, on its wire's insulation


@dataclass(frozen=True)
class Leg:
    way: list[Vector]  # from its part to its end
    sleeved: bool = True  # a wire is soldered to its end

    @property
    def metal(self) -> Manifold:
        bare = cable(_LEG_RADIUS_MM, *self.way)
        if not self.sleeved:
            return bare
        return bare + self._rod(_JOINT_RADIUS_MM, -_JOINT_MM, 0)

    @property
    def solid(self) -> Manifold:
        if not self.sleeved:
            return self.metal
        return self.metal + self._rod(_SLEEVE_RADIUS_MM, _OVERLAP_MM - SLEEVE_MM, _OVERLAP_MM)

    @property
    def tip(self) -> Vector:
        """Where its wire has left the sleeve."""
        return self._beyond(_OVERLAP_MM + 0.45)

    def _rod(self, radius_mm: float, from_mm: float, to_mm: float) -> Manifold:
        return cable(radius_mm, self._beyond(from_mm + radius_mm), self._beyond(to_mm - radius_mm))

    def _beyond(self, mm: float) -> Vector:
        before, end = np.array(self.way[-2:])
        x, y, z = end + mm * (end - before) / np.linalg.norm(end - before)
        return x, y, z


def legs(design: Design, soldering: Soldering) -> dict[Terminal, Leg]:
    """In their places. C2's lie along the sensor's, and R6 and C3 count with their module."""
    found = {Terminal("U1", name): leg for name, leg in sensor_legs(design).items()}
    found |= _led_legs("D2", places.RED_Y)
    found |= _led_legs("D3", places.AMBER_Y)
    for name, along in (("1", 0), ("2", 2.5)):  # the wired outer leg is nearer to his head
        x, y = places.SWITCH_X + along, places.SWITCH_Y
        end = (x, y + SWITCH_LEG_MM, BACK_Z - 0.65)  # its sleeve dips under the holder
        found[Terminal("S1", name)] = Leg([(x, y, BACK_Z), end])
    for name, along in (("1", 2.5), ("2", -2.5)):  # bent flat, and downwards
        x, y, end_z = HAUNCH_X + along, SOUNDER_Y - 1, PIEZO_Z + 1 - PIEZO_LEG_MM
        way = [(x, SOUNDER_Y, PIEZO_Z), (x, y, PIEZO_Z), (x, y, end_z)]
        found[Terminal("BZ1", name)] = Leg(way)
    for ref, part in lying_parts(soldering).items():
        for name in soldering.netlist[ref].pins:
            way = [(*spot, LYING_Z) for spot in part.way_of(name)]
            found[Terminal(ref, name)] = Leg(way, sleeved=name not in part.pins)
    refs = {part.ref for part in soldering.netlist.parts}
    return {terminal: leg for terminal, leg in found.items() if terminal.ref in refs}


def sensor_legs(design: Design) -> dict[str, Leg]:
    """They point to his right, and bend up into the gem. Under a bias magnet they stay straight."""
    case_y, z = -sizes.SENSOR.length_mm / 2, design.sole_mm + sizes.SENSOR.height_mm / 2
    bend_y, length_mm = case_y - SENSOR_BEND_MM - _LEG_RADIUS_MM, design.sensor_legs_mm
    found = {}
    for side, name in zip((1, 0, -1), SENSOR_LEGS, strict=True):  # its marked face is down
        x, spread_x = 1.27 * side, 1.45 * side  # the sleeves push them apart
        if design.variant.bias:
            rest = [(spread_x, case_y - length_mm, z)]
        else:
            rest = [(x, bend_y, z), (spread_x, bend_y, z + length_mm - (case_y - bend_y))]
        found[name] = Leg([(x, case_y, z), *rest])
    return found


def c2_body(design: Design) -> Manifold:
    """It rides on the sensor's legs, just before the sleeves. Beside a bias magnet it stands up."""
    size, (_, y, z) = sizes.CAPACITOR, sensor_legs(design)["GND"].way[-1]
    before_sleeve = SLEEVE_MM - _OVERLAP_MM + 0.5
    if design.variant.bias:
        across, up = (y + before_sleeve - size.width_mm, y + before_sleeve), z + _SLEEVE_RADIUS_MM
    else:
        across = (y + _LEG_RADIUS_MM, y + _LEG_RADIUS_MM + size.width_mm)
        up = z - before_sleeve - size.height_mm
    return box(around(0, size.length_mm), across, (up - 0.05, up + size.height_mm))


def _led_legs(ref: str, y: float) -> Iterator[tuple[Terminal, Leg]]:
    for (name, length_mm), side in zip(LED_LEGS_MM.items(), (-1.27, 1.27), strict=True):
        way = [tuple(places.MOUTH[:3] @ (x, y + side, 0, 1)) for x in (-1, -1 - length_mm)]
        yield Terminal(ref, name), Leg(way)
