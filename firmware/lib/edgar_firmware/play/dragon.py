"""Join detector, flame, voice and battery watch into Edgar's behaviour."""

from time import ticks_ms

from edgar_firmware import const, events
from edgar_firmware.board import Board, ms_since
from edgar_firmware.config import schema
from edgar_firmware.play import NEVER_MS, voice
from edgar_firmware.play.detector import Detector
from edgar_firmware.play.flame import Flame
from edgar_firmware.play.health import HIGHEST_COUNTS, LOWEST_COUNTS, BatteryWatch
from edgar_firmware.play.scheduler import Scheduler

_TEST_FLAME_MS = const(1000)
_REMIND_EVERY_MS = const(30_000)
_RELIGHT_AFTER_MS = const(8)  # after waking: time to notice that the magnet has gone


class Dragon:
    """Only samples change him. The main loop must hold them off first: see `Sampler`."""

    def __init__(self, board: "Board", ring: events.EventRing) -> None:
        self._board = board
        self._ring = ring
        self.event_clock_ms = ticks_ms
        self.detector = Detector()
        self._battery = BatteryWatch()
        # The jobs, most urgent first. A new periodic job is one more line here.
        self.scheduler = scheduler = Scheduler()
        self._voice = voice.Voice(board, scheduler)
        self._flame = Flame(board, scheduler)
        self._check_job = scheduler.add(self._check)
        self._remind_job = scheduler.add(self._remind)
        self._sleep_job = scheduler.add(self._sleep_if_idle)
        self.counts = self._slept_on_counts = self._moved_counts = 0
        self.asleep = self.learning = self._settings_damaged = False
        self._idle_limit_ms = self._idle_since_ms = self.unfinished_event = 0
        self._snored_after_ms = -1

    def react(self, event: int) -> None:
        """Do the urgent part of an event, and leave the rest to the next sample."""
        if self.unfinished_event:
            self.finish_event()
        if self.asleep:  # samples go on until the main loop sees that he has fallen asleep
            self.wake()
        at_ms = self.event_clock_ms()
        if event == events.MAGNET_FOUND:
            self._flame.ignite(NEVER_MS)
        self._ring.add(at_ms, event)  # only now, so that the flame does not wait for it
        self.unfinished_event = event

    def finish_event(self) -> None:
        event = self.unfinished_event
        self.unfinished_event = 0
        self._board.set_test_point(self.detector.pole != 0)
        if event == events.MAGNET_FOUND:
            self._voice.play(voice.FIRE)
            self._idle_since_ms = ticks_ms()
        elif event == events.MAGNET_LOST:
            self._flame.release()
            self._voice.cancel_roar()
            self._idle_since_ms = ticks_ms()
        elif event == events.READY:
            if self._settings_damaged:
                self._warn(voice.DAMAGED_GREETING)
            self._voice.play(voice.GREETING)
        else:
            self._show_warning()
            if event == events.SENSOR_FAULT:
                self._warn(voice.SENSOR_WARNING)

    def configure(self, settings: list[int], damaged: bool, learning: bool) -> None:
        """While he is learning he gives no fire."""
        if learning and self.detector.pole:
            self._log(events.MAGNET_LOST)
        self.learning = learning
        self.detector.configure(settings, learning)
        if learning:
            self._flame.put_out()
            self._board.set_test_point(False)
        self._flame.set_brightness(settings[schema.BRIGHTNESS])
        self._voice.configure(settings[schema.VOLUME])
        self._moved_counts = settings[schema.OFF_COUNTS]
        self._idle_limit_ms = settings[schema.IDLE_S] * 1000
        self._settings_damaged = damaged
        self.reset_idle_timer()
        self.scheduler.run_in(self._sleep_job, self._idle_limit_ms)
        self._show_warning()

    def start(self) -> None:
        self.detector.reset()
        self._board.set_test_point(False)
        self._battery.reset()
        self._become_active(0)
        self.react(events.READY)
        if self._settings_damaged:
            self._log(events.SETTINGS_DAMAGED)

    def stop_outputs(self) -> None:
        self.unfinished_event = 0
        self._flame.put_out()
        self._voice.stop()

    def reset_idle_timer(self) -> None:
        self._idle_since_ms = ticks_ms()

    def should_wake(self, counts: int) -> bool:
        """Whether this reading shows a change of magnet or sensor health since sleep began."""
        if not LOWEST_COUNTS <= counts <= HIGHEST_COUNTS:
            return not self.detector.health.faulty
        # Polling can miss the gap between two magnets, so wake on any change of level.
        if abs(counts - self._slept_on_counts) > self._moved_counts:
            return True
        return self.detector.health.blind or not self.detector.agrees_with(counts)

    def wake(self) -> None:
        self._become_active(_RELIGHT_AFTER_MS)
        self._log(events.WAKE)

    def test_flame(self) -> None:
        """Light the flame for one second; on a magnet, keep it lit."""
        self._flame.ignite(NEVER_MS if self.detector.pole else _TEST_FLAME_MS)

    def announce(self, event: int, tune: tuple[int, ...]) -> None:
        """For lesson, button and console. A tune that goes with an event is played whole."""
        if event:
            self._log(event)
        if tune and event:
            self._voice.play_whole(tune)
        elif tune:
            self._voice.play(tune)

    def _check(self) -> int:
        board = self._board
        may_sag = board.clips and self._voice.hz  # a long roar would pass for flat cells
        if not may_sag and self._battery.feed(board.read_battery_mv()):
            self._log(events.BATTERY_LOW)
            self._show_warning()
            self._warn(voice.BATTERY_WARNING)
        elif not self._flame.lit and self.detector.pole and self.detector.agrees_with(self.counts):
            self._flame.ignite(NEVER_MS)  # relight after waking on the same magnet
        return self._battery.next_reading_in_ms

    def _warn(self, tune: tuple[int, ...]) -> None:
        self._voice.play_whole(tune)
        if self.scheduler.due_in_ms(self._remind_job) > _REMIND_EVERY_MS:  # not yet running
            self.scheduler.run_in(self._remind_job, _REMIND_EVERY_MS)

    def _remind(self) -> int:
        """Repeat every warning that still holds."""
        if self.detector.health.faulty:
            self._voice.play_whole(voice.SENSOR_WARNING)
        if self._battery.still_low:
            self._voice.play_whole(voice.BATTERY_WARNING)
        if self._settings_damaged:
            self._voice.play_whole(voice.DAMAGED_GREETING)
        return _REMIND_EVERY_MS

    def _sleep_if_idle(self) -> int:
        if (left_ms := self._idle_limit_ms - ms_since(self._idle_since_ms)) > 0:
            return left_ms
        if self._voice.insists:
            return voice.NOTE_MS
        if self._snored_after_ms != self._idle_since_ms:  # a reminder to switch him off
            self._snored_after_ms = self._idle_since_ms
            if snore_ms := self._voice.snore():
                return snore_ms
        self.asleep = True
        self._slept_on_counts = self.counts
        self.scheduler.run_in(self._check_job, NEVER_MS)
        self._log(events.SLEEP)
        self.stop_outputs()
        self._show_warning()
        return NEVER_MS

    def _become_active(self, delay_ms: int) -> None:
        self.asleep = False
        self.scheduler.run_in(self._check_job, delay_ms)
        self.reset_idle_timer()
        self.scheduler.run_in(self._sleep_job, self._idle_limit_ms)
        self._show_warning()

    def _show_warning(self) -> None:
        trouble = self.detector.health.faulty or self._battery.low or self._settings_damaged
        self._board.set_led((trouble or self.learning) and not self.asleep)

    def _log(self, event: int) -> None:
        self._ring.add(self.event_clock_ms(), event)
