"""The whole figure, and the order in which it goes together."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from manifold3d import Manifold

from edgar_hardware.variants import Variant
from edgar_workshop.body.balance import Balance, balance, even_lump, printed_lump
from edgar_workshop.body.bought import Bought, bought_parts
from edgar_workshop.body.printed import Printed
from edgar_workshop.body.sculpting import Vector
from edgar_workshop.body.wing import way_out
from edgar_workshop.stack import Stack

_ABOVE, _BELOW, _FRONT = (0, 0, 1), (0, 0, -1), (1, 0, 0)


class Move(NamedTuple):
    part: str
    side: Vector  # from which it comes, in a straight line


# Each step has a picture in the build guide. Only the steel variant has the magnet.
STEPS = {
    "sensor": [Move(name, _ABOVE) for name in ("base", "sensor", "magnet", "gem", "switch")],
    "belly": [Move(name, _ABOVE) for name in ("belly", "Pico", "Pico screws")],
    "board": [Move(name, _ABOVE) for name in ("stripboard", "piezo", "cells")],
    "back": [Move("back", _ABOVE), Move("screws", _BELOW)],
    "head": [Move("head", _ABOVE), Move("LED", _FRONT), Move("flame", _FRONT)],
    "wings": [Move("left-wing", way_out(1)), Move("right-wing", way_out(-1))],
}


@dataclass(frozen=True)
class Figure:
    variant: Variant
    printed: list[Printed]
    bought: list[Bought]

    @classmethod
    def of(cls, variant: Variant, printed: Iterable[Printed]) -> "Figure":
        return cls(variant, list(printed), bought_parts(variant))

    @cached_property
    def solids(self) -> dict[str, Manifold]:
        """Every part in its place."""
        parts: list[Printed | Bought] = [*self.printed, *self.bought]
        return {part.name: part.solid for part in parts}

    @cached_property
    def balance(self) -> Balance:
        lumps = [printed_lump(part.lying, part.pose, part.infill) for part in self.printed]
        lumps += [even_lump(part.solid, part.mass_g) for part in self.bought]
        return balance(lumps, self.solids["base"].slice(0.1))

    def summary(self) -> dict[str, float]:
        bought_g = sum(part.mass_g for part in self.bought)
        return {
            "mass_g": round(self.balance.mass_g, 1),
            "height_mm": round(max(solid.bounding_box()[5] for solid in self.solids.values()), 1),
            "tip_deg": round(self.balance.tip_deg, 1),
            "gap_mm": Stack.of(self.variant).gap_mm,
            "filament_g": round(self.balance.mass_g - bought_g, 1),
            "slides_below_mm": round(self.balance.slides_below_mm, 1),
        }
