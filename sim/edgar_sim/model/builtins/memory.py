"""Addresses for the firmware's buffers, so that DMA can reach them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from edgar_sim.model.builtins import refuse

_RAM = 0x2000_0010
_BLOCK_BYTES = 16  # of MicroPython's heap: no buffer can count on a better alignment
_MOST_BUFFERS = 256  # the oldest are forgotten

Bytes = NDArray[np.uint8]


class Memory:
    def __init__(self) -> None:
        self._buffers: dict[int, tuple[int, Bytes]] = {}  # address and content, by id
        self._free = _RAM

    def address_of(self, buffer: Any, /) -> int:
        whole: Any = memoryview(buffer).obj
        if not (known := self._buffers.pop(id(whole), None)):
            known = self._free, np.frombuffer(whole, np.uint8)
            self._free += (len(known[1]) // _BLOCK_BYTES + 2) * _BLOCK_BYTES
        address, content = self._buffers[id(whole)] = known
        if len(self._buffers) > _MOST_BUFFERS:
            del self._buffers[next(iter(self._buffers))]
        if buffer is whole:
            return address
        return address + np.frombuffer(buffer, np.uint8).ctypes.data - content.ctypes.data

    def gather(self, addresses: NDArray[np.int64], size: int) -> Bytes:
        """A row of `size` bytes for each address."""
        content, offsets = self._find(addresses, size)
        return content[offsets]

    def scatter(self, addresses: NDArray[np.int64], rows: Bytes) -> None:
        content, offsets = self._find(addresses, rows.shape[1])
        content[offsets] = rows

    def _find(self, addresses: NDArray[np.int64], size: int) -> tuple[Bytes, NDArray[np.int64]]:
        lowest, end = int(addresses.min()), int(addresses.max()) + size
        for address, content in reversed(self._buffers.values()):
            if address <= lowest <= address + len(content):
                if end > address + len(content):
                    raise MemoryError(f"DMA ran past the end of a buffer of {len(content)} bytes")
                return content, (addresses - address)[:, None] + np.arange(size)
        refuse(f"DMA at {lowest:#x}, which is no buffer or PWM compare register")
