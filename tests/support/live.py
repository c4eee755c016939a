"""The model on a serial port, in real time. It takes a board's place at almost no cost."""

import os
import select

from tests.support.dragons import altered_dragon, say, switch_on, target_of
from tests.support.workbench import served

_TICK_MS = 4


def live_model(firmware=None, ends=lambda dragon: False, silent=lambda dragon: False):
    """`with live_model() as port`. It is unplugged once `ends`, and says nothing once `silent`."""

    def serve(far, stop):
        # Made here, since a model stays on one thread.
        dragon = switch_on(altered_dragon(firmware=firmware, survives_crashes=True, usb_power=True))
        while not stop.is_set() and not ends(dragon):
            if gc := target_of(dragon).boot.loader.modules.get("gc"):
                gc.mem_alloc = int  # a board answers `heap`, and the model has none to weigh
            typed = os.read(far, 4096) if select.select([far], [], [], _TICK_MS / 1000)[0] else b""
            said = say(dragon, typed, _TICK_MS)
            if not silent(dragon):
                os.write(far, said)
        target_of(dragon).finish()

    return served(serve)
