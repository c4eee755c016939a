"""Take each sample in a timer callback, which interrupts whatever the main loop does.

The rule: the main loop may read the dragon at any time, but changes him only inside
`with sampler:`, or after `stop`. A sample that falls due inside the `with` is taken at its end.
"""

import micropython

from edgar_firmware import const
from edgar_firmware.play import SAMPLE_MS

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Callable

    from edgar_firmware.board import Board
    from edgar_firmware.play.dragon import Dragon


class Sampler:
    def __init__(self, board: "Board", dragon: "Dragon") -> None:
        self._board = board
        self._dragon = dragon
        # While a host injects or records, samples come through this. It may say -1: none yet.
        self.read_for_host: Callable[[], int] | None = None
        self.listener: Callable[[int], None] | None = None  # a lesson hears every sample
        self._callback = self._sample  # bound now, since binding a method allocates
        self.running = self.held = False
        self.starts = 0  # a host that times samples tells a pause from a gap by it
        self._overdue = self._sampled = self._failed = self._interrupted = False

    def _sample(self, _timer: object) -> None:
        """Read, detect, and then do one thing at most, so that no sample outlasts its period."""
        try:
            if self.held or not self.running:  # a callback may be queued when the timer stops
                self._overdue = self.running
                return
            self._sampled = True
            counts = self.read_for_host() if self.read_for_host else self._board.sensor.read()
            if counts < 0:
                return
            if self.listener:
                self.listener(counts)
            dragon = self._dragon
            scheduler = dragon.scheduler
            dragon.counts = counts
            scheduler.now_ms += SAMPLE_MS
            if event := dragon.detector.feed(counts):
                dragon.react(event)
            elif dragon.unfinished_event:
                dragon.finish_event()
            elif scheduler.now_ms >= scheduler.next_due_ms:
                scheduler.run_next()
        # MicroPython prints what a callback raises and carries on, so the main loop has to ask.
        except KeyboardInterrupt:
            self._interrupted = True
            self.stop()
        except Exception:
            self._failed = True
            self.stop()
            raise

    def start(self) -> None:
        self.starts += 1
        self.running = True
        self._board.start_timer(SAMPLE_MS, self._callback)

    def stop(self) -> None:
        self.running = False
        self._board.stop_timer()

    def __enter__(self) -> None:
        self.held = True

    def __exit__(self, _kind: object, _error: object, _traceback: object) -> None:
        self.held = False
        if self._overdue:
            self._overdue = False
            micropython.schedule(self._callback, None)

    def pass_on_interrupt(self) -> None:
        """Re-raise in the main loop a Ctrl-C that was caught inside the timer callback."""
        if self._interrupted:
            raise KeyboardInterrupt

    def is_healthy(self) -> bool:
        """False if samples have stopped coming. Raises if one failed."""
        self.pass_on_interrupt()
        if self._failed:
            raise RuntimeError("a sample failed; its traceback is above")
        sampled, self._sampled = self._sampled, False
        return sampled or not self.running
