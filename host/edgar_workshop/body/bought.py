"""The bought parts, as solids in their places."""

from dataclasses import dataclass, replace

from manifold3d import Manifold

from edgar_hardware.circuits.soldering import Soldering
from edgar_workshop.body import keys, places, sizes
from edgar_workshop.body.design import Design
from edgar_workshop.body.legs import c2_body, legs
from edgar_workshop.body.pico import Lying, lying_parts
from edgar_workshop.body.places import BACK_Z, HAUNCH_X, HAUNCH_Z, PICO_TOP_Z, PICO_Z
from edgar_workshop.body.solids import around, box, forwards, leftwards, post, prism, union
from edgar_workshop.body.torso import nut_outline

# The solid that each part of the circuit is in. The others are among the "resistors".
NAMES = {
    "A1": "Pico", "U1": "sensor", "D2": "LED", "D3": "amber LED", "BZ1": "piezo",
    "S1": "switch", "A3": "amplifier", "LS1": "speaker", "BT1": "holder",
}  # fmt: skip

_STEEL = "#a9adb5"
_DARK = "#33323d"
_MAGNET_G_PER_MM3 = 0.0075
_AAA_MM = (44.5, 10.5)


@dataclass(frozen=True)
class Bought:
    name: str
    solid: Manifold
    mass_g: float
    colour: str


def bought_parts(design: Design, soldering: Soldering) -> list[Bought]:
    """Each with its legs and their sleeves."""
    refs = {part.ref for part in soldering.netlist.parts}
    screw_g, nut_g = sizes.SCREW.mass_g, sizes.NUT.mass_g
    left, right = places.BODY_SCREWS_XY
    screws = union(_screw().translate((*at, places.BODY_SCREW_Z)) for at in (left, right))
    hatch_screw = (
        _screw().mirror((0, 0, 1)).translate((*places.HATCH_SCREW_XY, places.HATCH_SCREW_Z))
    )
    foam = box(
        (-14, sizes.FOAM.length_mm - 14), (4.5, 4.5 + sizes.FOAM.width_mm), (PICO_TOP_Z, BACK_Z)
    )
    parts = [
        Bought("sensor", _sensor(design), sizes.SENSOR.mass_g + sizes.CAPACITOR.mass_g, _DARK),
        Bought("switch", _switch(), sizes.SWITCH.mass_g, _STEEL),
        Bought("Pico", _pico(), sizes.PICO.mass_g, "#1f7a8c"),
        Bought("resistors", union(map(_lying, lying_parts(soldering).values())), 1, "#d9b78a"),
        Bought("foam tape", foam, sizes.FOAM.mass_g, "#e4e2ea"),
        Bought("holder", _holder(), sizes.HOLDER.mass_g, "#55546a"),
        Bought("cells", union(map(cell, (1, -1))), 2 * sizes.CELL_G, "#d8a23a"),
        Bought(
            "LED", _led(sizes.LED, sizes.LED_DOME_MM, places.RED_Y), sizes.LED.mass_g, "#f5422a"
        ),
        Bought("screws", screws, 2 * screw_g, _STEEL),
        Bought("hatch screw", hatch_screw, screw_g, _STEEL),
        Bought("left nut", _nut(90).translate((*left, places.BODY_NUT_Z)), nut_g, _STEEL),
        Bought("right nut", _nut(90).translate((*right, places.BODY_NUT_Z)), nut_g, _STEEL),
        Bought(
            "hatch nut",
            _nut(0).translate((*places.HATCH_SCREW_XY, places.HATCH_NUT_Z)),
            nut_g,
            _STEEL,
        ),
    ]
    if "BZ1" in refs:
        parts.append(
            Bought("piezo", _sounder(sizes.PIEZO, places.PIEZO_Z), sizes.PIEZO.mass_g, _DARK)
        )
    else:
        amber = _led(sizes.AMBER, sizes.AMBER_DOME_MM, places.AMBER_Y)
        parts += [
            Bought("speaker", _sounder(sizes.SPEAKER, HAUNCH_Z), sizes.SPEAKER.mass_g, _DARK),
            Bought("amplifier", _amplifier(), sizes.AMPLIFIER.mass_g, "#2b57b0"),
            Bought("amber LED", amber, sizes.AMBER.mass_g, "#ffae1f"),
        ]
    if bias := design.variant.bias:
        face = design.magnet_z[0]
        magnet = post((0, 0), design.magnet_radius_mm, (face, face + bias.disc.height_mm))
        parts.append(Bought("magnet", magnet, magnet.volume() * _MAGNET_G_PER_MM3, _STEEL))
    own_legs: dict[str, list[Manifold]] = {part.name: [] for part in parts}
    for (ref, _), leg in legs(design, soldering).items():
        own_legs[NAMES.get(ref, "resistors")].append(leg.solid)
    return [replace(part, solid=union([part.solid, *own_legs[part.name]])) for part in parts]


