"""The guide's renderings of the printed figure."""

import io
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from docs.images.redraw.diagrams import RECOMMENDED
from docs.images.redraw.render import Camera, Thing, render
from edgar_sim.cave.file import load_cave
from edgar_workshop.art.board import draw_board
from edgar_workshop.art.svg import to_svg
from edgar_workshop.body.figure import STEPS, Figure
from edgar_workshop.body.printed import printed_parts
from edgar_workshop.body.sculpting import Vector

_INK = "#1c1a24"
_LIT = "#ff5a2a"
# How far each part is drawn from its place, in the exploded view and in its own step.
_EXPLODED: dict[str, Vector] = {
    "base": (0, 0, 0), "sensor": (0, 0, 22), "gem": (0, 0, 27), "switch": (0, 0, 26),
    "screws": (0, 0, -44), "belly": (0, 0, 40), "Pico": (0, 0, 72), "Pico screws": (0, 0, 80),
    "stripboard": (0, -34, 62), "piezo": (22, 22, 70), "cells": (0, 0, 92), "back": (0, 0, 116),
    "head": (0, 0, 136), "LED": (20, 0, 136), "flame": (38, 0, 136),
    "left-wing": (0, 6, 134), "right-wing": (0, -6, 134),
}  # fmt: skip
_APART_MM = {
    "base": 0, "sensor": 20, "gem": 26, "switch": 26, "belly": 10, "Pico": 36, "Pico screws": 44,
    "stripboard": 20, "piezo": 20, "cells": 38, "back": 22, "screws": 36, "head": 14, "LED": 16,
    "flame": 30, "left-wing": 14, "right-wing": 14,
}  # fmt: skip


def pictures() -> Iterator[tuple[str, Image.Image]]:
    figure = Figure.of(RECOMMENDED, printed_parts(RECOMMENDED, 0.2))
    painted = {p.name: Thing(p.solid, p.colour, p.paint) for p in figure.printed}
    bought = {p.name: Thing(p.solid, p.colour) for p in figure.bought if p.name != "wires"}
    plain = {name: replace(thing, paint=()) for name, thing in (painted | bought).items()}
    painted |= bought
    lit = painted | {"flame": replace(painted["flame"], colour=_LIT, glows=True)}

    yield "edgar.png", _on_the_board(lit, (0, 0), Camera(-74, 18, (8, 0, 40), 175, (800, 520)))
    views = ((painted, -90, 4), (painted, -20, 10), (plain, 125, 22), (painted, -140, -48))
    cameras = [(t, Camera(turn, up, (9, 0, 40), 142, (400, 340))) for t, turn, up in views]
    yield "edgar-sides.png", _sheet([render([*t.values()], camera) for t, camera in cameras], 2)
    seats = ((-90, (0, 0)), (-90, (0, 10)), (-35, (0, 0)), (-125, (0, 0)))
    seen = [
        _on_the_board(painted, off_mm, Camera(turn, 35, (9, 0, 32), 145, (400, 360), 490))
        for turn, off_mm in seats
    ]
    yield "edgar-on-a-field.png", _sheet(seen, 2)

    apart = {name: replace(thing, moved_mm=_EXPLODED[name]) for name, thing in plain.items()}
    yield (
        "exploded.png",
        _labelled(apart, apart, Camera(-62, 18, (14, 0, 96), 215, (700, 860), 1500)),
    )
    there: dict[str, Thing] = {}
    for step, moves in STEPS.items():
        coming = {
            name: replace(plain[name], moved_mm=tuple(np.multiply(side, _APART_MM[name])))
            for name, side in moves
            if name in plain
        }
        for name in coming.keys() & {"LED", "flame"}:  # they go into the lifted head
            coming[name] = replace(coming[name], moved_mm=(_APART_MM[name], 0, _APART_MM["head"]))
        yield f"step-{step}.png", _labelled(there | coming, coming, _framing(there | coming))
        there |= {name: plain[name] for name in coming}


def _bounds(things: Mapping[str, Thing]) -> tuple[Vector, Vector]:
    boxes = [np.reshape(t.solid.bounding_box(), (2, 3)) + t.moved_mm for t in things.values()]
    return np.min(boxes, axis=(0, 1)), np.max(boxes, axis=(0, 1))


def _framing(things: Mapping[str, Thing]) -> Camera:
    low, high = np.array(_bounds(things))
    x, y, z = (low + high) / 2
    return Camera(-60, 28, (x, y, z), 1.15 * float(np.linalg.norm(high - low)), (440, 340), 1000)


def _labelled(
    things: Mapping[str, Thing], named: Mapping[str, Thing], camera: Camera
) -> Image.Image:
    """Names stand at the nearer side of the picture, with a line to their part."""
    picture = render([*things.values()], camera)
    pen, font = ImageDraw.Draw(picture), ImageFont.load_default(15)
    spots = []
    for name, thing in named.items():
        piece = min(thing.solid.decompose(), key=lambda solid: solid.bounding_box()[1])
        corners = np.array(piece.refine_to_length(3).to_mesh64().vert_properties) + thing.moved_mm
        seen = camera.project(corners)[:, :2]
        on_left = seen[:, 0].mean() < picture.width / 2
        x, y = seen[seen[:, 0].argmin() if on_left else seen[:, 0].argmax()]
        spots.append((x, y, on_left, name))
    free_y = {True: 0.0, False: 0.0}
    for x, y, on_left, name in sorted(spots, key=lambda spot: spot[1]):
        row = max(y, free_y[on_left] + 18)
        free_y[on_left] = row
        inwards, edge = (1, 4) if on_left else (-1, picture.width - 4)
        pen.text((edge, row), name, _INK, font, "lm" if on_left else "rm")
        end = edge + inwards * (font.getlength(name) + 5)
        if (x - end) * inwards > 0:
            pen.line([(end, row), (x, y)], "#8d8f9b")
    return picture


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


def _sheet(tiles: Sequence[Image.Image], across: int) -> Image.Image:
    width, height = tiles[0].size
    sheet = Image.new("RGB", (width * across, height * len(tiles) // across))
    for number, tile in enumerate(tiles):
        sheet.paste(tile, (number % across * width, number // across * height))
    return sheet
