"""The printed parts: the sculpted forms, sliced, with a pocket for everything that goes inside."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
from manifold3d import CrossSection, Manifold
from numpy.typing import NDArray

from edgar_hardware.figure import RIM_RADIUS_MM
from edgar_hardware.variants import Variant
from edgar_workshop.art import dragon as art
from edgar_workshop.body import anatomy, places, sizes, wing
from edgar_workshop.body.places import BACK_Z, BELLY_Z, FLOOR_Z, HEAD_Z, MOUTH_Z, WALL_MM
from edgar_workshop.body.sculpting import Form, Vector, solidify
from edgar_workshop.body.solids import (
    Span,
    around,
    blind_hole,
    box,
    forwards,
    grown,
    leftwards,
    octagon,
    pose,
    post,
    union,
)
from edgar_workshop.stack import HALL_DEPTH_MM, SOLE_MM

PART_NAMES = ("base", "gem", "belly", "back", "head", "flame", "left-wing", "right-wing")
BALLAST = ("base", "gem", "belly")  # printed solid, to keep his weight low
INFILL = 0.1  # of the others
CLEAR = "#fbf3dc"

_TOP = 100  # above everything
_DUCT_X, _DUCT_Y = places.WIRE_WELL_X, (-2.5, 2.5)  # through the neck
_NECK_WALL_MM, _NECK_MM = 1.6, 4
_FLAME_ROOT_MM = 4.3
_SHAFT_Y = (-2.4, 2.4)


@dataclass(frozen=True)
class Printed:
    name: str
    lying: Manifold  # as it is printed, on z = 0
    pose: NDArray[np.float64]  # takes it from there to its place in the figure
    colour: str
    paint: list[tuple[str, Form]] = field(default_factory=list)

    @property
    def infill(self) -> float:
        return 1 if self.name in BALLAST else INFILL

    @property
    def solid(self) -> Manifold:
        return self.lying.transform(self.pose[:3])


def printed_parts(variant: Variant, play_mm: float) -> Iterator[Printed]:
    """Yield the printed parts lazily. `play_mm` is the clearance on each side of a fit."""
    paint = anatomy.PAINT
    yield _upright("base", _base(variant, play_mm), art.SKIN, paint["base"])
    yield _upright("gem", _gem(variant), art.WING, [])
    torso = solidify(anatomy.TORSO, (-60, -29, BELLY_Z), (40, 29, 73), 0.45)
    back, belly = (torso - _bays(play_mm)).split_by_plane((0, 0, 1), BACK_Z)
    yield _upright("belly", _belly(belly, variant, play_mm), art.SKIN, paint["torso"])
    head = solidify(anatomy.HEAD, (-4, -27, HEAD_Z), (52, 27, 86), 0.3)
    yield _upright("back", _back(back, head, play_mm), art.SKIN, paint["torso"])
    yield _upright("head", _head(head, play_mm), art.SKIN, paint["head"])
    mouth = pose((places.FLAME_X, 0, MOUTH_Z), (0, 90, 0))
    yield Printed("flame", _flame(play_mm), mouth, CLEAR)
    for name, (lying, placed) in wing.wings().items():
        yield Printed(name, lying, placed, art.WING, wing.PAINT)


def magnet_z(variant: Variant) -> Span:
    """Without a bias magnet, a span of no height just above the sensor."""
    if not variant.bias:
        return around(SOLE_MM + sizes.SENSOR.height_mm + 0.08, 0)
    face = SOLE_MM + HALL_DEPTH_MM + variant.bias.above_mm
    return face, face + variant.bias.disc.height_mm + 0.1


def shaft_x(variant: Variant) -> Span:
    """The sensor's legs go up here, in front of it and of any magnet."""
    start = _magnet_radius(variant) + 1.8 if variant.bias else 1.9
    return start, start + 3


def _magnet_radius(variant: Variant) -> float:
    return variant.bias.disc.diameter_mm / 2 if variant.bias else 0


def _upright(name: str, solid: Manifold, colour: str, paint: list[tuple[str, Form]]) -> Printed:
    foot: Vector = (0, 0, solid.bounding_box()[2])
    return Printed(name, solid.translate((0, 0, -foot[2])), pose(foot), colour, paint)


def _gem_slice(variant: Variant, radius: float, z: Span) -> Manifold:
    """Wide enough for the shaft."""
    shaft = box(grown(shaft_x(variant), WALL_MM + 0.1), grown(_SHAFT_Y, WALL_MM + 0.1), z)
    return (octagon(radius, z) + shaft).hull()


def _hub_radius(variant: Variant) -> float:
    return _magnet_radius(variant) + 1.8 if variant.bias else 5.6


