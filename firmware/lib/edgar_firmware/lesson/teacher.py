"""Give a lesson that a parent can follow by ear. It runs in the main loop."""

import time
from collections import deque

from edgar_firmware import const, events
from edgar_firmware.board import ms_since
from edgar_firmware.lesson import rule, trip
from edgar_firmware.play import voice

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from edgar_firmware.play.dragon import Dragon
    from edgar_firmware.sampler import Sampler

_CALL_EVERY_MS = const(3000)
_MOST_SAMPLES = const(512)
_FIRST_CALL_MS = const(600)  # after the greeting

# Each of the three kinds of groan falls, once, twice or three times.
_GROANS = {
    rule.TOO_WEAK: voice.GROAN_WEAK,
    rule.TOO_NOISY: voice.GROAN_SENSOR,
    rule.NO_ZERO: voice.GROAN_SENSOR,
    rule.DEAD_SENSOR: voice.GROAN_SENSOR,
}


class Teacher:
    def __init__(self, dragon: "Dragon", sampler: "Sampler", variant: int) -> None:
        self._dragon = dragon
        self._sampler = sampler
        self.trip = trip.Trip(variant)
        self.samples: deque[int] = deque((), _MOST_SAMPLES)
        self._announced = False
        self._refusal = -1
        self._called_ms = time.ticks_add(time.ticks_ms(), _FIRST_CALL_MS - _CALL_EVERY_MS)

    def listen(self) -> int:
        """Take in the samples so far. Returns the event that ends the lesson, or 0."""
        if not self._announced:
            self._announced = True
            self.tell(events.LEARNING, voice.SILENCE)
        for _ in range(len(self.samples)):
            try:
                step = self.trip.feed(self.samples.popleft())
            except rule.Refusal as refusal:
                if refusal.args[0] == self._refusal == rule.DEAD_SENSOR:
                    continue  # once: his sensor warning repeats by itself
                self._refusal = refusal.args[0]
                self.tell(events.LEARN_FAILED, _GROANS.get(self._refusal, voice.GROAN_NO_MAGNET))
                return events.LEARN_FAILED
            if step == trip.LEARNED:
                return events.LEARNED
            if step:
                self._refusal = -1
                self.tell(0, voice.RESTED if step == trip.RESTED else voice.CROSSED)
        if ms_since(self._called_ms) >= _CALL_EVERY_MS and not self.trip.has_seen_magnet:
            self.tell(0, voice.CALL)
        return 0

    def tell(self, event: int, tune: tuple[int, ...]) -> None:
        self._sampler.stop()  # starting a tune would make a sample late; a trip can spare one
        self._dragon.announce(event, tune)
        if tune is voice.CROSSED:  # no magnet is found in a lesson, so he would seem idle
            self._dragon.reset_idle_timer()
        self._sampler.start()
        if tune:
            self._called_ms = time.ticks_ms()
