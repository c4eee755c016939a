"""What Edgar looks like: the dragon of the table's art, on all fours."""

import math

import numpy as np

from edgar_workshop.art import dragon as art
from edgar_workshop.body.places import BELLY_Z, HOLDER_X, MOUTH_Z, ROOF_Z
from edgar_workshop.body.sculpting import (
    Floats,
    Form,
    Vector,
    ball,
    blend,
    both_sides,
    carve,
    common,
    curved_limb,
    ellipsoid,
    engrave,
    flattened,
    limb,
    rounded_box,
)

# Legs

_TOES = blend(
    0,
    *(
        limb((x + 4, y + side * 3, 3.6, 2.2), (x + 6.6 - abs(side) * 0.8, y + side * 3.6, 1.9, 1.9))
        for x, y in ((15, 12.6), (-13.8, 14))
        for side in (-1, 0, 1)
    ),
)
_FORELEG = blend(
    2,
    limb((15.5, 12.8, 4, 5.1), (17, 13.2, 10, 5.3), (18.5, 14, 18, 7)),
    ellipsoid((15.8, 12.8, 1.5), (6.2, 6.2, 5)),
)
_HIND_LEG = blend(
    2,
    limb((-15.6, 13.3, 5, 6.7), (-15.8, 13.5, 11, 7.1), (-17, 15, 18, 9)),
    ellipsoid((-15.4, 13.5, 1.5), (7.8, 6.8, 5.5)),
)
LEGS = both_sides(blend(0.6, _FORELEG, _HIND_LEG, _TOES))

# Torso

_TRUNK = blend(
    6,
    ellipsoid((-3.5, 0, 27.5), (36, 22.5, 20)),
    rounded_box((HOLDER_X[0] + 5, -7.5, BELLY_Z + 7), (HOLDER_X[1] - 5, 7.5, ROOF_Z - 5), 9.6),
    ellipsoid((17, 0, 35), (17, 16, 20)),
)
_CHEST = ellipsoid((40, 0, 27), (22, 14, 25))
_TAIL = curved_limb(
    (-27, 0, 30, 12),
    (-37.5, 0, 33.5, 9),
    (-45.5, 0, 39.5, 6.3),
    (-50, 0, 46.5, 4.4),
    (-51, 0, 52, 3.3),
)
_TAIL_TIP = flattened(limb((-51, 0, 52, 3.3), (-51, 0, 57.5, 6.6), (-50, 0, 67.5, 2.1)), 1.5)
_CREST = flattened(
    blend(
        0,
        *(
            limb((x, 0, z, size), (x - 0.5 * size, 0, z + 1.6 * size, 2))
            for x, z, size in ((-9, 47, 5), (-19, 45.4, 4.6), (-28, 43, 3.9))
        ),
    ),
    1.45,
)


def _chest_plates(x: Floats, y: Floats, z: Floats) -> Floats:
    """Zero on curved lines 5.5 mm apart."""
    distance: Floats = np.abs((z - 0.012 * y * y) % 5.5 - 2.75)
    return distance


def _torso() -> Form:
    haunch = ellipsoid((-19.5, 16, 24), (15.5, 10.5, 14))
    shoulder = ellipsoid((15, 15.5, 25), (11.5, 10.6, 14))
    flank = limb((-16, 14.5, 21.5, 8.6), (10, 14.5, 21.5, 8.6))
    wing_root = ellipsoid((-7.5, 9.5, 40), (10, 7, 6.5))
    form = blend(1.8, _TRUNK, both_sides(blend(0, haunch, shoulder, flank, wing_root)))
    form = engrave(form, _chest_plates, 0.45, 1.4, within=_CHEST)
    return blend(1, blend(4, form, _TAIL), _TAIL_TIP, _CREST)


TORSO = _torso()

# Head

_SKULL_AT, _SKULL_RADII = (18.0, 0.0, 58.5), (19.5, 20.0, 18.5)
_EYE_AT, _EYE_RADII = (27.2, 9.6, 65.2), (7.6, 7.4, 8.4)


def _on(centre: Vector, radii: Vector, turn_deg: float, up_deg: float) -> Vector:
    """A point on an ellipsoid, turned from straight ahead to his left."""
    turn, up = math.radians(turn_deg), math.radians(up_deg)
    return (
        centre[0] + radii[0] * math.cos(up) * math.cos(turn),
        centre[1] + radii[1] * math.cos(up) * math.sin(turn),
        centre[2] + radii[2] * math.sin(up),
    )


