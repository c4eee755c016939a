"""The BOOTSEL button: a short press steps the volume, and a long one begins a lesson."""

import time

from edgar_firmware import const
from edgar_firmware.board import ms_since

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from edgar_firmware.control import Control
    from edgar_firmware.drivers import BootselButton

_HOLD_MS = const(2900)  # people are told 3 s


class Button:
    def __init__(self, driver: "BootselButton", control: "Control") -> None:
        self._driver = driver
        self._control = control
        self._down_since_ms: int | None = None
        self._is_used = False  # this press has had its effect

    def poll(self) -> None:
        if self._control.injecting:  # a host is in charge
            self._down_since_ms = None
        elif self._driver.is_down():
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
