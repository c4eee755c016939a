"""One small driver for each part.

A driver is made from the settings, and made anew when a pin setting changes. The rest of the
firmware calls only the methods of `Sensor`, `Light` and `Sound`.
"""

import time

import machine

from edgar_firmware import const
from edgar_firmware.config import schema
from edgar_firmware.tunes import NOTE_MS, TUNES

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from typing import Protocol

    class Sensor(Protocol):
        def read(self) -> int:
            """The field as 12-bit counts, with no field near 2048. The timer calls it: be quick."""

        def power_up(self) -> None:
            """Returns when readings are valid."""

        def power_down(self) -> None: ...

    class Light(Protocol):
        def set(self, duty: int) -> None:
            """From 0, dark, to 65535."""

        def duty(self) -> int:
            """As read back from the hardware."""

    class Sound(Protocol):
        def play(self, name: str) -> int:
            """Begin this sound. Returns the ms until `step` is due, or 0 if there is none."""

        def step(self) -> int:
            """Go on. Returns the ms until the next step, or 0 when the sound is over."""

        def refill(self) -> bool:
            """Read ahead a little; each turn of the loop calls it. False if there was no need."""

        def stop(self) -> None: ...

        def set_volume(self, percent: int) -> None: ...

        def power_up(self) -> int:
            """Returns the ms until a sound could be heard."""

        def power_down(self) -> None: ...

        def has_amplifier(self) -> bool: ...

        def has_clips(self) -> bool: ...

        def hz(self) -> int:
            """As read back from the hardware, like `duty`."""

        def duty(self) -> int: ...

    Drivers = tuple[Sensor, Light, Light | None, Sound]

SENSOR_SETTLE_MS = 1
AMPLIFIER_WAKE_MS = 50  # estimated: such parts stay muted for a while after a shutdown
_FLAME_HZ = const(2000)  # a new duty waits for the end of a period
_FIRST_TONE_HZ = const(1400)  # any will do: a slice needs one before it takes a duty

pwm_outputs: "list[Pwm]" = []  # the board retunes them, and turns them off


def optional_pin(gpio: int, mode: int) -> "machine.Pin | None":
    return None if gpio == schema.NO_PIN else machine.Pin(gpio, mode)


class Pwm:
    """Use it in place of `machine.PWM`, whose frequency falls with the clock on battery."""

    def __init__(self, gpio: int, hz: int) -> None:
        self.gpio: int = gpio
        self.wanted_hz: int = hz
        for other in pwm_outputs:
            shared = schema.pwm_slice(other.gpio) == schema.pwm_slice(gpio)
            if shared and (other.wanted_hz != hz or other.gpio % 2 == gpio % 2):
                raise ValueError(f"GP{gpio} shares a PWM slice with GP{other.gpio}; move it")
        pwm = machine.PWM(machine.Pin(gpio))
        self.freq = pwm.freq
        self.duty_u16 = pwm.duty_u16
        self.freq(hz)
        self.duty_u16(0)
        pwm_outputs.append(self)

    def follow_clock(self) -> None:
        self.freq(self.wanted_hz)

    def close(self) -> None:
        self.duty_u16(0)  # not deinit(), which can freeze a pin high


class HallSensor:
    """A linear Hall sensor on an ADC pin."""

    def __init__(self, settings: list[int]) -> None:
        # ADC(Pin(n)), because ADC(channel) leaves the pad's pull-down on.
        self._adc = machine.ADC(machine.Pin(settings[schema.SENSOR_PIN]))
        self._gate = optional_pin(settings[schema.SENSOR_POWER_PIN], machine.Pin.OUT)
        regulator_gpio = schema.REGULATOR_PIN if settings[schema.LOW_RIPPLE] else schema.NO_PIN
        self._regulator = optional_pin(regulator_gpio, machine.Pin.OUT)
        self.power_up()

    def read(self) -> int:
        return self._adc.read_u16() >> 4

    def power_up(self) -> None:
        if self._gate:
            self._gate.value(0)
        if self._regulator:
            self._regulator.value(1)
        time.sleep_us(SENSOR_SETTLE_MS * 1000)

    def power_down(self) -> None:
        if self._gate:
            self._gate.value(1)
        if self._regulator:
            self._regulator.value(0)


class Led:
    def __init__(self, settings: list[int], pin: int = schema.FLAME_PIN) -> None:
        """`pin` is the setting that holds the GPIO's number."""
        self._pwm = Pwm(settings[pin], _FLAME_HZ)

    def set(self, duty: int) -> None:
        self._pwm.duty_u16(duty)

    def duty(self) -> int:
        return self._pwm.duty_u16()


class Piezo:
    """Plays each sound as its tune, on a piezo or through an amplifier."""

    def __init__(self, settings: list[int], pwm: "Pwm | None" = None) -> None:
        self._amplifier = optional_pin(settings[schema.AMPLIFIER_PIN], machine.Pin.OUT)
        self._pwm = pwm or Pwm(settings[schema.SOUND_PIN], _FIRST_TONE_HZ)
        self._volume_duty = 0
        self._tune: tuple[int, ...] = ()
        self._notes_played = 0

    def set_volume(self, percent: int) -> None:
        # A piezo is loudest at half duty; the square makes the steps sound even.
        self._volume_duty = percent * (percent + 9) * 3
        if self._amplifier:
            self._volume_duty //= 4  # a full square wave would be too loud for a toy

    def play(self, name: str) -> int:
        self._tune = TUNES.get(name, ())
        self._notes_played = 0
        return self.step()

    def step(self) -> int:
        if self._notes_played == len(self._tune):
            self.set(0, 0)
            return 0
        self.set(self._tune[self._notes_played], self._volume_duty)
        self._notes_played += 1
        return NOTE_MS

    def refill(self) -> bool:
        return False

    def stop(self) -> None:
        self.set(0, 0)

    def set(self, hz: int, duty: int) -> None:
        """A tone, or silence for 0 Hz. The duty is the volume, up to 32768."""
        if hz:
            self._pwm.freq(hz)
            self._pwm.wanted_hz = hz
        self._pwm.duty_u16(duty if hz else 0)

    def power_up(self) -> int:
        if not self._amplifier:
            return 0
        self._amplifier.value(1)
        return AMPLIFIER_WAKE_MS

    def power_down(self) -> None:
        if self._amplifier:
            self._amplifier.value(0)
        self.set(0, 0)

    def has_amplifier(self) -> bool:
        return self._amplifier is not None

    def has_clips(self) -> bool:
        return False

    def hz(self) -> int:
        return self._pwm.freq()

    def duty(self) -> int:
        return self._pwm.duty_u16()
