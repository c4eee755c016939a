"""rp2040py has no second core. This notices a program that starts it."""

from collections import deque
from collections.abc import Callable

from rp2040py import sio
from rp2040py.rp2040 import RP2040

from edgar_sim.rp2040.registers import watch

_POWER_STATE_MACHINE = 0x4001_0000  # through which the second core is reset
_HAS_ROOM = 2


class SioWithFifo(sio.RPSIO):
    """It answers as the second core's boot ROM would, so that earlier prints can still leave."""

    def __init__(self, mcu: RP2040, on_start: Callable[[], None]) -> None:
        super().__init__(mcu)
        self._on_start = on_start
        self._answers: deque[int] = deque(maxlen=1)
        watch(mcu, _POWER_STATE_MACHINE, lambda: self._answers.append(0))

    def read_uint32(self, offset: int) -> int | float:
        if offset == sio.FIFO_ST:
            return _HAS_ROOM | len(self._answers)
        if offset == sio.FIFO_RD:
            return self._answers.pop() if self._answers else 0
        return super().read_uint32(offset)

    def write_uint32(self, offset: int, value: int) -> None:
        if offset == sio.FIFO_WR:
            self._answers.append(value)
            self._on_start()
        else:
            super().write_uint32(offset, value)
