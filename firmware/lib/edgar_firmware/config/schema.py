"""Every setting, with its default and its rules. Values travel as a list in the order of KEYS.

To add one, add a line below: the store, the protocol and `edgar settings` all follow. Give
it a meaning for that command to show; those of these settings are on the host, to spare the heap.
"""

NO_PIN = -1
FIRST_ADC_PIN = 26
HIGHEST_PIN = 29
REGULATOR_PIN = 23  # on a Pico, high takes the regulator out of its power-saving mode

# key, default, lowest, highest, whether NO_PIN is allowed, meaning
SCHEMA: list[tuple[str, int, int, int, bool, str]] = []


def _number(key: str, default: int, lowest: int, highest: int, meaning: str = "") -> int:
    """Returns the setting's index in a list of values."""
    SCHEMA.append((key, default, lowest, highest, False, meaning))
    return len(SCHEMA) - 1


def _pin(
    key: str, gpio: int, meaning: str = "", analog: bool = False, optional: bool = False
) -> int:
    SCHEMA.append((key, gpio, FIRST_ADC_PIN if analog else 0, HIGHEST_PIN, optional, meaning))
    return len(SCHEMA) - 1


VOLUME = _number("volume", 80, 0, 100)
BRIGHTNESS = _number("brightness", 100, 1, 100)
ZERO_COUNTS = _number("zero_counts", 2048, 0, 4095)
ON_COUNTS = _number("on_counts", 298, 2, 4095)  # 8 mT on a DRV5055A2
OFF_COUNTS = _number("off_counts", 223, 1, 4094)  # 6 mT
IDLE_S = _number("idle_s", 600, 2, 86400)
VARIANT = _number("variant", 0, 0, 255)  # which sensor and plates; the host names it
LOW_RIPPLE = _number("low_ripple", 0, 0, 1)
LEARN = _number("learn", 0, 0, 1)
VOICE = _number("voice", 0, 0, 1)  # the host says beeps and clips

FIRST_PIN = len(SCHEMA)  # all that follow are pins; the defaults are the reference build's
SENSOR_PIN = _pin("sensor_pin", 26, analog=True)
SENSOR_POWER_PIN = _pin("sensor_power_pin", 22, optional=True)
FLAME_PIN = _pin("flame_pin", 16)
SOUND_PIN = _pin("sound_pin", 18)
# A Pico has these three wired on the board itself.
BATTERY_PIN = _pin("battery_pin", 29, analog=True, optional=True)
USB_PIN = _pin("usb_pin", 24, optional=True)
LED_PIN = _pin("led_pin", 25, optional=True)
# For parts that the reference build does without.
AMPLIFIER_PIN = _pin("amplifier_pin", NO_PIN, optional=True)
EMBER_PIN = _pin("ember_pin", NO_PIN, optional=True)

# High while he is on a magnet, for a test rig or a scope. A pin setting may take it over.
TEST_POINT_GPIO = 21

STEEL_VARIANT = 3
COUNTS = (ZERO_COUNTS, ON_COUNTS, OFF_COUNTS)  # storing one of them sets `learn` to 0

KEYS = [row[0] for row in SCHEMA]
DEFAULTS = [row[1] for row in SCHEMA]


def pwm_slice(gpio: int) -> int:
    return (gpio >> 1) & 7


def broken_rule(values: list[int], index: int) -> bytes:
    """The code of the rule that the setting at `index` breaks; empty if it breaks none."""
    value = values[index]
    row = SCHEMA[index]
    if value == NO_PIN and row[4]:
        return b""
    if not row[2] <= value <= row[3]:
        return b"out_of_range"
    if index == OFF_COUNTS and value >= values[ON_COUNTS]:
        return b"not_below_on"
    if index >= FIRST_PIN and value == REGULATOR_PIN and values[LOW_RIPPLE]:
        return b"pin_taken"
    for earlier in range(FIRST_PIN, index):
        if values[earlier] == value:
            return b"pin_taken"
    if index == SOUND_PIN and pwm_slice(value) == pwm_slice(values[FLAME_PIN]):
        return b"shared_slice"
    if index == EMBER_PIN and pwm_slice(value) == pwm_slice(values[SOUND_PIN]):
        return b"shared_slice"
    if index == EMBER_PIN and value % 16 == values[FLAME_PIN] % 16:
        return b"shared_channel"
    return b""


def first_broken(values: list[int]) -> int:
    """The index of the first setting that breaks a rule, or -1."""
    for index in range(len(values)):
        if broken_rule(values, index):
            return index
    return -1
