"""Time-stamp every edge on the inputs, and keep it until the host asks."""

from array import array
from time import ticks_us

from edgar_rig.spec import EDGE_SLOTS, EDGES_A_REPLY, TIME_MASK_US

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Generator

_COUNT_MASK = 0xFFFFFFF


def now_us() -> int:
    return ticks_us() & TIME_MASK_US


class Recorder:
    """Interrupts write, and the main loop reads."""

    def __init__(self) -> None:
        self._edges = array("I", bytes(4 * EDGE_SLOTS))
        self.written = array("I", [0])
        self._read = 0

    def clear(self) -> None:
        self._read = self.written[0]

    def handler(self, source: int) -> "Callable[[Callable[[], int]], None]":
        """Call it with a pin, or anything else that returns the level when called."""
        loop = self._record(source << 1)
        next(loop)
        return loop.send

    def waiting(self) -> int:
        return (self.written[0] - self._read) & _COUNT_MASK

    def take(self) -> "bytes | None":
        """The oldest edges; None if some have been overwritten."""
        first = self._read % EDGE_SLOTS
        count = min(self.waiting(), EDGES_A_REPLY, EDGE_SLOTS - first)
        taken = bytes(memoryview(self._edges)[first : first + count])
        if self.waiting() > EDGE_SLOTS:  # asked after the copy, which edges may interrupt
            return None
        self._read = (self._read + count) & _COUNT_MASK
        return taken

    def _record(self, source_bits: int) -> "Generator[None, Callable[[], int], None]":
        """A generator, since resuming one is quicker than a call, and locals than attributes."""
        edges, written, clock = self._edges, self.written, ticks_us
        time_mask, slot_mask, count_mask = TIME_MASK_US, EDGE_SLOTS - 1, _COUNT_MASK
        while True:
            level = (yield)()
            count = written[0]
            edges[count & slot_mask] = (clock() & time_mask) << 4 | source_bits | level
            written[0] = (count + 1) & count_mask
