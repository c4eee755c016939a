"""A target's console, with the names that pyserial uses."""

import time
from collections.abc import Callable

from edgar_hardware.errors import DeviceError
from edgar_sim.harness.target import Target

_POLL_MS = 2


class Serial:
    """Waiting for him lets time pass, by `wait`. It is None where time passes by itself."""

    def __init__(self, port: str, target: Target, wait: Callable[[float], None] | None) -> None:
        self.port = port
        self._target = target
        self._wait = wait

    @property
    def in_waiting(self) -> int:
        return len(self._target.unread())

    def write(self, data: bytes) -> int:
        self._target.write(bytes(memoryview(data)))
        return len(data)

    def read(self, size: int = 1) -> bytes:
        """Up to `size` bytes. If none has come, it waits a moment, and may still give none."""
        if self._wait and not self.in_waiting:
            self._wait(_POLL_MS)
        unread = self._target.unread()
        data, unread[:size] = bytes(unread[:size]), b""
        return data

    def read_all(self) -> bytes:
        """What has come so far, without waiting."""
        return self.read(size) if (size := self.in_waiting) else b""

    def read_until(self, expected: bytes = b"\n", timeout_ms: float = 15_000) -> bytes:
        """All up to and with `expected`. Raises DeviceError if that does not come."""
        heard, waited_ms, began_s = bytearray(), 0.0, time.monotonic()
        while not heard.endswith(expected):
            if self._wait:
                waited_ms += _POLL_MS * (not self.in_waiting)
            else:
                waited_ms = (time.monotonic() - began_s) * 1000
            if waited_ms > timeout_ms:
                raise DeviceError(
                    f"{self.port}: {expected!r} did not come within {timeout_ms:g} ms; "
                    f"he last said {bytes(heard[-200:])!r}"
                )
            heard += self.read()
        return bytes(heard)
