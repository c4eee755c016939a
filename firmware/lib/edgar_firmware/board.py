"""The circuit board: its drivers, supply, status pins, clock, timer and watchdog."""

import select
import sys
import time

import machine
import rp2

from edgar_firmware import BUILD, LONG_US, SHORT_US, SIGNED_DIGITS, SIGNING_MS, const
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


class Board:
    def __init__(self, settings: list[int], make_drivers: "Callable[[list[int]], Drivers]") -> None:
        self.was_reset = machine.reset_cause() == machine.WDT_RESET
        self._make_drivers = make_drivers
        self._timer = machine.Timer(-1)
        self._input = select.poll()
        self._input.register(sys.stdin, select.POLLIN)
        self.wait_for_host(0)  # the first call allocates, which play must not
        self._has_slept = False
        self._connect(settings)

    def _connect(self, settings: list[int]) -> None:
        self._wiring = list(settings)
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
        self._had_usb_power = False
        self.is_on_battery = self.read_usb_power() == 0
        self._led = optional_pin(settings[schema.LED_PIN], machine.Pin.OUT)
        is_free = schema.TEST_POINT_GPIO not in self._wiring[schema.FIRST_PIN :]
        self._test_point = machine.Pin(schema.TEST_POINT_GPIO, machine.Pin.OUT) if is_free else None
        pwm_outputs.clear()
        self._pwm_clock_hz = machine.freq()
        self.sensor, self.light, self.ember, self.sound = self._make_drivers(settings)

    def _probe_for_w(self) -> bool:
        """On a W it leaves GP25 high. The radio stays off."""
        if machine.Pin(_W_SELECT_GPIO).value():  # still high after a soft reset, or new pins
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
        """Otherwise these settings need other drivers."""
        return wiring_of(settings) == wiring_of(self._wiring)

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
            needed_mv = _USB_FROM_MV - _USB_SAG_MV if self._had_usb_power else _USB_FROM_MV
            level = int(self.read_battery_mv() >= needed_mv)
        else:
            level = self._usb.value() if self._usb else -1
        if level == 1:
            self._had_usb_power = True
        return level

    def check_supply(self) -> None:
        """Update `is_on_battery`. After two kinds of change, only a reset sets USB right."""
        usb_power = self.read_usb_power()
        self.is_on_battery = usb_power == 0  # without a USB pin, USB power is assumed
        # MicroPython never learns of an unplug, and would keep the USB clock running in
        # lightsleep, which more than doubles the current.
        was_unplugged = usb_power == 0 and self._had_usb_power
        # Each lightsleep restarts the USB clock, after which the port can stay dead.
        was_plugged_after_sleep = usb_power == 1 and self._has_slept
        if was_unplugged or was_plugged_after_sleep:
            machine.reset()

    def set_led(self, on: bool) -> None:
        if self._led:
            self._led.value(on)

    def set_test_point(self, on_magnet: bool) -> None:
        if self._test_point:
            self._test_point.value(on_magnet)

    def sign(self) -> None:
        """Tell a test rig of this boot, and which build it is.

        The test point goes high, and then changes after each of 13 times: a long one, and one for
        each of the build's first 12 bits, the highest first. A long time is a 1.
        """
        if BUILD == "unstamped":  # copied by hand, so there is no build to tell
            return
        bits = bin(int("1" + BUILD[:SIGNED_DIGITS], 16))[2:]
        level = True
        self.set_test_point(level)
        began_us = time.ticks_us()
        due_us = 0
        for bit in bits:
            due_us += LONG_US if bit == "1" else SHORT_US
            time.sleep_us(due_us - time.ticks_diff(time.ticks_us(), began_us))
            level = not level
            self.set_test_point(level)
        time.sleep_us(1000 * SIGNING_MS - due_us)  # so that every build boots in the same time

    def outputs_low(self) -> None:
        self.light.set(0)
        if self.ember:
            self.ember.set(0)
        self.sound.power_down()
        for pwm in pwm_outputs:
            pwm.close()
        self.set_led(False)
        self.set_test_point(False)

    def is_button_down(self) -> bool:
        return rp2.bootsel_button() == 1

    def wait_for_host(self, wait_ms: int) -> bool:
        """Wait, but no longer than until there is input on USB. Returns whether there is."""
        for _ready in self._input.ipoll(wait_ms):
            return True
        return False

    def start_timer(self, period_ms: int, callback: "Callable[[object], None]") -> None:
        self._timer.init(mode=machine.Timer.PERIODIC, period=period_ms, callback=callback)

    def stop_timer(self) -> None:
        self._timer.deinit()

    def set_clock_for_supply(self) -> None:
        hz = BATTERY_CLOCK_HZ if self.is_on_battery else USB_CLOCK_HZ
        if machine.freq() != hz:
            machine.freq(hz)
        if self._pwm_clock_hz != hz:  # lightsleep changes the clock too
            self._pwm_clock_hz = hz
            for pwm in pwm_outputs:
                pwm.follow_clock()

    def lightsleep(self, wait_ms: int) -> None:
        """It may return early, and leaves the clock at 125 MHz."""
        self._has_slept = True
        machine.lightsleep(wait_ms)

    def start_watchdog(self) -> None:
        self._watchdog = machine.WDT(timeout=_WATCHDOG_MS)

    def feed_watchdog(self) -> None:
        self._watchdog.feed()

    def stop_watchdog(self) -> None:
        # MicroPython has no call for this; it is what the SDK's watchdog_disable() does.
        machine.mem32[_WATCHDOG_CTRL_CLEAR] = _WATCHDOG_ENABLE


# Other modules take the clock from here, since each `import time` searches the flash for 3 ms.
now_ms = time.ticks_ms
add_ms = time.ticks_add
sleep_us = time.sleep_us
_ticks_diff = time.ticks_diff


def ms_since(ticks_ms: int) -> int:
    return _ticks_diff(now_ms(), ticks_ms)


def wiring_of(settings: list[int]) -> list[int]:
    return [settings[schema.VOICE], settings[schema.LOW_RIPPLE]] + settings[schema.FIRST_PIN :]
