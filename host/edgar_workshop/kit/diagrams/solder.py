"""Both sides of the stripboard, at true size, with their centres at the origin."""

import math

from edgar_hardware.circuits.netlist import Netlist, Part
from edgar_sim.cave.layout import Point
from edgar_workshop.art.shapes import Path, oval
from edgar_workshop.kit.paper.inks import FAINT, INK, WHITE
from edgar_workshop.kit.paper.items import Box, Text, cut, line
from edgar_workshop.stripboard import PITCH_MM, Hole, Layout

_BOARD, _COPPER, _SOLDER, _CUT = "#f3e6c8", "#e9a66b", "#8d8f9b", "#e0202c"
_WIRE, _LINK = "#1f6fd0", "#1d9a55"
_BODIES = {  # length and width in mm, and colour
    "resistor": (6.2, 2.2, "#cfe3f5"),
    "schottky": (5.2, 2.4, "#b9b7c4"),
    "capacitor": (3.4, 2, "#ffd966"),
}


def solder_picture(layout: Layout, netlist: Netlist, copper_side: bool) -> list[Path | Text]:
    """The board is turned over like the page of a book."""

    def at(hole: Hole, right: float = 0, down: float = 0) -> Point:
        x, y = layout.place(hole)
        x_mm = (x + right - (len(layout.strips) - 1) / 2) * PITCH_MM
        return -x_mm if copper_side else x_mm, (y + down - (layout.holes - 1) / 2) * PITCH_MM

    board = Box.around((0, 0), len(layout.strips) * PITCH_MM, layout.holes * PITCH_MM)
    numbers = range(1, layout.holes + 1)
    items: list[Path | Text] = [cut(board.outline, _BOARD)]
    for strip in layout.strips:
        copper = Box.around((at(f"{strip}1")[0], 0), PITCH_MM - 0.5, board.height - 0.3)
        items.append(Path(copper.outline, _COPPER, opacity=1 if copper_side else 0.25))
        items += [Path(oval(at(f"{strip}{n}"), 0.42), WHITE, FAINT, 0.06) for n in numbers]
        items.append(Text(strip, at(f"{strip}1", down=-1.05), 1.6, colour=FAINT))
    items += [Text(str(n), at(f"{layout.strips[0]}{n}", -1), 1.6, colour=FAINT) for n in numbers]

    wired = [end for end in layout.wires.values() if isinstance(end, str)]
    through = {ref: holes for ref, holes in layout.parts.items() if netlist[ref].kind in _BODIES}
    if not copper_side:
        items += [Path(line(*map(at, link)), None, _LINK, 0.8) for link in layout.links]
        for ref, (first, second) in through.items():
            items += _lying_part(netlist[ref], at(first), at(second))
        for hole in wired:
            items += [Path(oval(at(hole), 1.05), _WIRE), Text(hole, at(hole), 1, colour=WHITE)]
        return items

    joints = [*wired, *(hole for holes in (*through.values(), *layout.links) for hole in holes)]
    items += [Path(oval(at(hole), 0.75), _SOLDER) for hole in joints]
    for hole in layout.cuts:
        items.append(Path(line(at(hole, -0.4, 0.5), at(hole, 0.4, 0.5)), None, _CUT, 0.45))
    for ref in layout.parts.keys() - through.keys():
        items += _sot_23(ref, *map(at, layout.parts[ref]))
    return items


def _lying_part(part: Part, first: Point, second: Point) -> list[Path | Text]:
    length, width, colour = _BODIES[part.kind]
    middle = (first[0] + second[0]) / 2, first[1]
    body = Box.around(middle, length, width)
    items: list[Path | Text] = [
        Path(line(first, second), None, _SOLDER, 0.6),
        cut(body.outline, colour),
    ]
    if part.kind == "schottky":
        band = middle[0] + math.copysign(length / 2 - 0.6, second[0] - first[0]), middle[1]
        items.append(Path(Box.around(band, 0.6, width).outline, INK))
    words = f"{part.ref} {part.label}" if part.kind == "resistor" else part.ref
    return [*items, Text(words, middle, 1.05)]


def _sot_23(ref: str, gate: Point, source: Point, drain: Point) -> list[Path | Text]:
    x, y = (gate[0] + drain[0]) / 2, (gate[1] + source[1]) / 2
    tips = {
        "G": (gate[0], y + math.copysign(0.95, gate[1] - y)),
        "S": (source[0], y + math.copysign(0.95, source[1] - y)),
        "D": (drain[0], y),
    }
    legs = (Path(line((x, tip[1]), tip), None, WHITE, 0.5) for tip in tips.values())
    case = Path(Box.around((x, y), 1.3, 2.9).outline, INK)
    beside = (Text(pin, (a + 0.45 * (a - x), b), 0.9, bold=True) for pin, (a, b) in tips.items())
    return [*legs, case, *beside, Text(ref, (x, y), 0.8, colour=WHITE)]
