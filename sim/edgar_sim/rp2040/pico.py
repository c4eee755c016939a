"""A Pico on the bench: flash it, power it, drive its inputs and watch its pins, in virtual time."""

from collections.abc import Callable
from typing import NamedTuple

from rp2040py.peripherals.watchdog import TIMER

from edgar_hardware import boot_rom, flash_files, uf2
from edgar_hardware.boards import PICO, RADIO_SELECT_GPIO, USB_VSYS_V, VSYS_DIVIDER
from edgar_hardware.rp2040 import (
    ADC_CODES,
    SUPPLY_V,
    THERMOMETER_CHANNEL,
    THERMOMETER_COUNTS,
    adc_channel,
)
from edgar_sim.harness.buses import Buses
from edgar_sim.harness.pixels import Colours
from edgar_sim.harness.probe import Probe
from edgar_sim.harness.wiring import Bus
from edgar_sim.physics.sensor import counts_of
from edgar_sim.rp2040.activity import Activity, watch_activity
from edgar_sim.rp2040.chip import Chip, WatchdogState
from edgar_sim.rp2040.flash_cache import charge_misses
from edgar_sim.rp2040.i2c import attach_i2c
from edgar_sim.rp2040.outputs import Output, Outputs
from edgar_sim.rp2040.pio import Pio
from edgar_sim.rp2040.serial import Uart, attach_serial
from edgar_sim.rp2040.usb_port import UsbPort

_USB_POWER_GPIO = PICO.gpio("usb_pin") or 0
_VSYS_CHANNEL = adc_channel(PICO.gpio("battery_pin") or 0)
_VSYS_COUNTS_PER_V = ADC_CODES / SUPPLY_V / VSYS_DIVIDER
_FUNCTIONS: dict[Bus, int] = {"SPI": 1, "UART": 2, "I2C": 3}
_FLASH_SELECT = 1
_NS_PER_MS = 1e6


class Load(NamedTuple):
    """How long the core was awake."""

    awake_us: float
    longest_awake_us: float


