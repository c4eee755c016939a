"""Give a lesson that a parent can follow by ear. It runs in the main loop."""

import time
from collections import deque

from edgar_firmware import const, events
from edgar_firmware.board import ms_since
from edgar_firmware.config import schema
from edgar_firmware.lesson import rule, trip
from edgar_firmware.play import voice

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from edgar_firmware.board import Board
    from edgar_firmware.control import Control
    from edgar_firmware.play.dragon import Dragon
    from edgar_firmware.sampler import Sampler

_CALL_EVERY_MS = const(3000)
_MOST_SAMPLES = const(512)
_FIRST_CALL_MS = const(600)  # after the greeting

# Each has the name of the clip that takes its place.
_TUNES: dict[int | str, tuple[int, ...]] = {
    "call": (2100, 2100, 0, 0, 2100, 2500, 2900, 3300),
    "rested": (2600,) * 4 + (3500,) * 8,
    "crossed": (3500, 3500),
    "cheer": (2100,) * 4 + (2650,) * 4 + (3150,) * 4 + (4200, 3950) * 6,
    "groan": tuple(range(2600, 1400, -80)) + (0,) * 6,
}
# How often he groans; once for any other refusal.
_GROANS = {rule.TOO_WEAK: 2, rule.TOO_NOISY: 3, rule.NO_ZERO: 3, rule.DEAD_SENSOR: 3}


class Teacher:
    def __init__(
        self, control: "Control", board: "Board", dragon: "Dragon", sampler: "Sampler"
    ) -> None:
        self._control = control
        self._dragon = dragon
        self._sampler = sampler
        self._tunes = board.clips or _TUNES
        self._trip = trip.Trip(control.settings[schema.VARIANT])
        self._samples: deque[int] = deque((), _MOST_SAMPLES)
        sampler.listener = self._samples.append
        self._announced = False
        self._refusal = -1
        self._called_ms = time.ticks_add(time.ticks_ms(), _FIRST_CALL_MS - _CALL_EVERY_MS)

    def listen(self) -> None:
        """Take in the samples so far."""
        if not self._announced:
            self._announced = True
            self._tell(events.LEARNING, voice.SILENCE)
        for _ in range(len(self._samples)):
            try:
                step = self._trip.feed(self._samples.popleft())
            except rule.Refusal as refusal:
                if refusal.args[0] == self._refusal == rule.DEAD_SENSOR:
                    continue  # once: his sensor warning repeats by itself
                self._groan(refusal.args[0])
                return
            if step == trip.LEARNED:
                self._keep_thresholds()
                return
            if step:
                self._refusal = -1
                self._tell(0, self._tunes["rested" if step == trip.RESTED else "crossed"])
        if ms_since(self._called_ms) >= _CALL_EVERY_MS and not self._trip.has_seen_magnet:
            self._tell(0, self._tunes["call"])

    def _groan(self, refusal: int) -> None:
        self._refusal = refusal
        self._tell(events.LEARN_FAILED, self._tunes["groan"] * _GROANS.get(refusal, 1))
        if not self._control.settings[schema.LEARN]:  # he was taught before, and plays on
            self._control.switch_to(self._control.settings)

    def _keep_thresholds(self) -> None:
        settings = list(self._control.settings)
        settings[schema.ZERO_COUNTS] = self._trip.zero
        settings[schema.ON_COUNTS], settings[schema.OFF_COUNTS] = self._trip.thresholds
        settings[schema.LEARN] = 0
        if self._control.keep(settings):
            self._tell(events.LEARNED, self._tunes["cheer"])
        else:
            self._tell(events.LEARN_FAILED, voice.DAMAGED_GREETING)

    def _tell(self, event: int, tune: tuple[int, ...]) -> None:
        self._sampler.stop()  # starting a tune would make a sample late; a trip can spare one
        self._dragon.announce(event, tune)
        if tune is self._tunes["crossed"]:  # no magnet is found in a lesson, so he would seem idle
            self._dragon.reset_idle_timer()
        self._sampler.start()
        if tune:
            self._called_ms = time.ticks_ms()
