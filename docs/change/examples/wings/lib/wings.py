"""A servo that beats his wings once whenever the flame lights."""

import machine

from edgar_firmware.drivers import Led, Pwm

_SERVO_GPIO = 14
_PERIOD_US = 20_000
_STROKE_MS = 300
# Spread, fold, and let go: sleep stops PWM, and could leave a pulse on the pin for good.
_PULSES_US = (2000, 1000, 0)


class LedWithWings(Led):
    def __init__(self, settings: list[int]) -> None:
        super().__init__(settings)
        self._servo = Pwm(_SERVO_GPIO, 1_000_000 // _PERIOD_US)
        self._timer = machine.Timer(-1)
        self._on_timer = self._next_stroke  # bound now, since binding a method allocates
        self._stroke = 0
        self._is_lit = False

    def set(self, duty: int) -> None:
        Led.set(self, duty)
        if duty and not self._is_lit and not self._stroke:
            self._next_stroke(None)
        self._is_lit = duty > 0

    def _next_stroke(self, _timer: object) -> None:
        self._servo.duty_u16(_PULSES_US[self._stroke] * 65535 // _PERIOD_US)
        self._stroke = (self._stroke + 1) % len(_PULSES_US)
        if self._stroke:
            self._timer.init(
                mode=machine.Timer.ONE_SHOT, period=_STROKE_MS, callback=self._on_timer
            )
