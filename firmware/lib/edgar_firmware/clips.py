"""Sampled sound for `voice=clips`, streamed from the flash.

A file holds a line such as `edgar-clips 1 whoosh=2568 roar=14376`, and then so many 16-bit samples
of each clip. DMA plays them round and round a small ring, and `refill` reads ahead of it.
"""

import machine
import rp2
from uctypes import addressof

from edgar_firmware import const
from edgar_firmware.board import sleep_us
from edgar_firmware.config import schema
from edgar_firmware.drivers import Piezo, Pwm

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from io import BufferedReader
    from typing import Any

_RATE_HZ = const(12_000)
_STEPS = const(128)  # samples go from 0 to this; the volume adds steps to the PWM's period
_RAMP_SAMPLES = const(72)  # a clip rises from 0 to the middle, and ends at 0 again
_HEADER = "edgar-clips 1 "
_LONGEST_HEADER_BYTES = const(512)

_RING_BITS = const(13)
_RING_BYTES = const(1 << _RING_BITS)  # a third of a second, which outlasts a write to the flash
_CHUNK_BYTES = const(512)  # one read; a longer one would hold up the sensor's timer
_FULL_DUTY = const(32768)
_QUIETEST_PERCENT = const(17)  # less would take the carrier below 62.5 kHz on battery
_DMA_TIMER_0 = 0x50000420
_DREQ_TIMER_0 = const(0x3B)
_PWM_COMPARE_0 = 0x4005000C


