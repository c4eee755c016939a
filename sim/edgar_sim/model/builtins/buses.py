"""`machine.I2C`, `SPI` and `UART`, which reach the user's parts. Only the UART takes time."""

import errno
from collections import deque
from collections.abc import Iterable
from typing import Any, ClassVar

from edgar_sim.harness.wiring import Bus, line_of
from edgar_sim.model.builtins import Missing, os_error, refuse
from edgar_sim.model.builtins.pins import Pads, gpio_of

_BITS_A_BYTE = 10


def _fill(buffer: Any, data: bytes) -> None:
    memoryview(buffer).cast("B")[: len(data)] = data


def _bytes_of(data: Any) -> bytes:
    return data.encode() if isinstance(data, str) else bytes(memoryview(data))


class _Bus(Missing):
    _pads: ClassVar[Pads]
    _kind: ClassVar[Bus]
    _default_gpios: ClassVar[tuple[dict[str, int], dict[str, int]]]  # by the bus's number

    def _open(self, number: int) -> bool:
        """Returns whether it is the first time. Later it is set up only if arguments are given."""
        if number not in (0, 1):
            raise ValueError(f"{self._kind}({number}) doesn't exist")
        self._number = number
        self._buses = self._pads.circuit.buses
        is_first = (self._kind, number) not in self._pads.bus_lines
        defaults = dict(self._default_gpios[number])
        self._lines = self._pads.bus_lines.setdefault((self._kind, number), defaults)
        return is_first

    def _take_pins(self, **pins: object) -> None:
        """From whatever has driven them. For None, a line has the pin that it had."""
        for line, pin in pins.items():
            if pin is not None:
                if line_of(self._kind, gpio_of(pin)) != (self._number, line):
                    raise ValueError(f"bad {line} pin")
                self._lines[line] = gpio_of(pin)
        for gpio in self._lines.values():
            self._pads.release(gpio)
            self._pads.circuit.bus_by_gpio[gpio] = self._kind


