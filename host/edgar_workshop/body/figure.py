"""The whole figure, and the order in which it goes together."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from manifold3d import Manifold

from edgar_hardware.circuits.dragon import dragon_netlist, with_extras
from edgar_hardware.circuits.soldering import Soldering
from edgar_workshop.body.balance import Balance, balance, even_lump, printed_lump
from edgar_workshop.body.bought import Bought, bought_parts
from edgar_workshop.body.design import Design
from edgar_workshop.body.places import MOUTH
from edgar_workshop.body.printed import Printed
from edgar_workshop.body.sculpting import Vector
from edgar_workshop.body.wing import way_out
from edgar_workshop.body.wires import wire_parts
from edgar_workshop.stack import Stack

_ABOVE, _BELOW, _MOUTH = (0, 0, 1), (0, 0, -1), tuple(MOUTH[:3, 0])


class Move(NamedTuple):
    part: str
    side: Vector  # from which it comes, in a straight line
    into: str = ""  # the part that it goes into beforehand, and then travels with


def _from(side: Vector, *parts: str) -> list[Move]:
    return [Move(part, side) for part in parts]


# Each step has a picture. A figure lacks some of these parts, by its variant and its sound.
STEPS = {
    "sensor": _from(_ABOVE, "base", "sensor", "magnet", "gem"),
    "belly": _from(_ABOVE, "belly", "Pico", "resistors", "switch", "piezo", "speaker", "amplifier"),
    "holder": _from(_ABOVE, "foam tape", "holder", "cells"),
    "back": [
        Move("back", _ABOVE),
        Move("left nut", (0, -1, 0), "back"),
        Move("right nut", (0, 1, 0), "back"),
        Move("hatch nut", (1, 0, 0), "back"),
        Move("screws", _BELOW),
    ],
    "wings": [Move("left-wing", way_out(1)), Move("right-wing", way_out(-1))],
    "head": [Move("head", _ABOVE), *_from(_MOUTH, "LED", "amber LED", "flame")],
    "hatch": [Move("hatch", (-1, 0, 0)), Move("hatch screw", _ABOVE)],
}


@dataclass(frozen=True)
class Figure:
    design: Design
    soldering: Soldering
    printed: list[Printed]
    bought: list[Bought]
    wires: list[Bought]

    @classmethod
    def of(cls, design: Design, printed: Iterable[Printed], extras: bool = False) -> "Figure":
        """`extras` is the optional step. The printed parts are the same with it and without."""
        plain = dragon_netlist(design.variant.sensor)
        soldering = Soldering(with_extras(plain) if extras else plain)
        bought, wires = bought_parts(design, soldering), wire_parts(design, soldering)
        return cls(design, soldering, list(printed), bought, wires)

    @cached_property
    def solids(self) -> dict[str, Manifold]:
        """Every part in its place, without the wires."""
        parts: list[Printed | Bought] = [*self.printed, *self.bought]
        return {part.name: part.solid for part in parts}

    @cached_property
    def balance(self) -> Balance:
        lumps = [printed_lump(p.lying, p.pose, p.infill, p.perimeters) for p in self.printed]
        lumps += [even_lump(part.solid, part.mass_g) for part in (*self.bought, *self.wires)]
        return balance(lumps, self.solids["base"].slice(0.1))

    def summary(self) -> dict[str, float]:
        bought_g = sum(part.mass_g for part in (*self.bought, *self.wires))
        return {
            "mass_g": round(self.balance.mass_g, 1),
            "height_mm": round(max(solid.bounding_box()[5] for solid in self.solids.values()), 1),
            "tip_deg": round(self.balance.tip_deg, 1),
            "gap_mm": replace(Stack.of(self.design.variant), sole_mm=self.design.sole_mm).gap_mm,
            "filament_g": round(self.balance.mass_g - bought_g, 1),
            "slides_below_mm": round(self.balance.slides_below_mm, 1),
        }
