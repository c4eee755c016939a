"""A Hall switch, or a reed contact: on from one field, and off again at a lower one."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from edgar_sim.physics.field import Floats


class HallSwitch(NamedTuple):
    """It answers either pole."""

    pin: int
    on_mt: float
    off_mt: float
    pull_up: bool = False  # it has a resistor of its own, as a module does

    def is_on(self, bz_mt: Floats, was_on: bool) -> NDArray[np.bool_]:
        """For each of these fields in turn."""
        size_mt = np.abs(bz_mt)
        turns_on = size_mt >= self.on_mt
        decides = turns_on | (size_mt <= self.off_mt)
        last_decided = np.maximum.accumulate(np.where(decides, np.arange(len(size_mt)), -1))
        return np.where(last_decided < 0, was_on, turns_on[last_decided])
