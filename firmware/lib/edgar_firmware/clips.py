"""Sampled sound in place of the tunes, for `voice=clips`.

A file holds a line such as `edgar-clips 1 whoosh=2568 roar=14376`, and then so many 16-bit samples
of each clip. They are played from RAM, because a file does not lie in one piece in the flash.
`fade` has every value from STEPS down to 0, and ends a clip that is cut short.
"""

import gc
import time

import machine
import rp2
from uctypes import addressof

from edgar_firmware import const
from edgar_firmware.config import schema
from edgar_firmware.drivers import Piezo, Pwm
from edgar_firmware.play import voice

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from typing import Any

RATE_HZ = const(12_000)
STEPS = const(128)  # samples go from 0 to this; the volume adds steps to the PWM's period
RAMP_SAMPLES = const(72)  # a clip rises from 0 to the middle, and ends at 0 again
FOLDER = "/clips"
HEADER = "edgar-clips 1"
OWN = "own-"  # before a file's name: its clips take the place of the stock ones
# A tune of clips holds their numbers, counted from 1, where another has pitches.
NAMES = (
    "whoosh",
    "roar",
    "greeting",
    "snore",
    "alarm",
    "sigh",
    "whimper",
    "call",
    "rested",
    "crossed",
    "cheer",
    "groan",
)
NOTE_SAMPLES = RATE_HZ * voice.NOTE_MS // 1000

_HIGHEST_NUMBER = len(NAMES)
_FULL_DUTY = const(32768)
_RANGE = const(6)  # of the volume; more steps would take the carrier below 62.5 kHz on battery
_DMA_TIMER_0 = 0x50000420
_DREQ_TIMER_0 = const(0x3B)
_PWM_COMPARE_0 = 0x4005000C

# A change of pins makes a new player. It takes over the channel and the samples.
_dma: "Any" = rp2.DMA()  # whose stubs lack `read` and `count`
_samples: dict[str, bytearray] = {}
_numbered: list[bytearray] = []  # the same, in the order of NAMES


