"""The commands that carry samples in and out."""

import gc
import time
from array import array

from edgar_firmware import const
from edgar_firmware.console import SAMPLE_BASE, SAMPLES_PER_LINE
from edgar_firmware.play import SAMPLE_MS

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Callable

    from edgar_firmware.board import Board
    from edgar_firmware.console.injection import Injection
    from edgar_firmware.console.lines import Reply, Request
    from edgar_firmware.control import Control
    from edgar_firmware.play.dragon import Dragon
    from edgar_firmware.sampler import Sampler

HOST_GONE_MS = 1500

_LAST_SLOT = const(1023)  # a power of two less one, so it is a mask too
_COUNT_MASK = const(0xFFFFFFF)


class SampleQueue:
    """A ring buffer with one writer and one reader; either may interrupt the other.

    The samples lie after `tail`, up to and with `head`. The console moves many at a time through
    these attributes, since a call for each would be too slow.
    """

    def __init__(self) -> None:
        self.slots = array("H", bytes(2 * (_LAST_SLOT + 1)))
        self.mask = _LAST_SLOT
        self.clear()

    def clear(self) -> None:
        self.missed = 0  # puts that found it full, takes that found it empty
        self.head = 0
        self.tail = 0

    def length(self) -> int:
        return (self.head - self.tail) & _LAST_SLOT

    def room(self) -> int:
        return _LAST_SLOT - self.length()

    def put(self, counts: int) -> None:
        head = (self.head + 1) & _LAST_SLOT
        if head == self.tail:
            self.missed = (self.missed + 1) & _COUNT_MASK
        else:
            self.slots[head] = counts
            self.head = head

    def take(self) -> int:
        """Pop the oldest sample. If the queue is empty, repeat the last one."""
        tail = self.tail
        if tail == self.head:
            self.missed = (self.missed + 1) & _COUNT_MASK
        else:
            self.tail = tail = (tail + 1) & _LAST_SLOT
        return self.slots[tail]


class Stopwatch:
    """Times samples that come in lockstep. It keeps the worst, with the events' time of each."""

    def __init__(self, sampler: "Sampler") -> None:
        self._sampler = sampler
        self.clear()

    def clear(self) -> None:
        self.gap_us = self.gap_at_ms = self.flame_us = self.flame_at_ms = self._began_us = 0
        self._flame_duty = 0
        self.pause()

    def pause(self) -> None:
        """The time until the next sample is no gap."""
        self._starts = -1

    def tick(self, at_ms: int) -> None:
        """Call it at the beginning of each period, with the time of the last sample."""
        now_us = time.ticks_us()
        gap_us = time.ticks_diff(now_us, self._began_us)
        if gap_us > self.gap_us and self._starts == self._sampler.starts:
            self.gap_us = gap_us
            self.gap_at_ms = at_ms
        self._began_us = now_us
        self._starts = self._sampler.starts

    def flame_was_set(self, duty: int, at_ms: int) -> None:
        if duty and not self._flame_duty and self._starts >= 0:
            lag_us = time.ticks_diff(time.ticks_us(), self._began_us)
            if lag_us > self.flame_us:
                self.flame_us = lag_us
                self.flame_at_ms = at_ms
        self._flame_duty = duty