def _base(variant: Variant, play_mm: float) -> Manifold:
    """Four legs on a ring, and in the middle the sensor's seat."""
    rim = RIM_RADIUS_MM
    profile = [(rim - 5.5, 0), (rim, 0), (rim, 3), (rim - 1, 4), (rim - 2.6, 4), (rim - 5.5, 1.3)]
    ring = CrossSection([profile]).revolve(96)
    # Toes may stick out, but only higher up, so that he leans on the ring alone.
    reach = post((0, 0), rim - 0.5, (0, BELLY_Z), rim - 0.5 + BELLY_Z, sides=96)
    legs = solidify(anatomy.LEGS, (-28, -25, 0), (30, 25, BELLY_Z + 1), 0.375) ^ reach
    spoke = box((0, 16), around(0, 2.4), (0, 1.6))
    spokes = (spoke.rotate((0, 0, turn)) for turn in (40, 140, 220, 320))
    pegs = (post(at, 1.6, (BELLY_Z - 1, BELLY_Z + 2.4)) for at in places.PEGS_XY)
    face, top = magnet_z(variant)
    hub = _gem_slice(variant, _hub_radius(variant), (0, top))

    sensor, up = sizes.SENSOR, (SOLE_MM, _TOP)
    pockets = [
        box(
            around(0, sensor.length_mm + 2 * play_mm), around(0, sensor.width_mm + 2 * play_mm), up
        ),
        box((0, shaft_x(variant)[1]), around(0, 3.3), up),
        _switch_pocket(play_mm),
    ]
    if variant.bias:
        pockets.append(post((0, 0), _magnet_radius(variant) + play_mm, (face, _TOP)))
    return union([ring, legs, hub, *spokes, *pegs]) - union(pockets)


def _switch_pocket(play_mm: float) -> Manifold:
    """The switch drops down the leg. Its handle ends in a dent in the sole."""
    (x, y), case, handle = places.SWITCH_XY, sizes.SWITCH, sizes.SWITCH_HANDLE
    shaft = box(
        around(x, case.length_mm + 2 * play_mm),
        around(y, case.width_mm + 2 * play_mm),
        (places.SWITCH_Z, _TOP),
    )
    ends = [(x + side * handle.length_mm / 2.9, y) for side in (-1, 1)]
    dent = union(post(at, 4.6, (-0.1, 3.3), 1.45) for at in ends).hull()
    slot = union(post(at, 1.5, (0, _TOP)) for at in ends).hull()
    return shaft + dent + slot


def _gem(variant: Variant) -> Manifold:
    """It holds the sensor down, closes the magnet's pocket, and hides the wires."""
    foot, shaft = magnet_z(variant)[1], shaft_x(variant)
    slices = ((_hub_radius(variant), foot), (6.6, 11), (4.6, BELLY_Z - 0.1))
    gem = union(_gem_slice(variant, radius, (z, z + 0.1)) for radius, z in slices).hull()
    plug = box(grown(shaft, WALL_MM), grown(_SHAFT_Y, WALL_MM), (BELLY_Z - 1, FLOOR_Z))
    return gem + plug - box(shaft, _SHAFT_Y, (0, _TOP))


def _bays(play_mm: float) -> Manifold:
    """What reaches from the belly up into the back: cells, spare wire, stripboard and piezo."""
    cells = box(
        grown(places.HOLDER_X, play_mm),
        around(0, sizes.HOLDER.width_mm + 2 * play_mm),
        (places.HOLDER_Z, places.ROOF_Z),
    )
    well = box(places.WIRE_WELL_X, (-7.5, 7.5), (places.PICO_Z + 1, places.ROOF_Z - 4))
    well += box(_DUCT_X, _DUCT_Y, (places.ROOF_Z, places.ROOF_Z + 2))
    stripboard = box(
        grown(places.STRIPBOARD_X, play_mm),
        (places.STRIPBOARD_Y[0] - play_mm, 0),
        (FLOOR_Z, FLOOR_Z + sizes.STRIPBOARD.width_mm + 2 * play_mm),
    )
    (x, z), piezo = places.PIEZO_XZ, sizes.PIEZO
    depth = (-places.PIEZO_Y, piezo.height_mm + play_mm)
    disc = leftwards(octagon(piezo.width_mm / 2 + play_mm, depth), (x, places.PIEZO_Y, z))
    # The rim that is left below the cells keeps the piezo from sliding inwards.
    disc -= box((-_TOP, _TOP), (-1, places.PIEZO_Y - play_mm), (0, z - 2.5))
    disc += box(
        around(x, piezo.width_mm + 2 * play_mm), (0, places.PIEZO_Y + depth[1]), (z, BACK_Z)
    )
    sound_hole = leftwards(octagon(1.25, (0, _TOP)), (x, places.PIEZO_Y, z))
    return union([cells, well.hull(), stripboard, disc, sound_hole])


