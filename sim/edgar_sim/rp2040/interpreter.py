"""Read MicroPython's heap from the chip's RAM, as a debug probe would. It costs no time.

The heap is found by what its record must hold, since its address differs from build to build.
"""

import numpy as np

from edgar_sim.rp2040.pico import Pico

_RAM_ADDRESS = 0x2000_0000
_WORDS_A_BLOCK = 4
_BLOCK_BYTES = 4 * _WORDS_A_BLOCK
_BLOCKS_A_TABLE_BYTE = 4
_FREE, _TAIL = 0, 2  # a block's two bits in the table; the others begin an object
_MARKED = 3
_KINDS = np.arange(256)[:, None] >> np.arange(0, 8, 2) & 3  # by a byte of the table
_USED_BLOCKS = (_KINDS != _FREE).sum(axis=1)
_HAS_MARK = (_KINDS == _MARKED).any(axis=1)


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

    @property
    def size_bytes(self) -> int:
        return len(self._ram[self._table]) * _BLOCKS_A_TABLE_BYTE * _BLOCK_BYTES

    def used_bytes(self) -> int:
        """With the garbage."""
        return int(_USED_BLOCKS[self._ram[self._table]].sum()) * _BLOCK_BYTES

    def is_marking(self) -> bool:
        """A collection is under way."""
        return bool(_HAS_MARK[self._ram[self._table]].any())

    def live_bytes(self) -> int:
        """What a collection would leave. It is worked out anew only after an allocation."""
        if (table := self._ram[self._table].tobytes()) != self._weighed_table:
            self._weighed_table, self._live_bytes = table, self._mark()
        return self._live_bytes

    def _mark(self) -> int:
        kinds = _KINDS[self._ram[self._table]].ravel()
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
