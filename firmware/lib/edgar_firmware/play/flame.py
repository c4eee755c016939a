"""How bright the flame is from moment to moment."""

from edgar_firmware import const
from edgar_firmware.board import Board
from edgar_firmware.play.scheduler import Scheduler

_SHORTEST_MS = const(168)  # long enough for a child to see a fast pass
_FADE_MS = const(60)
_SHORTEST_FLICKER_MS = const(20)
_FLICKER_SPREAD_MS = const(40)  # with the shortest, no longer than the fade
_GLOW_FROM_MS = const(8000)
_GLOW_BY_MS = const(12000)
_FULL_LEVEL = const(255)
_GLOW_LEVEL = const(80)
_DEEPEST_DIP_PERCENT = const(40)
_FAINTEST_DUTY = const(8)  # still rounds to a pulse on the PWM counter


class Flame:
    def __init__(self, board: Board, scheduler: Scheduler) -> None:
        self._board = board
        self._flicker_job = scheduler.add(self._flicker)
        self._out_job = scheduler.add(self.put_out)
        self.is_lit = False
        self._age_ms = 0  # as of the next flicker
        self._noise = 1
        self.set_brightness(100)

    def set_brightness(self, percent: int) -> None:
        self._brightness_percent = percent
        self._full_duty = self._duty(_FULL_LEVEL)

    def ignite(self, late_ms: int = 0) -> None:
        """Burn until `release`. The time that a late loop is about to catch up does not count."""
        self._board.light.set(self._full_duty)  # first, since a child is waiting for it
        self.is_lit = True
        self._age_ms = _SHORTEST_FLICKER_MS - late_ms
        self._flicker_job.run_in(_SHORTEST_FLICKER_MS)
        self._out_job.cancel()

    def release(self, shortest_ms: int = _SHORTEST_MS) -> None:
        """Fade out, but not before the flame has burnt for this long."""
        if self.is_lit:
            burnt_ms = self._age_ms - self._flicker_job.due_in_ms()
            self._out_job.run_in(max(shortest_ms - burnt_ms, _FADE_MS))

    def put_out(self) -> None:
        self._board.light.set(0)
        if self._board.ember:
            self._board.ember.set(0)
        self.is_lit = False
        self._flicker_job.cancel()
        self._out_job.cancel()

    def _flicker(self) -> None:
        self._noise = (self._noise * 75 + 74) % 65537  # the next of a random-looking series
        dip_percent = self._noise % _DEEPEST_DIP_PERCENT
        level = self._level()
        red_level = level * (100 - dip_percent) // 100
        self._board.light.set(max(self._duty(red_level), _FAINTEST_DUTY))
        if self._board.ember:
            # Amber rises as red dips, and sinks sooner: a dying fire turns red.
            amber_level = level * (100 - _DEEPEST_DIP_PERCENT + dip_percent) // 100
            self._board.ember.set(self._duty(amber_level) * level // _FULL_LEVEL)
        wait_ms = _SHORTEST_FLICKER_MS + (self._noise >> 8) % _FLICKER_SPREAD_MS
        self._age_ms = min(self._age_ms + wait_ms, _GLOW_BY_MS)
        self._flicker_job.run_in(wait_ms)

    def _level(self) -> int:
        """Without the flicker: full at first, later a glow, and fading before it goes out."""
        level = _FULL_LEVEL
        if self._age_ms > _GLOW_FROM_MS:
            sunk_ms = self._age_ms - _GLOW_FROM_MS
            level -= (_FULL_LEVEL - _GLOW_LEVEL) * sunk_ms // (_GLOW_BY_MS - _GLOW_FROM_MS)
        left_ms = self._out_job.due_in_ms()
        if left_ms < _FADE_MS:
            level = level * max(left_ms, 0) // _FADE_MS
        return level

    def _duty(self, level: int) -> int:
        """Squared, because the eye is far more sensitive at the dark end."""
        return level * level * self._brightness_percent // 100