class SampledPwm(Pwm):
    """DMA sets its duty, at no cost to the core. Samples are 16-bit counts of high steps."""

    def __init__(self, gpio: int, rate_hz: int, dma: "rp2.DMA") -> None:
        super().__init__(gpio, rate_hz)
        self._rate_hz = rate_hz
        self._dma = dma
        ctrl = dma.pack_ctrl(size=1, inc_write=False, treq_sel=_DREQ_TIMER_0, irq_quiet=False)
        dma.config(write=_PWM_COMPARE_0 + 20 * schema.pwm_slice(gpio), ctrl=ctrl)
        self.steps = 0  # of a period of the carrier; 0 while it plays tones
        self.follow_clock()

    def set_steps(self, steps: int) -> None:
        """With more steps to a period, the same samples are quieter."""
        self.steps = steps
        self.freq(self._clock_hz // steps)

    def follow_clock(self) -> None:
        self._clock_hz = machine.freq()
        machine.mem32[_DMA_TIMER_0] = 1 << 16 | self._clock_hz // self._rate_hz
        if not self.steps:
            super().follow_clock()

    def close(self) -> None:
        self._dma.active(0)
        super().close()


class ClipPlayer(Piezo):
    """It still plays tones: the test tone, a fork's own tunes, and all if the clips are missing."""

    def __init__(self, settings: list[int]) -> None:
        transducer = "speaker" if _feeds_amplifier(settings) else "piezo"
        self._output = SampledPwm(settings[schema.SOUND_PIN], RATE_HZ, _dma)
        super().__init__(settings, self._output)
        self._clip: bytearray | None = None  # None for a tone, and from the moment it fades out
        self._duty = 0  # that the carrier is set for; 0 while it plays tones
        self.clips: dict[int | str, tuple[int, ...]] = {}
        _numbered.clear()
        try:
            _load(transducer)
            self._fade = _samples["fade"]
            _numbered.extend(_samples[name] for name in NAMES)
            self.clips = _tunes()
        except (OSError, ValueError, KeyError, MemoryError):  # `status` then says clips=0
            _numbered.clear()
            _samples.clear()
        _dma.irq(self._ended if self._amplifier else None)

    def set(self, hz: int, duty: int) -> None:
        if not (duty and 0 < hz <= _HIGHEST_NUMBER):
            self._set_tone(hz if duty else 0, duty)
            return
        # One method with few locals, because starting a clip is the longest sample.
        dma = _dma
        skipped_bytes = 0
        if dma.active():  # skip the ramp, or the pin would drop to 0, with a click
            dma.active(0)
            skipped_bytes = 2 * RAMP_SAMPLES
        if duty != self._duty:
            self._set_volume(duty)
        self._clip = clip = _numbered[hz - 1]
        dma.read = addressof(clip) + skipped_bytes
        dma.count = (len(clip) - skipped_bytes) >> 1
        dma.active(1)
        if self._amplifier:
            self._amplifier.value(1)

    def _set_volume(self, duty: int) -> None:
        self._duty = duty
        self._output.set_steps(STEPS * _RANGE * _FULL_DUTY // (_FULL_DUTY + (_RANGE - 1) * duty))

    def _set_tone(self, hz: int, duty: int) -> None:
        clip, self._clip = self._clip, None
        if hz or not self._duty:
            _dma.active(0)
            self._duty = self._output.steps = 0
            super().set(hz, duty)
        elif clip and (left_bytes := 2 * _dma.count) > len(self._fade):
            skipped_bytes = 2 * (STEPS - clip[-left_bytes])  # to where it has the pin's level
            _dma.active(0)
            _dma.read = addressof(self._fade) + skipped_bytes
            _dma.count = (len(self._fade) - skipped_bytes) >> 1
            _dma.active(1)

    def hz(self) -> int:
        return 0 if self._duty else super().hz()

    def duty(self) -> int:
        if _dma.active():
            return _FULL_DUTY if self._clip else 0
        return super().duty()

    def _ended(self, _channel: object) -> None:
        # Stopping a clip for the next one, or for a tone, can raise the interrupt too.
        if self._amplifier and self._duty and not _dma.active():
            self._amplifier.value(0)


def _feeds_amplifier(settings: list[int]) -> bool:
    """The divider before an amplifier holds a pull-up low; a piezo just charges."""
    if settings[schema.AMPLIFIER_PIN] == schema.NO_PIN:
        return False
    machine.Pin(settings[schema.AMPLIFIER_PIN], machine.Pin.OUT).value(0)  # or it would click
    pin = machine.Pin(settings[schema.SOUND_PIN], machine.Pin.IN, machine.Pin.PULL_UP)
    time.sleep_us(4000)
    is_low = not pin.value()
    machine.Pin(settings[schema.SOUND_PIN], machine.Pin.IN)  # the pull-up off again
    return is_low


def _load(transducer: str) -> None:
    if transducer in _samples:
        return
    spare = dict(_samples)  # the other set is as long, and the heap may have no other room
    _samples.clear()
    gc.collect()
    try:
        _read(f"{FOLDER}/{OWN}{transducer}", spare)
    except (OSError, ValueError):
        _samples.clear()
    _read(f"{FOLDER}/{transducer}", spare)
    _samples[transducer] = bytearray()  # marks whose they are


def _read(path: str, spare: dict[str, bytearray]) -> None:
    with open(path, "rb") as file:
        line = file.readline().decode()
        if not line.startswith(HEADER + " "):
            raise ValueError
        for entry in line[len(HEADER) :].split():
            name, count = entry.split("=")
            if name in _samples:
                file.seek(2 * int(count), 1)
                continue
            clip = spare.pop(name, None)
            if clip is None or len(clip) != 2 * int(count):
                clip = bytearray(2 * int(count))
            _samples[name] = clip
            if file.readinto(clip) != len(clip):
                raise ValueError


def _notes(name: str, rests: int = 0) -> tuple[int, ...]:
    return (NAMES.index(name) + 1,) * (len(_samples[name]) // (2 * NOTE_SAMPLES) + 1) + (0,) * rests


def _tunes() -> dict[int | str, tuple[int, ...]]:
    whoosh = _notes("whoosh")
    pause = (0,) * (voice.ROAR_AFTER_MS // voice.NOTE_MS - len(whoosh))
    return {
        id(voice.PUFF): whoosh,
        id(voice.FIRE): whoosh + pause + _notes("roar"),
        id(voice.GREETING): _notes("greeting"),
        id(voice.SNORE): _notes("snore", 20) * 2 + _notes("snore"),
        id(voice.SENSOR_WARNING): _notes("alarm", 3) * 3,
        id(voice.BATTERY_WARNING): _notes("sigh", 2) * 2,
        id(voice.DAMAGED_GREETING): _notes("whimper"),
        "call": _notes("call"),
        "rested": _notes("rested"),
        "crossed": _notes("crossed"),
        "cheer": _notes("cheer"),
        "groan": _notes("groan", 6),
    }
