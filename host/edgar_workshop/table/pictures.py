"""The art as files for the page, and the description of the cave that goes with it."""

from typing import get_args

from edgar_sim.cave.layout import SIDES, Cave
from edgar_workshop.art import dragon, pieces
from edgar_workshop.art.board import draw_board, drawn_scale
from edgar_workshop.art.gems import draw_gem, gems_for
from edgar_workshop.art.svg import to_svg
from edgar_workshop.game.rules import CARDS_TO_WIN, DIE
from edgar_workshop.table.messages import Json


def pictures(cave: Cave) -> dict[str, str]:
    """SVG by name. Gems go by their colour's number, so no user's text gets into an address."""
    gems = list(gems_for(cave.colours).values())
    drawings = {
        "flame": dragon.draw_flame(),
        "blaze": dragon.draw_blaze(),
        "die-unrolled": pieces.draw_unrolled_die(),
        "card-back": pieces.draw_card_back(),
        **{f"board-{side}": draw_board(cave, side) for side in SIDES},
        **{f"edgar-{mood}": dragon.draw_edgar(mood) for mood in get_args(dragon.Mood)},
        **{f"die-{face}": pieces.draw_die_face(face) for face in DIE},
        **{f"gem-{number}": draw_gem(gem) for number, gem in enumerate(gems)},
        **{f"card-{number}": pieces.draw_card(gem) for number, gem in enumerate(gems)},
    }
    return {name: to_svg(drawing) for name, drawing in drawings.items()}


def describe(cave: Cave) -> Json:
    """What is printed on the board, and nothing of what lies under it."""
    return {
        "type": "cave",
        "name": cave.name,
        "size_mm": cave.size_mm,
        "scale": drawn_scale(cave),
        "colours": cave.colours,
        "fields": [
            {"name": name, "at_mm": field.at_mm, "gem": field.gem}
            for name, field in cave.fields.items()
        ],
        "cards_to_win": CARDS_TO_WIN,
        "mouth_mm": dragon.MOUTH_MM,
        "flame_root_mm": dragon.FLAME_ROOT_MM,
    }
