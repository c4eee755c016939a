"""The card's rhythms are those that the pack's WAV files hold, and no two are alike."""

from io import BytesIO

import numpy as np
import pytest
import soundfile

from edgar_firmware.play import voice
from edgar_hardware.variants import DEFAULT_VARIANT
from edgar_workshop.guide.signals import LONG, SHORT, SIGNALS
from edgar_workshop.guide.text import blocks
from edgar_workshop.language import Language
from edgar_workshop.pack.sounds import signal_files


def heard_rhythm(wav):
    wave, rate_hz = soundfile.read(BytesIO(wav))
    at_ms = np.flatnonzero(abs(wave) > 0.01) * 1000 / rate_hz
    sounds = np.split(at_ms, np.flatnonzero(np.diff(at_ms) > 50) + 1)
    return " ".join(LONG if np.ptp(sound) > 250 else SHORT for sound in sounds)


@pytest.mark.parametrize("language", Language)
def test_each_signal_has_a_file_with_the_cards_name_and_rhythm(language):
    heard = {name: heard_rhythm(wav) for name, wav in signal_files(language)}
    assert heard == {f"{signal.words(language)[0]}.wav": signal.rhythm for signal in SIGNALS}
    assert len(set(heard.values())) == len(SIGNALS)


def test_the_card_lacks_only_the_sounds_of_play_and_of_doctor():
    known = {it for name, it in vars(voice).items() if name.isupper() and isinstance(it, tuple)}
    unlisted = {voice.SILENCE, voice.FIRE, voice.ROAR, voice.SNORE, voice.TEST_TONE}
    assert known - {signal.sounds for signal in SIGNALS} == unlisted


def test_the_guides_steps_spell_out_the_true_rhythms():
    text = " ".join(blocks(DEFAULT_VARIANT, Language.ENGLISH))
    spelled = {
        signal.sounds: signal.rhythm.replace(" ", ", ")
        .replace(SHORT, "short")
        .replace(LONG, "long")
        for signal in SIGNALS
    }
    assert f"calls **{spelled[voice.CALL]}**" in text
    assert f"**one {spelled[voice.GO]} note**" in text
    assert f"groans, **{spelled[voice.GROAN]}**" in text
    assert spelled[voice.SENSOR_WARNING] == "short, short, short"
