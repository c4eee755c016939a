"""The guide's pictures: renderings of the solids, and drawings."""

from collections.abc import Iterator
from dataclasses import replace

from PIL import Image

from edgar_hardware.circuits.dragon import dragon_netlist
from edgar_sim.cave.layout import START, Cave
from edgar_workshop.art.board import draw_board, on_drawing
from edgar_workshop.art.dragon import SKIN, WING
from edgar_workshop.art.shapes import Drawing, Group, Path, oval
from edgar_workshop.body.figure import Figure
from edgar_workshop.body.pictures import (
    Words,
    controls_picture,
    fit_test_picture,
    painted_things,
    sensor_picture,
    sheet,
    step_pictures,
    things,
)
from edgar_workshop.body.render import Camera, Thing, render
from edgar_workshop.body.solids import post
from edgar_workshop.kit.paper.inks import WHITE
from edgar_workshop.kit.paper.items import line
from edgar_workshop.pack.circuit.schematic import Schematic
from edgar_workshop.pack.circuit.steps import step_drawing
from edgar_workshop.pack.circuit.wiring import extras_wiring, wiring
from edgar_workshop.pack.die import die
from edgar_workshop.pack.facts import solderings
from edgar_workshop.pack.plates import Plates

Picture = Image.Image | Drawing | Schematic

_PLATE, _DISC, _ROUTE = "#8f7fba", "#4a4856", "#e0102c"
_LESSON_SCALE = 0.27
LESSON = (START, "B4", "B3", "C2", "D2", "E3", START)  # meets a magnet however the plates lie


def drawings(plates: Plates, say: Words = str) -> Iterator[tuple[str, Drawing | Schematic]]:
    for step, soldering in solderings(plates.variant).items():
        yield f"solder-{step}", step_drawing(soldering, step, say)
    yield "wiring", wiring(dragon_netlist(plates.variant.sensor), say)
    yield "extras", extras_wiring(say)
    yield "lesson", _lesson(plates.cave)


def renderings(
    figure: Figure, plates: Plates, say: Words = str
) -> Iterator[tuple[str, Image.Image]]:
    plain, painted = [*things(figure).values()], [*painted_things(figure).values()]
    front = Camera(-58, 14, (14, 0, 41), 142, (520, 400))
    painted_front = render(painted, front)
    yield "printed-and-painted", sheet([render(plain, front), painted_front], 2)
    yield "painted", sheet([painted_front, render(painted, replace(front, turn_deg=115))], 2)
    yield "controls", controls_picture(figure, say)
    yield "fit-test", fit_test_picture(figure.design, say)
    yield "sensor", sensor_picture(figure, say)
    yield "plates", _table(plates)
    for step, rendering in step_pictures(figure, say):
        yield f"step-{step}", rendering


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


def _lesson(cave: Cave) -> Drawing:
    route = line(*(on_drawing(cave.fields[name].at_mm) for name in LESSON))
    marks = [
        Path(outline, None, ink, mm)
        for ink, mm in ((WHITE, 7), (_ROUTE, 4))
        for outline in (route, oval((0, 0), 19))
    ]
    side_mm, board = _LESSON_SCALE * cave.size_mm, draw_board(cave, "light")
    return Drawing(side_mm, side_mm, (Group((*board.shapes, *marks), scale=_LESSON_SCALE),))
