"""Spread a part that is larger than the paper over sheets that overlap."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from edgar_sim.cave.layout import Point
from edgar_workshop.art.shapes import Group, Path, Text, oval
from edgar_workshop.kit.paper.inks import FAINT, GLUE, INK, WHITE
from edgar_workshop.kit.paper.items import HAIRLINE_MM, Box, Item, Placed, cross, cut
from edgar_workshop.kit.paper.page import HEADING_MM, NOTES_MM, Page, Paper, notes
from edgar_workshop.language import Language

_FLAP_MM = 10
_BLEED_MM = 1.5  # of picture on a flap, so that a seam a hair too wide does not show
_NARROWEST_MM = 50  # of a cell, for the lettering along its seams
_WASTE_MM = 5  # left of a tile and above it, for the marks' numbers
_MARK_RADIUS_MM = 1.5
_MARKS_AT = (0.25, 0.75)
_MAP_MM = NOTES_MM - 3
_JOINING = (
    "Join the sheets in their order. Cut only the edges that say “trim”, and glue each onto its "
    "neighbour's grey flap so that the marks with the same number become whole.",
    "Füge die Blätter der Reihe nach zusammen. Schneide nur die Kanten mit „abschneiden“, und "
    "klebe sie so auf die graue Lasche des Nachbarn, dass die Marken gleicher Nummer ganz werden.",
)


@dataclass(frozen=True)
class _Grid:
    """Cells over a part whose centre is the origin, counted in reading order from 0."""

    part: Box
    xs: Sequence[float]  # the edges of the cells
    ys: Sequence[float]

    @property
    def columns(self) -> int:
        return len(self.xs) - 1

    def __len__(self) -> int:
        return self.columns * (len(self.ys) - 1)

    def cell(self, index: int) -> Box:
        row, column = divmod(index, self.columns)
        (left, right), (top, bottom) = self.xs[column : column + 2], self.ys[row : row + 2]
        return Box(left, top, right - left, bottom - top)

    def seams(self) -> list[tuple[int, int, bool]]:
        """The cell below the overlap, the cell on top of it, and whether they lie side by side."""
        beside = [(n, n + 1, True) for n in range(len(self)) if (n + 1) % self.columns]
        return beside + [(n, n + self.columns, False) for n in range(len(self) - self.columns)]


def tiled(
    title: str,
    advice: str,
    size_mm: tuple[float, float],
    items: Sequence[Item],
    paper: Paper,
    keep_whole: Sequence[Box] = (),
) -> list[Page]:
    """`items` lie around the origin, and are cut off at the part's edge.

    No seam crosses a box in `keep_whole`, if there is a straight way between them.
    """
    grid = _Grid(
        Box.around((0, 0), *size_mm),
        _edges(size_mm[0], paper.body.width, [(box.left, box.right) for box in keep_whole]),
        _edges(size_mm[1], paper.body.height, [(box.top, box.bottom) for box in keep_whole]),
    )
    reaches, pick = [_reach(item) for item in items], paper.language.pick
    pages = []
    for index in range(len(grid)):
        cell = grid.cell(index)
        window = cell._replace(
            width=min(cell.width + _BLEED_MM, grid.part.right - cell.left),
            height=min(cell.height + _BLEED_MM, grid.part.bottom - cell.top),
        )
        shown = [item for item, reach in zip(items, reaches, strict=True) if _meet(reach, window)]
        tile = [
            *_flaps(grid, index, paper.language),
            Placed(shown, clip=window.outline),
            cut(cell.outline),
            *_marks(grid, index),
        ]
        corner = (paper.body.left + _WASTE_MM - cell.left, paper.body.top + _WASTE_MM - cell.top)
        instructions = notes(paper, [pick(*_JOINING), advice], spare_mm=_MAP_MM + 4)
        sheet = pick("sheet {} of {}", "Blatt {} von {}").format(index + 1, len(grid))
        drawn: list[Item] = [instructions, _map(grid, index, paper), Placed(tile, corner)]
        pages.append(Page(f"{title}, {sheet}", drawn))
    return pages


def _edges(size_mm: float, body_mm: float, whole: Sequence[tuple[float, float]]) -> list[float]:
    """Along one axis. Without anything to keep `whole`, the cells are equal."""
    room_mm, first = body_mm - _WASTE_MM - _FLAP_MM, -size_mm / 2
    if not whole:
        count = math.ceil(size_mm / room_mm)
        return [first + size_mm * n / count for n in range(count + 1)]

    def merit(seam: float) -> tuple[bool, int, float]:
        clear_mm = min(max(start - seam, seam - end) for start, end in whole)
        return clear_mm > 0, -math.ceil((seam - first) / room_mm), clear_mm

    edges, reach_mm = [-first], room_mm + _FLAP_MM  # the last cell has no flap
    while edges[0] - first > reach_mm:
        seams = (edges[0] - width for width in range(_NARROWEST_MM, int(reach_mm) + 1))
        edges.insert(0, max((s for s in seams if s - first >= _NARROWEST_MM), key=merit))
        reach_mm = room_mm
    return [first, *edges]


def _flaps(grid: _Grid, index: int, language: Language) -> Iterator[Item]:
    cell = grid.cell(index)
    for under, over, beside in grid.seams():
        if under == index and beside:
            yield Path(cell._replace(left=cell.right, width=_FLAP_MM).outline, GLUE)
        elif under == index:
            yield Path(cell._replace(top=cell.bottom, height=_FLAP_MM).outline, GLUE)
        if index in (under, over):
            glue = (f"glue sheet {over + 1} here", f"Blatt {over + 1} aufkleben")
            words = language.pick(*(glue if under == index else ("trim", "abschneiden")))
            yield _along_seam(words, grid.cell(over), beside, 0.5, on_flap=under == index)


def _marks(grid: _Grid, index: int) -> Iterator[Item]:
    """Marks straddle a seam. Their numbers end up hidden: one is cut off, the other covered."""
    for seam, (under, over, beside) in enumerate(grid.seams()):
        if index in (under, over):
            cell = grid.cell(over)
            for number, share in enumerate(_MARKS_AT, seam * len(_MARKS_AT) + 1):
                at_mm = _on_seam(cell, beside, share)
                yield cut(oval(at_mm, _MARK_RADIUS_MM), WHITE)
                yield cross(at_mm, _MARK_RADIUS_MM)
                yield _along_seam(str(number), cell, beside, share, on_flap=under == index)


def _on_seam(over: Box, beside: bool, share: float) -> Point:
    return over.at(0, share) if beside else over.at(share, 0)


def _along_seam(words: str, over: Box, beside: bool, share: float, on_flap: bool) -> Placed:
    text = Text(words, (0, 5 if on_flap else -3.3), 2.8)
    return Placed([text], _on_seam(over, beside, share), turn_deg=-90 if beside else 0)


def _map(grid: _Grid, index: int, paper: Paper) -> Placed:
    """A thumbnail of the whole part, with this sheet filled in."""
    scale = _MAP_MM / max(grid.part.width, grid.part.height)
    items: list[Item] = []
    for n in range(len(grid)):
        cell = grid.cell(n)
        ground, ink = (INK, WHITE) if n == index else (WHITE, INK)
        items.append(Path(cell.outline, ground, FAINT, HAIRLINE_MM / scale))
        items.append(Text(str(n + 1), cell.at(0.5, 0.5), min(cell[2:]) * 0.5, colour=ink))
    right, top = paper.below(HEADING_MM).at(1, 0)
    return Placed(items, (right - _MAP_MM / 2 - 0.5, top + _MAP_MM / 2), scale)


def _reach(item: Item) -> Box | None:
    """A box that holds a shape, so that a sheet need not carry the whole picture."""
    if isinstance(item, Path):
        points = [point for _, points in item.outline for point in points]
        xs, ys = [x for x, _ in points], [y for _, y in points]
        middle = ((min(xs) + max(xs)) / 2, (min(ys) + max(ys)) / 2)
        pen_mm = item.stroke_mm
        return Box.around(middle, max(xs) - min(xs) + pen_mm, max(ys) - min(ys) + pen_mm)
    if isinstance(item, Group):
        boxes = filter(None, map(_reach, item.shapes))
        radius_mm = max(math.hypot(*corner) for box in boxes for corner in box.corners) * item.scale
        return Box.around(item.at_mm, 2 * radius_mm, 2 * radius_mm)
    return None


def _meet(reach: Box | None, window: Box) -> bool:
    return reach is None or (
        reach.left <= window.right
        and window.left <= reach.right
        and reach.top <= window.bottom
        and window.top <= reach.bottom
    )
