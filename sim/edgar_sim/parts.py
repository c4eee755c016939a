"""Simulated parts on I2C, SPI and UART. Subclass one, and give a dragon `parts=[...]`."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection
from typing import Protocol

from edgar_hardware.errors import InputError

__all__ = ["I2CPart", "SPIPart", "UARTPart"]


class _Buses(Protocol):
    """What a part needs of the dragon that it is attached to."""

    now_ms: float
    sensor: object
    field_at: Callable[[float], tuple[float, float, float]]

    def send(self, number: int, data: bytes) -> None: ...

    def pin(self, gpio: int) -> float: ...

    def set_pin(self, gpio: int, level: int) -> None: ...


class _Part:
    # The GPIOs that it is wired to, if it cares. A firmware that uses others fails the test.
    pins: Collection[int] | None = None
    _buses: _Buses | None = None  # so that a part's own __init__ need not call ours

    @property
    def now_ms(self) -> float:
        return self._attached().now_ms

    @property
    def field_mt(self) -> tuple[float, float, float]:
        """At the sensor now, without noise: to the right, up the board, and along his axis."""
        buses = self._attached()
        buses.sensor = buses.sensor or self
        return buses.field_at(buses.now_ms)

    def pin(self, gpio: int) -> float:
        """The duty that the firmware drives this GPIO with now. A steady pin is 0 or 1."""
        return self._attached().pin(gpio)

    def set_pin(self, gpio: int, level: int) -> None:
        """Hold one of the firmware's inputs at 0 or 1, as a part's busy or interrupt line does."""
        self._attached().set_pin(gpio, level)

    def _attached(self) -> _Buses:
        if self._buses is None:
            raise InputError(f"{type(self).__name__} is on no dragon yet; give it to parts=[...]")
        return self._buses


class I2CPart(_Part, ABC):
    """It answers on both buses. While `address` is None it is unplugged."""

    address: int | None

    @abstractmethod
    def write(self, data: bytes) -> None:
        """All bytes of one transfer. `readfrom_mem` is a write of the register, then a read."""

    @abstractmethod
    def read(self, count: int) -> bytes:
        """Bytes that it leaves out read as 0xFF."""


class SPIPart(_Part, ABC):
    """It listens on both buses while `select_pin` is low."""

    select_pin: int

    @abstractmethod
    def exchange(self, data: bytes) -> bytes:
        """All bytes of one call in the firmware. Those that the answer leaves out read as 0."""

    def deselect(self) -> None:
        """`select_pin` has gone high, which ends a command."""


class UARTPart(_Part, ABC):
    number: int = 0
    baud: int | None = None  # if it is given, a firmware that uses another fails the test

    @abstractmethod
    def receive(self, data: bytes) -> None:
        """What the firmware has written. As on any UART, a message may come in pieces."""

    def send(self, data: bytes) -> None:
        """It arrives at the firmware's baud rate."""
        self._attached().send(self.number, data)
