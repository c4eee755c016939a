"""What Edgar's signals mean, on one page, in words that hold for beeps and for clips."""

from edgar_workshop.kit.paper.flow import table
from edgar_workshop.kit.paper.items import Flowing
from edgar_workshop.kit.paper.page import HEADING_MM, Page, Paper

_SIGNAL_MM = 62  # the width of the left column

# A heading, or a signal and its meaning; in English, then in German.
_ROWS = (
    ("In play", "Im Spiel"),
    (
        "A rising greeting|He is switched on. In mid-game he has restarted: check his cells.",
        "Ein steigender Gruß|Er ist eingeschaltet. Mitten im Spiel heißt das Neustart: Prüfe die "
        "Batterien.",
    ),
    (
        "Fire and a puff, then a roar|This field burns. He roars if he stays on it.",
        "Feuer und Fauchen, dann Brüllen|Dieses Feld brennt. Er brüllt, wenn er darauf bleibt.",
    ),
    (
        "Snoring or silence, after ten minutes without fire|He sleeps until he comes onto a "
        "burning field, or off one. Switch him off after play.",
        "Schnarchen oder Stille, nach zehn Minuten ohne Feuer|Er schläft, bis er ein brennendes "
        "Feld betritt oder verlässt. Schalte ihn nach dem Spiel aus.",
    ),
    ("Warnings, with a green light in his belly", "Warnungen, mit grünem Licht im Bauch"),
    (
        "Slow, falling notes, like a sigh|Change both cells, behind the screw at his tail.",
        "Fallende Töne, wie Seufzen|Wechsle beide Batterien, hinter der Schraube am Schwanz.",
    ),
    (
        "Three short, equal notes|A wire of his sensor is loose.",
        "Drei kurze, gleiche Töne|Ein Draht seines Sensors ist lose.",
    ),
    (
        "A falling whimper at switch-on|His settings are damaged. Copy his UF2 file onto him "
        "again, and teach him.",
        "Fallendes Wimmern beim Einschalten|Seine Einstellungen sind beschädigt. Kopiere die "
        "UF2-Datei neu auf ihn, und lerne ihn an.",
    ),
    (
        "The button in his belly: press it with a matchstick",
        "Die Taste im Bauch: mit einem Streichholz drücken",
    ),
    (
        "A short press|One step louder. After the loudest comes the quietest.",
        "Kurz drücken|Eine Stufe lauter. Auf die lauteste folgt die leiseste.",
    ),
    (
        "Held for 3 seconds|Teach him anew, if he misses fires or makes too many.",
        "3 Sekunden halten|Lerne ihn neu an, wenn er zu selten oder zu oft Feuer spuckt.",
    ),
    ("Teaching him", "Anlernen"),
    (
        "A call every 3 seconds|He waits to be taught. Stand him on the start, and let go.",
        "Ein Ruf alle 3 Sekunden|Er will angelernt werden. Stelle ihn auf den Start, und lass los.",
    ),
    (
        "Two rising notes|Slide him over the middle of the fields, without lifting him.",
        "Zwei steigende Töne|Schiebe ihn über die Mitte der Felder, ohne ihn anzuheben.",
    ),
    (
        "A short squeak|That field burns. Slide him back to the start, and let go.",
        "Ein kurzes Quieken|Dieses Feld brennt. Schiebe ihn zurück auf den Start, und lass los.",
    ),
    ("A cheer|He has learned, and plays.", "Jubel|Er hat es gelernt und ist spielbereit."),
    (
        "One groan|He was lifted, or missed the middle. Rest him on the start, and slide again.",
        "Ein Stöhnen|Er wurde angehoben oder verfehlte die Mitte. Lass ihn auf dem Start ruhen, "
        "und schiebe noch einmal.",
    ),
    (
        "Two groans|Cross the field's very middle. If he groans again, the board is too thick.",
        "Zweimal Stöhnen|Triff genau die Feldmitte. Stöhnt er wieder, ist der Spielplan zu dick.",
    ),
    (
        "Three groans|He stands on a burning field, or his sensor is wired wrongly.",
        "Dreimal Stöhnen|Er steht auf einem brennenden Feld, oder sein Sensor ist falsch "
        "angelötet.",
    ),
)


def signals_page(paper: Paper) -> Page:
    area, pick = paper.below(HEADING_MM), paper.language.pick
    rows = [pick(*row).split("|") if "|" in row[0] else [f"**{pick(*row)}**", ""] for row in _ROWS]
    story = [table(rows, (_SIGNAL_MM, area.width - _SIGNAL_MM), 9.5)]
    return Page(pick("Edgar's signals", "Edgars Signale"), [Flowing(story, area)])
