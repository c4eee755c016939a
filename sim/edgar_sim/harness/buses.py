"""The user's parts, as the model and the emulated chip both reach them."""

from collections.abc import Callable, Collection, Sequence
from typing import Any, Protocol

from edgar_firmware.config.schema import HIGHEST_PIN
from edgar_hardware.errors import InputError, prefix_errors, quoted
from edgar_sim.harness.probe import Probe
from edgar_sim.harness.wiring import Bus, check_gpio, line_of, wrong_baud, wrong_pin
from edgar_sim.parts import I2CPart, SPIPart, UARTPart

Part = I2CPart | SPIPart | UARTPart

_PLACES = {
    I2CPart: ("address", range(0x80), "a 7-bit address"),
    SPIPart: ("select_pin", range(HIGHEST_PIN + 1), f"a GPIO from 0 to {HIGHEST_PIN}"),
    UARTPart: ("number", range(2), "0 or 1"),
}


def checked_parts(given: object) -> tuple[Part, ...]:
    """A class stands for a fresh part."""
    if not isinstance(given, list | tuple):
        raise InputError(f"parts: {quoted(given)} is no list; write parts=[...]")
    parts = [
        each() if isinstance(each, type) and issubclass(each, Part) else each for each in given
    ]
    taken: dict[tuple[str, int], str] = {}
    for part in parts:
        kind = next((kind for kind in _PLACES if isinstance(part, kind)), None)
        if kind is None:
            raise InputError(f"parts: {quoted(part)} is no I2CPart, SPIPart or UARTPart")
        name, (key, possible, remedy) = type(part).__name__, _PLACES[kind]
        with prefix_errors(f"parts: {name}"):
            _check_wiring(part)
        place: Any = getattr(part, key, ...)
        if place is None and kind is I2CPart:
            continue
        if place not in possible:
            raise InputError(f"parts: set the {key} of {name} to {remedy}")
        if (key, place) in taken:
            raise InputError(f"parts: {taken[key, place]} and {name} have one {key}; change one")
        taken[key, place] = name
    return tuple(parts)


def _check_wiring(part: Part) -> None:
    if part.pins is not None:
        if not isinstance(part.pins, tuple | list | set | frozenset | range):
            raise InputError(f"pins: {quoted(part.pins)} is no list; write as in pins = (4, 5)")
        for gpio in part.pins:
            check_gpio(gpio)
    if not isinstance(part, UARTPart):
        return
    if part.baud is not None and not (type(part.baud) is int and part.baud > 0):
        raise InputError(f"baud: {quoted(part.baud)} is no baud rate; write as in baud = 9600")
    own_lines = {(part.number, "TX"), (part.number, "RX")}
    if part.pins and own_lines.isdisjoint(line_of("UART", gpio) for gpio in part.pins):
        raise InputError(f"none of its pins is TX or RX of UART{part.number}; correct its number")


class Header(Protocol):
    """The Pico's pins, to which the parts are wired."""

    def duty(self, gpio: int, /) -> float: ...

    def hold(self, t_ms: float, gpio: int, level: int, /) -> None: ...

    def gpios_of(self, bus: Bus, /) -> Collection[int]:
        """Those that the firmware has given to either bus of this kind."""

    def baud(self, number: int, /) -> float | None:
        """None while this UART is closed."""


