"""Facts about the RP2040, and about MicroPython on it, that hold on every board."""

from edgar_firmware.config.schema import FIRST_ADC_PIN

SUPPLY_V = 3.3
BOOT_CLOCK_HZ = 125_000_000
WATCHDOG_STOP = (0x4005B000, 1 << 30)  # address and value: clears ENABLE in its control register

ADC_CODES = 4096
MID_SCALE_COUNTS = ADC_CODES // 2

FULL_DUTY = 65535  # of `PWM.duty_u16`
TICKS_PERIOD = 1 << 30


def adc_channel(gpio: int) -> int:
    return gpio - FIRST_ADC_PIN


def ticks_diff(later: int, earlier: int) -> int:
    """MicroPython's `time.ticks_diff`: correct across a wrap of the clock."""
    return (later - earlier + TICKS_PERIOD // 2) % TICKS_PERIOD - TICKS_PERIOD // 2
