"""`machine.Pin` and `ADC`."""

from typing import Any, ClassVar, Protocol

from edgar_firmware.config.schema import FIRST_ADC_PIN, HIGHEST_PIN, pwm_slice
from edgar_hardware.rp2040 import (
    BOOT_CLOCK_HZ,
    PWM_BASE,
    PWM_COMPARE,
    PWM_SLICE_BYTES,
    PWM_SLICES,
    THERMOMETER_CHANNEL,
    THERMOMETER_COUNTS,
    adc_channel,
)
from edgar_sim.harness.pixels import Colours
from edgar_sim.model.builtins import module, refuse
from edgar_sim.model.builtins.slices import Slice
from edgar_sim.model.circuit import Circuit
from edgar_sim.model.core import Callback, Core

_MOST_READS_PER_MS = 40  # estimated, for the tightest loop that adds readings up
_CPU_NAMES = {f"GPIO{gpio}": gpio for gpio in range(HIGHEST_PIN + 1)}
# GP23, GP24 and GP29 are wired on the board itself, and have no such name.
_BOARD_NAMES = {f"GP{gpio}": gpio for gpio in (*range(23), 25, 26, 27, 28)} | {"LED": 25}


class Background(Protocol):
    """Hardware that runs beside the core, and is computed in batches."""

    def catch_up(self) -> None: ...

    def skip(self, duration_ms: float) -> None:
        """Its clock has stood still."""


class Pads:
    """What the pins of one boot share."""

    def __init__(self, core: Core, circuit: Circuit) -> None:
        self.core = core
        self.circuit = circuit
        self.clock_hz = BOOT_CLOCK_HZ
        self.pin_by_gpio: dict[int, Pin] = {}
        self.slices = [Slice(self) for _ in range(PWM_SLICES)]
        self.pwm_gpios: set[int] = set()
        self.bus_lines: dict[tuple[str, int], dict[str, int]] = {}  # each open bus's GPIOs
        self.uarts: dict[int, object] = {}
        self.running: set[Background] = set()
        circuit.on_hold = self._hold

    def drive(self, gpio: int, duty: float, hz: float = 0.0) -> None:
        if self.core.alive:
            self.circuit.drive(gpio, duty, hz, self.core.now_ms)

    def show_pixels(self, gpio: int, colours: Colours) -> None:
        if self.core.alive:
            self.circuit.pixels(gpio, colours, self.core.now_ms)

    def release(self, gpio: int) -> None:
        """Neither its Pin nor its PWM drives it any longer."""
        if gpio in self.pin_by_gpio:
            self.pin_by_gpio[gpio]._mode = Pin.IN
        self.leave_pwm(gpio)
        self.drive(gpio, 0.0)

    def leave_pwm(self, gpio: int) -> None:
        if gpio in self.pwm_gpios:
            self.catch_up()
            self.pwm_gpios.remove(gpio)
            del self.slices[pwm_slice(gpio)].gpios[gpio & 1]

    def catch_up(self) -> None:
        if self.running:
            for each in list(self.running):
                each.catch_up()

    def slice_compared_at(self, address: int) -> Slice | None:
        index, offset = divmod(address - PWM_BASE, PWM_SLICE_BYTES)
        return (
            self.slices[index] if 0 <= index < PWM_SLICES and offset & ~3 == PWM_COMPARE else None
        )

    def feed_slices(self, addresses: set[int]) -> None:
        """DMA still writes to these. A slice that it has left keeps its last duty."""
        fed = [self.slice_compared_at(address) for address in addresses]
        for each in self.slices:
            if each.is_fed and each not in fed:
                each.is_fed = False
                if each.is_running:
                    each.refresh()

    def _hold(self, t_ms: float, gpio: int, level: int) -> None:
        def change(_timer: object = None) -> None:
            self.circuit.inputs[gpio] = level
            if gpio in self.pin_by_gpio:
                self.pin_by_gpio[gpio]._detect_edge()

        # A part on a UART is called at once, with the time at which the last byte will arrive.
        if self.core.ended_by is None and t_ms - self.core.exact_ms >= 1:
            self.core.start_timer(change, t_ms - self.core.now_ms, False, change)
        else:
            change()


def gpio_of(pin: object) -> int:
    """A pin may be given as a Pin, a number or a name."""
    if isinstance(pin, Pin):
        return pin._gpio
    if isinstance(pin, str):
        if pin not in (names := _BOARD_NAMES | _CPU_NAMES):
            raise ValueError(f'unknown named pin "{pin}"')
        pin = names[pin]
    if not isinstance(pin, int) or not 0 <= pin <= HIGHEST_PIN:
        raise ValueError("invalid pin")
    return pin


class _PinsByName:
    """`Pin.board.GP15` and `Pin.cpu.GPIO15`."""

    def __init__(self, names: dict[str, int]) -> None:
        self._names = names

    def __get__(self, _instance: object, pin_class: type) -> object:
        return module("pins", **{name: pin_class(gpio) for name, gpio in self._names.items()})


