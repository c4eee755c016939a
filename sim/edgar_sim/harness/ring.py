"""Read the firmware's event ring from memory, as a debug probe would.

The layout is fixed, since a fork keeps its own events.py: two words of MARKER, the number of slots,
the number of events written, and then all slots' ticks, codes and values.
"""

import re
import struct
from collections.abc import Callable, Iterator, Mapping, Sequence

from edgar_firmware.events import MARKER
from edgar_hardware.errors import DeviceError

# The number of slots tells the ring from MARKER's own tuple, which lies in the heap too.
_HEAD = re.compile(re.escape(struct.pack("<2I", *MARKER)) + b"..\0\0", re.S)
_COUNT_MASK = 0xFFFFFFF
_IMPLAUSIBLE_BACKLOG = 1 << 20


class RingReader:
    """It keeps its own place, so the console's events stay unread."""

    def __init__(
        self, written: Callable[[], int], ticks_ms: Sequence[int], codes: Sequence[int]
    ) -> None:
        self._written, self._ticks_ms, self._codes = written, ticks_ms, codes
        self._read = 0

    @classmethod
    def find(cls, ram: memoryview) -> "RingReader | None":
        if not (head := _HEAD.search(ram)):
            return None
        words = ram[head.start() : len(ram) - (len(ram) - head.start()) % 4].cast("I")
        return cls(lambda: words[3], words[4 : 4 + words[2]], words[4 + words[2] :])

    @property
    def is_stale(self) -> bool:
        """A soft reset brings a new ring, whose count has gone back to 0."""
        return self._waiting() > _IMPLAUSIBLE_BACKLOG

    def new_events(self, names: Mapping[int, str]) -> Iterator[tuple[int, str]]:
        """The ticks_ms and name of each unread event."""
        slots = len(self._ticks_ms)
        while waiting := self._waiting():
            if waiting >= slots:
                raise DeviceError("the firmware logged more events at once than its ring holds")
            slot = self._read % slots
            self._read += 1
            if name := names.get(self._codes[slot]):
                yield self._ticks_ms[slot], name

    def _waiting(self) -> int:
        return (self._written() - self._read) & _COUNT_MASK
