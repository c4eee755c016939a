"""Make the stock clips from noise and harmonics. The same code always gives the same bytes."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from edgar_firmware.tunes import TUNES
from edgar_hardware.clips.files import (
    FOLDER,
    RATE_HZ,
    TRANSDUCERS,
    Wave,
    as_levels,
    encode,
    fade_levels,
    samples_in,
)

Formants = Sequence[tuple[float, float, float]]  # centre in Hz, half width in Hz, gain

_OPEN_JAWS = ((520, 130, 1.0), (1150, 170, 0.7), (2300, 260, 0.35), (3400, 350, 0.15))
_CLOSED_JAWS = ((380, 120, 1.0), (900, 160, 0.45), (2100, 250, 0.12))
_BRIGHT = ((900, 400, 1.0), (2200, 600, 0.6))
# A piezo gives almost nothing far from its resonance, so that is its only formant. The ear still
# takes the pitch from the spacing of the harmonics.
_RESONANCE = ((3900, 650, 1.0),)
_PIEZO_DRIVE = 2.0  # a piezo is faint, so its peaks are flattened, which makes it louder


class _Cry(NamedTuple):
    """Pitch and loudness run through evenly spaced points."""

    pitches_hz: Sequence[float]
    loudness: Sequence[float]
    formants: Formants = _BRIGHT
    roughness: float = 0  # jitter, a subharmonic, a growl, and breath


_ROAR = _Cry(
    pitches_hz=(150, 215, 200, 170, 135, 105, 80),
    loudness=(0.8, 1, 1, 0.9, 0.75, 0.45, 0),
    formants=_OPEN_JAWS,
    roughness=1,
)
_SNORE = _Cry((34, 40, 46, 42), (0.05, 0.4, 0.7, 0.6, 0), _CLOSED_JAWS, roughness=0.5)
_SIGNALS = {
    "greeting": _Cry((260, 300, 400, 560), (0.7, 1, 1, 0.7), roughness=0.25),
    "pip": _Cry((590, 590), (1, 1)),
    "alarm": _Cry((790, 790), (1, 1)),
    "sigh": _Cry((620, 520, 380, 280), (1, 1, 0.9, 0.6), roughness=0.2),
    "whimper": _Cry((900, 700, 820, 600, 700, 480), (1, 0.8, 1, 0.8, 1, 0.6)),
    "call": _Cry((480, 620, 820, 820), (1, 1, 1, 0.8)),
    "rested": _Cry((390, 390, 490, 490, 660, 660, 660), (1, 1, 1, 1, 0.7)),
    "cheer": _Cry((790, 740, 790, 740, 790), (1, 1, 1, 0.7)),
    "groan": _Cry((300, 250, 190, 130), (1, 1, 0.9, 0.6), _CLOSED_JAWS, roughness=0.35),
}


@cache
def stock_files() -> dict[str, bytes]:
    """By their paths on the chip."""
    files = {}
    for transducer in TRANSDUCERS:
        clips = {name: as_levels(wave) for name, wave in stock_waves(transducer).items()}
        files[f"{FOLDER}/{transducer}"] = encode(clips | {"fade": fade_levels()})
    return files


def stock_waves(transducer: str) -> dict[str, Wave]:
    """Lengths are in notes. Those of a signal are its tune's, so both voices have one rhythm."""
    throat = _Throat(transducer == "piezo")
    waves = {
        "whoosh": throat.whoosh(notes=8),
        "roar": throat.voiced(31, _ROAR),
        "snore": throat.voiced(21, _SNORE),
    }
    return waves | {name: throat.voiced(len(TUNES[name]), cry) for name, cry in _SIGNALS.items()}


def filtered(wave: Wave, gain_at: Callable[[Wave], Wave]) -> Wave:
    hz = np.fft.rfftfreq(len(wave), 1 / RATE_HZ).astype(np.float64)
    return np.fft.irfft(np.fft.rfft(wave) * gain_at(hz), len(wave))


class _Throat:
    def __init__(self, for_piezo: bool) -> None:
        self._for_piezo = for_piezo
        self._random = np.random.RandomState(1)  # whose numbers NumPy promises to keep

    def whoosh(self, notes: int) -> Wave:
        """A burst of noise that flutters, and darkens as it dies down."""
        count = samples_in(notes)
        bands = ((4100, 600), (3500, 450)) if self._for_piezo else ((1700, 1100), (520, 330))
        early, late = (self._noise(count, [(*band, 1)]) for band in bands)
        darkness = _curve(count, (0, 0.7, 1))
        flutter = 1 + 0.3 * self._noise(count, [(35, 25, 1)])
        drive = _PIEZO_DRIVE if self._for_piezo else 0.9
        burst = np.tanh(drive * flutter * (early * (1 - darkness) + late * darkness))
        return _to_full_scale(burst * _curve(count, (1, 1, 0.8, 0.35, 0.12, 0)))

    def voiced(self, notes: int, cry: _Cry) -> Wave:
        """Pulses through formants."""
        pitches_hz, loudness, formants, roughness = cry
        count = samples_in(notes)
        formants = _RESONANCE if self._for_piezo else formants
        jitter = 1 + 0.03 * roughness * self._noise(count, [(15, 20, 1)])
        phase = 2 * np.pi * np.cumsum(_curve(count, pitches_hz) * jitter) / RATE_HZ
        # The sum of all harmonics below half the rate, in closed form.
        harmonics = np.floor(0.47 * RATE_HZ / _curve(count, pitches_hz))
        pulses = np.sin((harmonics + 0.5) * phase) / (2 * np.sin(phase / 2)) - 0.5
        pulses *= 1 + 0.45 * roughness * np.cos(phase / 2)
        voice = _unit(_through(pulses, formants)) + 0.3 * roughness * self._noise(count, formants)
        growl = 1 + 0.35 * roughness * self._noise(count, [(45, 20, 1)])
        drive = _PIEZO_DRIVE if self._for_piezo else 0.8 + roughness**2
        return _to_full_scale(np.tanh(drive * voice * growl) * _curve(count, loudness))

    def _noise(self, count: int, formants: Formants) -> Wave:
        return _unit(_through(self._random.standard_normal(count), formants))


def _through(wave: Wave, formants: Formants) -> Wave:
    centres_hz, widths_hz, gains = np.array(formants).T[:, :, None]
    return filtered(wave, lambda hz: (gains / (1 + ((hz - centres_hz) / widths_hz) ** 4)).sum(0))


def _curve(count: int, points: Sequence[float]) -> Wave:
    """Straight lines through evenly spaced points."""
    return np.interp(np.linspace(0, len(points) - 1, count), range(len(points)), points)


def _unit(wave: Wave) -> Wave:
    return wave / float(wave.std())


def _to_full_scale(wave: Wave) -> Wave:
    return wave / float(np.abs(wave).max())
