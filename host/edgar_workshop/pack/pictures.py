"""The guide's pictures: renderings of the solids, and two drawings."""

from collections.abc import Iterator
from dataclasses import replace

from PIL import Image

from edgar_sim.cave.layout import START, Cave
from edgar_workshop.art.board import draw_board, on_drawing
from edgar_workshop.art.dragon import SKIN, WING
from edgar_workshop.art.shapes import Path, oval, traced
from edgar_workshop.body.figure import Figure
from edgar_workshop.body.pictures import (
    Words,
    controls_picture,
    fit_test_picture,
    pico_picture,
    sheet,
    step_pictures,
    things,
)
from edgar_workshop.body.render import Camera, Thing, render
from edgar_workshop.body.solids import post
from edgar_workshop.kit.paper.inks import INK, WHITE
from edgar_workshop.kit.paper.items import Box, Item, Placed, Text, cut, line, picture
from edgar_workshop.pack.die import die
from edgar_workshop.pack.plates import Plates

Picture = Image.Image | tuple[float, Placed]  # a drawing has its height in mm, around the origin

_PLATE, _DISC, _METAL, _ROUTE = "#8f7fba", "#4a4856", "#8d8f9b", "#e0102c"
LESSON = (START, "B4", "B3", "C2", "D2", "E3", START)  # meets a magnet however the plates lie


def pictures(figure: Figure, plates: Plates, say: Words) -> Iterator[tuple[str, Picture]]:
    painted = things(figure) | {p.name: Thing(p.solid, p.colour, p.paint) for p in figure.printed}
    yield "edgar", render([*painted.values()], Camera(-58, 14, (14, 0, 41), 150, (640, 440)))
    yield "controls", controls_picture(figure, say)
    yield "fit test", fit_test_picture(figure.design, say)
    yield "table", _table(plates)
    yield "legs", (40, _legs(say))
    yield "pico", pico_picture(figure)
    yield "pico extras", pico_picture(Figure.of(figure.design, figure.printed, extras=True))
    yield "lesson", (0.27 * plates.cave.size_mm, _lesson(plates.cave))
    for step, rendering in step_pictures(figure, say):
        yield f"step {step}", rendering


def _table(plates: Plates) -> Image.Image:
    """On the left a plate upside down with its discs and caps; on the right all in the tray."""
    pieces, disc, quarter = dict(plates.pieces()), plates.variant.disc, plates.cave.size_mm / 4
    first = [pieces["plate-1a"], pieces["plate-1b"].rotate((0, 0, 180))]
    second = [pieces["plate-2a"], pieces["plate-2b"].rotate((0, 0, 180))]
    apart = [
        Thing(half, _PLATE, moved_mm=(0, y, 0)) for half, y in zip(first, (9, -9), strict=True)
    ]
    cap = pieces["caps"].decompose()[0]
    left, near, _, right, far, _ = cap.bounding_box()
    for x, y in next(iter(plates.cave.plates.values())):
        x, y = -x, y + (9 if y > 0 else -9)
        apart += [
            Thing(post((x, y), disc.diameter_mm / 2, (24, 24 + disc.height_mm)), _DISC),
            Thing(cap, WING, moved_mm=(x - (left + right) / 2, y - (near + far) / 2, 48)),
        ]
    laid = [Thing(pieces["tray-quarter"].rotate((0, 0, deg)), SKIN) for deg in range(0, 360, 90)]
    for halves, x in ((first, -quarter - 0.4), (second, quarter + 0.4)):
        up = (half.rotate((0, 180, 0)) for half in halves)
        laid += [Thing(half, _PLATE, moved_mm=(x, 0, plates.thickness_mm)) for half in up]
    laid.append(Thing(die(), WING, moved_mm=(-60, -60, plates.thickness_mm)))
    camera = Camera(-14, 46, (20, 0, 0), 350, (540, 370), 1500)
    return sheet([render(apart, camera), render(laid, replace(camera, span_mm=460))], 2)


def _legs(say: Words) -> Placed:
    """Which leg is which, on the three parts that must not be turned round."""

    def leg(x: float, length: float, name: str) -> list[Item]:
        wire = Path(line((x / 2, -4), (x, 2), (x, length)), None, _METAL, 0.8)
        return [wire, Text(name, (x, length + 3))]

    sensor = [
        *(i for x, name in ((-9, "VCC"), (0, "GND"), (9, "OUT")) for i in leg(x, 12, name)),
        cut(Box.around((0, -8), 24, 12).outline, INK),
        Text(say("marked face"), (0, -8), colour=WHITE),
    ]
    led = [
        *leg(-8, 12, f"{say('anode')}: {say('long leg')}"),
        *leg(8, 5, say("cathode")),
        cut(traced("M -6 -3 L -6 -9 C -6 -16 6 -16 6 -9 L 6 -3 Z"), "#ff8a7a"),
    ]
    diode = [
        Path(line((-20, -4), (20, -4)), None, _METAL, 0.8),
        cut(Box.around((0, -4), 18, 8).outline, INK),
        cut(Box.around((6, -4), 2.5, 8).outline, WHITE),
        Text(say("anode"), (-15, 4)),
        Text(f"{say('cathode')}: {say('band')}", (14, 4)),
    ]
    parts = (("U1", -60, sensor), ("D2", -2, led), ("D1", 54, diode))
    return Placed([Placed([*p, Text(ref, (0, -18), bold=True)], (x, 0)) for ref, x, p in parts])


def _lesson(cave: Cave) -> Placed:
    route = line(*(on_drawing(cave.fields[name].at_mm) for name in LESSON))
    marks = [
        Path(outline, None, ink, mm)
        for ink, mm in ((WHITE, 7), (_ROUTE, 4))
        for outline in (route, oval((0, 0), 19))
    ]
    return Placed([picture(draw_board(cave, "light"), (0, 0)), *marks], scale=0.27)
