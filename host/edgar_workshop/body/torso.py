"""Belly, back and hatch, with a pocket for everything that goes inside."""

import numpy as np
from manifold3d import CrossSection, Manifold

from edgar_workshop.body import anatomy, keys, places, sizes, wing
from edgar_workshop.body.base import PEG_MM
from edgar_workshop.body.design import GLUE_END_MM, Design
from edgar_workshop.body.places import (
    BACK_Z,
    BELLY_Z,
    FLOOR_Z,
    HATCH_FRONT_X,
    HATCH_Z,
    HAUNCH_X,
    HAUNCH_Z,
    HEAD_Z,
    HOLDER_X,
    PICO_TOP_Z,
    PICO_Z,
)
from edgar_workshop.body.sculpting import solidify
from edgar_workshop.body.solids import (
    SKY,
    Spot,
    around,
    box,
    grown,
    leftwards,
    octagon,
    post,
    prism,
    union,
)

NECK_MM = 3.4

_OPENING_Y = (-11.2, 11.2)  # the cells come out here; the holder stays under its ledges
_HATCH_Y = (-12.4, 12.4)
_TONGUE_MM = (5, 2.4)  # long and thick
_SCREW_RADIUS_MM = 1.5


def belly_back_and_hatch(design: Design, head: Manifold) -> tuple[Manifold, Manifold, Manifold]:
    play = design.play_mm
    skin = solidify(anatomy.TORSO, (-60, -29, BELLY_Z), (40, 29, 75), 0.45)
    hollow = union([_haunches(play), _switch_pocket(play), _screw_holes(play)])
    upper, belly = (skin - hollow).split_by_plane((0, 0, 1), BACK_Z)
    upper -= _head_seat(head, design.glue_mm)

    rear, tongue_z = (-SKY, HATCH_FRONT_X), (HATCH_Z, HATCH_Z + _TONGUE_MM[1])
    tongue = box((-1, HATCH_FRONT_X + _TONGUE_MM[0]), grown(_OPENING_Y, -play), tongue_z)
    hatch = (upper ^ box(rear, _HATCH_Y, (HATCH_Z, SKY))) + tongue
    back = upper + prism(keys.NECK, (HEAD_Z - 2, HEAD_Z + NECK_MM), places.NECK_XY)
    back -= union(
        [
            box(grown(rear, play), grown(_HATCH_Y, play), (HATCH_Z, SKY)),
            _cell_bay(play, roof_z=tongue_z[1] + play + 0.2),  # a printed bridge sags a little
            _nut_slots(play),
            wing.slots(design.glue_mm),
        ]
    )
    return belly - _pico_bay(design), back, hatch


def _pico_bay(design: Design) -> Manifold:
    play, (rear, front) = design.play_mm, places.PICO_X
    across = around(0, sizes.PICO.width_mm + 2 * play)
    button_x, button_y = sizes.BOOTSEL_MM
    well = box((front - 1, front), (-7, 7), (PICO_TOP_Z - 0.6, SKY))
    pegs = prism(keys.widened(keys.PEG, design.glue_mm), (0, BELLY_Z + PEG_MM + GLUE_END_MM))
    return union(
        [
            box(grown(places.PICO_X, play), across, (PICO_Z, SKY)),
            box((rear + 2.5, front - 2.5), across, (FLOOR_Z, SKY)),  # its ends rest on what is left
            box((-SKY, rear + 4.6), around(0, sizes.USB_SOCKET.width_mm + 1), (0, SKY)),
            box((-SKY, rear), around(0, sizes.USB_PLUG.width_mm + 2 * play), (0, SKY)),
            # For a matchstick on BOOTSEL, and to see the green LED.
            box((rear + 4, rear + button_x + 2.5), around(button_y + 0.3, 4.6), (0, FLOOR_Z + 1)),
            box((-3, 3), (across[0] - 1.8, 0), (FLOOR_Z, SKY)),  # the sensor's wires pass the Pico
            (well + box(places.WELL_X, (-7, 7), (BACK_Z, SKY))).hull(),
            prism(keys.widened(keys.GEM_PLUG, design.glue_mm), (0, FLOOR_Z + 1)),
            *(pegs.translate((*at, 0)) for at in places.PEGS_XY),
        ]
    )


def _cell_bay(play: float, roof_z: float) -> Manifold:
    along, top = grown(HOLDER_X, play), BACK_Z + sizes.HOLDER.height_mm
    holder = box(along, around(0, sizes.HOLDER.width_mm + 2 * play), (0, top))
    ledges = (holder + box(along, _OPENING_Y, (0, HATCH_Z - 0.1))).hull()
    duct = keys.widened(keys.NECK, -1.6)
    well = box(places.WELL_X, (-7, 7), (BACK_Z + 1, top - 6))
    return union(
        [
            ledges,
            box((along[0], HOLDER_X[1] - 5), _OPENING_Y, (0, roof_z)),  # a cell tilts as it comes
            box(places.WELL_X, (-7, 7), (0, BACK_Z + 2)),
            (well + prism(duct, (top - 3, top), places.NECK_XY)).hull(),
            prism(duct, (top - 1, SKY), places.NECK_XY),
            # The roof closes around the duct in two steps, each of them a bridge.
            box((places.NECK_XY[0] + duct.bounds()[0], along[1]), _OPENING_Y, (0, HATCH_Z + 0.4)),
        ]
    )


