"""The paper figure: a round base, a tower for the electronics, and a body on either side of it."""

from itertools import pairwise

from edgar_sim.cave.layout import Point
from edgar_workshop.art.dragon import CUT_LINE, EDGAR_MM, MOUTH_MM, draw_edgar
from edgar_workshop.art.shapes import LEFT, Path, Text, around, oval, polygon
from edgar_workshop.kit.measures import (
    BASE_MM,
    HOLDER_MM,
    PICO_MM,
    SHELF_HEIGHT_MM,
    TOWER_HEIGHT_MM,
    TOWER_INSIDE_MM,
    TOWER_OUTSIDE_MM,
)
from edgar_workshop.kit.paper.inks import FAINT, GLUE, WHITE
from edgar_workshop.kit.paper.items import Box, Fold, Item, Placed, cross, cut, line, picture, tab
from edgar_workshop.kit.paper.page import Page, Paper, notes
from edgar_workshop.stack import THIN_MM

_SKIN = "#bfeccd"
_POINTER = "#ff6b4a"
_WINDOW_DEG = 26  # to either side
_RIM_MM = 7
_SENSOR_MM = (4, 3.15)
_BODY_SCALE = 0.85
_BODY_LIFT_MM = 10  # leaves the pointers in sight
# Over the Pico's BOOTSEL button and its LED, from the middle of its USB end.
_BOOTSEL_WINDOW = Box(-9, 3, 10, 14)
_USB_NOTCH_MM = (13, 8)
_SWITCH_SLOT_MM = (9, 4)
_LED_MM = 5


def tower_page(paper: Paper) -> Page:
    advice = (
        f"Glue the templates onto {THIN_MM} mm greyboard. Cut the solid lines and the white holes; "
        "score the dashed lines halfway through, and fold away from the print.",
        "Glue the sensor on its mark, marked face down, and bend its legs up. While the tower is "
        "still flat, fix Pico, switch and piezo to the unprinted side of its back wall. Then fold "
        "it around the shelf and glue it on the base, each pointer at a window. Keep cells, "
        "screws and all other steel above the shelf. Only tape the lid, to change the cells later.",
    )
    left, top = paper.body.at(0, 0)
    items = [
        Placed(_tower(), (left + 1, top + 38)),
        Placed(_base(), (left + 156, top + 35)),
        Placed(_shelf(), (left + 160, top + 115)),
        Placed(_section(), (left + 8, top + 142), 0.7),
    ]
    return Page("Edgar's base and tower", [notes(paper, advice), *items])


def body_page(paper: Paper) -> Page:
    advice = (
        "Cut out both bodies and the snout. Glue a body to each side of the tower: centred, feet "
        "on the dotted line, and head to the front.",
        "Push the LED through the snout from behind, and glue the snout between the two heads at "
        "the height of the mouth, so that the LED sticks out and shows from both sides.",
    )
    body: list[Item] = [cut(CUT_LINE, _SKIN), picture(draw_edgar(), (0, 0))]
    apart_mm = EDGAR_MM * _BODY_SCALE / 2 + 4
    x, y = paper.centre_mm[0], paper.body.top + apart_mm
    snout = Box.around((0, 0), TOWER_OUTSIDE_MM, 18)
    a, b, c, d = snout.corners
    snout_items = [
        Path(snout.outline, _SKIN),
        cut(line(a, b) + line(c, d)),
        *tab(b, c),
        *tab(d, a),
        cut(oval((0, 0), _LED_MM / 2), WHITE),
        Text("snout, with the hole for the LED", (0, 14)),
    ]
    items = [
        Placed(body, (x - apart_mm, y), _BODY_SCALE),
        Placed(body, (x + apart_mm, y), _BODY_SCALE, mirrored=True),
        Placed(snout_items, (x, y + apart_mm + 20)),
    ]
    return Page("Edgar's body", [notes(paper, advice), *items])


def _base() -> list[Item]:
    """The tower is as wide as a field, so the windows show a field only when he is off centre."""
    arc = around((0, 0), [BASE_MM / 2 - _RIM_MM] * 360, -90 - _WINDOW_DEG)[: 2 * _WINDOW_DEG + 1]
    window = polygon([*arc, (6, -TOWER_OUTSIDE_MM / 2), (-6, -TOWER_OUTSIDE_MM / 2)])
    items: list[Item] = [
        cut(oval((0, 0), BASE_MM / 2), _SKIN),
        *(Placed([cut(window, WHITE)], turn_deg=turn_deg) for turn_deg in range(0, 360, 90)),
        Path(Box.around((0, 0), TOWER_INSIDE_MM, TOWER_INSIDE_MM).outline, GLUE),
        cut(Box.around((0, 0), *_SENSOR_MM).outline),
        cross((0, 0), 4),
        Text("sensor", (0, -9), 2.6),
        Text("marked face down", (0, -6), 2.2),
        Text("base", (0, BASE_MM / 2 + 4)),
    ]
    # Seen from the unmarked side, the legs are in the reverse of the data sheet's order.
    for side, leg in enumerate(("OUT", "GND", "VCC"), -1):
        legs = line((side * 1.27, _SENSOR_MM[1] / 2), (side * 1.27, 5), (side * 6, 8))
        items += [Path(legs, None, FAINT, 0.4), Text(leg, (side * 6.5, 10), 2.2)]
    return items


