"""`machine.I2C`, `SPI` and `UART`, which reach the user's parts. Only the UART takes time."""

import errno
from collections import deque
from collections.abc import Iterable
from typing import Any, ClassVar

from edgar_sim.model.builtins import Missing, os_error, refuse
from edgar_sim.model.builtins.pins import Pads, gpio_of

_BITS_A_BYTE = 10


def _fill(buffer: Any, data: bytes) -> None:
    memoryview(buffer).cast("B")[: len(data)] = data


def _bytes_of(data: Any) -> bytes:
    return data.encode() if isinstance(data, str) else bytes(memoryview(data))


class _Bus(Missing):
    _pads: ClassVar[Pads]

    def _open(self, number: int) -> None:
        if number not in (0, 1):
            raise ValueError(f"{type(self).__name__}({number}) doesn't exist")
        self._number = number
        self._buses = self._pads.circuit.buses

    def _take(self, line: str, pin: object, default: int | None, fitting: Iterable[int]) -> None:
        """A bus takes its pins from whatever has driven them."""
        gpio = default if pin is None else gpio_of(pin)
        if gpio is not None:
            if gpio not in fitting:
                raise ValueError(f"bad {line} pin")
            self._pads.release(gpio)


class I2C(_Bus):
    _lacks = "init readinto start stop write"

    def __init__(
        self,
        id: int = 0,
        freq: int = 400_000,
        *,
        scl: object = None,
        sda: object = None,
        timeout: int = 0,
    ) -> None:
        self._open(id)
        is_first = id not in self._pads.open_i2c  # later, the pins that it had are the default
        self._take("SCL", scl, 5 + 2 * id if is_first else None, range(2 * id + 1, 30, 4))
        self._take("SDA", sda, 4 + 2 * id if is_first else None, range(2 * id, 30, 4))
        self._pads.open_i2c.add(id)

    def scan(self) -> list[int]:
        return [address for address in range(0x08, 0x78) if self._buses.i2c_part(address)]

    def writeto(self, address: int, data: Any, _stop: bool = True, /) -> int:
        data = _bytes_of(data)
        if not (part := self._buses.i2c_part(address)):
            raise os_error(errno.EIO if data else errno.ENODEV)
        if data:
            self._buses.i2c_write(self._pads.core.exact_ms, part, data)
        return len(data)

    def writevto(self, address: int, pieces: Iterable[Any], _stop: bool = True, /) -> int:
        return self.writeto(address, b"".join(map(_bytes_of, pieces)))

    def writeto_mem(self, address: int, register: int, data: Any, /, *, addrsize: int = 8) -> None:
        self.writeto(address, self._register(register, addrsize) + _bytes_of(data))

    def readfrom(self, address: int, count: int, _stop: bool = True, /) -> bytes:
        if not (part := self._buses.i2c_part(address)):
            raise os_error(errno.EIO)
        return self._buses.i2c_read(self._pads.core.exact_ms, part, count)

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

    def __init__(
        self,
        id: int = 0,
        *settings: int,
        sck: object = None,
        mosi: object = None,
        miso: object = None,
        **named: int,
    ) -> None:
        self._open(id)
        self.init(*settings, **named)
        defaults = (18, 19, 16) if id == 0 else (10, 11, 8)
        lines = {"SCK": sck, "MOSI": mosi, "MISO": miso}
        for (line, pin), default in zip(lines.items(), defaults, strict=True):
            fitting = [gpio for gpio in range(default % 4, 30, 4) if gpio >> 3 & 1 == id]
            self._take(line, pin, default, fitting)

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
        outputs = self._pads.circuit.outputs
        return data and self._buses.spi_exchange(
            self._pads.core.exact_ms, lambda gpio: not outputs.duty_and_hz(gpio)[0], data
        )


class UART(_Bus):
    """As on the chip, there is one object for each UART."""

    INV_TX, INV_RX, CTS, RTS = 1, 2, 1, 2
    _lacks = "irq sendbreak IRQ_RXIDLE IRQ_TXIDLE IRQ_BREAK"
    _byte_ms = _BITS_A_BYTE * 1000 / 115_200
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
        for line, pin, first in (("TX", tx, 0), ("RX", rx, 1)):
            fitting = [gpio for gpio in range(first, 30, 4) if gpio + 4 >> 3 & 1 == self._number]
            self._take(line, pin, None, fitting)
        self._byte_ms = _BITS_A_BYTE * 1000 / baudrate if baudrate else self._byte_ms
        self._timeout_ms = self._timeout_ms if timeout is None else timeout
        self._timeout_char_ms = max(timeout_char, int(1.3 * self._byte_ms) + 1)
        self._room = max(rxbuf, 32) + 32  # its buffer, and the hardware's
        self._coming: deque[tuple[float, int]] = deque()  # when each byte arrives
        self._received = bytearray()
        self._buses.receivers[self._number] = self._receive

    def deinit(self) -> None:
        self._buses.receivers.pop(self._number, None)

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
