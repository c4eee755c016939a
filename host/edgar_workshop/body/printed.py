"""The printed parts: each as it lies on the bed, and its place in the figure."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from manifold3d import CrossSection, Manifold
from numpy.typing import NDArray

from edgar_workshop.art import dragon as art
from edgar_workshop.body import anatomy, base, keys, places, sizes, torso, wing
from edgar_workshop.body.design import Design
from edgar_workshop.body.places import HEAD_Z, MOUTH, MOUTH_X, MOUTH_Z
from edgar_workshop.body.sculpting import Form, solidify
from edgar_workshop.body.solids import SKY, forwards, octagon, pose, prism, union

PART_NAMES = ("base", "gem", "belly", "back", "hatch", "head", "flame", "left-wing", "right-wing")
# The higher a part sits, the lighter it must be. The others are solid: as ballast, to guide the
# light, or to bear lifting.
HOLLOW = {"back": (0.1, 3), "hatch": (0.1, 2), "head": (0.05, 2)}  # infill, and perimeters
_SOLID = (1, 3)
CLEAR = "#fbf3dc"
COLOURS = dict.fromkeys(PART_NAMES, art.SKIN) | {
    "gem": art.WING, "left-wing": art.WING, "right-wing": art.WING, "flame": CLEAR,
}  # fmt: skip

Paint = Sequence[tuple[str, Form]]


@dataclass(frozen=True)
class Printed:
    name: str
    lying: Manifold  # as it is printed, on z = 0
    pose: NDArray[np.float64]  # takes it from there to its place in the figure
    paint: Paint = ()

    @property
    def colour(self) -> str:
        return COLOURS[self.name]

    @property
    def infill(self) -> float:
        return filling(self.name)[0]

    @property
    def perimeters(self) -> int:
        return filling(self.name)[1]

    @property
    def solid(self) -> Manifold:
        return self.lying.transform(self.pose[:3])


def filling(name: str) -> tuple[float, int]:
    """A part's infill and perimeters."""
    return HOLLOW.get(name, _SOLID)


def stand(design: Design) -> Iterator[Printed]:
    """The parts that depend on the sole's thickness."""
    yield _laid_down("base", base.base(design), anatomy.PAINT["base"])
    # The gem prints on its wider end.
    yield _laid_down("gem", base.gem(design), turn_deg=0 if design.variant.bias else 180)


def printed_parts(design: Design) -> Iterator[Printed]:
    paint = anatomy.PAINT
    yield from stand(design)
    head = solidify(anatomy.HEAD, (-1, -27, HEAD_Z), (55, 27, 85), 0.3)
    for name, solid in zip(PART_NAMES[2:5], torso.belly_back_and_hatch(design, head), strict=True):
        yield _laid_down(name, solid, paint["torso"])
    yield _laid_down("head", head - _throat(design.glue_mm), paint["head"])
    axis_z = keys.FLAME_ROOT.bounds()[2]
    yield Printed("flame", _flame(design.play_mm, axis_z), MOUTH @ pose((0, 0, -axis_z)))
    for name, (lying, placed) in wing.wings().items():
        yield Printed(name, lying, placed, wing.PAINT)


def _laid_down(name: str, solid: Manifold, paint: Paint = (), turn_deg: float = 0) -> Printed:
    turned = solid.rotate((turn_deg, 0, 0))
    foot_z = turned.bounding_box()[2]
    placed = pose(turn_deg=(-turn_deg, 0, 0)) @ pose((0, 0, foot_z))
    return Printed(name, turned.translate((0, 0, -foot_z)), placed, paint)


def _throat(glue_mm: float) -> Manifold:
    """The LEDs pass through it, wires and all, from the neck out of the mouth."""
    socket = prism(keys.widened(keys.NECK, glue_mm), (0, MOUTH_Z + 3.5), places.NECK_XY)
    passage = keys.chamfered(8, 12, 1.4).translate((0.5, 0))  # the LEDs' legs slope down into it
    level = forwards(prism(passage, (places.NECK_XY[0], MOUTH_X + 2.2)), (0, 0, MOUTH_Z))
    root = keys.widened(keys.FLAME_ROOT, glue_mm)
    lips = (prism(root, (4.9, 5)) + prism(keys.widened(root, 4), (9, 10))).hull()
    mouth = forwards(prism(root, (0, SKY)) + lips, (0, 0, 0))
    return union([socket, level, mouth.transform(MOUTH[:3])])


def led_sockets(play_mm: float) -> CrossSection:
    """Octagons, which print lying down."""
    leds = ((sizes.LED_DOME_MM, places.RED_Y), (sizes.AMBER_DOME_MM, places.AMBER_Y))
    return union(
        octagon(mm / 2 + play_mm / 2, (0, 1)).translate((0, y, 0)) for mm, y in leds
    ).project()


def _flame(play_mm: float, axis_z: float) -> Manifold:
    """A light guide. It prints lying down, so that its layers run the way the light goes."""
    tongues = solidify(anatomy.FLAME, (4, -15, 0), (36, 15, 20), 0.3)
    # They spread only outside the mouth.
    within = prism(keys.widened(keys.FLAME_ROOT, -0.1), (8.4, 8.5))
    tongues ^= forwards(
        (within + prism(keys.widened(keys.FLAME_ROOT, 30), (38, 39))).hull(), (0, 0, axis_z)
    )
    root = prism(keys.FLAME_ROOT, (0, 10)) - prism(
        led_sockets(play_mm), (-1, sizes.LED.height_mm - 0.8)
    )
    return tongues + forwards(root, (0, 0, axis_z))
