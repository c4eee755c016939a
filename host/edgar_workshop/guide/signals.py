"""What each of the firmware's signals means, and what to do. Its rhythm comes from its tunes."""

from typing import NamedTuple

from edgar_firmware.play import voice
from edgar_firmware.tunes import NOTE_MS, TUNES
from edgar_workshop.language import Language

SHORT, LONG = "●", "━━"

_LONG_FROM_MS = 250


class Signal(NamedTuple):
    sounds: tuple[str, ...]
    english: tuple[str, str, str]  # its name, what it means, and what to do
    german: tuple[str, str, str]

    @property
    def rhythm(self) -> str:
        lengths_ms = (len(TUNES[sound]) * NOTE_MS for sound in self.sounds)
        return " ".join(LONG if ms >= _LONG_FROM_MS else SHORT for ms in lengths_ms)

    def words(self, language: Language) -> tuple[str, str, str]:
        return self.german if language is Language.GERMAN else self.english


SIGNALS = (
    Signal(
        voice.GREETING,
        (
            "Greeting",
            "He is ready.",
            "Play. If it comes in mid-game, check that his cells sit tight.",
        ),
        (
            "Gruß",
            "Er ist bereit.",
            "Spielt los. Kommt er mitten im Spiel, prüfe den Sitz der Batterien.",
        ),
    ),
    Signal(
        voice.BATTERY_WARNING,
        ("Sighs", "His cells are nearly empty.", "Change both, behind the screw at his tail."),
        (
            "Seufzen",
            "Seine Batterien sind fast leer.",
            "Wechsle beide, hinter der Schraube am Schwanz.",
        ),
    ),
    Signal(
        voice.SENSOR_WARNING,
        ("Alarm", "He cannot read his sensor.", "Look for a loose wire at the sensor."),
        ("Alarm", "Er kann seinen Sensor nicht lesen.", "Suche am Sensor nach einem losen Draht."),
    ),
    Signal(
        voice.STORE_WARNING,
        (
            "Whimper",
            "His settings are damaged.",
            "Switch him off, copy his UF2 file onto him again, and teach him.",
        ),
        (
            "Wimmern",
            "Seine Einstellungen sind beschädigt.",
            "Schalte ihn aus, kopiere die UF2-Datei neu auf ihn, und lerne ihn an.",
        ),
    ),
    Signal(
        voice.CALL,
        ("Call", "He waits to be taught.", "Stand him on the start field, and let go."),
        ("Ruf", "Er will angelernt werden.", "Stelle ihn auf das Startfeld, und lass los."),
    ),
    Signal(
        voice.GO,
        (
            "Go",
            "He is ready for a slide.",
            "Slide him over a field that burns, back to the start field, and let go.",
        ),
        (
            "Los",
            "Er ist bereit für eine Fahrt.",
            "Schiebe ihn über ein brennendes Feld, zurück auf das Startfeld, und lass los.",
        ),
    ),
    Signal(
        voice.GROAN,
        (
            "Groans",
            "That slide did not count.",
            "Slide again, over the field's very middle, without lifting him.",
        ),
        (
            "Stöhnen",
            "Diese Fahrt zählte nicht.",
            "Schiebe noch einmal, genau über die Feldmitte, ohne ihn anzuheben.",
        ),
    ),
    Signal(
        voice.CHEER,
        ("Cheer", "He has learned.", "Play."),
        ("Jubel", "Er hat es gelernt.", "Spielt los."),
    ),
)


def signal_rows(language: Language) -> list[tuple[str, ...]]:
    """With a head."""
    head = language.pick("Rhythm|Name|Meaning|What to do", "Rhythmus|Name|Bedeutung|Was tun")
    rows = ((s.rhythm.replace(" ", "\N{NO-BREAK SPACE}"), *s.words(language)) for s in SIGNALS)
    return [tuple(head.split("|")), *rows]
