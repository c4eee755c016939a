"""One side of a cave's large board. It is drawn from fields and paths, never from the plates."""

import math
import random
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations, cycle, product

from edgar_sim.cave.layout import Cave, Point
from edgar_sim.cave.playability import distance_to_path_mm
from edgar_workshop.art.gems import Gem, gems_for, placed_gem
from edgar_workshop.art.scenery import SCENERY, SCENERY_RADIUS_MM
from edgar_workshop.art.shapes import (
    Drawing,
    Group,
    Path,
    Shape,
    around,
    blend,
    curve,
    oval,
    polygon,
    rounded_box,
    sparkle,
    traced,
)

# At the scale of 1; a roomier cave is drawn larger.
FIELD_RADIUS_MM = 14.5
TUNNEL_WIDTH_MM = 11
WINDING_MM = 3.2  # under half the width: the figure's straight line never leaves the floor
_CHAMBER_RADIUS_MM = 17.6
_WALL_MM = 1.5
_FIELD_SPACING_MM = 48
_PATH_CLEARANCE_MM = 32
_STONES_ACROSS = 15
_SCENERY_SPOTS_ACROSS = 72


@dataclass(frozen=True)
class _Palette:
    crack: str
    stone: str
    stone_top: str
    wall: str
    floor: str
    pebble: str
    pad: str


_PALETTES = {
    "light": _Palette("#55467d", "#6f5f9c", "#8f7fba", "#3a2c5c", "#f4d596", "#d9ab66", "#fff6dd"),
    "dark": _Palette("#141633", "#22274f", "#343c70", "#0b0c22", "#7f93c9", "#6478b0", "#dbe4fa"),
}


def on_drawing(point_mm: Point) -> Point:
    """Convert a cave's point to a drawing's: y points up in one and down in the other."""
    return point_mm[0], -point_mm[1]


def drawn_scale(cave: Cave) -> float:
    """How large fields and tunnels are drawn so that none touches another; 1 at 48 mm spacing."""
    centres = [field.at_mm for field in cave.fields.values()]
    spacing_mm = min(math.dist(a, b) for a, b in combinations(centres, 2))
    clearance_mm = min(
        distance_to_path_mm(field.at_mm, cave.fields[a].at_mm, cave.fields[b].at_mm)
        for paths in cave.paths.values()
        for a, b in paths
        for name, field in cave.fields.items()
        if name not in (a, b)
    )
    return min(spacing_mm / _FIELD_SPACING_MM, clearance_mm / _PATH_CLEARANCE_MM)


def draw_board(cave: Cave, side: str) -> Drawing:
    rng, palette, scale = random.Random(side), _PALETTES[side], drawn_scale(cave)
    centres = {name: on_drawing(field.at_mm) for name, field in cave.fields.items()}
    paths = [(centres[a], centres[b]) for a, b in cave.paths[side]]
    chambers = [
        curve(
            around(at, [_CHAMBER_RADIUS_MM * scale * rng.uniform(0.95, 1.07) for _ in range(11)]),
            True,
        )
        for at in centres.values()
    ]
    gems = gems_for(cave.colours)
    shapes = (
        Path(rounded_box(cave.size_mm, cave.size_mm, 0), palette.crack),
        *_rock(rng, palette, cave.size_mm),
        *_scenery(rng, cave.size_mm, scale, tuple(centres.values()), tuple(paths)),
        *(Path(chamber, None, palette.wall, 2 * _WALL_MM * scale) for chamber in chambers),
        # Each has its own walls, so that paths which cross read as a bridge and not as a junction.
        *(shape for a, b in paths for shape in _tunnel(rng, palette, scale, a, b)),
        *(Path(chamber, palette.floor) for chamber in chambers),
        *(
            Group(_gem_pad(palette, gems[field.gem]) if field.gem else _start_pad(side), at, scale)
            for field, at in zip(cave.fields.values(), centres.values(), strict=True)
        ),
    )
    return Drawing(cave.size_mm, cave.size_mm, shapes)


def _rock(rng: random.Random, palette: _Palette, size_mm: float) -> Iterator[Shape]:
    pitch_mm = size_mm / _STONES_ACROSS
    for row, column in product(range(_STONES_ACROSS + 1), repeat=2):
        x = (column + row % 2 / 2 + rng.uniform(-0.15, 0.15)) * pitch_mm - size_mm / 2
        y = (row + rng.uniform(-0.15, 0.15)) * pitch_mm - size_mm / 2
        radii = [pitch_mm * rng.uniform(0.48, 0.66) for _ in range(rng.randint(5, 7))]
        first_deg, tone = rng.uniform(0, 360), rng.uniform(0.25, 0.9)
        top = blend(palette.stone, palette.stone_top, tone)
        top_at = (x - pitch_mm * 0.04, y - pitch_mm * 0.08)
        yield Path(
            polygon(around((x, y), radii, first_deg)), palette.stone, palette.crack, pitch_mm / 20
        )
        yield Path(
            polygon(around(top_at, [r * 0.66 for r in radii], first_deg)), top, top, pitch_mm / 8
        )


