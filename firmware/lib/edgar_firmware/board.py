"""The circuit board: its drivers, supply, status pins, clock, timer and watchdog."""

import gc
import select
import sys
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
# On a Pico W these belong to the radio, and GP29 reads VSYS only while GP25 is high.
_W_USB_GPIO = const(24)
_W_SELECT_GPIO = const(25)
_W_BATTERY_GPIO = const(29)
_NO_SUPPLY_MV = const(1000)  # no RP2040 board runs on so little
_USB_FROM_MV = const(3900)  # two fresh cells give less, and USB more
_USB_SAG_MV = const(300)  # or a supply near the limit would look like one unplug after another
_WATCHDOG_MS = const(2400)  # with the boot, a restart takes under 3 s
_WATCHDOG_CTRL_CLEAR = const(0x4005B000)
_WATCHDOG_ENABLE = const(1 << 30)
# Registers as bytes: their addresses and words would be big integers, which allocate.
_IO_BANK = uctypes.bytearray_at(0x40014000, 240)
_PWM = uctypes.bytearray_at(0x40050000, 160)


class Board:
    def __init__(self, settings: list[int], make_drivers: "Callable[[list[int]], Drivers]") -> None:
        self.was_reset = machine.reset_cause() == machine.WDT_RESET
        self._make_drivers = make_drivers
        self._timer = machine.Timer(-1)
        self._input = select.poll()
        self._input.register(sys.stdin, select.POLLIN)
        self.wait_for_input(0)  # the first call allocates
        self._connect(settings)

    def _connect(self, settings: list[int]) -> None:
        self._wiring = list(settings)
        self.amplifier_gpio = settings[schema.AMPLIFIER_PIN]
        battery = optional_pin(settings[schema.BATTERY_PIN], machine.Pin.IN)
        self._battery = machine.ADC(battery) if battery else None
        self.is_pico_w = settings[schema.BATTERY_PIN] == _W_BATTERY_GPIO and self._probe_for_w()
        self._usb_by_voltage = self.is_pico_w and settings[schema.USB_PIN] == _W_USB_GPIO
        if self.is_pico_w:
            settings = list(settings)
            settings[schema.LOW_RIPPLE] = 0  # its pin would switch the radio on
            if settings[schema.LED_PIN] == _W_SELECT_GPIO:
                settings[schema.LED_PIN] = NO_PIN
        self._usb = optional_pin(settings[schema.USB_PIN], machine.Pin.IN)
        self.had_usb_power = False
        self._led = optional_pin(settings[schema.LED_PIN], machine.Pin.OUT)
        is_free = schema.TEST_POINT_GPIO not in self._wiring[schema.FIRST_PIN :]
        self._test_point = machine.Pin(schema.TEST_POINT_GPIO, machine.Pin.OUT) if is_free else None
        pwm_outputs.clear()
        self._pwm_clock_hz = machine.freq()
        self.sensor, self.light, self.ember, self.sound = self._make_drivers(settings)
        # What a driver plays in place of tunes, by their id() or name: see clips.py.
        self.clips: dict[int | str, tuple[int, ...]] = getattr(self.sound, "clips", {})

    def _probe_for_w(self) -> bool:
        """On a W it leaves GP25 high. The radio stays off."""
        if pin_steps(_W_SELECT_GPIO, True):  # still high after a soft reset or a change of pins
            machine.Pin(_W_SELECT_GPIO, machine.Pin.OUT, value=0)
            time.sleep_us(1000)
        if self.read_battery_mv() >= _NO_SUPPLY_MV:
            return False
        radio_select = machine.Pin(_W_SELECT_GPIO, machine.Pin.OUT, value=1)
        time.sleep_us(1000)
        is_w = self.read_battery_mv() >= _NO_SUPPLY_MV
        radio_select.value(is_w)
        return is_w

    def is_wired_as(self, settings: list[int]) -> bool:
        for index in range(len(settings)):  # a slice would allocate
            is_wiring = (
                index >= schema.FIRST_PIN or index == schema.VOICE or index == schema.LOW_RIPPLE
            )
            if is_wiring and settings[index] != self._wiring[index]:
                return False
        return True

    def rewire(self, settings: list[int]) -> None:
        self.outputs_low()
        self.sensor.power_down()
        for gpio in self._wiring[schema.FIRST_PIN :]:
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
        if self._usb_by_voltage:
            level = int(self.read_battery_mv() >= _USB_FROM_MV - _USB_SAG_MV * self.had_usb_power)
        else:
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
        if self.ember:
            self.ember.set(0)
        self.sound.set(0, 0)
        for pwm in pwm_outputs:
            pwm.close()
        if self.amplifier_gpio != NO_PIN:  # a clip that fades out would leave it on
            machine.Pin(self.amplifier_gpio, machine.Pin.OUT, value=0)
        self.set_led(False)
        self.set_test_point(False)

    def pack_heap(self, on: bool) -> None:
        """Around a late import. Scattered among garbage, it would not fit beside the clips."""
        if self.clips:
            gc.threshold(16_000 if on else -1)  # never in play, where a collection is a long gap

    def wait_for_input(self, wait_ms: int) -> bool:
        for _ready in self._input.ipoll(wait_ms):
            return True
        return False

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
                pwm.follow_clock()

    def lightsleep(self, wait_ms: int) -> None:
        """It may return early, and leaves the clock at 125 MHz."""
        machine.lightsleep(wait_ms)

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
