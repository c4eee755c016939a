"""Each sound as beeps: the pitch of each note in Hz. A piezo is loud only from 3 to 5 kHz.

A sound that has neither a tune nor a clip is silent; "snore" is only a clip. Stored clips bear
these names too, so a name must not change.
"""

NOTE_MS = 24

# fmt: off
TUNES: dict[str, tuple[int, ...]] = {
    "greeting": (3400, 3600, 3800, 4000, 4200, 4200),
    "whoosh": (4500, 4000, 3500),
    # It rises and falls, and the jumps from note to note make it rough.
    "roar": (
        3500, 3900, 3600, 4050, 3750, 4200, 3900, 4400, 4000, 4500,
        4050, 4450, 3950, 4400, 3900, 4300, 3800, 4200, 3700, 4100,
        3600, 4000, 3500, 3900, 3450, 3800, 3350, 3650, 3300,
    ),
    "pip": (4000,) * 4,
    "alarm": (4200,) * 4,
    "call": (3700,) * 4 + (4200,) * 12,
    "rested": (3600,) * 8 + (3900,) * 8 + (4200,) * 14,
    "cheer": (4300, 4000) * 8,
    "groan": tuple(range(4300, 3500, -50)),
    "sigh": (4200,) * 5 + (3900,) * 5 + (3600,) * 6,
    "whimper": (4300, 4300, 3700, 3700) * 4,
    "tone": (2000,) * 42,
}
# fmt: on
