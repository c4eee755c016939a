"""The parts around the modelled chip. They outlast a reset and a power cut."""

from collections.abc import Callable, Sequence

from edgar_hardware.boards import RADIO_SELECT_GPIO, USB_VSYS_V
from edgar_hardware.variants import variant_of
from edgar_sim.harness import energy
from edgar_sim.harness.buses import Buses
from edgar_sim.harness.gauge import Gauge
from edgar_sim.harness.outputs import Outputs
from edgar_sim.harness.pixels import Colours
from edgar_sim.harness.probe import Probe
from edgar_sim.harness.target import GOOD_BATTERY_V, Conditions
from edgar_sim.harness.wiring import Bus
from edgar_sim.physics.field import Floats
from edgar_sim.physics.sensor import Counts, vsys_counts


class Circuit:
    """Wired as the settings at the start say."""

    def __init__(self, probe: Probe, conditions: Conditions) -> None:
        self.probe = probe
        self.outputs = Outputs(probe, conditions.outputs)
        self.buses = Buses(probe, self, conditions.parts)
        # Code takes no time here, so only a wait can miss a deadline, and no figure is reported.
        self.gauge = Gauge(probe, conditions, measures=False)
        self.buses.on_sensor_read = self.gauge.part_was_read
        self._flame_gpio = conditions.outputs["flame"]
        self.pins = conditions.all_settings
        self.inputs: dict[int, int] = {}  # the levels that a test holds pins at
        self.held_counts: dict[int, int] = {}  # likewise, as the ADC reads them
        # While the chip runs it takes each change of an input, and tells its interrupts.
        self.on_hold: Callable[[float, int, int], None] | None = None
        self.bus_by_gpio: dict[int, Bus] = {}
        self.bauds: dict[int, float] = {}  # of the open UARTs
        self._sensor_mw = energy.sensor_mw(variant_of(self.pins).sensor)
        self.meter = energy.Meter()
        self.usb_power = conditions.usb_power
        self.usb_mounted = False  # MicroPython has seen a computer since the last reset
        self.battery_counts = vsys_counts(GOOD_BATTERY_V)
        self.warning_led = self.button_down = False
        self.has_radio = conditions.board.has_radio
        self.signal: Sequence[int] = ()
        self.signal_from_ms = 0
        self.glitch_counts: int | None = None  # in place of the next reading

    @property
    def vsys_counts(self) -> int:
        """What the battery pin reads."""
        if not self.has_radio:
            return self.battery_counts
        counts = vsys_counts(USB_VSYS_V) if self.usb_power else self.battery_counts
        return counts if self.probe.pin_duties.get(RADIO_SELECT_GPIO) else 0

    def present(self, counts: Counts, from_ms: int) -> None:
        self.usb_mounted |= self.usb_power
        self.signal = counts.data
        self.signal_from_ms = from_ms

    def reset_pins(self, now_ms: int) -> None:
        """After a reset every pad is pulled down."""
        self.usb_mounted = False
        for gpio in range(30):
            self.drive(gpio, 0.0, 0.0, now_ms)
        self.outputs.i2s_stops(now_ms)
        self._close_buses()
        self.meter.set_load("sensor", self._sensor_mw, now_ms)
        if self.pins["amplifier_pin"] is not None:
            self.meter.set_load("amplifier", energy.AMPLIFIER_OFF_MW, now_ms)

    def power_off(self, now_ms: int) -> None:
        self.outputs.power_cut(now_ms)
        self._close_buses()
        self.on_hold = None
        self.meter.power_off(now_ms)
        self.warning_led = False

    # These four are the `Header` that simulated parts are wired to.

    def duty(self, gpio: int) -> float:
        return self.outputs.duty_and_hz(gpio)[0]

    def hold(self, t_ms: float, gpio: int, level: int) -> None:
        if self.on_hold:
            self.on_hold(t_ms, gpio, level)
        else:
            self.inputs[gpio] = level

    def gpios_of(self, bus: Bus) -> list[int]:
        return [gpio for gpio, its_bus in self.bus_by_gpio.items() if its_bus == bus]

    def baud(self, number: int) -> float | None:
        return self.bauds.get(number)

    def level(self, gpio: int, if_open: int) -> int:
        """What the circuit holds an input at."""
        if gpio == self.pins["sound_pin"]:
            if_open = 0  # as before an amplifier, and as on the emulated chip
        senses_usb = gpio == self.pins["usb_pin"] and not self.has_radio
        return self.inputs.get(gpio, int(self.usb_power) if senses_usb else if_open)

    def drive(self, gpio: int, duty: float, hz: float, now_ms: int) -> None:
        if not self.outputs.drive(now_ms, gpio, duty, hz):
            return
        if gpio == self._flame_gpio:
            self.meter.set_load("flame", energy.FLAME_MW * duty, now_ms)
        elif gpio == self.pins["ember_pin"]:
            self.meter.set_load("ember", energy.FLAME_MW * duty, now_ms)
        elif gpio == self.pins["amplifier_pin"]:
            power_mw = energy.AMPLIFIER_ON_MW if duty else energy.AMPLIFIER_OFF_MW
            self.meter.set_load("amplifier", power_mw, now_ms)
        elif gpio == self.pins["sound_pin"] and self.pins["amplifier_pin"] is not None:
            tone_duty = duty if self.probe.sound_hz else 0
            self.meter.set_load("speaker", energy.speaker_mw(tone_duty * (1 - tone_duty)), now_ms)
        elif gpio == self.pins["sound_pin"]:
            self.meter.set_load("piezo", energy.PIEZO_MW_PER_HZ * self.probe.sound_hz, now_ms)
        elif gpio == self.pins["led_pin"] and not (self.has_radio and gpio == RADIO_SELECT_GPIO):
            self.warning_led = duty > 0
            self.meter.set_load("led", energy.WARNING_LED_MW * duty, now_ms)
        elif duty and gpio in self.buses.spi_parts:
            self.buses.spi_deselect(now_ms, gpio)

    def pixels(self, gpio: int, colours: Colours, now_ms: int) -> None:
        self.outputs.pixels(now_ms, gpio, colours)
        self.meter.set_load("flame", energy.FLAME_MW * self.probe.flame_duty, now_ms)

    def stream(self, gpio: int, times_ms: Floats, duties: Floats, hz: float) -> None:
        """A few milliseconds of what DMA writes, so that their mean is no sound."""
        self.outputs.stream(gpio, times_ms.tolist(), duties.tolist(), hz)
        if gpio == self.pins["sound_pin"] and self.pins["amplifier_pin"] is not None:
            self.meter.add(energy.speaker_mw(float(duties.var())), times_ms[-1] - times_ms[0])

    def _close_buses(self) -> None:
        self.buses.receivers.clear()
        self.bus_by_gpio.clear()
        self.bauds.clear()