class Buses:
    """A part's exception must not reach the firmware, so it is kept until `pass_on_error`."""

    def __init__(self, probe: Probe, header: Header, parts: Sequence[Part] = ()) -> None:
        self.now_ms = 0.0
        self.field_at: Callable[[float], tuple[float, float, float]] = lambda _: (0, 0, 0)
        self.sensor: object = None  # the first part that has looked at the field
        self.on_sensor_read: Callable[[float | None], None] = lambda _: None  # None: in vain
        # By UART, from when the firmware has opened it. It takes the time and the bytes.
        self.receivers: dict[int, Callable[[float, bytes], None]] = {}
        self.i2c_parts = [part for part in parts if isinstance(part, I2CPart)]
        self.spi_parts = {part.select_pin: part for part in parts if isinstance(part, SPIPart)}
        self._uart_parts = {part.number: part for part in parts if isinstance(part, UARTPart)}
        self._probe = probe
        self._header = header
        self._miswiring: tuple[float, str] | None = None  # the first: when, and how
        self._error: BaseException | None = None
        for part in parts:
            part._buses = self  # noqa: SLF001 - hidden from the part's author only

    def pass_on_error(self, now_ms: float) -> None:
        """Call it whenever time has passed."""
        self.now_ms = now_ms
        if self._miswiring:
            raise self._probe.crashed(*self._miswiring)
        if error := self._error:
            self._error = None
            raise error from None

    def pin(self, gpio: int) -> float:
        return self._header.duty(check_gpio(gpio))

    def set_pin(self, gpio: int, level: int) -> None:
        if level not in (0, 1):
            raise InputError(f"set_pin: {quoted(level)} is no level; use 0 or 1")
        self._header.hold(self.now_ms, check_gpio(gpio), int(level))

    def has_i2c_part(self, gpios: Collection[int], address: int) -> bool:
        """Whether a scan on these two pins finds a part."""
        return any(
            part.address == address and (not part.pins or set(gpios) <= set(part.pins))
            for part in self.i2c_parts
        )

    def i2c_part(self, t_ms: float, number: int, address: int) -> I2CPart | None:
        for part in self.i2c_parts:
            if part.address == address:
                self._check_pins(t_ms, part, "I2C", number, ("SDA", "SCL"))
                return part
        if isinstance(self.sensor, I2CPart) and self.sensor.address is None:
            self.on_sensor_read(None)
        return None

    def i2c_write(self, t_ms: float, part: I2CPart, data: bytes) -> None:
        self._call(t_ms, part.write, data)

    def i2c_read(self, t_ms: float, part: I2CPart, count: int) -> bytes:
        return self._ask(t_ms, part, part.read, count, count, b"\xff")

    def spi_exchange(
        self, t_ms: float, number: int, is_low: Callable[[int], bool], data: bytes
    ) -> bytes:
        """With no part selected, the pad's pull-down gives zeros. Of two, a low bit wins."""
        answers = []
        for part in (part for gpio, part in self.spi_parts.items() if is_low(gpio)):
            answers.append(self._ask(t_ms, part, part.exchange, data, len(data), b"\0"))
            # A display needs no MISO, and a thermometer no MOSI.
            needs = {"SCK": True, "MOSI": data.strip(b"\0\xff"), "MISO": any(answers[-1])}
            self._check_pins(t_ms, part, "SPI", number, [line for line in needs if needs[line]])
        answer = answers.pop() if answers else bytes(len(data))
        for other in answers:
            answer = bytes(a & b for a, b in zip(answer, other, strict=True))
        return answer

    def spi_deselect(self, t_ms: float, gpio: int) -> None:
        self._call(t_ms, self.spi_parts[gpio].deselect)

    def uart_write(self, t_ms: float, number: int, data: bytes, arrives_ms: float) -> None:
        self._probe.sent(t_ms, f"UART{number}", data)
        if part := self._uart_parts.get(number):
            self._check_uart(t_ms, part, "TX")
            self._call(arrives_ms, part.receive, data)
        elif (part := self._uart_parts.get(1 - number)) and not self._header.baud(part.number):
            self._check_pins(t_ms, part, "UART", number, ["TX"])  # it was meant for this part

    def send(self, number: int, data: bytes) -> None:
        data = bytes(memoryview(data))
        if receiver := self.receivers.get(number):
            self._check_uart(self.now_ms, self._uart_parts[number], "RX")
            receiver(self.now_ms, data)

    def _check_uart(self, t_ms: float, part: UARTPart, line: str) -> None:
        if baud := self._header.baud(part.number):
            self._check_pins(t_ms, part, "UART", part.number, [line])
            if part.baud:
                self._note(t_ms, part, wrong_baud(part.baud, baud))

    def _check_pins(
        self, t_ms: float, part: Part, bus: Bus, number: int, lines: Sequence[str]
    ) -> None:
        if part.pins:
            given = self._header.gpios_of(bus)
            self._note(t_ms, part, wrong_pin(part.pins, bus, number, lines, given))

    def _note(self, t_ms: float, part: Part, wrong: str) -> None:
        if wrong and not self._miswiring:
            message = f"the part {type(part).__name__} {wrong}; correct the one that is wrong"
            self._miswiring = t_ms, message

    def _call(self, t_ms: float, method: Callable[..., object], *arguments: object) -> object:
        self.now_ms = t_ms
        if not self._error:
            try:
                return method(*arguments)
            except BaseException as error:  # pytest.fail() is no Exception
                error.add_note(f"Raised in a simulated part at {t_ms:.1f} ms.")
                self._error = error
        return b""

    def _ask(
        self, t_ms: float, part: Part, method: Any, given: object, count: int, idle: bytes
    ) -> bytes:
        answer = self._call(t_ms, method, given)
        if part is self.sensor:
            self.on_sensor_read(t_ms)
        if not isinstance(answer, bytes | bytearray | memoryview):
            self._error = TypeError(f"{method.__qualname__} returned {quoted(answer)}, not bytes")
            answer = b""
        return bytes(answer)[:count].ljust(count, idle)
