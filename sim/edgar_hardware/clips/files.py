"""The format of a file of clips. It is described in the firmware's clips.py, which reads it."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from edgar_firmware.tunes import NOTE_MS

Wave = NDArray[np.float64]  # from -1 to 1, at RATE_HZ

RATE_HZ = 12_000
STEPS = 128
RAMP_SAMPLES = 72
FOLDER = "clips"
TRANSDUCERS = ("piezo", "speaker")  # a file each, so that `amplifier_pin` may change at any time

_HEADER = "edgar-clips 1"
_NOTE_SAMPLES = RATE_HZ * NOTE_MS // 1000
_EARLY_SAMPLES = 24  # the voice counts in notes, and a clip ends just before its last one does


def samples_in(notes: int) -> int:
    return notes * _NOTE_SAMPLES - _EARLY_SAMPLES


def as_levels(wave: Wave) -> NDArray[np.uint16]:
    """The pin rests at 0, so a clip is lifted to the middle and set down again without a click."""
    notes = -(-(len(wave) + _EARLY_SAMPLES) // _NOTE_SAMPLES)
    wave = np.pad(wave, (0, samples_in(notes) - len(wave)))
    from_end = np.minimum(np.arange(len(wave)), np.arange(len(wave))[::-1])
    ramp = np.sin(np.pi / 2 * np.minimum(from_end / RAMP_SAMPLES, 1)) ** 2
    return np.array(np.rint(ramp * (STEPS / 2 + ramp * wave * (STEPS / 2 - 1))), np.uint16)


def fade_levels() -> NDArray[np.uint16]:
    return np.arange(STEPS, -1, -1).astype(np.uint16)


def encode(clips: Mapping[str, NDArray[np.uint16]]) -> bytes:
    counts = " ".join(f"{name}={len(levels)}" for name, levels in clips.items())
    samples = (levels.astype("<u2").tobytes() for levels in clips.values())
    return f"{_HEADER} {counts}\n".encode() + b"".join(samples)
