"""The bought parts and their wires, as solids in their places."""

from dataclasses import dataclass

from manifold3d import Manifold

from edgar_hardware.variants import Variant
from edgar_workshop.body import places, sizes
from edgar_workshop.body.places import BELLY_Z, FLOOR_Z, HOLDER_Z, MOUTH_Z, PICO_Z
from edgar_workshop.body.printed import magnet_z, shaft_x
from edgar_workshop.body.solids import around, box, cable, forwards, leftwards, post, union
from edgar_workshop.stack import SOLE_MM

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


def bought_parts(variant: Variant) -> list[Bought]:
    parts = [
        Bought("sensor", _sensor(variant), sizes.SENSOR.mass_g, _DARK),
        Bought("switch", _switch(), sizes.SWITCH.mass_g, _STEEL),
        Bought("Pico", _pico(), sizes.PICO.mass_g, "#1f7a8c"),
        Bought("Pico screws", _pico_screws(), 2 * sizes.PICO_SCREW.mass_g, _STEEL),
        Bought("stripboard", _stripboard(), sizes.STRIPBOARD.mass_g, "#c98f4e"),
        Bought("piezo", _piezo(), sizes.PIEZO.mass_g, _DARK),
        Bought("cells", _holder(), sizes.HOLDER.mass_g, "#55546a"),
        Bought("LED", _led(), sizes.LED.mass_g, "#f5422a"),
        Bought("screws", _screws(), 2 * sizes.SCREW.mass_g, _STEEL),
        Bought("wires", _wires(variant), 2, "#ffd21f"),
    ]
    if variant.bias:
        face, disc = magnet_z(variant)[0], variant.bias.disc
        magnet = post((0, 0), disc.diameter_mm / 2, (face, face + disc.height_mm))
        parts.append(Bought("magnet", magnet, magnet.volume() * _MAGNET_G_PER_MM3, _STEEL))
    return parts


def usb_plug() -> Manifold:
    plug, face = sizes.USB_PLUG, places.PICO_X[0] - sizes.USB_OVERHANG_MM
    z = PICO_Z - sizes.USB_SOCKET.height_mm / 2
    return box((face - plug.length_mm, face), around(0, plug.width_mm), around(z, plug.height_mm))


def _sensor(variant: Variant) -> Manifold:
    size, bend = sizes.SENSOR, sum(shaft_x(variant)) / 2
    case = box(
        around(0, size.length_mm), around(0, size.width_mm), (SOLE_MM, SOLE_MM + size.height_mm)
    )
    legs = (cable(0.25, (0, y, 2), (bend, y, 2), (bend, y, 4.5)) for y in (-1.27, 0, 1.27))
    return union([case, *legs])


def _switch() -> Manifold:
    (x, y), z, case, handle = places.SWITCH_XY, places.SWITCH_Z, sizes.SWITCH, sizes.SWITCH_HANDLE
    return box(around(x, case.length_mm), around(y, case.width_mm), (z, z + case.height_mm)) + box(
        around(x, handle.length_mm), around(y, handle.width_mm), (z - handle.height_mm, z + 1)
    )


def _pico() -> Manifold:
    rear, socket = places.PICO_X[0], sizes.USB_SOCKET
    face, (button_x, button_y) = rear - sizes.USB_OVERHANG_MM, sizes.BOOTSEL_MM
    board = box(
        places.PICO_X, around(0, sizes.PICO.width_mm), (PICO_Z, PICO_Z + sizes.PICO.height_mm)
    )
    on_it = [
        box(
            (face, face + socket.length_mm),
            around(0, socket.width_mm),
            (PICO_Z - socket.height_mm, PICO_Z),
        ),
        box(around(rear + button_x, 4.3), around(button_y, 3.4), (PICO_Z - 2.5, PICO_Z)),
        box((rear + 5, rear + 42), around(0, 15), (PICO_Z - 1.2, PICO_Z)),  # its chips
    ]
    holes = (post((rear + x, y), 1.05, (0, HOLDER_Z)) for x, y in sizes.PICO_HOLES_MM)
    return union([board, *on_it]) - union(holes)