def usb_plug() -> Manifold:
    plug, face = sizes.USB_PLUG, places.PICO_X[0] - sizes.USB_OVERHANG_MM
    z = PICO_Z - sizes.USB_SOCKET.height_mm / 2
    return box((face - plug.length_mm, face), around(0, plug.width_mm), around(z, plug.height_mm))


def cell(side: int) -> Manifold:
    (length, diameter), middle = _AAA_MM, sum(places.HOLDER_X) / 2
    z = BACK_Z + sizes.HOLDER.height_mm - diameter / 2 - 0.5
    return forwards(post((0, 0), diameter / 2, around(middle, length)), (0, side * 5.6, z))


def _holder() -> Manifold:
    size = sizes.HOLDER
    tray = box(places.HOLDER_X, around(0, size.width_mm), (BACK_Z, BACK_Z + size.height_mm))
    trough = box(around(sum(places.HOLDER_X) / 2, _AAA_MM[0] + 0.2), (-11, 11), (BACK_Z + 1.9, 99))
    return tray - trough


def _sensor(design: Design) -> Manifold:
    size, sole = sizes.SENSOR, design.sole_mm
    case = box(around(0, size.width_mm), around(0, size.length_mm), (sole, sole + size.height_mm))
    return case + c2_body(design)


def _switch() -> Manifold:
    x, y, case, handle = places.SWITCH_X, places.SWITCH_Y, sizes.SWITCH, sizes.SWITCH_HANDLE
    face = y - case.height_mm
    return union(
        [
            box(around(x, case.length_mm), (face, y), around(BACK_Z, case.width_mm)),
            box(
                around(x, handle.length_mm),
                (face - handle.height_mm, y),
                around(BACK_Z, handle.width_mm),
            ),
        ]
    )


def _pico() -> Manifold:
    rear, socket = places.PICO_X[0], sizes.USB_SOCKET
    face, (button_x, button_y) = rear - sizes.USB_OVERHANG_MM, sizes.BOOTSEL_MM
    board = box(places.PICO_X, around(0, sizes.PICO.width_mm), (PICO_Z, PICO_TOP_Z))
    on_it = [
        box(
            (face, face + socket.length_mm),
            around(0, socket.width_mm),
            (PICO_Z - socket.height_mm, PICO_Z),
        ),
        box(around(rear + button_x, 4.3), around(button_y, 3.4), (PICO_Z - 2.5, PICO_Z)),
        box((rear + 5, rear + 42), around(0, 15), (PICO_Z - 1.2, PICO_Z)),  # its chips
    ]
    holes = (post(places.pico_pad(pin), 0.5, (0, BACK_Z), sides=12) for pin in range(1, 41))
    return union([board, *on_it]) - union(holes)


def _lying(part: Lying) -> Manifold:
    length_mm, diameter_mm = part.size_mm
    body = leftwards(post((0, 0), diameter_mm / 2, (0, length_mm), sides=16), (0, 0, 0))
    return body.rotate((0, 0, -part.lean_deg)).translate((*part.body[0], places.LYING_Z))


def _screw() -> Manifold:
    """Head down, and modelled by the core of its thread."""
    size = sizes.SCREW
    return post((0, 0), 1.25, (0, size.height_mm)) + post((0, 0), size.width_mm / 2, (0, 1.7), 1.3)


def _nut(turn_deg: float) -> Manifold:
    return prism(nut_outline().rotate(turn_deg), (0, sizes.NUT.height_mm)) - post(
        (0, 0), 1.3, (-1, 9)
    )


def _sounder(size: sizes.Size, z: float) -> Manifold:
    disc = post((0, 0), size.width_mm / 2, (0, size.height_mm))
    return leftwards(disc, (HAUNCH_X, places.SOUNDER_Y, z))


def _amplifier() -> Manifold:
    """With the room that its parts take, R6 and C3 among them."""
    size = sizes.AMPLIFIER
    board = prism(keys.chamfered(size.length_mm, size.width_mm, 1.5), (0, size.height_mm))
    return leftwards(board, (HAUNCH_X, places.AMPLIFIER_Y, HAUNCH_Z))


def _led(size: sizes.Size, dome_mm: float, y: float) -> Manifold:
    radius = dome_mm / 2
    centre = size.height_mm - 1 - radius
    dome = post((0, 0), radius, (0, centre)) + Manifold.sphere(radius, 24).translate((0, 0, centre))
    led = dome + post((0, 0), size.width_mm / 2, (-1, 0))
    return forwards(led, (0, y, 0)).transform(places.MOUTH[:3])
