"""`machine.PWM`."""

from typing import Any, ClassVar

from edgar_firmware.config.schema import pwm_slice
from edgar_hardware.rp2040 import FULL_DUTY
from edgar_sim.model.builtins import refuse, require_int
from edgar_sim.model.builtins.pins import Pads, gpio_of

_LONGEST_PERIOD = 65534
_FINEST_HZ = 20_000  # above it, that a period has whole cycles shifts the frequency noticeably


class PWM:
    """The two channels of a slice share one frequency."""

    _pads: ClassVar[Pads]
    _has_duty = False  # until then its slice does not start

    def __init__(self, pin: object, /, *settings: Any, **named: Any) -> None:
        self._gpio = gpio = gpio_of(pin)
        self._slice = self._pads.slices[pwm_slice(gpio)]
        self._channel = gpio & 1
        if (other := self._slice.gpios.get(self._channel, gpio)) != gpio:
            refuse(f"one PWM channel on both GP{other} and GP{gpio}")
        self._slice.gpios[self._channel] = gpio
        self._slice.inverted[self._channel] = False
        self._slice.wanted[self._channel] = (0, None)
        self._slice.high_steps[self._channel] = 0
        self._pads.pwm_gpios.add(gpio)
        self._pads.circuit.bus_by_gpio.pop(gpio, None)
        self._pads.circuit.probe.pin_is_driven(gpio)
        self.init(*settings, **named)

    def init(
        self,
        freq: int | None = None,
        *,
        duty_u16: int | None = None,
        duty_ns: int | None = None,
        invert: object = None,
    ) -> None:
        if invert is not None:
            self._slice.inverted[self._channel] = bool(invert)
        for setter, value in (
            (self.freq, freq),
            (self.duty_u16, duty_u16),
            (self.duty_ns, duty_ns),
        ):
            if value is not None:
                setter(value)
        self._refresh()

    def freq(self, hz: int | None = None, /) -> int | None:
        pads, shared = self._pads, self._slice
        if hz is None:
            return round(shared.hz)
        if not 8 <= require_int(hz, "freq") <= pads.clock_hz // 2:
            raise ValueError("freq too small" if hz < 8 else "freq too large")
        pads.catch_up()
        shared.period_cycles = pads.clock_hz / hz
        shared.steps = min(round(shared.period_cycles), _LONGEST_PERIOD)
        if shared.steps < _LONGEST_PERIOD and hz > _FINEST_HZ:
            shared.period_cycles = shared.steps
        for channel, (duty, high_ns) in enumerate(shared.wanted):
            duty = duty if high_ns is None else self._duty_of(high_ns)
            shared.high_steps[channel] = (duty * shared.steps + FULL_DUTY // 2) // FULL_DUTY
        self._refresh()
        return None

    def duty_u16(self, duty: int | None = None, /) -> int | None:
        shared, channel = self._slice, self._channel
        if shared.is_fed:
            self._pads.catch_up()
        if duty is None:
            return (shared.high_steps[channel] * FULL_DUTY + shared.steps // 2) // shared.steps
        # The chip clamps a duty above full. A negative one is a bug, so the model raises.
        if type(duty) is not int or not 0 <= duty <= FULL_DUTY:
            if require_int(duty, "duty_u16") < 0:
                raise ValueError("duty_u16 must be from 0 to 65535")
            duty = min(duty, FULL_DUTY)
        self._has_duty = True
        shared.wanted[channel] = (duty, None)
        shared.high_steps[channel] = (duty * shared.steps + FULL_DUTY // 2) // FULL_DUTY
        shared.refresh()
        return None

    def duty_ns(self, high_ns: int | None = None, /) -> int | None:
        shared = self._slice
        if high_ns is None:
            return round(shared.high_steps[self._channel] / shared.steps * 1e9 / (shared.hz or 1))
        self.duty_u16(self._duty_of(require_int(high_ns, "duty_ns")))
        shared.wanted[self._channel] = (0, high_ns)
        return None

    def deinit(self) -> None:
        self._pads.catch_up()
        self._slice.stop()

    def _refresh(self) -> None:
        if self._has_duty or self._slice.is_running:
            self._slice.refresh()

    def _duty_of(self, high_ns: int) -> int:
        return min(round(high_ns * self._slice.hz / 1e9 * FULL_DUTY), FULL_DUTY)
