"""The firmware's mode and the settings in force, and every way to change them."""

from edgar_firmware import events
from edgar_firmware.board import Board
from edgar_firmware.config import schema
from edgar_firmware.config.store import Store
from edgar_firmware.play import voice
from edgar_firmware.play.dragon import Dragon
from edgar_firmware.sampler import Sampler

PLAYING = "playing"
LEARNING = "learning"
ASLEEP = "asleep"
PARKED = "parked"  # before the start, or held by a test: no readings, and the outputs low
_WITHOUT_READINGS = (ASLEEP, PARKED)
_LESSON_SETTINGS = schema.COUNTS + (schema.LEARN, schema.VARIANT)


class Control:
    def __init__(
        self, board: Board, store: Store, sampler: Sampler, ring: events.EventRing
    ) -> None:
        self.board = board
        self.store = store
        self.sampler = sampler
        self._ring = ring
        self.dragon = Dragon(board, self.log)
        self.settings = store.values
        self.mode = PARKED

    def log(self, event: int, value: int = 0) -> None:
        self._ring.add(self.sampler.taken_at_ms(), event, value)

    def enter(self, mode: str) -> None:
        """The only place that changes the mode, and that starts and stops the readings."""
        before = self.mode
        self.mode = mode
        if mode in _WITHOUT_READINGS:
            if mode == ASLEEP:
                self.log(events.SLEEP)
            self.sampler.stop()
            self.dragon.rest()
            return
        if before in _WITHOUT_READINGS:
            self.board.set_clock_for_supply()
            self.sampler.start()
        if before == ASLEEP:
            self.dragon.wake()
        elif before == PARKED:
            self.dragon.start()
        self.dragon.set_learning(mode == LEARNING)
        if mode == LEARNING:
            from edgar_firmware.lesson.lesson import Lesson

            self._lesson = Lesson(self.settings)

    def is_reading_as_it_should(self) -> bool:
        return self.mode in _WITHOUT_READINGS or self.sampler.is_alive()

    def usual_mode(self) -> str:
        return LEARNING if self.settings[schema.LEARN] else PLAYING

    def start(self) -> None:
        """Begin afresh, as at switch-on, with the stored settings."""
        self.park(self.store.values)
        self.enter(self.usual_mode())

    def park(self, settings: list[int]) -> None:
        self.wake()
        self.enter(PARKED)
        if not self.board.is_wired_as(settings):
            self.board.rewire(settings)
        self._configure(settings)
        self.board.set_led(False)

    def wake(self) -> None:
        if self.mode == ASLEEP:
            self.board.sensor.power_up()
            self.enter(self.usual_mode())

    def follow_supply(self) -> None:
        self.board.check_supply()
        if not self.board.is_on_battery:
            self.wake()
            self.dragon.stay_awake()
        if self.mode != ASLEEP:
            self.board.set_clock_for_supply()

    def apply(self, settings: list[int]) -> None:
        """Use these settings from now on. A lesson goes on, unless they concern it."""
        self.wake()
        if not self.board.is_wired_as(settings):  # other drivers, and so a new start
            self.park(settings)
            self.enter(self.usual_mode())
            return
        before = self.settings
        self._configure(settings)
        if any(settings[index] != before[index] for index in _LESSON_SETTINGS):
            self.enter(self.usual_mode())

    def try_to_store(self, settings: list[int]) -> bool:
        """For the button and the lesson, which can tell of a failure only by a warning."""
        if self.dragon.cells_are_low():  # the supply might fail in the middle of a write
            self.dragon.voice.play_whole(voice.BATTERY_WARNING)
            return False
        try:
            self.store.save(settings)
        except OSError:
            self.dragon.voice.play_whole(voice.STORE_WARNING)
            return False
        return True

    def teach(self, counts: int) -> None:
        """Give a reading to the lesson, and show what has come of it."""
        lesson = self._lesson
        news = lesson.feed(counts)
        if not news:
            return
        if news == lesson.NEEDS_REST:
            self.dragon.voice.play(voice.CALL)
        elif news == lesson.NEEDS_SLIDE:
            self.dragon.voice.play_whole(voice.GO)
        elif news == lesson.MAGNET_FELT:
            self.dragon.begin_fire()
        elif news == lesson.MAGNET_LEFT:
            self.dragon.end_fire()
        elif news == lesson.REFUSED:
            self.log(events.LEARN_FAILED)
            self.dragon.voice.play_whole(voice.GROAN)
        elif news == lesson.LEARNED:
            self._keep(lesson.learned_counts)

    def _keep(self, learned_counts: tuple[int, int, int]) -> None:
        settings = list(self.settings)
        for index, counts in zip(schema.COUNTS, learned_counts):
            settings[index] = counts
        settings[schema.LEARN] = 0
        if self.try_to_store(settings):
            self.log(events.LEARNED)
            self.dragon.voice.play_whole(voice.CHEER)
            self._configure(settings)
            self.enter(PLAYING)
        else:
            self.log(events.LEARN_FAILED)

    def _configure(self, settings: list[int]) -> None:
        self.settings = settings
        self.dragon.configure(settings, self.store.is_damaged())