class I2C(_Bus):
    _kind = "I2C"
    _default_gpios = {"SDA": 4, "SCL": 5}, {"SDA": 6, "SCL": 7}
    _lacks = "init readinto start stop write"

    def __init__(
        self,
        id: int = 0,
        freq: int | None = None,
        *,
        scl: object = None,
        sda: object = None,
        timeout: int | None = None,
    ) -> None:
        if self._open(id) or (freq, scl, sda, timeout) != (None,) * 4:
            self._take_pins(SCL=scl, SDA=sda)

    def scan(self) -> list[int]:
        gpios = self._lines.values()
        return [each for each in range(0x08, 0x78) if self._buses.has_i2c_part(gpios, each)]

    def writeto(self, address: int, data: Any, _stop: bool = True, /) -> int:
        now_ms = self._pads.core.exact_ms
        if not (data := _bytes_of(data)):  # the chip does this as it scans
            if not self._buses.has_i2c_part(self._lines.values(), address):
                raise os_error(errno.ENODEV)
        elif part := self._buses.i2c_part(now_ms, self._number, address):
            self._buses.i2c_write(now_ms, part, data)
        else:
            raise os_error(errno.EIO)
        return len(data)

    def writevto(self, address: int, pieces: Iterable[Any], _stop: bool = True, /) -> int:
        return self.writeto(address, b"".join(map(_bytes_of, pieces)))

    def writeto_mem(self, address: int, register: int, data: Any, /, *, addrsize: int = 8) -> None:
        self.writeto(address, self._register(register, addrsize) + _bytes_of(data))

    def readfrom(self, address: int, count: int, _stop: bool = True, /) -> bytes:
        now_ms = self._pads.core.exact_ms
        if not (part := self._buses.i2c_part(now_ms, self._number, address)):
            raise os_error(errno.EIO)
        return self._buses.i2c_read(now_ms, part, count)

    def readfrom_into(self, address: int, buffer: Any, _stop: bool = True, /) -> None:
        _fill(buffer, self.readfrom(address, memoryview(buffer).nbytes))

    def readfrom_mem(self, address: int, register: int, count: int, *, addrsize: int = 8) -> bytes:
        self.writeto(address, self._register(register, addrsize))
        return self.readfrom(address, count)

    def readfrom_mem_into(
        self, address: int, register: int, buffer: Any, /, *, addrsize: int = 8
    ) -> None:
        self.writeto(address, self._register(register, addrsize))
        self.readfrom_into(address, buffer)

    def _register(self, register: int, bits: int) -> bytes:
        if bits not in (8, 16, 24, 32):
            raise ValueError("invalid addrsize")
        return (register & (1 << bits) - 1).to_bytes(bits // 8)


class SPI(_Bus):
    MSB, LSB = 1, 0
    _kind = "SPI"
    _default_gpios = {"SCK": 18, "MOSI": 19, "MISO": 16}, {"SCK": 10, "MOSI": 11, "MISO": 8}

    def __init__(
        self,
        id: int = 0,
        *settings: int,
        sck: object = None,
        mosi: object = None,
        miso: object = ...,
        **named: int,
    ) -> None:
        is_first = self._open(id)
        self.init(*settings, **named)
        if miso is None:
            self._lines.pop("MISO", None)
        if is_first or settings or named or (sck, mosi, miso) != (None, None, ...):
            self._take_pins(SCK=sck, MOSI=mosi, MISO=None if miso is ... else miso)

    def init(
        self,
        baudrate: int = 1_000_000,
        *,
        polarity: int = 0,
        phase: int = 0,
        bits: int = 8,
        firstbit: int = MSB,
    ) -> None:
        if bits != 8 or firstbit != self.MSB:
            refuse("SPI with other than 8 bits, the highest first")

    def deinit(self) -> None:
        pass

    def write(self, data: Any, /) -> None:
        self._exchange(_bytes_of(data))

    def read(self, count: int, filler: int = 0, /) -> bytes:
        return self._exchange(bytes([filler & 0xFF]) * count)

    def readinto(self, buffer: Any, filler: int = 0, /) -> None:
        _fill(buffer, self.read(memoryview(buffer).nbytes, filler))

    def write_readinto(self, data: Any, buffer: Any, /) -> None:
        if len(data := _bytes_of(data)) != memoryview(buffer).nbytes:
            raise ValueError("buffers must be the same length")
        _fill(buffer, self._exchange(data))

    def _exchange(self, data: bytes) -> bytes:
        duty = self._pads.circuit.duty
        return data and self._buses.spi_exchange(
            self._pads.core.exact_ms, self._number, lambda gpio: not duty(gpio), data
        )


class UART(_Bus):
    """As on the chip, there is one object for each UART."""

    INV_TX, INV_RX, CTS, RTS = 1, 2, 1, 2
    _lacks = "irq sendbreak IRQ_RXIDLE IRQ_TXIDLE IRQ_BREAK"
    _kind = "UART"
    _default_gpios = {"TX": 0, "RX": 1}, {"TX": 4, "RX": 5}
    _baud = 115_200
    _timeout_ms = _timeout_char_ms = 0
    _sent_by_ms = 0.0

    def __new__(cls, number: int = 0, /, *_: object, **__: object) -> Any:
        return cls._pads.uarts.setdefault(number, super().__new__(cls))

    def __init__(self, number: int = 0, /, *settings: Any, **named: Any) -> None:
        self._open(number)
        if settings or named or number not in self._buses.receivers:
            self.init(*settings, **named)

    def init(
        self,
        baudrate: int = 0,
        *_frame: object,
        tx: object = None,
        rx: object = None,
        timeout: int | None = None,
        timeout_char: int = 0,
        rxbuf: int = 256,
        **_others: object,
    ) -> None:
        self._take_pins(TX=tx, RX=rx)
        self._baud = self._pads.circuit.bauds[self._number] = baudrate or self._baud
        self._byte_ms = _BITS_A_BYTE * 1000 / self._baud
        self._timeout_ms = self._timeout_ms if timeout is None else timeout
        self._timeout_char_ms = max(timeout_char, int(1.3 * self._byte_ms) + 1)
        self._room = max(rxbuf, 32) + 32  # its buffer, and the hardware's
        self._coming: deque[tuple[float, int]] = deque()  # when each byte arrives
        self._received = bytearray()
        self._buses.receivers[self._number] = self._receive

    def deinit(self) -> None:
        self._buses.receivers.pop(self._number, None)
        self._pads.circuit.bauds.pop(self._number, None)

    def write(self, data: Any, /) -> int:
        data, now_ms = _bytes_of(data), self._pads.core.exact_ms
        self._sent_by_ms = max(self._sent_by_ms, now_ms) + len(data) * self._byte_ms
        self._buses.uart_write(self._pads.core.now_ms, self._number, data, self._sent_by_ms)
        return len(data)

    def txdone(self) -> bool:
        return self._pads.core.exact_ms >= self._sent_by_ms

    def flush(self) -> None:
        while not self.txdone():
            self._pads.core.wait(1)

    def any(self) -> int:
        while self._coming and self._coming[0][0] <= self._pads.core.exact_ms:
            self._received.append(self._coming.popleft()[1])
        del self._received[self._room :]
        return len(self._received)

    def read(self, count: int = -1, /) -> bytes | None:
        return self._read(count, None)

    def readline(self) -> bytes | None:
        return self._read(-1, b"\n")

    def readinto(self, buffer: Any, count: int | None = None, /) -> int | None:
        room = memoryview(buffer).nbytes
        data = self._read(room if count is None else min(count, room), None)
        _fill(buffer, data or b"")
        return len(data) if data else None

    def _read(self, count: int, end: bytes | None) -> bytes | None:
        data = bytearray()
        while len(data) != count and not (end and data.endswith(end)):
            for _ in range(self._timeout_char_ms if data else self._timeout_ms):
                if self.any():
                    break
                self._pads.core.wait(1)
            if not self.any():
                break
            data.append(self._received.pop(0))
        return bytes(data) if data or not count else None

    def _receive(self, t_ms: float, data: bytes) -> None:
        self.any()
        t_ms = max(t_ms, self._coming[-1][0]) if self._coming else t_ms
        self._coming += ((t_ms + at * self._byte_ms, byte) for at, byte in enumerate(data, 1))
