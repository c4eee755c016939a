"""What a host or the button can make him do: restart, change and store settings, learn."""

import time

import rp2

from edgar_firmware import const
from edgar_firmware.board import Board, ms_since
from edgar_firmware.config import schema
from edgar_firmware.play import voice

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from edgar_firmware.config.store import Store
    from edgar_firmware.lesson.teacher import Teacher
    from edgar_firmware.play.dragon import Dragon
    from edgar_firmware.power import Power
    from edgar_firmware.sampler import Sampler

_VOLUME_STEP = const(20)
_HOLD_MS = const(2900)  # people are told 3 s


class Control:
    def __init__(
        self, store: "Store", board: "Board", dragon: "Dragon", sampler: "Sampler", power: "Power"
    ) -> None:
        self._store = store
        self._board = board
        self._dragon = dragon
        self._sampler = sampler
        self.wake = power.wake
        self.injecting = False
        self.teacher: Teacher | None = None
        self.settings = list(store.values)  # those in force: stored, or a host's

    def restart(self) -> None:
        self._dragon.start()
        self._sampler.start()

    def park(self) -> None:
        self.wake()
        self._sampler.stop()
        self._dragon.stop_outputs()

    def begin_lesson(self) -> None:
        """It ends at the first groan, and leaves the settings as they were."""
        self.switch_to(self.settings, begin_lesson=True)

    def step_volume(self) -> None:
        settings = list(self.settings)
        settings[schema.VOLUME] = (settings[schema.VOLUME] % 100 // _VOLUME_STEP + 1) * _VOLUME_STEP
        if self._store.state == b"damaged":  # storing would end the warning, and mend nothing
            self.switch_to(settings)
        else:
            self.keep(settings)
        with self._sampler:
            self._dragon.announce(0, voice.GREETING)

    def keep(self, settings: list[int]) -> bool:
        """Store and use them; a host's hold for its run only. False if the flash refuses."""
        try:
            if not self.injecting:
                self.save(settings)
        except OSError:
            self.switch_to(self.settings)
            return False
        self.switch_to(settings)
        return True

    def save(self, settings: list[int]) -> None:
        self._board.feed_watchdog()
        was_running = self._sampler.running
        self._sampler.stop()  # writing flash holds samples up anyway
        try:
            self._store.save(settings)
        finally:
            if was_running:
                self._sampler.start()

    def switch_to(self, settings: list[int], begin_lesson: bool = False) -> None:
        # Stop sampling meanwhile, or a sample could find a magnet that is then forgotten.
        self.wake()
        self._sampler.stop()
        self.apply(settings, begin_lesson)
        self._sampler.start()

    def apply(self, settings: list[int], begin_lesson: bool = False) -> None:
        for index in range(len(settings)):  # in place, which allocates nothing
            self.settings[index] = settings[index]
        learning = begin_lesson or settings[schema.LEARN] == 1
        damaged = self._store.state == b"damaged" and not self.injecting
        self._dragon.configure(settings, damaged, learning)
        self.teacher = self._sampler.listener = None
        if learning:
            self._board.pack_heap(True)
            # Only now, so that it does not lengthen the boot of a dragon who has been taught.
            from edgar_firmware.lesson.teacher import Teacher

            self.teacher = Teacher(self, self._board, self._dragon, self._sampler)
            self._board.pack_heap(False)


class Button:
    """BOOTSEL: a short press steps the volume, and a long one begins a lesson."""

    def __init__(self, control: Control) -> None:
        self._control = control
        self._down_since_ms: int | None = None
        self._is_used = False  # this press has had its effect

    def poll(self) -> None:
        if self._control.injecting:  # a host is in charge
            self._down_since_ms = None
        elif rp2.bootsel_button():
            if self._down_since_ms is None:
                self._down_since_ms = time.ticks_ms()
                self._is_used = False
            elif not self._is_used and ms_since(self._down_since_ms) >= _HOLD_MS:
                self._is_used = True
                self._control.begin_lesson()
        elif self._down_since_ms is not None:
            self._down_since_ms = None
            if not self._is_used:
                self._control.step_volume()
