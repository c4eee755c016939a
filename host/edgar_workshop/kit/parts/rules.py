"""The rules on one page, to keep with the game."""

from edgar_hardware.variants import Variant
from edgar_sim.cave.layout import Cave
from edgar_workshop.art.dragon import draw_edgar, draw_flame
from edgar_workshop.art.gems import draw_gem, gems_for
from edgar_workshop.art.pieces import draw_card, draw_card_back, draw_die_face
from edgar_workshop.game.rules import CARDS_TO_WIN, DRAGON, HAND_CARDS
from edgar_workshop.guide.text import safety_notes
from edgar_workshop.kit.paper.flow import heading, paragraph, table
from edgar_workshop.kit.paper.items import Flowing, Item, picture
from edgar_workshop.kit.paper.page import HEADING_MM, Page, Paper
from edgar_workshop.kit.paper.pdf import Drawn
from edgar_workshop.language import Language

_PICTURES_MM = 36
_AIM = (
    "For 2 to 4 players from age five. Find out where Edgar breathes fire, and remember it!",
    "Für 2 bis 4 Personen ab fünf Jahren. Findet heraus, wo Edgar Feuer spuckt, und merkt es euch!",
)
_CREDIT = (
    "An unofficial replica of “Die geheimnisvolle Drachenhöhle” by Walter Obert and Carlo "
    "Emanuele Lanzavecchia (Drei Magier Spiele, 2015), with a cave, pictures and words of its own.",
    "Ein inoffizieller Nachbau von „Die geheimnisvolle Drachenhöhle“ von Walter Obert und "
    "Carlo Emanuele Lanzavecchia (Drei Magier Spiele, 2015), mit eigener Höhle, eigenen "
    "Bildern und eigenem Text.",
)


def rules_page(cave: Cave, paper: Paper, variant: Variant) -> Page:
    area, pick = paper.below(HEADING_MM), paper.language.pick
    rows = [
        (Drawn(pictures, _PICTURES_MM - 4, 25), [heading(title, 12), paragraph(words, 10.5)])
        for title, pictures, words in _sections(cave, paper.language)
    ]
    story = [
        paragraph(pick(*_AIM)),
        table(rows, (_PICTURES_MM, area.width - _PICTURES_MM)),
        *(paragraph(note, 7.5, "•") for note in safety_notes(variant, paper.language)),
        paragraph(pick(*_CREDIT), 7.5),
    ]
    return Page(pick("How to play", "So wird gespielt"), [Flowing(story, area)])


def _sections(cave: Cave, language: Language) -> list[tuple[str, list[Item], str]]:
    gems, pick = list(gems_for(cave.colours).values()), language.pick
    return [
        (
            pick("Get ready", "Vorbereitung"),
            [picture(draw_card_back(), (x, 0), 0.32, x * 2) for x in (-5, 5)],
            pick(
                "Put both plates into the tray, top side up, turned as you like. Lay the board on "
                "them, any way round; its light side is the easier one. Switch Edgar on and stand "
                f"him on the start. Shuffle, and deal {HAND_CARDS} secret cards each. The youngest "
                "rolls first, and play passes to the left.",
                "Legt beide Platten mit der Oberseite nach oben in den Rahmen, und den Spielplan "
                "darauf, alles beliebig gedreht. Die helle Seite ist leichter. Schaltet Edgar ein "
                f"und stellt ihn auf den Start. Mischt, und gebt allen {HAND_CARDS} geheime "
                "Karten. Das jüngste Kind würfelt zuerst, dann geht es im Uhrzeigersinn weiter.",
            ),
        ),
        (
            pick("Never two alike", "Nie zwei gleiche"),
            [picture(draw_card(gems[-1]), (x, 0), 0.32, x * 2) for x in (-5, 5)],
            pick(
                "Whenever your cards have the same colour, slip one under the pile and take "
                "another. If the whole pile has that colour, keep the pair.",
                "Haben deine Karten dieselbe Farbe, schiebe eine unter den Stapel und ziehe eine "
                "neue. Hat der ganze Stapel diese Farbe, behältst du das Paar.",
            ),
        ),
        (
            pick("A number: slide", "Eine Zahl: schieben"),
            [picture(draw_die_face(3), (0, 0), 0.65)],
            pick(
                "Push Edgar along the paths by just that many fields, without lifting him. The "
                "start counts as a field. He visits no field twice, and never the one he left. "
                "Stop with the field right under his middle.",
                "Schiebe Edgar genau so viele Felder weit die Wege entlang, ohne ihn anzuheben. "
                "Der Start zählt als Feld. Er betritt kein Feld zweimal, auch nicht das, von dem "
                "er kam. Halte so, dass das Feld genau unter seiner Mitte liegt.",
            ),
        ),
        (
            pick("A dragon: fly", "Ein Drache: fliegen"),
            [picture(draw_die_face(DRAGON), (0, 0), 0.65)],
            pick(
                "Pick Edgar up and put him on any other gem field.",
                "Hebe Edgar hoch und setze ihn auf ein beliebiges anderes Edelsteinfeld.",
            ),
        ),
        (
            pick("Fire!", "Feuer!"),
            [picture(draw_edgar("breathing"), (-5, 0), 0.2), picture(draw_flame(), (8, -1), 0.22)],
            pick(
                "Some fields make Edgar breathe fire, even in passing, so everybody watch! If he "
                "ends your move with fire and you hold a card of that field's colour, lay it in "
                "front of you and draw a new one. Card or no card, the next player rolls.",
                "Auf manchen Feldern spuckt Edgar Feuer, auch im Vorbeigehen. Passt also alle gut "
                "auf! Endet dein Zug mit Feuer und hast du eine Karte in der Farbe dieses Feldes, "
                "lege sie vor dir ab und ziehe eine neue. So oder so ist dein Zug dann vorbei.",
            ),
        ),
        (
            pick(f"{CARDS_TO_WIN} cards win", f"{CARDS_TO_WIN} Karten gewinnen"),
            [
                picture(draw_gem(gem), (n % 3 * 10 - 10, n // 3 * 10 - 5), 0.4)
                for n, gem in enumerate(gems)
            ],
            pick(
                f"The first to lay down {CARDS_TO_WIN} cards, of whatever colours, wins at once. "
                "For another round, swap or turn the plates and turn the board: now other fields "
                "burn.",
                f"Wer zuerst {CARDS_TO_WIN} Karten abgelegt hat, egal in welchen Farben, gewinnt "
                "sofort. Für die nächste Runde tauscht oder dreht ihr die Platten und dreht den "
                "Spielplan: Nun brennen andere Felder.",
            ),
        ),
    ]
