"""The guide's renderings of the printed figure."""

import io
import subprocess
from collections.abc import Iterator, Mapping
from dataclasses import replace

from PIL import Image

from docs.images.redraw.diagrams import PLATES
from edgar_sim.cave.file import load_cave
from edgar_workshop.art.board import draw_board
from edgar_workshop.art.svg import to_svg
from edgar_workshop.body.design import Design
from edgar_workshop.body.figure import Figure
from edgar_workshop.body.pictures import (
    painted_things,
    sheet,
)
from edgar_workshop.body.printed import printed_parts
from edgar_workshop.body.render import Camera, Thing, render
from edgar_workshop.pack.pictures import renderings

_LIT = "#ff5a2a"


def pictures() -> Iterator[tuple[str, Image.Image]]:
    design = Design(PLATES.variant)
    figure = Figure.of(design, printed_parts(design))
    painted = painted_things(figure)
    lit = painted | {"flame": replace(painted["flame"], colour=_LIT, glows=True)}

    yield "edgar.png", _on_the_board(lit, (0, 0), Camera(-66, 22, (10, 0, 37), 175, (800, 520)))
    seats = ((-90, (0, 0)), (-90, (0, 10)), (0, (0, 0)), (-160, (0, 0)))
    seen = [
        _on_the_board(painted, off_mm, Camera(turn, 30.5, (9, 0, 32), 145, (400, 360), 470))
        for turn, off_mm in seats
    ]
    yield "edgar-on-a-field.png", sheet(seen, 2)
    for name, picture in renderings(figure, PLATES):
        yield f"{name}.png", picture


def _on_the_board(
    things: Mapping[str, Thing], off_mm: tuple[float, float], camera: Camera
) -> Image.Image:
    cave = load_cave()
    drawing = to_svg(draw_board(cave, "light")).encode()
    png = subprocess.check_output(["rsvg-convert", "--width=2400"], input=drawing)
    x, y = cave.fields["D2"].at_mm
    moved = [replace(t, moved_mm=(x + off_mm[0], y + off_mm[1], 0)) for t in things.values()]
    target = x + camera.target[0], y + camera.target[1], camera.target[2]
    return render(
        moved, replace(camera, target=target), (Image.open(io.BytesIO(png)), cave.size_mm)
    )
