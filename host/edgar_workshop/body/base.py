"""What he stands on: four legs on a ring, and in the middle the sensor under its gem."""

from manifold3d import CrossSection, Manifold

from edgar_hardware.figure import RIM_RADIUS_MM
from edgar_workshop.body import anatomy, keys, places, sizes
from edgar_workshop.body.design import GLUE_END_MM, Design
from edgar_workshop.body.places import BELLY_Z, FLOOR_Z, WALL_MM
from edgar_workshop.body.sculpting import solidify
from edgar_workshop.body.solids import SKY, Span, around, box, grown, octagon, post, prism, union

PEG_MM = 2

SLIT_MM = 1.2  # in the gem's side: the wires slip in here, so the sensor need not pass through

_SHAFT_X = (-2.4, 2.4)
_CHAMBER_X, _CHAMBER_Y = (-3.1, 3.1), (-3.7, 3.7)  # in the gem, for C2 and the sensor's joints
_POST_MM = 1.8


def base(design: Design) -> Manifold:
    rim = RIM_RADIUS_MM
    # As heavy as it can be, for ballast, without hiding the field.
    inside = [(rim - 0.8, 8), (rim - 5.9, 4.5), (rim - 6.9, 3.4), (rim - 6.9, 0)]
    outside = [(rim, 0), (rim + 2.3, 2), (rim + 2.3, 6.6), (rim + 1.7, 7.8), (rim + 0.6, 8.4)]
    ring = CrossSection([[*outside, *inside]]).revolve(96)
    # Toes may stick out, but only higher up, so that he leans on the ring alone.
    reach = post((0, 0), rim - 0.5, (0, BELLY_Z), rim - 0.5 + BELLY_Z, sides=96)
    legs = solidify(anatomy.LEGS, (-30, -26, 0), (32, 26, BELLY_Z + 1), 0.375) ^ reach
    spoke = box((2 - rim, 0), around(0, 2.6), (0, WALL_MM))
    pegs = (prism(keys.PEG, (BELLY_Z - 1, BELLY_Z + PEG_MM), at) for at in places.PEGS_XY)
    face, top = design.magnet_z
    hub = _hub(design, (0, top)) + _posts(design, 0)

    up, play = (design.sole_mm, top + 0.01), 2 * design.play_mm
    sensor = sizes.SENSOR
    pockets = [
        box(around(0, sensor.width_mm + play), around(0, sensor.length_mm + play), up),
        box(around(0, 3.6), (design.shaft_y[0], 0), up),
        _way_of_the_screws(),
    ]
    if design.variant.bias:
        pockets.append(box(_SHAFT_X, design.shaft_y, up))
        pockets.append(post((0, 0), design.magnet_radius_mm + design.play_mm, (face, top + 0.01)))
    return union([ring, legs, hub, spoke, *pegs]) - union(pockets)


def gem(design: Design) -> Manifold:
    """It holds the sensor down, closes the magnet's pocket, and hides the wires."""
    foot, neck = design.magnet_z[1], BELLY_Z - GLUE_END_MM
    if design.variant.bias:
        girdle, bend_z, chamber_z = _hub(design, (foot, foot + 5.5)), foot + 2.2, neck - 1.5
    else:
        girdle, bend_z, chamber_z = octagon(6.8, (11.6, 13.4)), foot + 2.8, 11
    outside = _hub(design, (foot, foot + _POST_MM + 0.8)) + girdle
    outside += prism(keys.GEM_PLUG, (neck - 0.1, neck))
    chamber = box(_CHAMBER_X, _CHAMBER_Y, (chamber_z, chamber_z + 0.1))
    slit = box(around(0, SLIT_MM), (-SKY, design.shaft_y[1]), (bend_z, bend_z + 0.1))
    slit += box(around(0, SLIT_MM), (-SKY, 0), (chamber_z, SKY))
    hollow = [
        box(_SHAFT_X, design.shaft_y, (0, bend_z + 0.1)),
        (box(_SHAFT_X, design.shaft_y, (bend_z, bend_z + 0.1)) + chamber).hull(),
        box(_CHAMBER_X, _CHAMBER_Y, (chamber_z, SKY)),
        box(around(0, SLIT_MM), (-SKY, design.shaft_y[1]), (0, SKY)),
        slit.hull(),
        _way_of_the_screws(),
        _posts(design, design.glue_mm),
    ]
    return outside.hull() + prism(keys.GEM_PLUG, (neck - 1, FLOOR_Z)) - union(hollow)


def _way_of_the_screws() -> Manifold:
    """They and their screwdriver come from below."""
    radius = sizes.SCREW.width_mm / 2 + 0.2
    return union(post(at, radius, (-1, SKY)) for at in places.BODY_SCREWS_XY)


def _hub_radius(design: Design) -> float:
    return design.magnet_radius_mm + 2 if design.variant.bias else 3.7


def _hub(design: Design, z: Span) -> Manifold:
    shaft = box(grown(_SHAFT_X, 1.4), grown(design.shaft_y, 1.4), z)
    return (octagon(_hub_radius(design), z) + shaft).hull()


def _posts(design: Design, glue_mm: float) -> Manifold:
    """Three posts on the hub key the gem; grown, they are its notches."""
    edge, foot = _hub_radius(design), design.magnet_z[1]
    top = foot + _POST_MM + (GLUE_END_MM if glue_mm else 0)
    across = around(0, 2.2 + 2 * glue_mm)
    one = box((edge - 1.4 - glue_mm, edge + 2 * bool(glue_mm)), across, (foot - 1, top))
    return union(one.rotate((0, 0, turn)) for turn in (0, 90, 180))