def _scenery(
    rng: random.Random,
    size_mm: float,
    scale: float,
    centres: tuple[Point, ...],
    paths: tuple[tuple[Point, Point], ...],
) -> Iterator[Shape]:
    """One piece in each of the roomiest patches of bare rock."""
    taken: list[Point] = []
    pieces = cycle(SCENERY)
    for room, spot in _roomy_spots(size_mm, scale, centres, paths):
        if all(math.dist(spot, other) > max(34 * scale, size_mm / 9) for other in taken):
            taken.append(spot)
            size = min(room / SCENERY_RADIUS_MM, 1.15 * scale)
            yield Group(next(pieces), spot, size, rng.uniform(-8, 8), rng.random() < 0.5)


@lru_cache(maxsize=4)  # the slow part of a board, which a pack draws seven times
def _roomy_spots(
    size_mm: float, scale: float, centres: tuple[Point, ...], paths: tuple[tuple[Point, Point], ...]
) -> list[tuple[float, Point]]:
    """Each with the bare rock around it in mm, the roomiest first."""
    least_mm, found = 8 * scale, []
    steps = [size_mm * (n / _SCENERY_SPOTS_ACROSS - 0.5) for n in range(_SCENERY_SPOTS_ACROSS)]
    for spot in product(steps, steps):
        to_field_mm = min(math.dist(spot, at) for at in centres)
        room_mm = min(
            size_mm / 2 - max(map(abs, spot)), to_field_mm - (_CHAMBER_RADIUS_MM + _WALL_MM) * scale
        )
        if room_mm >= least_mm:
            to_path_mm = min(distance_to_path_mm(spot, *path) for path in paths)
            room_mm = min(room_mm, to_path_mm - (TUNNEL_WIDTH_MM / 2 + WINDING_MM) * scale)
        if room_mm >= least_mm:
            found.append((room_mm, spot))
    return sorted(found, reverse=True)


def _tunnel(rng: random.Random, palette: _Palette, scale: float, a: Point, b: Point) -> list[Shape]:
    length_mm = math.dist(a, b)
    along = ((b[0] - a[0]) / length_mm, (b[1] - a[1]) / length_mm)
    mouth_mm = FIELD_RADIUS_MM * scale
    open_mm = length_mm - 2 * mouth_mm
    bends = max(1, round(open_mm / (22 * scale)))
    swing_mm = rng.choice((-1, 1)) * WINDING_MM * scale * min(1, open_mm / (36 * scale))

    def beside(share: float, aside_mm: float) -> Point:
        aside_mm += swing_mm * math.sin(share * bends * math.pi)
        gone_mm = mouth_mm + share * open_mm
        return (
            a[0] + along[0] * gone_mm - along[1] * aside_mm,
            a[1] + along[1] * gone_mm + along[0] * aside_mm,
        )

    middle = curve([beside(n / (4 * bends), 0) for n in range(4 * bends + 1)])
    count = max(2, round(open_mm / (6 * scale)))
    pebbles = [
        oval(beside((n + 0.5) / count, rng.uniform(-3, 3) * scale), size * 1.3, size)
        for n in range(count)
        for size in [rng.uniform(0.4, 0.9) * scale]
    ]
    return [
        Path(middle, None, palette.wall, (TUNNEL_WIDTH_MM + 2 * _WALL_MM) * scale),
        Path(middle, None, palette.floor, TUNNEL_WIDTH_MM * scale),
        Path(sum(pebbles, ()), palette.pebble),
    ]


def _gem_pad(palette: _Palette, gem: Gem) -> tuple[Shape, ...]:
    # The four ticks stay visible beside a figure's pointer, and meet in the field's centre.
    ticks = traced("M 0 -14.5 L 0 -12.4 M 0 14.5 L 0 12.4 M -14.5 0 L -12.4 0 M 14.5 0 L 12.4 0")
    rim = blend(gem.tint, palette.wall, 0.25)
    return (
        Path(oval((0, 0.9), FIELD_RADIUS_MM + 0.9), palette.pebble),
        Path(oval((0, 0), FIELD_RADIUS_MM), blend(palette.pad, gem.tint, 0.2), rim, 1.2),
        Path(ticks, None, rim, 0.9),
        placed_gem(gem, (0, 0), 23),
    )


def _start_pad(side: str) -> tuple[Shape, ...]:
    if side == "light":
        return (
            Path(oval((0, 0), FIELD_RADIUS_MM + 1), "#fffdf2", "#f0a030", 1.2),
            Path(polygon(around((0, 0), [13.6, 8.8] * 12)), "#ffb62e"),
            Path(oval((0, 0), 8), "#ffe05c", "#f0a030", 0.6),
            Path(oval((-2.8, -1.5), 0.9) + oval((2.8, -1.5), 0.9), "#8a4b12"),
            Path(traced("M -3.2 2 C -1.6 4.6 1.6 4.6 3.2 2"), None, "#8a4b12", 0.8),
        )
    moon = traced("M 1 -10 C -13 -9 -13 9 0 10 C 4 10 7 8 9 5 C -2 7 -6 -4 1 -10 Z")
    return (
        Path(oval((0, 0), FIELD_RADIUS_MM + 1), "#171a40", "#dbe4fa", 1.2),
        Path(moon, "#fff0b0"),
        sparkle((4.5, -2), 3, "#fff0b0"),
        sparkle((9, -6), 1.7),
    )