def _pico_screws() -> Manifold:
    """A screw is modelled by the core of its thread, which cuts into the plastic."""
    seat, size = PICO_Z + sizes.PICO.height_mm, sizes.PICO_SCREW
    tip = seat - 4
    screw = post((0, 0), 0.8, (tip, seat)) + post(
        (0, 0), size.width_mm / 2, (seat, tip + size.height_mm)
    )
    return union(screw.translate((places.PICO_X[0] + x, y, 0)) for x, y in sizes.PICO_HOLES_MM[2:])


def _screws() -> Manifold:
    size = sizes.SCREW
    screw = post((0, 0), 1.25, (0, size.height_mm)) + post((0, 0), size.width_mm / 2, (0, 1.6), 1.3)
    return union(screw.translate((*at, BELLY_Z)) for at in places.SCREWS_XY)


def _stripboard() -> Manifold:
    """The stripboard, with the room that its parts and joints take."""
    return box(
        places.STRIPBOARD_X, places.STRIPBOARD_Y, (FLOOR_Z, FLOOR_Z + sizes.STRIPBOARD.width_mm)
    )


def _piezo() -> Manifold:
    (x, z), size = places.PIEZO_XZ, sizes.PIEZO
    # The legs are cut short, and their wires go down below the cells.
    legs = (cable(0.7, (side, 0, -0.5), (side, 1.4, -1), (side, 1.4, -4)) for side in (-2.5, 2.5))
    piezo = union([post((0, 0), size.width_mm / 2, (0, size.height_mm)), *legs])
    return leftwards(piezo, (x, places.PIEZO_Y, z))


def _holder() -> Manifold:
    size, (length, diameter) = sizes.HOLDER, _AAA_MM
    x, top = around(sum(places.HOLDER_X) / 2, length), HOLDER_Z + size.height_mm
    tray = box(places.HOLDER_X, around(0, size.width_mm), (HOLDER_Z, top))
    cells = (
        forwards(post((0, 0), diameter / 2, (-1, length + 1)), (x[0], y, top - diameter / 2 - 0.5))
        for y in (-5.6, 5.6)
    )
    return tray - box(x, around(0, size.width_mm - 2.6), (top - 6, top + 1)) + union(cells)


def _led() -> Manifold:
    size, radius = sizes.LED, sizes.LED_DOME_MM / 2
    centre = size.height_mm - 1 - radius
    dome = post((0, 0), radius, (0, centre)) + Manifold.sphere(radius, 24).translate((0, 0, centre))
    return forwards(dome + post((0, 0), size.width_mm / 2, (-1, 0)), (places.FLAME_X, 0, MOUTH_Z))


def _wires(variant: Variant) -> Manifold:
    """The bundles that leave the stripboard, as far as they run through narrow places."""
    shaft, well = sum(shaft_x(variant)) / 2, sum(places.WIRE_WELL_X) / 2
    front, deck, low = places.PICO_X[1] + 1.3, HOLDER_Z - 1.2, FLOOR_Z + 0.8
    (x, y), flank = places.SWITCH_XY, places.STRIPBOARD_Y[1] + 1.1
    to_board = [(14, 0, deck), (0, flank, deck)]
    sensor = [(shaft, 0, 5.4), (shaft, 0, low), (front, 0, low), (front, 0, deck), *to_board]
    led = [(places.FLAME_X - 2.2, 0, MOUTH_Z), (well, 0, MOUTH_Z), (well, 0, deck + 0.1), *to_board]
    switch = [(x, y, 9.5), (x, flank, BELLY_Z), (x, flank, deck)]
    cells = [(well, 5, HOLDER_Z + 5), (well, 1.5, deck + 0.1), (front - 2, 1.5, deck), *to_board]
    piezo = [(places.PIEZO_XZ[0], 8, deck), (-4, flank, deck)]
    return union([cable(0.75, *sensor), *(cable(0.8, *way) for way in (led, switch, cells, piezo))])
