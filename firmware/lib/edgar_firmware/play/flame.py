"""How bright the flame is from moment to moment."""

from edgar_firmware import const
from edgar_firmware.play import NEVER_MS

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from edgar_firmware.board import Board
    from edgar_firmware.play.scheduler import Scheduler

_SHORTEST_MS = const(168)  # long enough for a child to see a fast pass
_FADE_MS = const(60)
_SHORTEST_FLICKER_MS = const(20)
_FLICKER_SPREAD_MS = const(40)  # with the shortest, no longer than the fade
_EMBERS_FROM_MS = const(8000)
_EMBERS_BY_MS = const(12000)
_FULL_LEVEL = const(255)
_EMBER_LEVEL = const(80)
_DEEPEST_DIP_PERCENT = const(40)
_FAINTEST_DUTY = const(8)  # still rounds to a pulse on the PWM counter


class Flame:
    """`_age_ms` and `_left_ms` are as of the next flicker."""

    def __init__(self, board: "Board", scheduler: "Scheduler") -> None:
        self._board = board
        self._scheduler = scheduler
        self._job = scheduler.add(self._flicker)
        self._amber_job = scheduler.add(self._flicker_amber)
        self.lit = False
        self._age_ms = self._left_ms = self._red_level = 0
        self._noise = 1
        self.set_brightness(100)

    def set_brightness(self, percent: int) -> None:
        self._brightness_percent = percent
        self._full_duty = _FULL_LEVEL * _FULL_LEVEL * percent // 100

    def ignite(self, lasts_ms: int) -> None:
        """Burn for a short time, or with NEVER_MS until `release`."""
        self._board.light.set(self._full_duty)  # first, since the child is waiting for it
        self.lit = True
        self._age_ms = _SHORTEST_FLICKER_MS
        self._left_ms = lasts_ms - _SHORTEST_FLICKER_MS
        self._scheduler.run_in(self._job, _SHORTEST_FLICKER_MS)

    def release(self) -> None:
        """The magnet has gone: fade out, but not before the shortest time is over."""
        flicker_in_ms = self._scheduler.due_in_ms(self._job)
        self._left_ms = max(_SHORTEST_MS - self._age_ms, _FADE_MS - flicker_in_ms)

    def put_out(self) -> None:
        self._board.light.set(0)
        if self._board.ember:
            self._board.ember.set(0)
        self.lit = False
        self._scheduler.run_in(self._job, NEVER_MS)

    def _flicker(self) -> int:
        if self._left_ms <= 0:
            self.put_out()
            return NEVER_MS
        self._noise = (self._noise * 75 + 74) % 65537
        self._board.light.set(self._duty())
        if self._board.ember:  # in the next sample, since this one has no time left
            self._scheduler.run_in(self._amber_job, 0)
        wait_ms = _SHORTEST_FLICKER_MS + (self._noise >> 8) % _FLICKER_SPREAD_MS
        if wait_ms > self._left_ms:  # min() would cost this sample its deadline
            wait_ms = self._left_ms
        self._left_ms -= wait_ms
        age_ms = self._age_ms + wait_ms
        self._age_ms = age_ms if age_ms < _EMBERS_BY_MS else _EMBERS_BY_MS
        return wait_ms

    def _flicker_amber(self) -> int:
        """Amber rises as red dips, and sinks sooner: a dying fire turns red."""
        if self._board.ember and self.lit:
            dip_percent = self._noise % _DEEPEST_DIP_PERCENT
            fire = min(self._red_level * 100 // (100 - dip_percent), _FULL_LEVEL)
            level = fire * (100 - _DEEPEST_DIP_PERCENT + dip_percent) // 100
            level = level * level * fire // _FULL_LEVEL
            self._board.ember.set(level * self._brightness_percent // 100)
        return NEVER_MS

    def _duty(self) -> int:
        level = _FULL_LEVEL
        if self._age_ms > _EMBERS_FROM_MS:
            sunk_ms = self._age_ms - _EMBERS_FROM_MS
            level -= (_FULL_LEVEL - _EMBER_LEVEL) * sunk_ms // (_EMBERS_BY_MS - _EMBERS_FROM_MS)
        level = level * (100 - self._noise % _DEEPEST_DIP_PERCENT) // 100
        if self._left_ms < _FADE_MS:
            level = level * self._left_ms // _FADE_MS
        self._red_level = level
        # Squared, because the eye is far more sensitive at the dark end.
        duty = level * level * self._brightness_percent // 100
        return duty if duty > _FAINTEST_DUTY else _FAINTEST_DUTY
