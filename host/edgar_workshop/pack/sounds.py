"""The signals as WAV files, made of the clips that the pack's UF2 plays on the piezo."""

from collections.abc import Iterator
from io import BytesIO

import numpy as np
import soundfile

from edgar_firmware.play.voice import GAP_MS
from edgar_hardware.clips.files import RATE_HZ
from edgar_hardware.clips.synthesis import stock_waves
from edgar_workshop.guide.signals import SIGNALS
from edgar_workshop.language import Language

_LEVEL = 0.25  # at full scale, these pitches would hurt in headphones


def signal_files(language: Language) -> Iterator[tuple[str, bytes]]:
    """Each is named as on the card."""
    clips, gap = stock_waves("piezo"), np.zeros(RATE_HZ * GAP_MS // 1000)
    for signal in SIGNALS:
        parts = [gap, *(part for sound in signal.sounds for part in (clips[sound], gap))]
        soundfile.write(file := BytesIO(), _LEVEL * np.concatenate(parts), RATE_HZ, format="WAV")
        yield f"{signal.words(language)[0]}.wav", file.getvalue()