def _smile(x: Floats, y: Floats, z: Floats) -> Floats:
    behind_the_lips = np.maximum(47 - x, 0)
    above: Floats = z - (MOUTH_Z - 1.8 + 0.00045 * behind_the_lips**3)
    return above


_EYES = both_sides(ellipsoid(_EYE_AT, _EYE_RADII))
_PUPILS = both_sides(ball(_on(_EYE_AT, _EYE_RADII, 24, 14), 4.4))
_HORNS = both_sides(limb((14, 8, 71, 4.8), (11.5, 10, 77.5, 3.4), (7.5, 11, 82.8, 1.6)))
_EARS = both_sides(limb((10, 15, 60, 4), (7.5, 19.5, 65, 4), (4, 23, 70.5, 1.6)))
_NOSTRILS = both_sides(ball((44.6, 5.4, 62.2), 1.7))
_FANGS = both_sides(limb((41.6, 10.4, 50.2, 1.6), (41.2, 9.9, 47.9, 1)))
_JAW = rounded_box((25.5, -30, 0), (60, 30, 70), 1)


def _head() -> Form:
    snout = ellipsoid((34, 0, 53.5), (15, 14, 11))
    cheeks = both_sides(ellipsoid((22, 10.5, 53.5), (11, 10.5, 10.5)))
    form = blend(3, ellipsoid(_SKULL_AT, _SKULL_RADII), snout, cheeks)
    form = blend(1.5, form, both_sides(ball((42, 5, 60), 3.8)), _EARS)
    form = engrave(carve(0.8, form, _NOSTRILS), _smile, 0.9, 1.8, within=_JAW)
    form = blend(0.7, form, _EYES, _HORNS, _FANGS)
    return engrave(form, _PUPILS, 0.35, 1, within=_near(_EYES, 1.5))


def _near(form: Form, mm: float) -> Form:
    return lambda x, y, z: form(x, y, z) - mm


HEAD = _head()

# Flame: as it is printed, upright, with the LED entering from below

FLAME = flattened(
    blend(
        1,
        curved_limb(
            (0, 0, 5, 5),
            (0.8, 0, 13, 8),
            (1.4, 0, 20, 4.8),
            (-0.5, 0, 25, 2.5),
            (-4.6, 0, 29.2, 1.5),
        ),
        curved_limb((-1, 0, 9, 4.5), (-4.5, 0, 13, 4.6), (-6.6, 0, 17.3, 3.1), (-9.5, 0, 21, 1.5)),
        curved_limb((2, 0, 10, 4.5), (5.6, 0, 15, 4.2), (7.6, 0, 19.5, 2.4), (7.4, 0, 23, 1.4)),
    ),
    1.35,
)

# Paint, which is optional: later strokes cover earlier ones


def _spots(*spots: tuple[float, float, float, float]) -> Form:
    return both_sides(blend(0, *(ball((x, y, z), radius) for x, y, z, radius in spots)))


def _line(form: Form, width_mm: float) -> Form:
    return lambda x, y, z: np.abs(form(x, y, z)) - width_mm / 2


def _ground(x: Floats, y: Floats, z: Floats) -> Floats:
    return 0.25 - LEGS(x, y, z)


PAINT: dict[str, list[tuple[str, Form]]] = {
    "base": [("#7a5a3a", _ground), (art.HORN, both_sides(_near(_TOES, 0.1)))],
    "torso": [
        (art.BELLY, _CHEST),
        (art.BELLY_LINE, common(_CHEST, _line(_chest_plates, 0.8))),
        (art.CREST, _near(blend(0, _CREST, _TAIL_TIP), 0.15)),
        (art.SPOT, _spots((-19, 25, 31.5, 2.6), (-23.5, 24.8, 28, 1.7), (-14, 26, 29.5, 1.3))),
    ],
    "head": [
        (art.CHEEK, _spots((21.5, 21, 55, 4.2))),
        (art.SPOT, _spots((8, 15.5, 53, 1.8), (5, 14, 57.5, 1.3))),
        (art.HORN, _near(_HORNS, 0.15)),
        (art.INK, common(_line(_smile, 1.1), _near(_JAW, -0.5))),
        (art.INK, _near(_NOSTRILS, 0.25)),
        (art.INK, _near(_EYES, 0.45)),
        ("#ffffff", _near(blend(0, _EYES, _FANGS), 0.1)),
        (art.INK, _near(_PUPILS, 0.3)),
        ("#ffffff", both_sides(ball(_on(_EYE_AT, _EYE_RADII, 34, 28), 1.3))),
    ],
}
