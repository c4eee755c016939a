"""A cut through tray, plate, board and Edgar's base, with the layers that make the gap."""

from dataclasses import replace

from edgar_hardware.variants import Variant
from edgar_workshop.art.shapes import LEFT, RIGHT, Drawing, Path, Text
from edgar_workshop.kit.measures import disc_name
from edgar_workshop.kit.paper.inks import FAINT, INK, MAGNET, WHITE
from edgar_workshop.kit.paper.items import Box, cut, line
from edgar_workshop.stack import HALL_DEPTH_MM, Stack

WIDTH_MM, HEIGHT_MM = 170, 80  # of the picture, whose centre is the origin

_ACROSS, _UP = 2, 5  # enlarged unevenly, so that the thin layers show
_MIDDLE_X, _FACE_Y, _SLAB_MM = -38, 2, 62
_SENSOR_MM = (4, 1.5)
_CARD, _BOARD, _BASE, _SENSOR = "#d9d3c5", "#b3a5d9", "#bfeccd", "#77758a"


def stack_picture(variant: Variant) -> Drawing:
    stack, disc = Stack.of(variant), variant.disc
    layers = (*stack.below, *stack.gap_layers)
    tints = (_CARD, _CARD, _CARD, _CARD, WHITE, _BOARD, _BASE, None)
    paths, texts = [], []
    y = _FACE_Y + _UP * sum(layer.thickness_mm for layer in stack.below)
    row = float(HEIGHT_MM)
    for layer, tint in zip(layers, tints, strict=True):
        height = layer.thickness_mm * _UP
        y -= height
        slab = Box(_MIDDLE_X - _SLAB_MM / 2, y, _SLAB_MM, height)
        if tint:
            paths.append(cut(slab.outline, tint))
        x, middle = slab.at(1, 0.5)
        counts = layer in stack.gap_layers
        row = min(middle, row - 3.6)  # thin layers share no label's room
        label = Text(layer.name, (x + 15, row), 3, LEFT, colour=INK if counts else FAINT)
        figure = replace(label, text=f"{layer.thickness_mm:.1f}", at_mm=(x + 12, row), align=RIGHT)
        paths.append(
            cut(line((x if tint else _MIDDLE_X + 6, middle), (x + 2, middle), (x + 5, row)))
        )
        texts += [figure, label]

    across_mm = disc.diameter_mm * _ACROSS
    magnet = Box(_MIDDLE_X - across_mm / 2, _FACE_Y, across_mm, disc.height_mm * _UP)
    width, height = _SENSOR_MM[0] * _ACROSS, _SENSOR_MM[1] * _UP
    sensor = Box(_MIDDLE_X - width / 2, y + HALL_DEPTH_MM * _UP - height, width, height)
    gap_x = _MIDDLE_X - _SLAB_MM / 2 - 3
    paths += [
        cut(magnet.outline, MAGNET),
        cut(sensor.outline, _SENSOR),
        Path(line((_MIDDLE_X - 1.5, y), (_MIDDLE_X + 1.5, y)), None, WHITE, 0.8),
        cut(line((sensor.left, y), (gap_x, y), (gap_x, _FACE_Y), (gap_x + 3, _FACE_Y))),
    ]
    texts += [
        Text(disc_name(variant), magnet.at(0.5, 0.5), 2.4),
        Text("sensor, marked face down", (_MIDDLE_X, sensor.top - 3)),
        Text("gap", (gap_x - 1.5, (y + _FACE_Y) / 2 - 2), align=RIGHT, bold=True),
        Text(f"{stack.gap_mm:.1f}", (gap_x - 1.5, (y + _FACE_Y) / 2 + 2), align=RIGHT, bold=True),
        Text("Millimetres. Heights are exaggerated.", (_MIDDLE_X, 35.5), 2.6, colour=FAINT),
    ]
    return Drawing(WIDTH_MM, HEIGHT_MM, (*paths, *texts))