class Pin:
    """As on the chip, there is one object for each GPIO."""

    board, cpu = _PinsByName(_BOARD_NAMES), _PinsByName(_CPU_NAMES)
    IN, OUT, OPEN_DRAIN, ALT = range(4)
    PULL_UP, PULL_DOWN = 1, 2
    IRQ_FALLING, IRQ_RISING = 4, 8
    _pads: ClassVar[Pads]

    # After a reset.
    _gpio = 0
    _mode = IN
    _pull: int | None = PULL_DOWN
    _latch = _last_level = _trigger = _flags = 0
    _handler: Callback | None = None

    def __new__(cls, pin: object, /, *_: object, **__: object) -> Any:
        made = super().__new__(cls)
        made._gpio = gpio_of(pin)
        return cls._pads.pin_by_gpio.setdefault(made._gpio, made)

    def __init__(self, _pin: object, /, *settings: Any, **named: Any) -> None:
        if settings or named:
            self.init(*settings, **named)

    def init(
        self,
        mode: int | None = None,
        pull: int | None = None,
        *,
        value: object = None,
        alt: int | None = None,
    ) -> None:
        if mode not in (None, self.IN, self.OUT, self.OPEN_DRAIN) or alt is not None:
            refuse("a pin's alternate functions")
        self._pull = pull
        if pull == self.PULL_UP:
            self._pads.circuit.probe.pulled_up_pins.add(self._gpio)
        if mode is not None:
            self._mode = mode
            self._pads.leave_pwm(self._gpio)
            self._pads.circuit.bus_by_gpio.pop(self._gpio, None)
        if mode == self.OUT:
            self._pads.circuit.probe.pin_is_driven(self._gpio)
        if mode == self.OPEN_DRAIN or (mode == self.OUT and value is not None):
            self._latch = int(value is None or bool(value))
        self.value(self._latch)

    def value(self, level: object = ..., /) -> int | None:
        if level is ...:
            self._pads.core.has_read_a_pin = True
            return self._level()
        self._latch = 1 if level else 0
        if self._gpio not in self._pads.pwm_gpios:
            self._pads.drive(self._gpio, 1.0 if level and self._mode == self.OUT else 0.0)
        if self._handler:
            self._detect_edge()
            self._pads.core.run_scheduled()
        return None

    def on(self) -> None:
        self.value(1)

    def off(self) -> None:
        self.value(0)

    def toggle(self) -> None:
        self.value(not self._latch)

    __call__, high, low = value, on, off

    def irq(self, *settings: Any, **named: Any) -> object:
        if settings or named:
            self._set_irq(*settings, **named)
        return module("irq", flags=lambda: self._flags, trigger=lambda: self._trigger)

    def __repr__(self) -> str:
        mode = ("IN", "OUT", "OPEN_DRAIN")[self._mode]
        pull = {self.PULL_UP: ", pull=PULL_UP", self.PULL_DOWN: ", pull=PULL_DOWN"}
        return f"Pin(GPIO{self._gpio}, mode={mode}{pull.get(self._pull or 0, '')})"

    def _set_irq(
        self,
        handler: Callback | None = None,
        trigger: int = IRQ_FALLING | IRQ_RISING,
        hard: bool = False,
    ) -> None:
        self._handler, self._trigger, self._flags = handler, trigger, 0
        self._last_level = self._level()

    def _level(self) -> int:
        if self._mode == self.OUT or (self._mode == self.OPEN_DRAIN and not self._latch):
            return self._latch
        return self._pads.circuit.level(self._gpio, int(self._pull == self.PULL_UP))

    def _detect_edge(self) -> None:
        level, before = self._level(), self._last_level
        self._last_level = level
        edge = self.IRQ_RISING if level else self.IRQ_FALLING
        if level != before and self._handler and self._trigger & edge:
            self._flags = edge
            self._pads.core.schedule(self._handler, self)


class ADC:
    CORE_TEMP = THERMOMETER_CHANNEL
    _pads: ClassVar[Pads]

    def __init__(self, source: object, /) -> None:
        self._core = self._pads.core
        self._circuit = circuit = self._pads.circuit
        if isinstance(source, int) and 0 <= source <= self.CORE_TEMP:
            gpio = FIRST_ADC_PIN + source
            if gpio == circuit.pins["battery_pin"]:
                refuse(
                    f"the pull-down that ADC({adc_channel(gpio)}) leaves on the battery's divider "
                    f"(ADC(Pin({gpio})) turns it off)"
                )
        elif (gpio := gpio_of(source)) < FIRST_ADC_PIN:
            raise ValueError("Pin doesn't have ADC capabilities")
        self._gpio = gpio
        self._is_sensor = gpio == circuit.pins["sensor_pin"]
        self._read_ms, self._reads_in_this_ms = -1, 0
        self._is_battery = gpio == circuit.pins["battery_pin"]

    def read_u16(self) -> int:
        circuit = self._circuit
        now_ms = self._core.now_ms
        if self._is_sensor:
            self._reads_in_this_ms = self._reads_in_this_ms + 1 if now_ms == self._read_ms else 1
            if self._reads_in_this_ms > _MOST_READS_PER_MS:
                self._core.wait(1)
                now_ms, self._reads_in_this_ms = self._core.now_ms, 1
            self._read_ms = now_ms
            circuit.gauge.reading(now_ms)
            counts = circuit.signal[now_ms - circuit.signal_from_ms]
            circuit.probe.adc_was_read = self._core.has_read_a_pin = True
            if circuit.glitch_counts is not None:
                counts, circuit.glitch_counts = circuit.glitch_counts, None
        elif self._is_battery:
            counts = circuit.vsys_counts
        elif self._gpio <= HIGHEST_PIN:
            counts = circuit.held_counts.get(self._gpio, 0)
        else:
            counts = THERMOMETER_COUNTS
        return counts << 4 | counts >> 8
