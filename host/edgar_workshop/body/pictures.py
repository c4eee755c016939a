"""Pictures of the figure's assembly, wires included."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import matplotlib
import numpy as np
from manifold3d import Manifold
from PIL import Image, ImageDraw, ImageFont

from edgar_workshop.art.dragon import SKIN
from edgar_workshop.body import places, sizes
from edgar_workshop.body.design import Design
from edgar_workshop.body.figure import STEPS, Figure, Move
from edgar_workshop.body.fit_test import fit_test, frames
from edgar_workshop.body.legs import c2_body, sensor_legs
from edgar_workshop.body.render import Array, Camera, Thing, render
from edgar_workshop.body.solids import post, union

Words = Callable[[str], str]  # gives a part's name in the reader's language

CERAMIC, SLEEVE = "#f0b43c", "#b06ce0"

_INK, _LINE, _WOOD = "#1c1a24", "#8d8f9b", "#e8c690"
_PANEL = (460, 380)
# How far a part is drawn from its place, in its own step.
_APART_MM = {
    "base": 0, "sensor": 14, "magnet": 24, "gem": 36, "belly": 8, "Pico": 36, "resistors": 36,
    "foam tape": 16, "holder": 34, "back": 34, "screws": 40, "head": 16, "LED": 14, "amber LED": 14,
    "flame": 28, "cells": 48, "hatch": 34, "hatch screw": 24,
}  # fmt: skip
_USUALLY_APART_MM = 22
_DRAWN_WITH = {"LED": "head", "amber LED": "head", "flame": "head", "hatch screw": "hatch"}
_TURN_DEG = {"belly": -35, "hatch": -118}


def things(figure: Figure) -> dict[str, Thing]:
    """Every part and wire in its place, unpainted."""
    printed = {part.name: Thing(part.solid, part.colour) for part in figure.printed}
    return printed | {p.name: Thing(p.solid, p.colour) for p in (*figure.bought, *figure.wires)}


def painted_things(figure: Figure) -> dict[str, Thing]:
    return things(figure) | {p.name: Thing(p.solid, p.colour, p.paint) for p in figure.printed}


def step_pictures(figure: Figure, words: Words = str) -> Iterator[tuple[str, Image.Image]]:
    """For each step: on the left its parts on their way in, and on the right the result."""
    every, there = things(figure), dict[str, Thing]()
    for step, moves in STEPS.items():
        apart = {move.part: _way_in(move, moves) for move in moves if move.part in every}
        coming = {name: replace(every[name], moved_mm=tuple(mm)) for name, mm in apart.items()}
        turn_deg = _TURN_DEG.get(step, -60)
        before = there | coming
        # Nuts go into the back's underside.
        up_deg = -24 if any(move.into for move in moves) else 30
        left = _labelled(before, coming, _framing(before.values(), turn_deg, up_deg), words)
        there |= {name: every[name] for name in coming}
        wires = [every[wire.name] for wire in figure.wires]
        if "Pico" not in there:  # only the sensor's have come so far
            wires = [wire for wire in wires if wire.solid.bounding_box()[2] < places.BELLY_Z]
        done = [*there.values(), *wires]
        yield step, sheet([left, render(done, _framing(done, turn_deg, 38))], 2)


def sensor_picture(figure: Figure, words: Words = str) -> Image.Image:
    """Close up, bent and sleeved, on its way into the middle of the base."""
    legs, c2 = sensor_legs(figure.design).values(), c2_body(figure.design)
    metal = union(leg.metal for leg in legs)
    sleeves = union(leg.solid for leg in legs) - metal
    case = figure.solids["sensor"] ^ post((0, 0), 2.6, (0, figure.design.magnet_z[0]))
    pieces = {"sensor": (case, _INK), "C2": (c2, CERAMIC), "sleeve": (sleeves, SLEEVE)}
    named = {name: Thing(*piece, moved_mm=(0, 0, 7)) for name, piece in pieces.items()}
    middle = figure.solids["base"] ^ post((0, 0), 19.9, (0, 6))
    named["base"] = Thing(max(middle.decompose(), key=Manifold.volume), SKIN)
    shown = named | {"legs": Thing(metal, _LINE, moved_mm=(0, 0, 7))}
    return _labelled(shown, named, Camera(-38, 26, (0, -4, 9), 64, (640, 300)), words)


def fit_test_picture(design: Design, words: Words = str) -> Image.Image:
    """From above, with the name of what each frame takes."""
    solid = fit_test(design)
    left, near, _, right, far, _ = solid.bounding_box()
    size = (640, round(640 * (far - near + 12) / (right - left + 12)))
    camera = Camera(
        -90, 80, ((left + right) / 2, (near + far) / 2, 0), right - left + 12, size, 2000
    )
    picture = render([Thing(solid, SKIN)], camera)
    for name, hole in frames(design).items():
        left, near, right, far = hole.bounds()
        y = near - 3.2 if right - left < 7 else (near + far) / 2  # below a frame that is too small
        _write(picture, camera, words(name), ((left + right) / 2, y, 1))
    return picture


def controls_picture(figure: Figure, words: Words = str) -> Image.Image:
    """From below, with a matchstick on BOOTSEL."""
    x, y = places.PICO_X[0] + sizes.BOOTSEL_MM[0], sizes.BOOTSEL_MM[1]
    every = things(figure) | {"matchstick": Thing(post((x, y), 1.1, (-22, places.FLOOR_Z)), _WOOD)}
    named = {name: every[name] for name in ("matchstick", "switch")}
    return _labelled(every, named, Camera(-112, -42, (10, 0, 33), 185, (640, 440)), words)


def _write(picture: Image.Image, camera: Camera, words: str, at: Sequence[float]) -> None:
    column, row, _ = camera.project(np.array([at]))[0]
    pen = ImageDraw.Draw(picture)
    pen.text((column, row), words, _INK, _font(), "mm", stroke_width=2, stroke_fill="white")


def _labelled(
    shown: Mapping[str, Thing], named: Mapping[str, Thing], camera: Camera, words: Words = str
) -> Image.Image:
    """Names stand at the nearer side of the picture, with a line to their part."""
    picture = render([*shown.values()], camera)
    pen, font = ImageDraw.Draw(picture), _font()
    spots = []
    for name, thing in named.items():
        piece = min(thing.solid.decompose(), key=lambda solid: solid.bounding_box()[1])
        corners = np.array(piece.refine_to_length(3).to_mesh64().vert_properties) + thing.moved_mm
        seen = camera.project(corners)[:, :2]
        on_left = seen[:, 0].mean() < picture.width / 2
        x, y = seen[seen[:, 0].argmin() if on_left else seen[:, 0].argmax()]
        spots.append((x, y, on_left, words(name)))
    free_y = {True: 0.0, False: 0.0}
    for x, y, on_left, name in sorted(spots, key=lambda spot: spot[1]):
        row = max(y, free_y[on_left] + 18)
        free_y[on_left] = row
        inwards, edge = (1, 4) if on_left else (-1, picture.width - 4)
        pen.text((edge, row), name, _INK, font, "lm" if on_left else "rm")
        end = edge + inwards * (font.getlength(name) + 5)
        if (x - end) * inwards > 0:
            pen.line([(end, row), (x, y)], _LINE)
    return picture


def sheet(tiles: Sequence[Image.Image], across: int) -> Image.Image:
    width, height = tiles[0].size
    whole = Image.new("RGB", (width * across, height * len(tiles) // across))
    for number, tile in enumerate(tiles):
        whole.paste(tile, (number % across * width, number // across * height))
    return whole


def _way_in(move: Move, moves: Sequence[Move]) -> Array:
    """What goes into a part that is itself on its way, is drawn beside that part."""
    host = move.into or _DRAWN_WITH.get(move.part)
    apart_mm = 9 if move.into else _APART_MM.get(move.part, _USUALLY_APART_MM)
    way: Array = apart_mm * np.array(move.side, float)
    way[2] -= 10 if move.into else 0  # or its host would hide it
    return sum((_way_in(other, moves) for other in moves if other.part == host), way)


def _framing(shown: Iterable[Thing], turn_deg: float, up_deg: float) -> Camera:
    boxes = [np.reshape(t.solid.bounding_box(), (2, 3)) + t.moved_mm for t in shown]
    low, high = np.min(boxes, axis=(0, 1)), np.max(boxes, axis=(0, 1))
    x, y, z = (low + high) / 2
    return Camera(
        turn_deg, up_deg, (x, y, z), 1.08 * float(np.linalg.norm(high - low)), _PANEL, 1000
    )


def _font() -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(Path(matplotlib.get_data_path(), "fonts/ttf/DejaVuSans.ttf"), 14)