class StreamCommands:
    def __init__(
        self,
        control: "Control",
        injection: "Injection",
        board: "Board",
        dragon: "Dragon",
        sampler: "Sampler",
        request: "Request",
        reply: "Reply",
        read_settings: "Callable[[], list[int] | None]",
    ) -> None:
        self._control = control
        self._injection = injection
        self._board = board
        self._sampler = sampler
        self._request = request
        self._reply = reply
        self._read_settings = read_settings
        self._dragon = dragon
        self.stopwatch = injection.stopwatch
        self._injected = SampleQueue()
        self._recorded = SampleQueue()
        self._in_lockstep = self._recording = False
        self._lockstep_samples = 0
        # Bound now, since binding a method allocates.
        self.event_clock_ms = self._lockstep_ms
        self._read_for_host = self._next_sample
        self._renew()

    def release_if_abandoned(self) -> None:
        silent_ms = time.ticks_diff(time.ticks_ms(), self._last_heard)
        if self._sampler.read_for_host and silent_ms > HOST_GONE_MS:
            self.release()

    def inject(self) -> None:
        if settings := self._read_settings():
            self._injection.begin(settings)
            self._sampler.read_for_host = self._read_for_host
            self._injected.clear()
            self._in_lockstep = False
            self.stopwatch.clear()
            self._renew()
            self._report_queue()

    def feed(self) -> None:
        if not self._expect(self._control.injecting, b"not_injecting"):
            return
        request = self._request
        request.rest()
        size = request.end - request.start
        if size // 2 > self._injected.room():
            self._reply.refuse(b"no_room")
        elif size % 2 or not _unpack(request, self._injected):
            self._reply.refuse(b"bad_samples")
        else:
            self._report_queue()

    def lockstep(self) -> None:
        """Wait for each injected sample, and stamp events with the samples' time from now."""
        if self._expect_parked():
            self._in_lockstep = True
            self._lockstep_samples = 0
            self._dragon.event_clock_ms = self.event_clock_ms

    def start(self) -> None:
        if self._expect_parked():
            self._control.restart()

    def timing(self) -> None:
        if self._expect(self._control.injecting, b"not_injecting"):
            stopwatch, reply = self.stopwatch, self._reply
            reply.field("gap_us", stopwatch.gap_us)
            reply.field("gap_at_ms", stopwatch.gap_at_ms)
            reply.field("flame_us", stopwatch.flame_us)
            reply.field("flame_at_ms", stopwatch.flame_at_ms)

    def heap(self) -> None:
        """Only in lockstep, where time can stand still for the collection."""
        if self._expect(self._control.injecting and self._in_lockstep, b"not_in_lockstep"):
            self.stopwatch.pause()
            gc.collect()
            self._reply.field("bytes", gc.mem_alloc())
            self._reply.field("starts", self._sampler.starts)

    def record(self) -> None:
        self._recorded.clear()
        self._recording = True
        self._sampler.read_for_host = self._read_for_host
        self._renew()

    def samples(self) -> None:
        if not self._expect(self._recording, b"not_recording"):
            return
        self._reply.field("dropped", self._recorded.missed)
        self._reply.text(" ")
        _pack(self._recorded, self._reply)

    def release(self) -> None:
        self._recording = False
        if self._control.injecting:
            self._injection.end()
        self._sampler.read_for_host = None

    def _next_sample(self) -> int:
        """The next sample's counts while injecting or recording, or -1 to skip this period."""
        if not self._control.injecting:
            counts = self._board.sensor.read()
        else:
            if self._in_lockstep:
                self.stopwatch.tick(self._lockstep_samples * SAMPLE_MS)
                if self._injected.head == self._injected.tail:
                    self.stopwatch.pause()
                    return -1
            self._lockstep_samples = (self._lockstep_samples + 1) & _COUNT_MASK
            counts = self._injected.take()
        if self._recording:
            self._recorded.put(counts)
        return counts

    def _lockstep_ms(self) -> int:
        return self._lockstep_samples * SAMPLE_MS

    def _renew(self) -> None:
        self._last_heard = time.ticks_ms()

    def _expect_parked(self) -> bool:
        return self._expect(self._control.injecting and not self._sampler.running, b"not_parked")

    def _expect(self, condition: bool, code: bytes) -> bool:
        if condition:
            self._renew()
        else:
            self._reply.refuse(code)
        return condition

    def _report_queue(self) -> None:
        queue = self._injected
        queued = queue.length()  # once: a sample may be taken between the two fields
        self._reply.field("queued", queued)
        self._reply.field("room", queue.mask - queued)
        self._reply.field("starved", queue.missed)


def _unpack(request: "Request", queue: SampleQueue) -> bool:
    """Queue the current word's samples: all of them, or none if a character is wrong."""
    slots, mask, head = queue.slots, queue.mask, queue.head
    line, base = request.line, SAMPLE_BASE
    for at in range(request.start, request.end, 2):
        high = line[at] - base
        low = line[at + 1] - base
        if (high | low) >> 6:
            return False
        head = (head + 1) & mask
        slots[head] = high << 6 | low
    queue.head = head
    return True


def _pack(queue: SampleQueue, reply: "Reply") -> None:
    slots, mask, tail = queue.slots, queue.mask, queue.tail
    line, base = reply.line, SAMPLE_BASE
    end = reply.length + 2 * min(queue.length(), SAMPLES_PER_LINE)
    for at in range(reply.length, end, 2):
        tail = (tail + 1) & mask
        line[at] = base + (slots[tail] >> 6)
        line[at + 1] = base + (slots[tail] & 63)
    reply.length = end
    queue.tail = tail