def _haunches(play: float) -> Manifold:
    """Each part stands in the belly, and the back comes down over it."""

    def disc(diameter_mm: float, depth_mm: float, z: float) -> Manifold:
        radius, y = (
            diameter_mm / 2 + play,
            (places.SOUNDER_Y - play, places.SOUNDER_Y + depth_mm + play),
        )
        upright = box(around(HAUNCH_X, 2 * radius), y, (BACK_Z, z))
        return leftwards(octagon(radius, y), (HAUNCH_X, 0, z)) + upright

    amplifier, (x, y) = sizes.AMPLIFIER, (HAUNCH_X, places.AMPLIFIER_Y)
    board = keys.chamfered(amplifier.length_mm + 2 * play, amplifier.width_mm + 2 * play, 1.4)
    deep = (y - play, y + amplifier.height_mm + 1.1)  # with room for its wires
    holes = (
        leftwards(octagon(1.1, (places.SOUNDER_Y, SKY)), (x + along, 0, places.PIEZO_Z + up))
        for along, up in ((0, 0), (-3.4, 3.2), (3.4, 3.2))
    )
    return union(
        [
            disc(sizes.SPEAKER.width_mm, sizes.SPEAKER.height_mm, HAUNCH_Z),
            disc(sizes.PIEZO.width_mm, sizes.PIEZO.height_mm, places.PIEZO_Z),
            *holes,
            box(around(x, 8), (0, places.SOUNDER_Y), (PICO_TOP_Z, HAUNCH_Z + 4)),  # for its wires
            leftwards(prism(board, deep), (x, 0, HAUNCH_Z)),
            box(around(x, amplifier.length_mm + 2 * play), deep, (BACK_Z, HAUNCH_Z)),
            box(around(x, 18), (y + 2, 0), (PICO_TOP_Z, BACK_Z)),
            box(around(x, 18), (y + 2, deep[1]), (PICO_TOP_Z, HAUNCH_Z)),
        ]
    )


def _switch_pocket(play: float) -> Manifold:
    """Belly and back clamp the switch. Its handle ends in a dent, where play does not move it."""
    case, handle, x = sizes.SWITCH, sizes.SWITCH_HANDLE, places.SWITCH_X
    face = places.SWITCH_Y - case.height_mm
    inside = box(
        around(x, case.length_mm + 2 * play),
        grown((face, places.SWITCH_Y), play),
        around(BACK_Z, case.width_mm + 2 * play),
    )
    legs = box(around(x, 6.8), (places.SWITCH_Y - 1, 0), (PICO_TOP_Z, BACK_Z + 1.6))
    slot = box(around(x, handle.length_mm + 1), (-SKY, face), around(BACK_Z, handle.width_mm + 0.8))
    lip = face - play - places.WALL_MM
    dent = box(around(x, handle.length_mm + 1), (lip - 0.1, lip), around(BACK_Z, 2.4))
    dent += box(around(x, 18), (lip - 6, lip - 5.9), around(BACK_Z, 14.4))
    return union([inside, legs, slot, dent.hull()])


def _screw_holes(play: float) -> Manifold:
    size = sizes.SCREW
    head = size.width_mm / 2 + play
    hole = post((0, 0), head, (-SKY, 0)) + post((0, 0), head, (0, head), 0)
    hole += post((0, 0), _SCREW_RADIUS_MM + play, (0, size.height_mm + 0.6))
    upwards = (hole.translate((*at, places.BODY_SCREW_Z)) for at in places.BODY_SCREWS_XY)
    downwards = hole.mirror((0, 0, 1)).translate((*places.HATCH_SCREW_XY, places.HATCH_SCREW_Z))
    return union([*upwards, downwards])


def nut_outline(play: float = 0) -> CrossSection:
    """With its corners along x."""
    return CrossSection.circle((sizes.NUT.width_mm / 2 + play) * 2 / 3**0.5, 6)


def _nut_slots(play: float) -> Manifold:
    """A nut slides in from the cells' bay, where the holder then shuts it in."""

    def slot(at: Spot, z: float, turn_deg: float) -> Manifold:
        nut = nut_outline(play / 2)
        roof, hole = sizes.NUT.height_mm + play + 0.1, around(0, 2 * (_SCREW_RADIUS_MM + play))
        way_in = prism((nut + nut.translate((9, 0))).hull(), (0, roof))
        # The roof closes around the screw's hole in two steps, each of them a bridge.
        steps = box(hole, nut.bounds()[1::2], (0, roof + 0.4)) + box(hole, hole, (0, roof + 0.8))
        return (way_in + steps).rotate((0, 0, turn_deg)).translate((*at, z))

    body = (slot(at, places.BODY_NUT_Z, -90 * np.sign(at[1])) for at in places.BODY_SCREWS_XY)
    return union([*body, slot(places.HATCH_SCREW_XY, places.HATCH_NUT_Z, 0)])


def _head_seat(head: Manifold, glue_mm: float) -> Manifold:
    centre, swell = np.array([21, 0, HEAD_Z]), 1 + (glue_mm + 0.1) / 12
    return head.hull().translate(-centre).scale((swell, swell, 1)).translate(centre)
