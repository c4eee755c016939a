"""Edgar's behaviour: from readings to flame, sounds, warnings and sleepiness."""

from edgar_firmware import const, events
from edgar_firmware.board import Board
from edgar_firmware.config import schema
from edgar_firmware.play import SAMPLE_MS, voice
from edgar_firmware.play.detector import Detector
from edgar_firmware.play.flame import Flame
from edgar_firmware.play.health import BatteryWatch, is_plausible
from edgar_firmware.play.scheduler import Scheduler

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Callable

ROAR_AFTER_MS = 600
_TEST_FLAME_MS = const(1000)
_REMIND_EVERY_MS = const(30_000)
_RELIGHT_AFTER_MS = const(8)  # after waking: time to notice that the magnet has gone
_QUIET_CHECK_MS = const(24)
# With more readings waiting the loop is late, and jobs are put off. Otherwise a slow driver, called
# by one job after another, would keep it from ever catching up.
_MOST_WAITING = const(16)


class Dragon:
    def __init__(self, board: Board, log: "Callable[[int], None]") -> None:
        self._board = board
        self._log = log
        self.detector = Detector()
        self._battery = BatteryWatch()
        self._scheduler = scheduler = Scheduler()
        self.flame = Flame(board, scheduler)
        self.voice = voice.Voice(board, scheduler)
        self._roar_job = scheduler.add(self._roar)
        self._relight_job = scheduler.add(self._relight)
        self._battery_job = scheduler.add(self._check_battery)
        self._remind_job = scheduler.add(self._remind)
        self._snore_job = scheduler.add(self._snore)
        self._sleep_job = scheduler.add(self._sleep_when_silent)
        self.counts = 0  # the last reading
        self.is_sleepy = False
        self._is_learning = False
        self._store_is_damaged = False
        self._idle_ms = 0
        self._moved_counts = 0

    def configure(self, settings: list[int], store_is_damaged: bool) -> None:
        self.detector.configure(settings)
        self._battery.configure(self._board.sound.has_amplifier())
        self.flame.set_brightness(settings[schema.BRIGHTNESS])
        self._board.sound.set_volume(settings[schema.VOLUME])
        self._moved_counts = settings[schema.OFF_COUNTS]
        self._idle_ms = settings[schema.IDLE_S] * 1000
        self._store_is_damaged = store_is_damaged
        self.stay_awake()
        self._show_warning_led()

    def take(self, counts: int, waiting: int) -> None:
        """Live through one reading. `waiting` is the length of the queue that it came from."""
        self.counts = counts
        scheduler = self._scheduler
        scheduler.now_ms += SAMPLE_MS
        if event := self.detector.feed(counts):
            self._react(event, waiting)
        if scheduler.now_ms >= scheduler.next_due_ms and waiting <= _MOST_WAITING:
            scheduler.run_due_jobs()

    def _react(self, event: int, waiting: int) -> None:
        if event == events.MAGNET_FOUND:
            late_ms = waiting * SAMPLE_MS if waiting > _MOST_WAITING else 0
            self.begin_fire(late_ms)
        elif event == events.MAGNET_LOST:
            self.end_fire()
        else:
            self._show_warning_led()
            if event == events.SENSOR_FAULT:
                self._warn(voice.SENSOR_WARNING)
        self._log(event)

    def begin_fire(self, late_ms: int = 0) -> None:
        """For a magnet, in play or in a lesson."""
        self.flame.ignite(late_ms)
        self._board.set_test_point(self.detector.pole != 0)
        self.voice.play(voice.FIRE)
        self._roar_job.run_in(ROAR_AFTER_MS)
        self.stay_awake()

    def end_fire(self) -> None:
        self.flame.release()
        self._board.set_test_point(False)
        self._roar_job.cancel()
        self.voice.stop(voice.ROAR)
        self.stay_awake()

    def _roar(self) -> None:
        self.voice.play(voice.ROAR)

    def test_flame(self) -> None:
        """Burn for a second; on a magnet, burn on."""
        self.flame.ignite()
        if not self.detector.pole:
            self.flame.release(_TEST_FLAME_MS)

    # Changes of mode. Only `Control.enter` calls these four.

    def start(self) -> None:
        self.detector.reset()
        self._battery.reset()
        self._board.set_test_point(False)
        self._log(events.READY)
        self._become_active()
        if self._store_is_damaged:
            self._log(events.SETTINGS_DAMAGED)
            self._warn(voice.STORE_WARNING)
        self.voice.play(voice.GREETING)

    def wake(self) -> None:
        self._log(events.WAKE)
        self._become_active()
        self._relight_job.run_in(_RELIGHT_AFTER_MS)

    def rest(self) -> None:
        self.is_sleepy = False
        self._roar_job.cancel()
        self.flame.put_out()
        self.voice.power_down()
        self._board.set_led(False)

    def set_learning(self, is_learning: bool) -> None:
        """In a lesson it is the lesson that begins and ends a fire, and not the detector."""
        if is_learning or self._is_learning:
            if self.detector.pole:
                self._log(events.MAGNET_LOST)
            self.end_fire()
            self.flame.put_out()
        if is_learning:
            self._log(events.LEARNING)
        self._is_learning = is_learning
        self.detector.ignore_magnets(is_learning)
        self.stay_awake()
        self._show_warning_led()

    def _become_active(self) -> None:
        self.voice.power_up()
        self._battery_job.run_in(0)

    # Warnings

    def cells_are_low(self) -> bool:
        return self._battery.is_low(self._board.read_battery_mv())

    def _check_battery(self) -> None:
        if self._battery.feed(self._board.read_battery_mv(), is_silent=not self.voice.signal):
            self._log(events.BATTERY_LOW)
            self._show_warning_led()
            self._warn(voice.BATTERY_WARNING)
        self._battery_job.run_in(self._battery.next_reading_in_ms)

    def _warn(self, signal: tuple[str, ...]) -> None:
        self.voice.play_whole(signal)
        if not self._remind_job.is_planned():
            self._remind_job.run_in(_REMIND_EVERY_MS)

    def _remind(self) -> None:
        """Repeat every warning that still holds."""
        if self.detector.health.faulty:
            self._warn(voice.SENSOR_WARNING)
        if self._battery.has_warned and self.cells_are_low():
            self._warn(voice.BATTERY_WARNING)
        if self._store_is_damaged:
            self._warn(voice.STORE_WARNING)
        if self._battery.has_warned:  # cells that have rested will sink again
            self._remind_job.run_in(_REMIND_EVERY_MS)

    def _show_warning_led(self) -> None:
        has_fault = self.detector.health.faulty or self._store_is_damaged
        self._board.set_led(has_fault or self._battery.has_warned or self._is_learning)

    # Sleep

    def stay_awake(self) -> None:
        self.is_sleepy = False
        self._sleep_job.cancel()
        self._snore_job.run_in(self._idle_ms)

    def _snore(self) -> None:
        self.voice.play(voice.SNORE)  # a reminder to switch off
        self._sleep_when_silent()

    def _sleep_when_silent(self) -> None:
        if self.voice.signal:
            self._sleep_job.run_in(_QUIET_CHECK_MS)
        else:
            self.is_sleepy = True

    def is_disturbed_by(self, counts: int) -> bool:
        """Whether a reading taken in sleep shows a change of magnet or of the sensor's health."""
        if not is_plausible(counts):
            return not self.detector.health.faulty
        # Polling can miss the gap between two magnets, so any change of level counts.
        if abs(counts - self.counts) > self._moved_counts:
            return True
        return self.detector.health.blind or self.detector.classify(counts) != self.detector.pole

    def _relight(self) -> None:
        """Sleep has put the flame out, though the magnet may still be there."""
        if self.flame.is_lit or not self.detector.pole:
            return
        if self.detector.classify(self.counts) == self.detector.pole:
            self.flame.ignite()
        else:
            self._relight_job.run_in(_RELIGHT_AFTER_MS)
