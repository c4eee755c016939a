"""The BOOTSEL button: a short press steps the volume, and a long one begins a lesson."""

from edgar_firmware import const
from edgar_firmware.board import ms_since, now_ms
from edgar_firmware.config import schema
from edgar_firmware.control import LEARNING, PARKED, Control
from edgar_firmware.play import voice

_VOLUME_STEP = const(20)
_HOLD_MS = const(2900)  # people are told 3 s


class Button:
    def __init__(self, control: Control) -> None:
        self._control = control
        self._down_since_ms: int | None = None
        self._was_held = False

    def poll(self) -> None:
        is_down = self._control.board.is_button_down()
        if self._control.mode == PARKED:
            self._down_since_ms = None
        elif self._down_since_ms is None:
            if is_down:
                self._down_since_ms = now_ms()
                self._was_held = False
        elif not is_down:
            self._down_since_ms = None
            if not self._was_held:
                self._on_press()
        elif not self._was_held and ms_since(self._down_since_ms) >= _HOLD_MS:
            self._was_held = True
            self._on_hold()

    def _on_hold(self) -> None:
        self._control.wake()
        self._control.enter(LEARNING)

    def _on_press(self) -> None:
        control = self._control
        control.wake()
        if control.mode == control.usual_mode():
            self._step_volume()
        else:  # end the lesson that the button began
            control.enter(control.usual_mode())
        control.dragon.voice.play(voice.GREETING)

    def _step_volume(self) -> None:
        """One step louder; after the loudest comes the quietest."""
        control = self._control
        settings = list(control.settings)
        steps = settings[schema.VOLUME] % 100 // _VOLUME_STEP + 1
        settings[schema.VOLUME] = steps * _VOLUME_STEP
        if not control.store.is_damaged():  # storing would end that warning, and mend nothing
            control.try_to_store(settings)
        control.apply(settings)
