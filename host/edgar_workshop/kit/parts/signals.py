"""Edgar's signals and his button on one page, in words that hold for beeps and for clips."""

from edgar_workshop.guide.signals import LONG, SHORT, signal_rows
from edgar_workshop.kit.paper.flow import heading, paragraph, table
from edgar_workshop.kit.paper.items import Flowing
from edgar_workshop.kit.paper.page import HEADING_MM, Page, Paper

_COLUMNS_MM = (36, 24, 55, 75)
_KEY = (
    f"Listen to the rhythm: {SHORT} is short, and {LONG} is long. A green light in his belly shows "
    "a warning, or that he is being taught.",
    f"Achte auf den Rhythmus: {SHORT} ist kurz, {LONG} ist lang. Ein grünes Licht im Bauch zeigt "
    "eine Warnung, oder dass er angelernt wird.",
)
_IN_PLAY = (
    "He puffs on a field that burns, and roars if he stays there. After ten minutes without fire "
    "he sleeps, until he comes onto a burning field or off one. Switch him off after play: that is "
    "towards his tail.",
    "Auf einem brennenden Feld faucht er, und bleibt er dort, brüllt er. Nach zehn Minuten ohne "
    "Feuer schläft er, bis er ein brennendes Feld betritt oder verlässt. Schalte ihn nach dem "
    "Spiel aus, also zum Schwanz hin.",
)
_BUTTON = (
    "Press it with a matchstick. **A short press** makes him one step louder; after the loudest "
    "comes the quietest. **Hold it for 3 seconds** to teach him, if he misses fires or makes too "
    "many. A short press then gives the lesson up.",
    "Drücke sie mit einem Streichholz. **Ein kurzer Druck** macht ihn eine Stufe lauter; auf die "
    "lauteste folgt die leiseste. **Halte sie 3 Sekunden**, um ihn anzulernen, wenn er zu selten "
    "oder zu oft Feuer spuckt. Ein kurzer Druck bricht das Anlernen dann ab.",
)


def signals_page(paper: Paper) -> Page:
    pick, (head, *rows) = paper.language.pick, signal_rows(paper.language)
    story = [
        paragraph(pick(*_KEY), 11),
        table([[f"**{cell}**" for cell in head], *rows], _COLUMNS_MM, 11),
        heading(pick("In play", "Im Spiel"), 13),
        paragraph(pick(*_IN_PLAY), 11),
        heading(pick("The button in his belly", "Die Taste im Bauch"), 13),
        paragraph(pick(*_BUTTON), 11),
    ]
    return Page(
        pick("Edgar's signals", "Edgars Signale"), [Flowing(story, paper.below(HEADING_MM))]
    )
