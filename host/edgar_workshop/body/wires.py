"""The way that each wire takes through the figure."""

from edgar_hardware.circuits.soldering import PICO, Soldering
from edgar_workshop.body import places
from edgar_workshop.body.bought import Bought
from edgar_workshop.body.design import Design
from edgar_workshop.body.legs import legs
from edgar_workshop.body.pico import pad_of
from edgar_workshop.body.places import BACK_Z, FLOOR_Z, HAUNCH_X, HAUNCH_Z, MOUTH_Z, PICO_TOP_Z
from edgar_workshop.body.sculpting import Vector
from edgar_workshop.body.solids import cable

RADIUS_MM = 0.4
COLOURS = {
    "red": "#e0202c", "black": "#17161c", "yellow": "#ffd21f", "orange": "#ff8a1f",
    "blue": "#3d8bff", "white": "#f4f4f4",
}  # fmt: skip

_G_PER_CM = 0.02
_LOW_Z, _HIGH_Z = PICO_TOP_Z + 0.5, BACK_Z - 0.45  # on the Pico, and over the sleeves
_WELL_X = places.WELL_X[0] + 1.2
_LANE_Y = 3.3  # along the Pico's back, between the resistors and the foam
_EDGE_Y = -10

Way = list[Vector]


def wire_parts(design: Design, soldering: Soldering) -> list[Bought]:
    routes = ways(design, soldering)
    return [
        Bought(f"wire {name}", cable(RADIUS_MM, *routes[name]), cm * _G_PER_CM, COLOURS[colour])
        for name, colour, cm, _ in soldering.wires
    ]


def ways(design: Design, soldering: Soldering) -> dict[str, Way]:
    """From the first joint of each wire to the second. A holder's wire ends at the holder."""
    tips = {terminal: leg.tip for terminal, leg in legs(design, soldering).items()}
    ends: dict[str, Way] = {}
    for joint in soldering.joints:
        at = joint.pins[0]
        end = (*pad_of(at), _LOW_Z) if at.ref == PICO else tips.get(at) or _PADS[str(at)]
        for wire in joint.wires:
            ends.setdefault(wire.name, []).append(end)
    for name, y in (("plus", -0.2), ("minus", 5)):
        ends[name].append((places.HOLDER_X[1] + 0.5, y, BACK_Z + 6))
    return {name: [a, *_between(name, a, b), b] for name, (a, b) in ends.items()}


# Where wires leave the amplifier and the speaker.
_PADS: dict[str, Vector] = {
    f"A3.{name}": (HAUNCH_X + along, places.AMPLIFIER_Y + 4.1, HAUNCH_Z + up)
    for name, along, up in (
        ("A+", 7, 4), ("A-", 6.2, 2), ("SD", 5.4, 0), ("Vin", 4.6, -2), ("Gnd", 3.8, -4),
        ("Out+", 1.8, 2), ("Out-", 2.6, -2),
    )
} | {
    f"LS1.{name}": (HAUNCH_X + along, places.SOUNDER_Y - 0.5, places.PIEZO_Z)
    for name, along in (("1", 1.8), ("2", 2.6))
}  # fmt: skip


def _between(name: str, a: Vector, b: Vector) -> Way:
    match name:
        case "VCC" | "AGND":
            return [*_from_sensor(a), (a[0], _EDGE_Y, _LOW_Z), (b[0], _EDGE_Y, _LOW_Z)]
        case "OUT":
            return [*_from_sensor(a), (a[0], b[1], _LOW_Z)]
        case "flame" | "ember":
            return [*_from_led(a), _over(b)]
        case "flame GND" | "ember GND":  # between two resistors, and as aslant as they are
            return [*_from_led(a), (b[0] - 4.45, _LANE_Y, _HIGH_Z)]
        case "switched":
            return [(a[0], _EDGE_Y, _HIGH_Z), (a[0], 1, _HIGH_Z), (b[0], 1, _HIGH_Z), _over(b)]
        case "plus":
            return [(-1.6, _EDGE_Y + 1, _HIGH_Z), (-1.6, 2, _HIGH_Z), *_to_holder(b, 2)]
        case "minus":
            return [(a[0], _LANE_Y, _HIGH_Z), *_to_holder(b, _LANE_Y)]
        case "amplifier plus":
            return [_over(a), (a[0], _EDGE_Y, _HIGH_Z), (b[0], _EDGE_Y, _HIGH_Z)]
        case "piezo" | "piezo GND":
            return [(a[0], _LANE_Y, a[2]), (a[0] + 1, _LANE_Y, _HIGH_Z), (b[0], _LANE_Y, _HIGH_Z)]
        case "speaker 1" | "speaker 2":
            return [_over(a), (b[0], b[1] - 0.5, _HIGH_Z), (b[0], b[1] - 0.5, b[2] - 1)]
        case _:  # from a haunch, along the lane
            return [_over(a), (a[0], _LANE_Y, _HIGH_Z), (b[0], _LANE_Y, _HIGH_Z)]


def _over(end: Vector) -> Vector:
    return end[0], end[1], _HIGH_Z


def _from_sensor(tip: Vector) -> Way:
    """Up the gem, below the Pico to its right edge, and up to its back."""
    x, y, z = tip
    low = FLOOR_Z + RADIUS_MM + 0.05
    over_c2 = [(x, y + 0.2, z + 3), (x, y + 4, z + 6)] if y < _EDGE_Y else []
    return [*over_c2, (x, -1, 15.8), (x, -1, low), (x, -11.6, low), (x, -11.6, _LOW_Z)]


def _from_led(tip: Vector) -> Way:
    duct_y = 0.6 * tip[1]
    throat = [(28, duct_y, MOUTH_Z), (_WELL_X, duct_y, MOUTH_Z - 1)]
    well = [(_WELL_X, duct_y, BACK_Z + 3), (_WELL_X, _LANE_Y, BACK_Z + 0.2)]
    return [*throat, *well, (21.6, _LANE_Y, _HIGH_Z - 0.4), (19, _LANE_Y, _HIGH_Z)]


def _to_holder(end: Vector, lane_y: float) -> Way:
    y = end[1]
    well = [(_WELL_X, y, BACK_Z + 0.2), (_WELL_X, y, BACK_Z + 5)]
    return [(19, lane_y, _HIGH_Z), (21.6, y, _HIGH_Z - 0.4), *well]
