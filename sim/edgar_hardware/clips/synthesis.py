"""Make the stock clips from noise and harmonics. The same code always gives the same bytes."""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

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


@cache
def stock_files() -> dict[str, bytes]:
    """By their paths on the chip."""
    files = {}
    for transducer in TRANSDUCERS:
        clips = {name: as_levels(wave) for name, wave in stock_waves(transducer).items()}
        files[f"{FOLDER}/{transducer}"] = encode(clips | {"fade": fade_levels()})
    return files


def stock_waves(transducer: str) -> dict[str, Wave]:
    """Lengths are in notes, and near those of the tunes, so that scenarios hold for both voices."""
    throat = _Throat(transducer == "piezo")
    voiced = throat.voiced
    return {
        "whoosh": throat.whoosh(8),
        "roar": voiced(
            31, (150, 215, 200, 170, 135, 105, 80), (0.8, 1, 1, 0.9, 0.75, 0.45, 0), _OPEN_JAWS, 1
        ),
        "greeting": voiced(9, (260, 300, 400, 560), (0.5, 1, 1, 0.3), _BRIGHT, 0.25),
        "snore": voiced(21, (34, 40, 46, 42), (0.05, 0.4, 0.7, 0.6, 0), _CLOSED_JAWS, 0.5),
        "alarm": voiced(4, (790, 790), (1, 1), _BRIGHT),
        "sigh": voiced(11, (620, 520, 380, 280), (1, 0.9, 0.7, 0.2), _BRIGHT, 0.2),
        "whimper": voiced(10, (900, 700, 820, 600, 700, 480), (1, 0.5, 1, 0.5, 0.9, 0.2), _BRIGHT),
        "call": voiced(8, (480, 480, 480, 480, 620, 820), (1, 1, 0, 1, 1, 0.8), _BRIGHT),
        "rested": voiced(9, (490, 490, 660, 660, 660), (1, 1, 1, 1, 0.5), _BRIGHT),
        "crossed": voiced(2, (950, 1000), (1, 0.7), _BRIGHT),
        "cheer": voiced(
            15, (390, 390, 490, 490, 590, 590, 790, 740, 790, 740, 790), (0.8, 1, 1, 0.7), _BRIGHT
        ),
        "groan": voiced(12, (300, 250, 190, 130), (0.9, 1, 0.8, 0.2), _CLOSED_JAWS, 0.35),
    }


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
        burst = np.tanh(0.9 * flutter * (early * (1 - darkness) + late * darkness))
        return _to_full_scale(burst * _curve(count, (1, 0.9, 0.55, 0.28, 0.12, 0)))

    def voiced(
        self,
        notes: int,
        pitches_hz: Sequence[float],
        loudness: Sequence[float],
        formants: Formants,
        roughness: float = 0,
    ) -> Wave:
        """Pulses through formants. Roughness is jitter, a subharmonic, a growl, and breath."""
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
        return _to_full_scale(
            np.tanh((0.8 + roughness**2) * voice * growl) * _curve(count, loudness)
        )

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
