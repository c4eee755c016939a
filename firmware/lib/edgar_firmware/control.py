"""What a host or the button can make him do: restart, take samples, store settings, learn."""

import time

from edgar_firmware import const, events
from edgar_firmware.config import schema
from edgar_firmware.output_log import LoggedLight, LoggedSound
from edgar_firmware.play import voice

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from edgar_firmware.board import Board
    from edgar_firmware.config.store import Store
    from edgar_firmware.console.streams import Stopwatch
    from edgar_firmware.lesson.teacher import Teacher
    from edgar_firmware.play.dragon import Dragon
    from edgar_firmware.power import Power
    from edgar_firmware.sampler import Sampler

_VOLUME_STEP = const(20)


class Control:
    def __init__(
        self,
        store: "Store",
        board: "Board",
        dragon: "Dragon",
        sampler: "Sampler",
        power: "Power",
        ring: events.EventRing,
    ) -> None:
        self._store = store
        self._board = board
        self._dragon = dragon
        self._sampler = sampler
        self.wake = power.wake
        self.injecting = False
        self.teacher: Teacher | None = None
        self._settings = list(store.values)  # those in force: stored, or a host's
        self.stopwatch: Stopwatch | None = None  # the console brings it
        self._ring = ring
        self._logged_light = LoggedLight(board.light, self._log)
        self._logged_sound = LoggedSound(board.sound, self._log)

    def restart(self) -> None:
        self._dragon.start()
        self._sampler.start()

    def park_for_injection(self, settings: list[int]) -> None:
        self._park(True, settings[schema.VOICE])
        self._apply(settings)

    def return_to_sensor(self) -> None:
        self._park(False, self._store.values[schema.VOICE])
        self._apply(self._store.values)
        self.restart()

    def save_settings(self, settings: list[int]) -> None:
        if settings == self._store.values and self._store.state != b"damaged":
            return
        self._save(settings)
        if not self._board.is_wired_as(settings):
            self._park(False, self._board.voice)
            self._board.rewire(settings)
            self.return_to_sensor()
        elif not self.injecting:
            self._switch_to(settings)

    def follow_lesson(self, teacher: "Teacher") -> None:
        event = teacher.listen()
        if event == events.LEARNED:
            settings = list(self._settings)
            settings[schema.ZERO_COUNTS] = teacher.trip.zero
            settings[schema.ON_COUNTS], settings[schema.OFF_COUNTS] = teacher.trip.thresholds
            settings[schema.LEARN] = 0
            if self._keep(settings):
                teacher.tell(events.LEARNED, voice.CHEER)
            else:
                teacher.tell(events.LEARN_FAILED, voice.DAMAGED_GREETING)
        elif event and not self._settings[schema.LEARN]:
            self._switch_to(self._settings)

    def begin_lesson(self) -> None:
        """It ends at the first groan, and leaves the settings as they were."""
        self._switch_to(self._settings, begin_lesson=True)

    def step_volume(self) -> None:
        settings = list(self._settings)
        settings[schema.VOLUME] = (settings[schema.VOLUME] % 100 // _VOLUME_STEP + 1) * _VOLUME_STEP
        if self._store.state == b"damaged":  # storing would end the warning, and mend nothing
            self._switch_to(settings)
        else:
            self._keep(settings)
        with self._sampler:
            self._dragon.announce(0, voice.GREETING)

    def _keep(self, settings: list[int]) -> bool:
        """Store and use them; a host's hold for its run only. False if the flash refuses."""
        try:
            if not self.injecting:
                self._save(settings)
        except OSError:
            self._switch_to(self._settings)
            return False
        self._switch_to(settings)
        return True

    def _save(self, settings: list[int]) -> None:
        self._board.feed_watchdog()
        was_running = self._sampler.running
        self._sampler.stop()  # writing flash holds samples up anyway
        try:
            self._store.save(settings)
        finally:
            if was_running:
                self._sampler.start()

    def _switch_to(self, settings: list[int], begin_lesson: bool = False) -> None:
        # Stop sampling meanwhile, or a sample could find a magnet that is then forgotten.
        self.wake()
        self._sampler.stop()
        self._apply(settings, begin_lesson)
        self._sampler.start()

    def _apply(self, settings: list[int], begin_lesson: bool = False) -> None:
        for index in range(len(settings)):  # in place, which allocates nothing
            self._settings[index] = settings[index]
        learning = begin_lesson or settings[schema.LEARN] == 1
        damaged = self._store.state == b"damaged" and not self.injecting
        self._dragon.configure(settings, damaged, learning)
        self.teacher = self._sampler.listener = None
        if learning:
            self._board.pack_heap(True)
            # Only now, so that it does not lengthen the boot of a dragon who has been taught.
            from edgar_firmware.lesson.teacher import Teacher

            self.teacher = Teacher(self._dragon, self._sampler, settings[schema.VARIANT])
            self._sampler.listener = self.teacher.samples.append
            self._board.pack_heap(False)

    def _park(self, injecting: bool, voice_setting: int) -> None:
        self.wake()
        self._sampler.stop()
        self._dragon.stop_outputs()
        self._dragon.event_clock_ms = time.ticks_ms
        board, light, sound = self._board, self._logged_light, self._logged_sound
        if self.injecting:
            board.light, board.sound = light.driver, sound.driver
        if voice_setting != board.voice:  # a host may choose the voice, though not the pins
            wiring = list(self._store.values)
            wiring[schema.VOICE] = voice_setting
            board.rewire(wiring)
        if injecting:
            light.driver, sound.driver = board.light, board.sound
            board.light, board.sound = light, sound
        self.injecting = injecting

    def _log(self, code: int, value: int) -> None:
        at_ms = self._dragon.event_clock_ms()
        if self.stopwatch and code == events.FLAME_DUTY:
            self.stopwatch.flame_was_set(value, at_ms)
        self._ring.add(at_ms, code, value)
