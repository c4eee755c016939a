"""How loud each voice is at 50 cm, calculated from the sound pin. docs/build/sound.md says how."""

import numpy as np
import pytest

from edgar_sim import Dragon
from tests.support.dragons import NORTH, QUIET, switch_on

PIN_VOLTS = 3.3 * 32_768 / 24_000  # for 1 in `audio()`
AT_50_CM_DB = 20 * np.log10(10 / 50)
PIEZO_DB_AT_1_VOLT = 70 - 20 * np.log10(1.35)  # at 10 cm and 4 kHz
SPEAKER_DB_AT_1_VOLT = 90 + 20 * np.log10(1.5 / 1.65 / np.sqrt(0.8))  # at the pin, and 10 cm
HEARD_OVER_TALK_DB = 49
SAFE_DB = 80


def sounds(**settings):
    """Greeting, whoosh, roar, and the sounds of two warnings, as volts at the pin."""
    dragon = switch_on(Dragon(settings=settings))
    dragon.feed([NORTH] * 1500 + [QUIET] * 200 + [0] * 1500)
    dragon.battery(1.9)
    dragon.wait(4000)
    rate_hz, audio = dragon.audio()
    spans_ms = zip(dragon.times_ms("sound_on"), dragon.times_ms("sound_off"), strict=True)
    return [
        PIN_VOLTS * audio[int(a * rate_hz / 1000) : int(b * rate_hz / 1000)] for a, b in spans_ms
    ]


def level_db(volts, db_at_1_volt, band_hz):
    """Of the loudest 70 ms, which is about as long as the ear adds up."""
    spectrum, hz = np.fft.rfft(volts), np.fft.rfftfreq(len(volts), 1 / 44_100)
    heard = np.fft.irfft(spectrum * ((band_hz[0] <= hz) & (hz <= band_hz[1])))
    mean_square = np.convolve(heard**2, np.full(3000, 1 / 3000), "valid").max()
    return db_at_1_volt + AT_50_CM_DB + 10 * np.log10(mean_square)


@pytest.mark.parametrize("voice", ["beeps", "clips"])
def test_on_the_piezo_every_sound_is_heard_over_talk_at_the_default_volume(voice):
    levels_db = [level_db(each, PIEZO_DB_AT_1_VOLT, (3000, 5000)) for each in sounds(voice=voice)]
    assert len(levels_db) == 9
    assert min(levels_db) >= HEARD_OVER_TALK_DB


@pytest.mark.parametrize("voice", ["beeps", "clips"])
def test_through_the_speaker_the_highest_volume_is_safe(voice):
    played = sounds(voice=voice, amplifier_pin=19, volume=100)
    levels_db = [level_db(each, SPEAKER_DB_AT_1_VOLT, (150, 20_000)) for each in played]
    assert HEARD_OVER_TALK_DB < min(levels_db) <= max(levels_db) < SAFE_DB
