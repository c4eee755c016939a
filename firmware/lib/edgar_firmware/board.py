"""The circuit board: its drivers, supply, status pins, clock, timer and watchdog."""

import time

import machine
import uctypes

from edgar_firmware import const
from edgar_firmware.config import schema
from edgar_firmware.config.schema import NO_PIN
from edgar_firmware.drivers import optional_pin, pwm_outputs

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Callable

    from edgar_firmware.drivers import Drivers

# No slower than the 48 MHz of the ADC and of USB: both are reported to fail under a slower core.
BATTERY_CLOCK_HZ = 48_000_000
# USB wants the core at least a tenth faster than its own 48 MHz (erratum RP2040-E16).
USB_CLOCK_HZ = 125_000_000

_VSYS_FULL_SCALE_MV = const(3 * 3300)
_WATCHDOG_MS = const(2400)  # with the boot, a restart takes under 3 s
_WATCHDOG_CTRL_CLEAR = 0x4005B000
_WATCHDOG_ENABLE = 1 << 30
# Registers as bytes: their addresses and words would be big integers, which allocate.
_IO_BANK = uctypes.bytearray_at(0x40014000, 240)
_PWM = uctypes.bytearray_at(0x40050000, 160)


class Board:
    def __init__(self, settings: list[int], make_drivers: "Callable[[list[int]], Drivers]") -> None:
        self.was_reset = machine.reset_cause() == machine.WDT_RESET
        self._make_drivers = make_drivers
        self._timer = machine.Timer(-1)
        self._connect(settings)

    def _connect(self, settings: list[int]) -> None:
        self._pins = settings[schema.FIRST_PIN :]
        self._low_ripple = settings[schema.LOW_RIPPLE]
        battery = optional_pin(settings[schema.BATTERY_PIN], machine.Pin.IN)
        self._battery = machine.ADC(battery) if battery else None
        self._usb = optional_pin(settings[schema.USB_PIN], machine.Pin.IN)
        self.had_usb_power = False
        self._led = optional_pin(settings[schema.LED_PIN], machine.Pin.OUT)
        is_free = schema.TEST_POINT_GPIO not in self._pins
        self._test_point = machine.Pin(schema.TEST_POINT_GPIO, machine.Pin.OUT) if is_free else None
        pwm_outputs.clear()
        self._pwm_clock_hz = machine.freq()
        self.sensor, self.light, self.sound = self._make_drivers(settings)

    def is_wired_as(self, settings: list[int]) -> bool:
        same_pins = self._pins == settings[schema.FIRST_PIN :]
        return same_pins and self._low_ripple == settings[schema.LOW_RIPPLE]

    def rewire(self, settings: list[int]) -> None:
        self.outputs_low()
        self.sensor.power_down()
        for gpio in self._pins:
            if gpio != NO_PIN:
                machine.Pin(gpio, machine.Pin.IN, machine.Pin.PULL_DOWN)  # as after a reset
        self._connect(settings)

    def read_battery_mv(self) -> int:
        """VSYS in mV, or -1 if the board has no battery pin."""
        if self._battery:
            return (self._battery.read_u16() >> 4) * _VSYS_FULL_SCALE_MV // 4095
        return -1

    def read_usb_power(self) -> int:
        """1 with USB power and 0 without; -1 if the board has no USB pin."""
        level = self._usb.value() if self._usb else -1
        self.had_usb_power |= level == 1
        return level

    def set_led(self, on: bool) -> None:
        if self._led:
            self._led.value(on)

    def set_test_point(self, on_magnet: bool) -> None:
        if self._test_point:
            self._test_point.value(on_magnet)

    def outputs_low(self) -> None:
        self.light.set(0)
        self.sound.set(0, 0)
        for pwm in pwm_outputs:
            pwm.duty_u16(0)  # not deinit(), which can freeze a pin high
        self.set_led(False)
        self.set_test_point(False)

    def start_timer(self, period_ms: int, callback: "Callable[[object], None]") -> None:
        self._timer.init(mode=machine.Timer.PERIODIC, period=period_ms, callback=callback)

    def stop_timer(self) -> None:
        self._timer.deinit()

    def set_clock(self, hz: int) -> None:
        if machine.freq() != hz:
            machine.freq(hz)
        if self._pwm_clock_hz != hz:  # lightsleep changes the clock too
            self._pwm_clock_hz = hz
            for pwm in pwm_outputs:
                pwm.freq(pwm.wanted_hz)

    def lightsleep(self, duration_ms: int) -> None:
        """It may return early, and leaves the clock at 125 MHz."""
        machine.lightsleep(duration_ms)

    def reset(self) -> None:
        machine.reset()

    def start_watchdog(self) -> None:
        self._watchdog = machine.WDT(timeout=_WATCHDOG_MS)

    def feed_watchdog(self) -> None:
        self._watchdog.feed()

    def stop_watchdog(self) -> None:
        # MicroPython has no call for this; it is what the SDK's watchdog_disable() does.
        machine.mem32[_WATCHDOG_CTRL_CLEAR] = _WATCHDOG_ENABLE


def ms_since(ticks_ms: int) -> int:
    return time.ticks_diff(time.ticks_ms(), ticks_ms)


def pin_steps(gpio: int, only_high: bool) -> int:
    """Read a pin's PWM period in counter steps; with `only_high`, the steps that are high.

    A steady output has one step, and an input none. `machine` cannot tell without changing the pin.
    """
    if _IO_BANK[8 * gpio + 4] & 31 != 4:  # its function is not PWM
        return _IO_BANK[8 * gpio + 1] >> (1 if only_high else 5) & 1  # OUTTOPAD, OETOPAD
    at = 20 * schema.pwm_slice(gpio)
    steps = _PWM[at + 16] + (_PWM[at + 17] << 8) + 1  # TOP
    high = min(_PWM[at + 12 + gpio % 2 * 2] + (_PWM[at + 13 + gpio % 2 * 2] << 8), steps)  # CC
    if _PWM[at] >> 2 + gpio % 2 & 1:  # inverted
        high = steps - high
    return high if only_high else steps
