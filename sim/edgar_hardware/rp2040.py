"""Facts about the RP2040, and about MicroPython on it, that hold on every board."""

from edgar_firmware.config.schema import FIRST_ADC_PIN

SUPPLY_V = 3.3
BOOT_CLOCK_HZ = 125_000_000
WATCHDOG_STOP = (0x4005B000, 1 << 30)  # address and value: clears ENABLE in its control register

ADC_CODES = 4096
MID_SCALE_COUNTS = ADC_CODES // 2
THERMOMETER_CHANNEL = 4
THERMOMETER_COUNTS = round(0.706 / SUPPLY_V * ADC_CODES)  # at 27 °C, by the data sheet

FULL_DUTY = 65535  # of `PWM.duty_u16`
TICKS_PERIOD = 1 << 30
_HALF_PERIOD = TICKS_PERIOD // 2

PWM_BASE = 0x4005_0000
PWM_SLICES = 8
PWM_SLICE_BYTES = 20
PWM_CONTROL, PWM_DIVIDER, PWM_COMPARE, PWM_TOP = 0, 4, 12, 16  # within a slice
DMA_TIMERS = range(0x5000_0420, 0x5000_0430, 4)
# What can pace a DMA channel.
DREQ_PWM_WRAPS = range(24, 32)
DREQ_TIMERS = range(0x3B, 0x3F)


def dma_timer_cycles(register: int) -> float:
    """Between two requests of a timer that runs at X/Y of the core's clock; 0 if it stands."""
    x, y = divmod(register & 0xFFFF_FFFF, 1 << 16)
    return max(y / x, 1) if x and y else 0


def adc_channel(gpio: int) -> int:
    return gpio - FIRST_ADC_PIN


def ticks_diff(later: int, earlier: int) -> int:
    """MicroPython's `time.ticks_diff`: correct across a wrap of the clock."""
    return (later - earlier + _HALF_PERIOD) % TICKS_PERIOD - _HALF_PERIOD