def _tower() -> list[Item]:
    """Seen from outside. Scored greyboard hinges on its inner face, so panels are inside widths."""
    width, height = TOWER_INSIDE_MM, TOWER_HEIGHT_MM
    walls = [Box(n * width, 0, width, height) for n in range(4)]
    front, left, back, right = walls
    lid = Box(0, -width - THIN_MM, width, width + THIN_MM)
    items: list[Item] = [Path(Box(0, 0, 4 * width, height).outline + lid.outline, _SKIN)]
    for wall, name in zip(walls, ("front", "side", "back", "side"), strict=True):
        x, _ = wall.at(0.5, 1)
        pointer = polygon([(x - 6, height - 8.5), (x + 6, height - 8.5), (x, height - 0.5)])
        items += [Path(pointer, _POINTER), Text(name, (x, height - 14), colour=FAINT)]
        items += tab(wall.at(1, 1), wall.at(0, 1), 5)
    for wall in (left, right):
        y = height - _BODY_LIFT_MM
        items += [Path(oval((wall.left + x, y), 0.25), FAINT) for x in range(2, width, 2)]
    items += [Fold(line(a.at(1, 0), b.at(0, 1))) for a, b in pairwise(walls)]
    items += tab(right.at(1, 0), right.at(1, 1))
    wires_mm = height - _BODY_LIFT_MM - (EDGAR_MM / 2 - MOUTH_MM[1]) * _BODY_SCALE
    return [
        *items,
        cut(line(front.at(0, 1), front.at(0, 0)) + line(front.at(1, 0), right.at(1, 0))),
        *_lid(lid),
        *_hole("LED wires", (width / 2, wires_mm), 3),
        Placed(_back_wall(), back.at(0.5, 0)),
    ]


def _lid(lid: Box) -> list[Item]:
    """It hinges at the front and rests on the back wall. The USB plug passes through its notch."""
    a, b, c, d = lid.corners
    x, y = lid.at(0.5, 0)
    half, depth = _USB_NOTCH_MM[0] / 2, _USB_NOTCH_MM[1]
    edge = line(a, (x - half, y), (x - half, y + depth), (x + half, y + depth), (x + half, y), b)
    return [
        Path(Box(x - half, y - 0.1, 2 * half, depth).outline, WHITE),
        cut(edge + line(b, c) + line(d, a)),
        Text("USB", (x, y + depth + 2.5), 2.4),
        Text("lid", lid.at(0.5, 0.65), colour=FAINT),
        Fold(line(c, d)),
    ]


def _back_wall() -> list[Item]:
    """From the middle of its top edge. The Pico hangs behind it, USB up, parts towards the wall."""
    low_mm = (PICO_MM[2] + TOWER_HEIGHT_MM - SHELF_HEIGHT_MM) / 2
    return [
        cut(_BOOTSEL_WINDOW.outline, WHITE),
        Text("BOOTSEL", (_BOOTSEL_WINDOW.at(0.5, 0)[0], _BOOTSEL_WINDOW.bottom + 2.5), 2.4),
        cut(Box.around((7, low_mm), *_SWITCH_SLOT_MM).outline, WHITE),
        Text("switch", (7, low_mm + 4.5), 2.4),
        *_hole("sound", (-7, low_mm), 3),
    ]


def _hole(name: str, at_mm: Point, diameter_mm: float) -> list[Item]:
    return [cut(oval(at_mm, diameter_mm / 2), WHITE), Text(name, (at_mm[0], at_mm[1] + 4.5), 2.4)]


def _shelf() -> list[Item]:
    """A bridge that stands on the base."""
    top_mm = TOWER_INSIDE_MM - 2 * THIN_MM - 1
    whole = Box.around((0, 0), TOWER_INSIDE_MM - 1, top_mm + 2 * SHELF_HEIGHT_MM)
    folds = (line((whole.left, y), (whole.right, y)) for y in (-top_mm / 2, top_mm / 2))
    return [
        cut(whole.outline, _SKIN),
        *map(Fold, folds),
        *_hole("wires", (8, 0), 5),
        Text("shelf", (0, whole.bottom + 4)),
    ]


def _section() -> list[Item]:
    """The finished tower from the side, front to the right, with what goes where."""
    inside = Box(BASE_MM / 2 - TOWER_INSIDE_MM / 2, 0, TOWER_INSIDE_MM, TOWER_HEIGHT_MM)
    shelf_y = inside.bottom - SHELF_HEIGHT_MM - 2 * THIN_MM  # it stands on the tabs
    (_, pico_depth, pico_height), (_, holder_depth, holder_height) = PICO_MM, HOLDER_MM
    holder = Box(inside.right - holder_depth, shelf_y - holder_height, holder_depth, holder_height)
    pico = Box(inside.left, 0, pico_depth, pico_height)
    contents = (
        ("Pico: USB up, its parts towards the back wall", pico),
        ("cell holder, loose, to lift out through the lid", holder),
        ("resistors, diode and wires", Box(inside.left + pico_depth + 1, 20, 6, 30)),
        ("switch and piezo", Box(inside.left, pico_height + 1, 7, 12)),
        ("shelf: no steel below it", Box(inside.left, shelf_y, inside.width, THIN_MM)),
        ("sensor, in the very middle", Box(BASE_MM / 2 - 2, inside.bottom - 1.5, 4, 1.5)),
    )
    items: list[Item] = [cut(inside.outline), cut(Box(0, inside.bottom, BASE_MM, THIN_MM).outline)]
    items += [cut(box.outline, GLUE) for _, box in contents]
    for (name, box), down in zip(contents, (0.1, 0.3, 0.5, 0.3, 0.5, 0.2), strict=True):
        x, y = box.at(0.5, down)
        items += [
            Path(line((x, y), (BASE_MM + 4, y)) + oval((x, y), 0.4), None, _POINTER, 0.3),
            Text(name, (BASE_MM + 6, y), 4, LEFT),
        ]
    return [*items, Text("Inside the tower (smaller than life)", (0, -5), 4, LEFT, bold=True)]
