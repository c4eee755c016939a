"""The delays that only the rig can measure, by its own clock."""

import numpy as np

from edgar_hardware.rp2040 import MID_SCALE_COUNTS
from edgar_host.testing.targets.rig.self_check import MAGNET_COUNTS, SLOW_BOOT_MS

_USUALLY_GREETED_MS = 400
_DARK_AGAIN_MS = 181  # odd, so that steps meet both halves of his 2 ms sample
_WAKES_WITHIN_MS = 40
_NO_GREETING = f"his greeting has not come and ended within {SLOW_BOOT_MS} ms"


def wait_for_the_greeting_to_end(dragon):
    dragon.wait(_USUALLY_GREETED_MS)
    while not dragon.times_ms("sound_off"):
        assert dragon.now_ms < SLOW_BOOT_MS, _NO_GREETING
        dragon.wait(100)


class Stopwatch:
    """Steps the field at once, where a hand would take its time. Call the methods in order."""

    def __init__(self, target):
        self._target = target
        self._probe = target.probe
        self._now_ms = 0

    def switch_on_to_greeting_ms(self):
        """A slow dragon is booted again, since a look during his boot would stop the clock."""
        for listen_ms in (_USUALLY_GREETED_MS, SLOW_BOOT_MS):
            self._target.switch(True)
            on_ms = self._play(MID_SCALE_COUNTS, listen_ms)
            if self._times_ms("sound_on", on_ms) and not self._probe.sound_hz:
                return self._delay_ms("sound_on", on_ms)
            self._target.switch(False)
            self._play(MID_SCALE_COUNTS, 1)
        raise AssertionError(_NO_GREETING)

    def threshold_to_flame_ms(self, times):
        steps_ms = []
        for _ in range(times):
            steps_ms.append(self._play(MAGNET_COUNTS, 20))
            self._play(MID_SCALE_COUNTS, _DARK_AGAIN_MS)
        return [self._delay_ms("flame_on", step_ms) for step_ms in steps_ms]

    def waking_ms(self, after_rest_ms):
        """From a magnet to the flame."""
        self._play(MID_SCALE_COUNTS, after_rest_ms)
        return self._delay_ms("flame_on", self._play(MAGNET_COUNTS, _WAKES_WITHIN_MS))

    def _play(self, counts, ms):
        """Returns when it begins."""
        self._target.feed(np.full(ms, counts, np.uint16))
        self._now_ms += ms
        return self._now_ms - ms

    def _times_ms(self, event, since_ms):
        self._target.sync()
        return [t for t, name in self._probe.timeline() if name == event and t >= since_ms]

    def _delay_ms(self, event, since_ms):
        after_ms = self._times_ms(event, since_ms)
        assert after_ms, f"no {event} followed at {since_ms} ms"
        return after_ms[0] - since_ms
