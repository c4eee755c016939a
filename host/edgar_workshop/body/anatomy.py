"""What Edgar looks like: the dragon of the table's art, on all fours."""

import math

import numpy as np

from edgar_workshop.art import dragon as art
from edgar_workshop.body.places import (
    BACK_Z,
    BELLY_Z,
    HATCH_Z,
    HAUNCH_X,
    HAUNCH_Z,
    HEAD_Z,
    HOLDER_X,
    PEGS_XY,
)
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
        limb((x + 2.6, y + side * 2.6, 9.2, 2.2), (x + 5.2 - abs(side), y + side * 3.2, 8.2, 1.9))
        for x, y in ((19.6, 16.2), (-18.4, 18.8))
        for side in (-1, 0, 1)
    ),
)
# They stand wide apart, outside the field from the front and from the side.
_FORELEG = limb((18.4, 16, 2, 4.6), (19.2, 16.8, 7, 5.7), (18.8, 16.8, 12, 5.3), (18, 16, 19, 5.5))
_HIND_LEG = limb(
    (-18.6, 16, 2, 4.6), (-19.4, 17, 7, 6), (-20, 16.6, 12, 5.8), (-19.5, 15.6, 19, 6.2)
)
LEGS = both_sides(blend(0.6, _FORELEG, _HIND_LEG, _TOES))

# Torso

_TRUNK = blend(
    6,
    ellipsoid((-3, 0, 28.4), (34.5, 21.5, 19.4)),
    rounded_box((HOLDER_X[0] + 5, -7.5, BELLY_Z + 6), (HOLDER_X[1] - 5, 7.5, HATCH_Z - 5.5), 9.4),
    ellipsoid((16, 0, 36), (16, 16, 19)),
)
_CHEST = ellipsoid((38, 0, 29), (22, 13, 25))
_TAIL = curved_limb(
    (-26, 0, 32.5, 11.6),
    (-36, 0, 35.6, 8.8),
    (-43.6, 0, 40.4, 5.8),
    (-47.8, 0, 45.8, 4.1),
    (-48.6, 0, 50, 3.2),
)
_TAIL_TIP = flattened(limb((-48.6, 0, 50, 3.2), (-48.6, 0, 55, 6), (-47.6, 0, 64, 2.1)), 1.5)
_CREST = flattened(
    blend(
        0,
        *(
            limb((x, 0, z, size), (x - 0.5 * size, 0, z + 1.6 * size, 2))
            for x, z, size in ((-7, 47.2, 5), (-16.5, 46, 4.6), (-25, 44.2, 3.9))
        ),
    ),
    1.45,
)


def _chest_plates(x: Floats, y: Floats, z: Floats) -> Floats:
    """Zero on curved lines 5.5 mm apart."""
    distance: Floats = np.abs((z - 0.012 * y * y) % 5.5 - 2.75)
    return distance


_UNDERSIDE = blend(
    3,
    rounded_box((-22.6, -10, 0), (11.6, 10, 99), 7),
    rounded_box((-27.6, -9, 0), (16.6, 9, 99), 2),
    rounded_box((-24, -12.5, 0), (-20, 12.5, 99), 5.5),
    *(rounded_box((x, y, 0), (x, y, 99), 5.8) for x, y in PEGS_XY),
)


def _out_of_the_way(x: Floats, y: Floats, z: Floats) -> Floats:
    """A funnel over the belly's underside. A child looks under it, at the field."""
    distance: Floats = (_UNDERSIDE(x, y, z) - 1.08 * (z - BELLY_Z)) / 1.47
    return distance


def _torso() -> Form:
    haunch = ellipsoid((HAUNCH_X, 15.7, HAUNCH_Z - 0.6), (17, 10.6, 15.8))
    thigh = ellipsoid((-19.5, 15.4, 21), (9, 7.4, 8))
    shoulder = ellipsoid((16.5, 15.5, 25), (10.6, 9.4, 13.5))
    flank = limb((-16, 14.5, BACK_Z, 9.6), (10, 14.5, BACK_Z, 9.2))
    wing_root = ellipsoid((-0.4, 16.8, 33.5), (12.5, 7.8, 9))
    form = blend(1.8, _TRUNK, both_sides(blend(1, haunch, thigh, shoulder, flank, wing_root)))
    form = common(form, _out_of_the_way)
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
    above: Floats = z - (50.5 + 0.00045 * behind_the_lips**3)
    return above


_EYES = both_sides(ellipsoid(_EYE_AT, _EYE_RADII))
_PUPILS = both_sides(ball(_on(_EYE_AT, _EYE_RADII, 24, 14), 4.4))
_HORNS = both_sides(limb((14, 8, 71, 4.8), (11.5, 10, 77.5, 3.4), (7.5, 11, 82.8, 1.6)))
_EARS = both_sides(limb((10, 15, 60, 4), (7.5, 19.5, 65, 4), (4, 23, 70.5, 1.6)))
_NOSTRILS = both_sides(ball((44.6, 5.4, 62.2), 1.7))
_FANGS = both_sides(limb((41.6, 10.4, 50.2, 1.6), (41.2, 9.9, 47.9, 1)))
_JAW = rounded_box((25.5, -30, 0), (44, 30, 70), 1)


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


def _on_his_neck(form: Form) -> Form:
    return lambda x, y, z: form(x - 3, y, z - (HEAD_Z - 45))


HEAD = _on_his_neck(_head())

# Flame: as it is printed, lying flat, with the LEDs entering from behind

FLAME = blend(
    1.2,
    curved_limb(
        (8, 0, 3.4, 5.6),
        (15, 0, 3, 6.6),
        (22, 1, 3.2, 4.6),
        (27.5, 0, 4.6, 2.8),
        (32, -1.4, 7.4, 1.5),
    ),
    curved_limb((11, 2.5, 2, 4), (15.5, 6, 1.6, 4), (20.5, 8.6, 1.4, 2.7), (26, 8, 2, 1.5)),
    curved_limb((11, -2.5, 2, 4), (15, -6, 1.6, 3.8), (19, -8.2, 1.4, 2.6), (23.5, -9.6, 2, 1.5)),
    curved_limb((12, 0, 4.6, 4), (16, 0, 7.4, 3.6), (19.6, 0, 10, 2.4), (22, 0.4, 12.8, 1.4)),
)

# Paint, which is optional: later strokes cover earlier ones


def _spots(*spots: tuple[float, float, float, float]) -> Form:
    return both_sides(blend(0, *(ball((x, y, z), radius) for x, y, z, radius in spots)))


def _line(form: Form, width_mm: float) -> Form:
    return lambda x, y, z: np.abs(form(x, y, z)) - width_mm / 2


def _ground(x: Floats, y: Floats, z: Floats) -> Floats:
    distance: Floats = np.minimum(0.25 - LEGS(x, y, z), z - 4)
    return distance


PAINT: dict[str, list[tuple[str, Form]]] = {
    "base": [("#7a5a3a", _ground), (art.HORN, both_sides(_near(_TOES, 0.1)))],
    "torso": [
        (art.BELLY, _CHEST),
        (art.BELLY_LINE, common(_CHEST, _line(_chest_plates, 0.8))),
        (art.CREST, _near(blend(0, _CREST, _TAIL_TIP), 0.15)),
        (
            art.SPOT,
            _spots((-21, 26, 29.5, 2.4), (-24.4, 25.6, 32.7, 2.1), (-17.6, 25.6, 32.7, 2.1)),
        ),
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
PAINT["head"] = [(colour, _on_his_neck(where)) for colour, where in PAINT["head"]]