def _belly(skin: Manifold, variant: Variant, play_mm: float) -> Manifold:
    (rear, front), up, through = places.PICO_X, (FLOOR_Z, _TOP), (0, _TOP)
    socket_x = rear - sizes.USB_OVERHANG_MM
    plug_top = places.PICO_Z + (sizes.USB_PLUG.height_mm - sizes.USB_SOCKET.height_mm) / 2
    (switch_x, switch_y), (button_x, button_y) = places.SWITCH_XY, sizes.BOOTSEL_MM
    plug_y = around(0, sizes.USB_PLUG.width_mm + 2 * play_mm)
    gem_mm = WALL_MM + play_mm
    hollow = [
        box((socket_x - play_mm, front + 0.8), around(0, sizes.PICO.width_mm + 1), up),
        box((front, front + 2.6), (-3, 3), up),  # the sensor's wires pass the Pico
        box((-_TOP, socket_x + 0.1), plug_y, (0, plug_top + 0.4)),
        # Further back the plug's roof slopes up, since nothing would hold a level one.
        (box((-35.1, -35), plug_y, (0, plug_top + 0.4)) + box((-45, -44), plug_y, (0, 33))).hull(),
        box((-_TOP, -39), (-_TOP, _TOP), through),  # or that slope would leave two spikes
        box((rear + 4, rear + button_x + 2.5), around(button_y + 0.3, 4.6), (0, FLOOR_Z + 1)),
        box(around(switch_x, 6), around(switch_y, 4), (0, FLOOR_Z + 1)),
        box(grown(shaft_x(variant), gem_mm), grown(_SHAFT_Y, gem_mm), through),
        *(blind_hole(at, 1.6 + play_mm, (0, BELLY_Z + 2.6)) for at in places.PEGS_XY),
    ]
    for at in places.SCREWS_XY:
        countersink = post(at, 3.2, (BELLY_Z - 0.1, BELLY_Z + 2.9), 0.2)
        hollow += [post(at, 1.5 + play_mm, through), countersink]
    # Beside the USB socket there is no room for screws, so the Pico sits on pins there.
    holes = [(rear + along, across) for along, across in sizes.PICO_HOLES_MM]
    seat = BELLY_Z + 0.5, places.PICO_Z
    seats = [post(at, 1.5, seat) + post(at, 0.9, (FLOOR_Z, seat[1] + 1.4)) for at in holes[:2]]
    seats += [post(at, 2.15, seat) for at in holes[2:]]
    pilots = (post(at, 0.85, through) for at in holes[2:])
    return skin - union(hollow) + union(seats) - union(pilots)


def _neck(grown_mm: float, z: Span) -> Manifold:
    return box(
        grown(_DUCT_X, _NECK_WALL_MM + grown_mm), grown(_DUCT_Y, _NECK_WALL_MM + grown_mm), z
    )


def _back(skin: Manifold, head: Manifold, play_mm: float) -> Manifold:
    centre = np.array([18, 0, HEAD_Z])
    swell = 1 + (play_mm + 0.1) / 12
    seat = head.hull().translate(-centre).scale((swell, swell, 1)).translate(centre)
    pilots = (
        blind_hole(at, 1.3, (0, BELLY_Z + sizes.SCREW.height_mm + 0.6)) for at in places.SCREWS_XY
    )
    holes = union([box(_DUCT_X, _DUCT_Y, (0, _TOP)), *pilots, wing.slots(play_mm)])
    return skin - seat + _neck(0, (HEAD_Z - 2, HEAD_Z + _NECK_MM)) - holes


def _head(skin: Manifold, play_mm: float) -> Manifold:
    socket = _neck(play_mm, (0, HEAD_Z + _NECK_MM + 0.4))
    ridge = box(around(sum(_DUCT_X) / 2, 0.4), (-0.2, 0.2), (0, HEAD_Z + _NECK_MM + 6))
    throat = union(
        [
            octagon(_FLAME_ROOT_MM + play_mm, (0, _TOP)),
            octagon(sizes.LED.width_mm / 2 + play_mm, (-1.2, 1)),
            octagon(2.1, (sum(_DUCT_X) / 2 - places.FLAME_X, 0)),
        ]
    )
    return skin - (socket + ridge).hull() - forwards(throat, (places.FLAME_X, 0, MOUTH_Z))


def _flame(play_mm: float) -> Manifold:
    """A light guide that carries the LED's light out to where it shows from all round."""
    tongues = solidify(anatomy.FLAME, (-14, -9, 5), (13, 9, 32), 0.3)
    # They spread only outside the mouth.
    tongues ^= (octagon(_FLAME_ROOT_MM - 0.1, (6.4, 6.5)) + octagon(29, (31, 32))).hull()
    socket = blind_hole(
        (0, 0), sizes.LED_DOME_MM / 2 + play_mm / 2, (-1, sizes.LED.height_mm - 0.8)
    )
    return tongues + octagon(_FLAME_ROOT_MM, (0, 7.5)) - socket
