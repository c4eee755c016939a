"""What lies under the board, made of card: the tray, and the plates with their covers."""

from collections.abc import Iterator

from edgar_hardware.variants import Variant
from edgar_sim.cave.layout import Cave
from edgar_workshop.art.board import on_drawing
from edgar_workshop.art.shapes import Path, Text, oval, rounded_box
from edgar_workshop.kit.measures import (
    LEAST_RIM_MM,
    TRAY_CLEARANCE_MM,
    TRAY_OPEN_CORNER_MM,
    TRAY_WALL_MM,
    card_name,
    disc_name,
    pocket_mm,
    thick_wall_strips,
)
from edgar_workshop.kit.paper.inks import FAINT, GLUE, MAGNET
from edgar_workshop.kit.paper.items import Box, Item, Placed, cross, cut
from edgar_workshop.kit.paper.page import Page, Paper
from edgar_workshop.kit.paper.tiles import tiled
from edgar_workshop.stack import THICK_MM, THIN_MM, Stack

_COVER_INK = "#8f7fba"


def plate_pages(cave: Cave, paper: Paper, variant: Variant) -> Iterator[Page]:
    advice = (
        f"Glue it, print up, onto {card_name(Stack.of(variant).core_mm)}. Cut out the plate and "
        f"the square pockets, and glue a {THIN_MM} mm floor underneath. Glue a "
        f"{disc_name(variant)} into each pocket, flush with the print, either side up."
    )
    for number, (name, spots) in enumerate(cave.plates.items(), 1):
        sign = _this_side_up(cave, FAINT, f"plate {number}: {name}")
        items: list[Item] = [Placed(sign), Placed(sign, (0, -cave.size_mm / 3))]
        for at_mm in map(on_drawing, spots):
            items += [
                cut(Box.around(at_mm, pocket_mm(variant), pocket_mm(variant)).outline, GLUE),
                Path(oval(at_mm, variant.disc.diameter_mm / 2), MAGNET),
                cross(at_mm, 3),
            ]
        yield from tiled(f"Plate {number}", advice, _plate_mm(cave), items, paper)


def cover_pages(cave: Cave, paper: Paper, variant: Variant) -> Iterator[Page]:
    """Both are alike, and look the same after half a turn: they tell nothing of the magnets."""
    lid_mm = Stack.of(variant).lid_mm
    sealing = (
        f"a {lid_mm} mm lid over the whole plate, to seal them in for good, and this cover onto it"
        if lid_mm
        else "this cover over the whole plate, with no lid between"
    )
    advice = (
        f"Test the discs first. Then glue {sealing}. Write nothing on it: nobody should be able "
        "to tell the plates, or their ends, apart."
    )
    width_mm, height_mm = _plate_mm(cave)
    sign = _this_side_up(cave, _COVER_INK, "turn me round, never over")
    items: list[Item] = [
        Path(rounded_box(width_mm - 12, height_mm - 12, 6), None, _COVER_INK, 1.5),
        Placed(sign),
        Placed(sign, turn_deg=180),
    ]
    for number in range(1, len(cave.plates) + 1):
        yield from tiled(f"Cover {number}", advice, (width_mm, height_mm), items, paper)


def tray_pages(cave: Cave, paper: Paper, variant: Variant) -> list[Page]:
    inside_mm = cave.size_mm + 2 * TRAY_CLEARANCE_MM
    outside_mm = inside_mm + 2 * TRAY_WALL_MM
    wall_mm = inside_mm - 2 * TRAY_OPEN_CORNER_MM
    thick = thick_wall_strips(variant)
    advice = (
        f"Glue it onto {THICK_MM} mm greyboard and cut it out. Stack strips for each wall: {thick} "
        f"of {THICK_MM} mm and 1 of {THIN_MM} mm greyboard. Try plates and board before the glue "
        "sets: they must drop in, and the walls must reach the board but not rise above it."
    )
    wall = Box(-wall_mm / 2, -outside_mm / 2, wall_mm, TRAY_WALL_MM)
    words = f"wall: {thick + 1} strips of {wall_mm:g} × {TRAY_WALL_MM} mm"
    side: list[Item] = [
        cut(wall.outline, GLUE),
        *(Text(words, wall.at(x, 0.5)) for x in (0.25, 0.75)),
    ]
    items: list[Item] = [Placed(side, turn_deg=turn_deg) for turn_deg in range(0, 360, 90)]
    items += [Text("a plate", (x * cave.size_mm / 4, -20), 6, colour=FAINT) for x in (-1, 1)]
    return tiled("Tray", advice, (outside_mm, outside_mm), items, paper)


def cramped_magnets(cave: Cave, variant: Variant) -> Iterator[str]:
    """A cave can be playable and still leave no card around a magnet."""
    width_mm, height_mm = _plate_mm(cave)
    needed_mm = pocket_mm(variant) / 2 + LEAST_RIM_MM
    disc = "disc" if variant.senses_steel else "magnet"
    for name, spots in cave.plates.items():
        for x, y in spots:
            room_mm = min(width_mm / 2 - abs(x), height_mm / 2 - abs(y))
            if room_mm < needed_mm:
                yield (
                    f"the {disc} at [{x:g}, {y:g}] of plate {name!r} is {room_mm:g} mm from the "
                    "edge, too near to be sealed in safely; move the outer fields inwards until "
                    f"it has {needed_mm:g} mm"
                )


def _plate_mm(cave: Cave) -> tuple[float, float]:
    return cave.size_mm / 2, cave.size_mm


def _this_side_up(cave: Cave, colour: str, remark: str) -> list[Text]:
    """On the lower half of a plate."""
    y_mm, widest_mm = cave.size_mm / 6 - 3, cave.size_mm / 2 - 24
    return [
        Text("THIS SIDE UP", (0, y_mm), 7, bold=True, colour=colour, widest_mm=widest_mm),
        Text(remark, (0, y_mm + 7), 4, colour=colour, widest_mm=widest_mm),
    ]
