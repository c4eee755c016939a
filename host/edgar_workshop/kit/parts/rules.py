"""The rules on one page, to keep with the game."""

from edgar_sim.cave.layout import Cave
from edgar_workshop.art.dragon import draw_edgar, draw_flame
from edgar_workshop.art.gems import draw_gem, gems_for
from edgar_workshop.art.pieces import draw_card, draw_card_back, draw_die_face
from edgar_workshop.game.rules import CARDS_TO_WIN, DRAGON, HAND_CARDS
from edgar_workshop.kit.paper.items import LEFT, Item, Placed, Text, picture, prose
from edgar_workshop.kit.paper.page import HEADING_MM, Page, Paper, notes

_PICTURES_MM = 36
_SMALL_PRINT = (
    "Contains magnets, which can do grave harm if swallowed. If a plate comes apart, put the game "
    "away until it is mended. Not a certified toy, and not for children under three.",
    "An unofficial replica of “Die geheimnisvolle Drachenhöhle” by Walter Obert and Carlo Emanuele "
    "Lanzavecchia (Drei Magier Spiele, 2015), with a cave, pictures and words of its own.",
)


def rules_page(cave: Cave, paper: Paper) -> Page:
    aim = "For 2 to 4 players from age five. Find out where Edgar breathes fire, and remember it!"
    area = paper.below(HEADING_MM + 8)
    items: list[Item] = [*notes(paper, [aim])]
    y = area.top
    for heading, pictures, words in _sections(cave):
        left = area.left + _PICTURES_MM
        lines = prose([words], (left, y + 6), area.width - _PICTURES_MM, 3.9)
        items += [
            Placed(pictures, (area.left + _PICTURES_MM / 2 - 3, y + 11)),
            Text(heading, (left, y + 2.5), 4.6, LEFT, bold=True),
            *lines,
        ]
        y = max(lines[-1].at_mm[1] + 9, y + 33)
    small_print = prose(_SMALL_PRINT, (area.left, area.bottom - 17), area.width, 2.6, gap_mm=1)
    return Page("How to play", [*items, *small_print])


def _sections(cave: Cave) -> list[tuple[str, list[Item], str]]:
    gems = list(gems_for(cave.colours).values())
    return [
        (
            "Get ready",
            [picture(draw_card_back(), (x, 0), 0.32, x * 2) for x in (-5, 5)],
            "Put both plates into the tray, covers up, turned as you like. Lay the board on top, "
            "any way round; its light side is the easier one. Switch Edgar on and stand him on the "
            f"start. Shuffle, and deal {HAND_CARDS} secret cards each. The youngest rolls first, "
            "and play passes to the left.",
        ),
        (
            "Never two alike",
            [picture(draw_card(gems[-1]), (x, 0), 0.32, x * 2) for x in (-5, 5)],
            "Whenever your cards have the same colour, slip one under the pile and take another. "
            "If the whole pile has that colour, keep the pair.",
        ),
        (
            "A number: slide",
            [picture(draw_die_face(3), (0, 0), 0.65)],
            "Push Edgar along the paths by just that many fields, without lifting him. The start "
            "counts as a field. He visits no field twice, and never the one he left. Stop "
            "with the field right under his middle.",
        ),
        (
            "A dragon: fly",
            [picture(draw_die_face(DRAGON), (0, 0), 0.65)],
            "Pick Edgar up and put him on any other gem field.",
        ),
        (
            "Fire!",
            [picture(draw_edgar("breathing"), (-5, 0), 0.2), picture(draw_flame(), (8, -1), 0.22)],
            "Some fields make Edgar breathe fire, even in passing, so everybody watch! If he ends "
            "your move with fire and you hold a card of that field's colour, lay it in front of "
            "you and draw a new one. Card or no card, the next player rolls.",
        ),
        (
            f"{CARDS_TO_WIN} cards win",
            [
                picture(draw_gem(gem), (n % 3 * 10 - 10, n // 3 * 10 - 5), 0.4)
                for n, gem in enumerate(gems)
            ],
            f"The first to lay down {CARDS_TO_WIN} cards, of whatever colours, wins at once. For "
            "another round, swap or turn the plates and turn the board: now other fields burn.",
        ),
    ]
