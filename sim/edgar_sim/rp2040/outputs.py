"""What the pins put out, as duty and frequency.

rp2040py's PWM toggles a pin on every edge of the carrier, which is slow. This one only holds
its registers, so it has no counter and no interrupt. It does pace DMA.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from rp2040py.gpio_pin import GPIOPinState

from edgar_hardware.rp2040 import (
    DREQ_PWM_WRAPS,
    PWM_BASE,
    PWM_COMPARE,
    PWM_CONTROL,
    PWM_DIVIDER,
    PWM_SLICE_BYTES,
    PWM_SLICES,
    PWM_TOP,
)
from edgar_sim.harness.pixels import Colours
from edgar_sim.rp2040.chip import Chip
from edgar_sim.rp2040.pixels import PixelDecoder
from edgar_sim.rp2040.registers import CLOCKS, IO_BANK, Registers, install, watch

_FUNCTION_PWM = 4
_COUNTER = 8  # within a slice
_ENABLE_ALL = PWM_SLICES * PWM_SLICE_BYTES
_ENABLED, _PHASE_CORRECT, _INVERT_A = 1, 2, 4
# A new frequency takes several writes; as with the chip's double buffer, only the result shows.
_SETTLE_CYCLES = 2500


class Output(NamedTuple):
    """A steady pin has duty 0 or 1; a pin that is low or not driven has no frequency."""

    duty: float = 0.0
    hz: float = 0.0


class _Pwm(Registers):
    def __init__(self, chip: Chip) -> None:
        self._refuse = chip.refuse
        bases = range(0, _ENABLE_ALL, PWM_SLICE_BYTES)
        super().__init__(
            chip.rp2040,
            {base + PWM_DIVIDER: 16 for base in bases} | {base + PWM_TOP: 0xFFFF for base in bases},
        )
        self._compare_when_stopped = [0] * PWM_SLICES
        self.last_written = 0

    def read_uint32(self, offset: int) -> int:
        if offset == _ENABLE_ALL:
            return sum((self._read(n, PWM_CONTROL) & _ENABLED) << n for n in range(PWM_SLICES))
        if offset < _ENABLE_ALL and offset % PWM_SLICE_BYTES == _COUNTER:
            self._refuse("a PWM's counter")
        return super().read_uint32(offset)

    def write_uint32(self, offset: int, value: int) -> None:
        self.last_written = offset
        index, register = divmod(offset, PWM_SLICE_BYTES)
        if offset == _ENABLE_ALL:
            for index in range(PWM_SLICES):
                control = self._read(index, PWM_CONTROL) & ~_ENABLED | value >> index & 1
                self.write_uint32(index * PWM_SLICE_BYTES, control)
            return
        if (
            register == PWM_CONTROL
            and index < PWM_SLICES
            and self._read(index, PWM_CONTROL) & _ENABLED
        ):
            self._compare_when_stopped[index] = self._read(index, PWM_COMPARE)
        super().write_uint32(offset, value)

    def output(self, gpio: int, clock_hz: float) -> Output:
        index, channel = gpio >> 1 & 7, gpio & 1
        control = self._read(index, PWM_CONTROL)
        steps = (self._read(index, PWM_TOP) & 0xFFFF) + 1
        if control & _ENABLED:
            duty = min((self._read(index, PWM_COMPARE) >> 16 * channel & 0xFFFF) / steps, 1.0)
        else:  # A stopped slice freezes its pins. Take the worst case: high, if ever it was.
            duty = float(bool(self._compare_when_stopped[index] >> 16 * channel & 0xFFFF))
        if control & _INVERT_A << channel:
            duty = 1 - duty
        if not duty or not control & _ENABLED:
            return Output(duty)
        return Output(duty, clock_hz / self.wrap_cycles(index))

    def wrap_cycles(self, index: int) -> float:
        """0 while the slice stands."""
        control, steps = self._read(index, PWM_CONTROL), (self._read(index, PWM_TOP) & 0xFFFF) + 1
        sixteenths = self._read(index, PWM_DIVIDER) & 0xFFF
        divider = sixteenths / 16 + (256 if sixteenths < 16 else 0)
        return divider * steps * (2 if control & _PHASE_CORRECT else 1) * (control & _ENABLED)

    def _read(self, index: int, register: int) -> int:
        return self.values.get(index * PWM_SLICE_BYTES + register, 0)


class Outputs:
    """Calls `settled` shortly after anything that may have changed a pin.

    `streamed(gpio, output)` hears at once of each duty that DMA writes, and
    `latched(gpio, colours)` of each frame for NeoPixels.
    """

    def __init__(
        self,
        chip: Chip,
        settled: Callable[[], None],
        streamed: Callable[[int, Output], None],
        latched: Callable[[int, Colours], None],
    ) -> None:
        mcu = chip.rp2040
        self._pins = mcu.gpio
        self._settled, self._streamed = settled, streamed
        self._settling = False
        self._alarm = mcu.clock.create_alarm(self._settle)
        self._pwm = _Pwm(chip)
        self._clock, self._dma = chip.system_clock, chip.dma
        self._dma.on_stop = self._schedule_report
        self._dma.pacers |= dict.fromkeys(
            DREQ_PWM_WRAPS, lambda dreq: self._pwm.wrap_cycles(DREQ_PWM_WRAPS.index(dreq))
        )
        install(mcu, PWM_BASE, self._pwm)
        watch(mcu, PWM_BASE, self._on_pwm_write)
        for block in (IO_BANK, CLOCKS):
            watch(mcu, block, self._schedule_report)
        self._pixels = [
            PixelDecoder(chip.time, partial(latched, gpio)) for gpio in range(len(self._pins))
        ]
        for pin, pixels in zip(self._pins, self._pixels, strict=True):
            pin.add_listener(pixels.on_edge)
            pin.add_listener(lambda _new, _old: self._schedule_report())

    def of(self, gpio: int) -> Output:
        pin = self._pins[gpio]
        if pin.function_select == _FUNCTION_PWM:
            return self._pwm.output(gpio, self._clock.hz)
        return Output(float(pin.value == GPIOPinState.HIGH))

    def driven(self) -> list[int]:
        return [gpio for gpio, pin in enumerate(self._pins) if pin.output_enable]

    def is_streaming(self, gpio: int) -> bool:
        index = gpio >> 1 & 7
        return (
            self._pins[gpio].function_select == _FUNCTION_PWM
            and self._pwm.wrap_cycles(index) > 0
            and self._dma.writes_to(PWM_BASE + index * PWM_SLICE_BYTES + PWM_COMPARE)
        )

    def is_unsettled(self, gpio: int) -> bool:
        """A frame for NeoPixels is no change of level. If it is none, another report follows."""
        if is_sending := self._pixels[gpio].is_sending:
            self._schedule_report()
        return is_sending

    def _on_pwm_write(self) -> None:
        index, register = divmod(self._pwm.last_written, PWM_SLICE_BYTES)
        if not (self._dma.is_transferring and register == PWM_COMPARE):
            self._dma.follow_pace()
            self._schedule_report()
        elif cycles := self._pwm.wrap_cycles(index):
            hz = self._clock.hz
            for gpio in (2 * index, 2 * index + 1, 2 * index + 16, 2 * index + 17):
                if gpio < len(self._pins) and self._pins[gpio].function_select == _FUNCTION_PWM:
                    self._streamed(gpio, Output(self._pwm.output(gpio, hz).duty, hz / cycles))

    def _schedule_report(self) -> None:
        if not self._settling:
            self._settling = True
            self._alarm.schedule(_SETTLE_CYCLES * 1e9 / self._clock.hz)

    def _settle(self) -> None:
        self._settling = False
        self._settled()