class SampledPwm(Pwm):
    """A PWM whose duty DMA sets from a ring of samples, at no cost to the core."""

    def __init__(self, gpio: int) -> None:
        super().__init__(gpio, _RATE_HZ)
        # DMA wraps only in a ring that is aligned to its size, so take the middle of a double one.
        memory = bytearray(2 * _RING_BYTES)
        first = -addressof(memory) % _RING_BYTES
        self._ring = memoryview(memory)[first : first + _RING_BYTES]
        self._ring_address = addressof(memory) + first
        starts = range(0, _RING_BYTES, _CHUNK_BYTES)
        self.chunks = [self._ring[start : start + _CHUNK_BYTES] for start in starts]
        self._dma: Any = rp2.DMA()  # whose stubs lack `read` and `count`
        ctrl = self._dma.pack_ctrl(
            size=1, inc_write=False, ring_size=_RING_BITS, treq_sel=_DREQ_TIMER_0
        )
        self._dma.config(write=_PWM_COMPARE_0 + 20 * schema.pwm_slice(gpio), ctrl=ctrl)
        self._samples = 0
        self._is_closed = False
        self.steps = 0  # of a period of the carrier; 0 while it plays tones
        self.follow_clock()

    def start(self, samples: int, steps: int) -> None:
        """Play from the ring's beginning. With more steps to a period, samples are quieter."""
        if steps != self.steps:
            self.steps = steps
            self.freq(self._clock_hz // steps)
        self._samples = samples
        self._dma.read = self._ring_address
        self._dma.count = samples
        self._dma.active(1)

    def is_running(self) -> bool:
        return not self._is_closed and bool(self._dma.active())

    def played_bytes(self) -> int:
        samples_left: int = self._dma.count
        return 2 * (self._samples - samples_left)

    def halt(self) -> int:
        """Returns the sample at which the pin stays."""
        if not self.is_running():
            return 0
        level = self._ring[max(self.played_bytes() - 2, 0) % _RING_BYTES]
        self._dma.active(0)
        return level

    def follow_clock(self) -> None:
        self._clock_hz = machine.freq()
        machine.mem32[_DMA_TIMER_0] = 1 << 16 | self._clock_hz // _RATE_HZ
        if not self.steps:
            super().follow_clock()

    def close(self) -> None:
        self.halt()
        self._is_closed = True
        self._dma.close()
        super().close()


class ClipPlayer(Piezo):
    """A sound that has no clip is played as its tune."""

    def __init__(self, settings: list[int]) -> None:
        transducer = "speaker" if _feeds_amplifier(settings) else "piezo"
        self._output = SampledPwm(settings[schema.SOUND_PIN])
        super().__init__(settings, self._output)
        if transducer == "piezo":  # a pack stores the amplifier's pin for either build
            self._amplifier = None
        self._clips = _list_clips(f"/clips/{transducer}")
        if self._clips:
            self._clips.update(_list_clips(f"/clips/own-{transducer}"))
        self._is_clip_on = False
        self._period_steps = _STEPS
        self._read_bytes = 0
        self._unread_bytes = 0

    def set_volume(self, percent: int) -> None:
        super().set_volume(percent)
        loudness_percent = _QUIETEST_PERCENT + (100 - _QUIETEST_PERCENT) * percent // 100
        self._period_steps = _STEPS * 100 // loudness_percent

    def play(self, name: str) -> int:
        if name not in self._clips or not self._volume_duty:
            self._is_clip_on = False
            return super().play(name)
        # Begin where the clip's ramp has the pin's present level, or it would click.
        level = min(self._output.halt(), _STEPS // 2)
        samples = self._stream(name, _RAMP_SAMPLES * level // (_STEPS // 2))
        self._is_clip_on = True
        return samples * 1000 // _RATE_HZ

    def step(self) -> int:
        if self._is_clip_on:  # DMA ends it by itself
            self._is_clip_on = False
            return 0
        return super().step()

    def stop(self) -> None:
        if not self._is_clip_on:
            super().stop()
        elif level := self._output.halt():
            self._stream("fade", _STEPS - level)  # it has every level from the highest down to 0
        self._is_clip_on = False

    def _stream(self, name: str, skipped_samples: int) -> int:
        """Start the clip. Returns how many samples will be played."""
        self._file, first_byte, samples = self._clips[name]
        samples -= skipped_samples
        self._file.seek(first_byte + 2 * skipped_samples)
        self._read_bytes = 0
        self._unread_bytes = 2 * samples
        self._read_chunk()
        self._output.start(samples, self._period_steps)
        return samples

    def refill(self) -> bool:
        if self._unread_bytes <= 0:
            return False
        if self._read_bytes - self._output.played_bytes() > _RING_BYTES - 2 * _CHUNK_BYTES:
            return False
        self._read_chunk()
        return True

    def _read_chunk(self) -> None:
        self._file.readinto(self._output.chunks[self._read_bytes % _RING_BYTES // _CHUNK_BYTES])
        self._read_bytes += _CHUNK_BYTES
        self._unread_bytes -= _CHUNK_BYTES

    def set(self, hz: int, duty: int) -> None:
        self._output.halt()
        self._output.steps = 0
        self._is_clip_on = False
        self._unread_bytes = 0
        super().set(hz, duty)

    def has_clips(self) -> bool:
        return bool(self._clips)

    def hz(self) -> int:
        return 0 if self._output.steps else super().hz()

    def duty(self) -> int:
        if self._output.is_running():
            return _FULL_DUTY if self._is_clip_on else 0
        return super().duty()


def _feeds_amplifier(settings: list[int]) -> bool:
    """The divider before an amplifier holds a pull-up low; a piezo just charges."""
    if settings[schema.AMPLIFIER_PIN] == schema.NO_PIN:
        return False
    machine.Pin(settings[schema.AMPLIFIER_PIN], machine.Pin.OUT).value(0)  # or it would click
    pin = machine.Pin(settings[schema.SOUND_PIN], machine.Pin.IN, machine.Pin.PULL_UP)
    sleep_us(4000)  # a piezo of 20 nF is charged by then
    is_low = not pin.value()
    machine.Pin(settings[schema.SOUND_PIN], machine.Pin.IN)  # the pull-up off again
    return is_low


def _list_clips(path: str) -> "dict[str, tuple[BufferedReader, int, int]]":
    """By name: the open file, the first byte, and the samples. Empty unless the file is whole."""
    clips = {}
    try:
        file = open(path, "rb")  # noqa: SIM115 - opening allocates, so play must not do it
        header = file.read(_LONGEST_HEADER_BYTES).split(b"\n", 1)[0].decode()
        first_byte = len(header) + 1
        for entry in header[len(_HEADER) :].split():
            name, samples = entry.split("=")
            clips[name] = (file, first_byte, int(samples))
            first_byte += 2 * int(samples)
        is_whole = header.startswith(_HEADER) and file.seek(0, 2) >= first_byte
    except (OSError, ValueError):
        return {}
    return clips if is_whole else {}
