"""Bugs that a fork might have, each with the check that is there to find it."""

from contextlib import contextmanager
from typing import NamedTuple

from edgar_hardware.firmware import load_firmware
from tests.support.emulated import emulated, emulated_dragon
from tests.support.forks import on_event, on_flame, on_leaving, wrapped
from tests.support.mutants import BROKEN_DETECTORS, FLAME_ON_GP14
from tests.support.rigs import wired_rig

TARGETS = ("model", "chip", "PORT", "rig:PORT")


class Bug(NamedTuple):
    check: str
    changes: list  # for `fork`
    clue: str  # a pattern that the failure must hold


LEAKS_WITH_EACH_FLICKER = "log = []\n" + on_flame("log.append([duty] * 24)")
BUGS = {
    "Only one pole is seen": Bug(
        "poles", [BROKEN_DETECTORS["blind to south poles"]], "no flame showed|does not react"
    ),
    "The flame is on GP14": Bug("fire", [FLAME_ON_GP14], "no flame showed|does not light it"),
    "A print uses `str.zfill`": Bug(
        "fire", [on_leaving("print(str(code).zfill(4))")], "no attribute 'zfill'|crashed or hung"
    ),
    "One reading is believed": Bug(
        "glitch",
        [
            "from edgar_firmware.play.detector import Detector",
            wrapped(
                "Detector.feed",
                "self, counts",
                "return stock(self, counts) or stock(self, counts)",
            ),
        ],
        "away from any magnet",
    ),
    "Ticks are subtracted plainly": Bug(
        "clock-wrap", ["app.ms_since = lambda then_ms: time.ticks_ms() - then_ms"], "it hung"
    ),
    "The sensor stays on in sleep": Bug(
        "sleep", [wrapped("drivers.HallSensor.power_down", "self", "pass")], "stays powered"
    ),
    "The warning LED is on in sleep": Bug(
        "sleep", [wrapped("app.Board.set_led", "self, on", "stock(self, True)")], "GP25 at 0"
    ),
    "The volume is not stored": Bug(
        "button",
        [wrapped("app.Control.try_to_store", "self, settings", "return True")],
        "stores no new volume",
    ),
    "Each magnet adds a number to a list": Bug(
        "leaks", ["log = []", on_event("magnet_found", "log.append(ticks_ms)")], r"\d+ bytes more"
    ),
    "The LED's driver waits 30 ms": Bug(
        "timing", [on_flame("time.sleep_ms(30 if duty and not self.duty() else 0)")], "flame came"
    ),
    "The LED's driver computes 64 floats": Bug(
        "timing", [on_flame("gamma = [(level / 63) ** 2.2 for level in range(64)]")], "flame came"
    ),
}


@contextmanager
def opened(target, firmware):
    """The name of that target, with this firmware on it."""
    if target == "PORT":
        with emulated_dragon(firmware=firmware) as board:
            yield board.port
    elif target == "rig:PORT":
        with emulated(wired_rig(load_firmware(firmware))) as board:
            yield f"rig:{board.port}"
    else:
        yield target