class Pico:
    """Begins at 0 ms, with `image` copied over `flash` (or over erased flash).

    `analog` maps an ADC channel to a function from `now_ms` to 12-bit counts; others read 0.
    `on_output(t_ms, gpio, duty, hz)` hears of every change on any pin, PWM or plain.
    What DMA writes to a PWM goes to `on_stream` instead, with the same arguments.
    `on_pixels(t_ms, gpio, colours)` and `on_i2s(t_ms, sample)` hear of those; None ends I2S.
    `on_activity(t_ms, activity)` hears of lightsleep, flash writes and the buses' bytes.
    `usb_host` decides whether a computer is attached; `usb_power` only drives GP24.
    `has_radio` makes it a Pico W, whose radio stays off.
    With `flash_cache`, each miss of the flash cache costs the core time.
    """

    def __init__(
        self,
        image: bytes | None = None,
        *,
        flash: bytes | None = None,
        usb_host: bool = True,
        usb_power: bool = False,
        flash_cache: bool = False,
        has_radio: bool = False,
        powered: bool = True,
    ) -> None:
        self.console = UsbPort()
        self.analog: dict[int, Callable[[float], int]] = {}
        self.on_output: Callable[[float, int, float, float], None] = lambda *_: None
        self.on_stream = self.on_output
        self.on_pixels: Callable[[float, int, Colours], None] = lambda *_: None
        self.on_i2s: Callable[[float, float | None], None] = lambda *_: None
        self.on_activity: Callable[[float, Activity], None] = lambda *_: None
        self.buses = Buses(Probe(), self)  # takes effect at the next boot
        self.vsys_v = 3.0
        self.watchdog_resets = 0  # machine.reset() is one too
        self.watchdog_timeouts = 0  # those that the program did not ask for
        self.refusal = ""  # names what the program has used and the emulator lacks
        self._uarts: list[Uart] = []
        self._usb_host = usb_host
        self._has_radio = has_radio
        self._inputs: dict[int, bool] = {}
        self._flash_cache = flash_cache
        self._flash = bytearray(flash or uf2.ERASED * uf2.FLASH_BYTES)
        self._chip: Chip | None = None
        self._outputs: Outputs | None = None
        self._pios: list[Pio] = []
        self._is_running = False
        self._reported: dict[int, Output | None] = {}  # None after a stream
        self._boot_ns = self._now_ns = 0.0
        self._counted_ns = self._awake_ns = self._longest_ns = 0.0
        self.set_usb_power(usb_power)
        self.in_bootloader = image is not None and not boot_rom.write_uf2(self._flash, image)
        if powered:
            self.power_on()

    def run(self, ms: float) -> None:
        end_ns = self._now_ns + ms * _NS_PER_MS
        while chip := self._chip:
            self.console.service()
            self._is_running = True
            chip.run_until(end_ns - self._boot_ns)
            self._is_running = False
            self.refusal = self.refusal or chip.refusal
            if not chip.reset_by:
                break
            self._now_ns = self._boot_ns + chip.time.nanos
            self.watchdog_resets += 1
            self.watchdog_timeouts += chip.reset_by.reason == TIMER
            self.power_off()
            self._boot(chip.reset_by)
        self._now_ns = end_ns

    @property
    def now_ms(self) -> float:
        """Runs on while the power is off. Within a callback, the time of its cause."""
        if self._chip and self._is_running:
            return (self._boot_ns + self._chip.time.nanos) / _NS_PER_MS
        return self._now_ns / _NS_PER_MS

    def power_on(self) -> None:
        if not self._chip and not self.in_bootloader:
            self._boot(None)

    def power_off(self) -> None:
        """Only flash survives."""
        if self._chip:
            self._count_load(self._chip)
            self._flash = self._chip.flash
        self._chip = self._outputs = None
        self.in_bootloader = False
        self.console.detach()
        self.buses.receivers.clear()
        self._report_outputs()
        self.on_i2s(self.now_ms, None)

    def copy_uf2(self, image: bytes) -> None:
        """Plug in with BOOTSEL held and copy `image`. An incomplete one leaves the ROM waiting."""
        self.power_off()
        self.in_bootloader = not boot_rom.write_uf2(self._flash, image)
        self.power_on()

    @property
    def flash(self) -> bytes:
        return bytes(self._chip.flash if self._chip else self._flash)

    @property
    def ram(self) -> memoryview | None:
        """As a debug probe reads it; None while the chip does not run."""
        return memoryview(self._chip.rp2040.sram) if self._chip else None

    @property
    def booted_at_ms(self) -> float:
        return self._boot_ns / _NS_PER_MS

    def files(self) -> dict[str, bytes]:
        return flash_files.read_files(self.flash[flash_files.FLASH_OFFSET :])

    def set_input(self, gpio: int, level: bool) -> None:
        """Drive a pin from outside. It stays so across resets."""
        changed, self._inputs[gpio] = level != self._inputs.get(gpio), level
        if self._chip and changed:
            for pio in self._pios:  # a state machine may wait for this pin
                pio.catch_up()
            self._chip.rp2040.gpio[gpio].set_input_value(level)
            for pio in self._pios:
                pio.plan()

    def set_voltage(self, gpio: int, volts: float) -> None:
        """Hold an ADC pin at this voltage."""
        self.analog[adc_channel(gpio)] = lambda _: counts_of(volts)
        self.set_input(gpio, volts > SUPPLY_V / 2)

    def set_usb_power(self, present: bool) -> None:
        self._usb_power = present
        self.set_input(_USB_POWER_GPIO, present and not self._has_radio)

    def set_button(self, down: bool) -> None:
        """BOOTSEL shorts the flash's select line."""
        if self._chip:
            select = self._chip.rp2040.qspi[_FLASH_SELECT]
            select.set_input_value(False) if down else select.release_input()

    def unplug(self) -> None:
        """Pull the USB cable. The chip gets no disconnect event; the host just stops."""
        self._usb_host = False
        self.console.detach()
        self.set_usb_power(False)

    def start_flash_cache(self) -> None:
        """As `flash_cache`, from now on and with an empty cache. It spares a slow boot."""
        if self._chip and not self._flash_cache:
            charge_misses(self._chip.rp2040, self._chip.stall)
        self._flash_cache = True

    def output(self, gpio: int) -> Output:
        return self._outputs.of(gpio) if self._outputs else Output()

    # These four are the `Header` that simulated parts are wired to.

    def duty(self, gpio: int) -> float:
        return self.output(gpio).duty

    def hold(self, _t_ms: float, gpio: int, level: int) -> None:
        self.set_input(gpio, bool(level))

    def gpios_of(self, bus: Bus) -> list[int]:
        pins = self._chip.rp2040.gpio if self._chip else []
        return [gpio for gpio, pin in enumerate(pins) if pin.function_select == _FUNCTIONS[bus]]

    def baud(self, number: int) -> float | None:
        return self._uarts[number].baud if self._chip and self._uarts[number].enabled else None

    def is_driven(self, gpio: int) -> bool:
        """Whether the pin's output is enabled, which tells driven low from floating."""
        return self._outputs is not None and gpio in self._outputs.driven()

    @property
    def clock_hz(self) -> float:
        """What the program selected. The core and PWM follow it."""
        return self._chip.system_clock.hz if self._chip else 0.0

    @property
    def usb_pll_runs(self) -> bool:
        return self._chip is not None and self._chip.system_clock.usb_pll_runs

    def take_load(self) -> Load:
        """The core's work since the last call."""
        if self._chip:
            self._count_load(self._chip)
        load = Load(self._awake_ns / 1000, self._longest_ns / 1000)
        self._awake_ns = self._longest_ns = 0
        return load

    def _boot(self, watchdog: WatchdogState | None) -> None:
        if not boot_rom.is_bootable(self._flash) or (watchdog and watchdog.asks_for_bootloader):
            self.in_bootloader = True
            return
        self._boot_ns = self._now_ns
        self._counted_ns = 0
        self._chip = Chip(self._flash, self._convert, watchdog)
        mcu = self._chip.rp2040
        self._outputs = Outputs(
            self._chip,
            self._report_outputs,
            self._report_stream,
            lambda gpio, colours: self.on_pixels(self.now_ms, gpio, colours),
        )
        self._pios = [
            Pio(self._chip, index, lambda sample: self.on_i2s(self.now_ms, sample))
            for index in (0, 1)
        ]
        attach_i2c(self._chip, self.buses, lambda: self.now_ms)
        self._uarts = attach_serial(self._chip, self.buses, lambda: self.now_ms)
        watch_activity(mcu, lambda activity: self.on_activity(self.now_ms, activity))
        for gpio, level in self._inputs.items():
            mcu.gpio[gpio].set_input_value(level)
        if self._flash_cache:
            charge_misses(mcu, self._chip.stall)
        if self._usb_host:
            self.console.attach(mcu.usb_ctrl)

    def _convert(self, channel: int) -> int:
        if source := self.analog.get(channel):
            counts = int(source(self.now_ms))
        elif channel == _VSYS_CHANNEL:
            counts = round(self._vsys_at_pin_v() * _VSYS_COUNTS_PER_V)
        else:
            counts = THERMOMETER_COUNTS if channel == THERMOMETER_CHANNEL else 0
        return min(max(counts, 0), ADC_CODES - 1)

    def _vsys_at_pin_v(self) -> float:
        if not self._has_radio:
            return self.vsys_v
        return (USB_VSYS_V if self._usb_power else self.vsys_v) * self.output(
            RADIO_SELECT_GPIO
        ).duty

    def _report_outputs(self) -> None:
        driven = self._outputs.driven() if self._outputs else []
        for gpio in sorted({*driven, *self._reported}):
            output = self.output(gpio)
            reported = self._reported.get(gpio, Output())
            if reported is None and self._outputs and self._outputs.is_streaming(gpio):
                continue
            if output != reported and not (self._outputs and self._outputs.is_unsettled(gpio)):
                self._reported[gpio] = output
                self.on_output(self.now_ms, gpio, *output)

    def _report_stream(self, gpio: int, output: Output) -> None:
        self._reported[gpio] = None
        self.on_stream(self.now_ms, gpio, *output)

    def _count_load(self, chip: Chip) -> None:
        self._awake_ns += chip.awake_ns - self._counted_ns
        self._counted_ns = chip.awake_ns
        self._longest_ns = max(self._longest_ns, chip.take_longest_awake_ns())
