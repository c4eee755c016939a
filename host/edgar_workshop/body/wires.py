"""The way that each wire takes through the figure."""

from edgar_hardware.circuits.soldering import Soldering
from edgar_workshop.body import places
from edgar_workshop.body.bought import BESIDE_PIN, FREE_END_Y, LYING_Z, Bought
from edgar_workshop.body.design import Design
from edgar_workshop.body.places import BACK_Z, FLOOR_Z, HAUNCH_X, HAUNCH_Z, MOUTH_Z, PICO_TOP_Z
from edgar_workshop.body.sculpting import Vector
from edgar_workshop.body.solids import cable

RADIUS_MM = 0.4

_G_PER_CM = 0.02
_COLOURS = {
    "red": "#e0202c", "black": "#17161c", "yellow": "#ffd21f", "orange": "#ff8a1f",
    "blue": "#3d8bff", "white": "#f4f4f4",
}  # fmt: skip
_LOW_Z, _HIGH_Z = PICO_TOP_Z + 0.5, BACK_Z - 0.5
_WELL_X = places.WELL_X[0] + 1.2

Way = list[Vector]


def wire_parts(design: Design, soldering: Soldering) -> list[Bought]:
    routes = ways(design)
    return [
        Bought(f"wire {name}", cable(RADIUS_MM, *routes[name]), cm * _G_PER_CM, _COLOURS[colour])
        for name, colour, cm, _ in soldering.wires
    ]


def ways(design: Design) -> dict[str, Way]:
    """Most run along the middle of the Pico's back, between the resistors and the foam."""
    switch_x, switch_y = places.SWITCH_X, places.SWITCH_Y + 2.5
    holder_front = places.HOLDER_X[1] + 0.5

    def from_switch(x: float, lane: float, z: float) -> Way:
        return [
            (x, switch_y, BACK_Z - 0.3),
            (x, switch_y + 0.6, z),
            (x, -10, z),
            (-3, -9, z),
            (-3, lane, z),
        ]

    def from_holder(y: float, lane: float) -> Way:
        down = [
            (_WELL_X, y, BACK_Z + 5),
            (_WELL_X, y, BACK_Z + 0.2),
            (21.6, y, _HIGH_Z - 0.4),
            (19, lane, _HIGH_Z - 0.1),
        ]
        return [(holder_front, y, BACK_Z + 6), *down]

    return {
        "VCC": [*_from_sensor(design, -1.27), *_along_the_edge(-1.27, 36, -10)],
        "AGND": [*_from_sensor(design, 0), *_along_the_edge(0, 33, -10, _HIGH_Z)],
        "OUT": [
            *_from_sensor(design, 1.27),
            (-1, -11.6, LYING_Z),
            (-1, 0.2, LYING_Z),
            *_to("R1", 0.2),
        ],
        "flame": [*_from_led(places.RED_Y - 1.3), *_to("R3", 0.3)],
        "flame GND": [*_from_led(places.RED_Y + 1.3), (19, 1.1, _LOW_Z), *_to_pad(23, 1.1)],
        "ember": [*_from_led(places.AMBER_Y), (19, 2, LYING_Z), *_to("R8", 2)],
        "piezo": [*_from_sounder(2.5, 2.4), *_to("R4", 2.4)],
        "piezo GND": [*_from_sounder(-2.5, 1.4), *_to_pad(28, 1.4)],
        "switched": [*from_switch(switch_x - 2.5, 0.3, _HIGH_Z), *_to("D1", 0.3, _HIGH_Z)],
        "plus": [*from_holder(-0.2, 2.2), *from_switch(switch_x, 2.2, _HIGH_Z)[::-1]],
        "minus": [*from_holder(5, 3.3), *_to_pad(38, 3.3, _HIGH_Z)],
        "audio": [*_from_amplifier(7, 4, 0.4), *_to("R5", 0.4)],
        "audio GND": [
            *_from_amplifier(6, 2, 3.3),
            (13.5, 3.3, _LOW_Z),
            (*places.pico_pad(18), _LOW_Z),
        ],
        "shutdown": [*_from_amplifier(5, 0, 1.4), *_to("R7", 1.4)],
        "amplifier plus": [*_from_amplifier(4, -2, -10), (places.pico_pad(39)[0], -10, _LOW_Z)],
        "amplifier GND": [*_from_amplifier(3, -4, 2.4), *_to_pad(28, 2.4)],
        "speaker 1": [*_from_amplifier(-1, 2, 0), *_from_sounder(-1, 1)[::-1]],
        "speaker 2": [*_from_amplifier(0, -2, 0), *_from_sounder(1, 1)[::-1]],
    }


def _from_sensor(design: Design, x: float) -> Way:
    """Up the gem, below the Pico to its right edge, and up to its back."""
    foot_y, foot_z = design.shaft_y[0] + 0.9, design.magnet_z[1] + 0.7
    low = FLOOR_Z + RADIUS_MM + 0.05
    up = [(x, foot_y + 0.6, foot_z), (x, -1, 15.5), (x, -1, low)]
    return [*up, (x, -11.6, low), (x, -11.6, _LOW_Z)]


def _along_the_edge(x: float, pin: int, y: float, z: float = _LOW_Z) -> Way:
    pad_x, pad_y = places.pico_pad(pin)
    return [(x, y, z), (pad_x, y, z), (pad_x, pad_y - 0.7, _LOW_Z)]


def _from_led(y: float) -> Way:
    x, _, z, _ = places.MOUTH @ (-1.6, y, 0, 1)
    duct_y, lane = 0.7 * y, 1.3 + y / 4
    throat = [(x, y, z), (28, duct_y, MOUTH_Z), (_WELL_X, duct_y, MOUTH_Z - 1)]
    well = [(_WELL_X, duct_y, BACK_Z + 3), (_WELL_X, lane, BACK_Z + 0.2)]
    return [*throat, *well, (21.6, lane, _HIGH_Z - 0.4)]


def _from_sounder(along: float, lane: float) -> Way:
    x, y = HAUNCH_X + along, places.SOUNDER_Y - 1
    return [
        (x, y + 0.5, places.PIEZO_Z),
        (x, y, places.PIEZO_Z - 1),
        (x, y, LYING_Z),
        (x, lane, LYING_Z),
    ]


def _from_amplifier(along: float, up: float, lane: float) -> Way:
    x, y = HAUNCH_X + along, places.AMPLIFIER_Y + 4.1
    return [(x, y, HAUNCH_Z + up), (x, y, LYING_Z), (x, lane, LYING_Z)]


def _to(ref: str, lane: float, z: float = LYING_Z) -> Way:
    x, _ = places.pico_pad(BESIDE_PIN[ref])
    return [(x, lane, z), (x, FREE_END_Y + 0.4, LYING_Z)]


def _to_pad(pin: int, lane: float, z: float = _LOW_Z) -> Way:
    x, y = places.pico_pad(pin)
    return [(x, lane, z), (x, y, _LOW_Z)]
