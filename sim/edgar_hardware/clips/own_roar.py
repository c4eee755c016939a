"""Turn a recording into a roar: trimmed, levelled and resampled."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np
import soundfile
from numpy.lib.stride_tricks import sliding_window_view

from edgar_hardware.clips.files import FOLDER, RATE_HZ, TRANSDUCERS, Wave, as_levels, encode
from edgar_hardware.clips.synthesis import filtered
from edgar_hardware.errors import InputError, prefix_errors

LONGEST_ROAR_S = 10  # for piezo and speaker, that is a third of the flash
STOCK = "stock"  # in place of a file: back to the synthesised roar

_LONGEST_FILE_S = 60
_MOST_VALUES = 25_000_000
_SHORTEST_ROAR_S = 0.3  # a shorter one is followed by silence
_FRAME_SAMPLES = RATE_HZ // 100
_SILENT_RMS = 10 ** (-55 / 20)
_TRIMMED_BELOW = 10 ** (-26 / 20)  # of the roar's level
_CLICK_FRAMES = 3  # a tap on the phone is no longer, and no part of the roar
_SUSTAINED_FRAMES = 25  # a knock has died down by then, and a roar has not
_CLEARLY_LOUDER = 4
_MP3_TAG_BYTES = 1024
_CONVERT = "convert it with `ffmpeg -i FILE roar.wav`, or open it in Audacity and export a WAV"
_RUMBLE_HZ = 120
_PIEZO_FROM_HZ = 3000


class Roar(NamedTuple):
    files: Mapping[str, bytes]  # by their paths on the chip
    duration_ms: int
    note: str = ""  # for the user: which part of the recording it is


def read_roar(path: Path) -> Roar:
    if str(path) == STOCK:
        return Roar({f"{FOLDER}/own-{name}": encode({}) for name in TRANSDUCERS}, 0)
    with prefix_errors(f"--roar {path}"):
        whole = _resampled(*_read(path))
        start, end = _find_roar(whole)
    wave = np.pad(whole[start:end], (0, max(round(_SHORTEST_ROAR_S * RATE_HZ) - (end - start), 0)))
    # Lift what the piezo can give, by up to 24 dB.
    bright = filtered(wave, lambda hz: np.clip((hz / _PIEZO_FROM_HZ) ** 2, 1 / 16, 1))
    files = {
        f"{FOLDER}/own-{name}": encode({"roar": as_levels(_levelled(version))})
        for name, version in zip(TRANSDUCERS, (bright, wave), strict=True)
    }
    note = (
        f"His roar is the part from {start / RATE_HZ:.2f} to {end / RATE_HZ:.2f} s "
        f"of the recording's {len(whole) / RATE_HZ:.2f} s."
    )
    return Roar(files, len(wave) * 1000 // RATE_HZ, note)


def _read(path: Path) -> tuple[Wave, int]:
    """The loudest channel, since the mean of two can cancel."""
    try:
        with path.open("rb") as file, soundfile.SoundFile(file) as sound:
            rate_hz = sound.samplerate
            most = min(_LONGEST_FILE_S * rate_hz, _MOST_VALUES // sound.channels)
            channels = sound.read(most + 1, "float32", always_2d=True)
            # libsndfile guesses the length of an MP3 that states none, and stops there.
            unread_bytes = path.stat().st_size - file.tell() if sound.format == "MP3" else 0
    except OSError as error:
        raise InputError(f"cannot read it ({error.strerror}); check the name") from None
    except soundfile.LibsndfileError as error:
        cause = error.error_string.rstrip(".")
        raise InputError(f"cannot read it as sound ({cause}); {_CONVERT}") from None
    if len(channels) > most:
        raise InputError(
            f"it is too long, over {most // rate_hz} s; cut it to {LONGEST_ROAR_S} s at most"
        )
    if unread_bytes > _MP3_TAG_BYTES:
        raise InputError(f"this MP3 does not state its length, and would be cut short; {_CONVERT}")
    if not np.isfinite(channels).all():
        raise InputError("some of its samples are no numbers; export it anew, as 16-bit WAV")
    if len(channels) * RATE_HZ < _FRAME_SAMPLES * rate_hz:
        raise InputError("it holds no sound; record it again")
    return channels[:, channels.std(axis=0).argmax()].astype(np.float64), rate_hz


def _resampled(wave: Wave, rate_hz: int) -> Wave:
    """Through its spectrum, which also drops what would alias, and rumble."""
    count = len(wave) * RATE_HZ // rate_hz
    wave = np.fft.irfft(np.fft.rfft(wave), count) * count / len(wave)
    return filtered(wave, lambda hz: np.minimum(hz / _RUMBLE_HZ, 1) ** 2)


def _find_roar(wave: Wave) -> tuple[int, int]:
    """Its first sample, and the one after its last: without silence or knocks at either end."""
    frames = wave[: len(wave) // _FRAME_SAMPLES * _FRAME_SAMPLES].reshape(-1, _FRAME_SAMPLES)
    rms = _running_median(frames.std(axis=1), _CLICK_FRAMES)
    if rms.max() < _SILENT_RMS:
        raise InputError("it is silent; record it again, nearer to the microphone")
    sustained = _running_median(rms, _SUSTAINED_FRAMES)
    room = np.quantile(rms, 0.05)
    is_only_a_bark = sustained.max() < max(_SILENT_RMS, _CLEARLY_LOUDER * room)
    levels = rms if is_only_a_bark else sustained
    loud = np.flatnonzero(rms > _TRIMMED_BELOW * levels.max())
    sounds = np.split(loud, np.flatnonzero(np.diff(loud) > 1) + 1)
    main_sound = max(sounds, key=lambda sound: levels[sound].max())
    knock_rms = _CLEARLY_LOUDER * levels.max()
    kept = [main_sound, *(sound for sound in sounds if rms[sound].max() < knock_rms)]
    start = int(min(sound[0] for sound in kept)) * _FRAME_SAMPLES
    end = int(max(sound[-1] for sound in kept) + 1) * _FRAME_SAMPLES
    if end - start > LONGEST_ROAR_S * RATE_HZ + 2 * _FRAME_SAMPLES:
        raise InputError(
            f"it is too long: {(end - start) / RATE_HZ:.2f} s without the silence at its ends, and "
            f"he has room for {LONGEST_ROAR_S} s; shorten it, or record it in a quieter room"
        )
    return start, end


def _running_median(values: Wave, reach: int) -> Wave:
    """Of each value and `reach` more on either side, which removes any shorter peak."""
    return np.median(sliding_window_view(np.pad(values, reach), 2 * reach + 1), axis=1)


def _levelled(wave: Wave) -> Wave:
    """The rarest peaks are cut, so that one knock does not make all the rest quiet."""
    return np.clip(wave / float(np.quantile(np.abs(wave), 0.99)), -1, 1)
