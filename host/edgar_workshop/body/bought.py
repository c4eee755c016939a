"""The bought parts, as solids in their places."""

from dataclasses import dataclass

from manifold3d import Manifold

from edgar_hardware.circuits.netlist import Netlist
from edgar_workshop.body import keys, places, sizes
from edgar_workshop.body.design import Design
from edgar_workshop.body.places import BACK_Z, HAUNCH_X, HAUNCH_Z, PICO_TOP_Z, PICO_Z
from edgar_workshop.body.sculpting import Vector
from edgar_workshop.body.solids import around, box, cable, forwards, leftwards, post, prism, union
from edgar_workshop.body.torso import nut_outline

# Resistors and the diode lie across the Pico's back, each beside this pin.
BESIDE_PIN = {"R1": 31, "R2": 32, "R3": 21, "R4": 24, "D1": 39, "R5": 24, "R7": 25, "R8": 22}
FREE_END_Y = -0.6  # where a wire is soldered to one
LYING_Z = PICO_TOP_Z + 1.4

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


def bought_parts(design: Design, netlist: Netlist) -> list[Bought]:
    refs = {part.ref for part in netlist.parts}
    screw_g, nut_g = sizes.SCREW.mass_g, sizes.NUT.mass_g
    left, right = places.BODY_SCREWS_XY
    screws = union(_screw().translate((*at, places.BODY_SCREW_Z)) for at in (left, right))
    hatch_screw = (
        _screw().mirror((0, 0, 1)).translate((*places.HATCH_SCREW_XY, places.HATCH_SCREW_Z))
    )
    foam = box(
        (-14, sizes.FOAM.length_mm - 14), (4.2, 4.2 + sizes.FOAM.width_mm), (PICO_TOP_Z, BACK_Z)
    )
    parts = [
        Bought("sensor", _sensor(design), sizes.SENSOR.mass_g + sizes.CAPACITOR.mass_g, _DARK),
        Bought("switch", _switch(), sizes.SWITCH.mass_g, _STEEL),
        Bought("Pico", _pico(), sizes.PICO.mass_g, "#1f7a8c"),
        Bought("resistors", union(_lying(ref) for ref in BESIDE_PIN if ref in refs), 1, "#d9b78a"),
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
    return parts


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
    """With its legs bent up into the gem."""
    size, sole, bend = sizes.SENSOR, design.sole_mm, design.shaft_y[0] + 0.9
    case = box(around(0, size.width_mm), around(0, size.length_mm), (sole, sole + size.height_mm))
    ways = (
        [(x, 0, sole + 0.8), (x, bend, sole + 0.8), (x, bend, design.magnet_z[1])]
        for x in (-1.27, 0, 1.27)
    )
    return union([case, *(cable(0.25, *way) for way in ways)])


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
            *(box(around(x + mm, 0.6), (y, y + 2), around(BACK_Z, 0.4)) for mm in (-2.5, 0, 2.5)),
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


def _lying(ref: str) -> Manifold:
    x, y = places.pico_pad(BESIDE_PIN[ref])
    body = leftwards(
        post((0, 0), 1.35 if ref == "D1" else 1.2, (y + 1, y + 7.3), sides=16), (x, 0, LYING_Z)
    )
    leg = [(x, y + 1.2, LYING_Z), (x, FREE_END_Y - 0.3, LYING_Z)]
    if ref == "R2":  # it joins the pins on either side of it
        return body + cable(0.25, _pad(31), *leg, (_pad(33)[0], *leg[1][1:]), _pad(33))
    return body + cable(0.25, _pad(BESIDE_PIN[ref]), *leg)


def _pad(pin: int) -> Vector:
    return (*places.pico_pad(pin), PICO_TOP_Z + 0.3)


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
