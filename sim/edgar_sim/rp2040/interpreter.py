"""Read MicroPython's own state from the chip's RAM, as a debug probe would. It costs him nothing.

The structures are found by what they must hold, since their addresses differ from build to build.
"""

import re
from typing import NamedTuple

import numpy as np

from edgar_sim.rp2040.pico import Pico

_RAM_ADDRESS = 0x2000_0000
_WORDS_A_BLOCK = 4
_BLOCK_BYTES = 4 * _WORDS_A_BLOCK
_BLOCKS_A_TABLE_BYTE = 4
_FREE, _TAIL = 0, 2  # a block's two bits in the table; the others begin an object
# machine.Timer: its type in flash, its pool in RAM, its alarm, PERIODIC, and 64 bits of period.
_PERIODIC_TIMER = re.compile(rb"\x10...\x20(....)\x01\0\0\0(..)\0{6}", re.S)


class PeriodicTimer(NamedTuple):
    ram: memoryview
    alarm_at: int
    period_ms: float

    @classmethod
    def find(cls, ram: memoryview, near_ms: float) -> "PeriodicTimer | None":
        """Of several, the one whose period is nearest."""
        timers = [
            cls(ram, found.start(1), int.from_bytes(found[2], "little") / 1000)
            for found in _PERIODIC_TIMER.finditer(ram)
            if found.start(1) % _BLOCK_BYTES == 8
        ]
        running = [timer for timer in timers if timer.alarm() and timer.period_ms]
        return min(running, key=lambda timer: abs(timer.period_ms - near_ms), default=None)

    def alarm(self) -> int | None:
        """A number that is new at each start of the timer; None while it is stopped."""
        number = int.from_bytes(self.ram[self.alarm_at : self.alarm_at + 4], "little", signed=True)
        return number if number > 0 else None


class Heap:
    """The garbage collector's heap, from one boot to the next."""

    def __init__(self, pico: Pico, table: slice, first_word: int) -> None:
        assert pico._chip
        assert pico.ram
        self._core = pico._chip.rp2040.core
        self._ram = np.frombuffer(pico.ram, np.uint8)
        self._table = table
        self._first_word = first_word
        self._weighed_table, self._live_bytes = b"", 0

    @classmethod
    def find(cls, pico: Pico) -> "Heap | None":
        """Its record holds the table's start and length, one word more, and the blocks' bounds."""
        words = np.frombuffer(pico.ram or b"", "<u4").astype(np.int64)
        table, length, first, end = words[:-4], words[1:-3], words[3:-1], words[4:]
        fits = (end - first == length * _BLOCKS_A_TABLE_BYTE * _BLOCK_BYTES) & (length > 0)
        fits &= (table >= _RAM_ADDRESS) & (table < first) & (end <= _RAM_ADDRESS + 4 * len(words))
        if not fits.any():
            return None
        at = fits.argmax()
        start = int(table[at]) - _RAM_ADDRESS
        return cls(pico, slice(start, start + int(length[at])), int(first[at] - _RAM_ADDRESS) // 4)

    @property
    def is_at_rest(self) -> bool:
        """The core waits, so no function is holding on to passing objects."""
        return bool(self._core.waiting)

    def live_bytes(self) -> int:
        """What a collection would leave. It is worked out anew only after an allocation."""
        if (table := self._ram[self._table].tobytes()) != self._weighed_table:
            self._weighed_table, self._live_bytes = table, self._mark()
        return self._live_bytes

    def _mark(self) -> int:
        kinds = (self._ram[self._table, None] >> np.arange(0, 8, 2) & 3).ravel()
        blocks = np.arange(len(kinds))
        owners = np.maximum.accumulate(np.where(kinds == _TAIL, 0, blocks))
        words = self._ram.view("<u4").astype(np.int64)
        stack = words[(self._core.sp - _RAM_ADDRESS) // 4 :]
        pointers = np.concatenate([words[: self._table.start // 4], stack, self._core.registers])
        contents = words[self._first_word :][: _WORDS_A_BLOCK * len(kinds)].reshape(len(kinds), -1)
        live = np.zeros(len(kinds), bool)
        while len(pointers):
            block, within = np.divmod(pointers - _RAM_ADDRESS - 4 * self._first_word, _BLOCK_BYTES)
            reached = np.zeros(len(kinds), bool)
            reached[block[(within == 0) & (block >= 0) & (block < len(kinds))]] = True
            reached = reached[owners] & (kinds != _FREE) & ~live
            live |= reached
            pointers = contents[reached].ravel()
        return int(live.sum()) * _BLOCK_BYTES
