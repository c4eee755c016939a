"""The firmware on the model, fed counts directly and spoken to over its console."""

import numpy as np

from edgar_sim.harness.probe import Probe
from edgar_sim.harness.target import Conditions
from edgar_sim.model.target import ModelTarget
from tests.support.driver import NORTH, QUIET, SOUTH, Driver

__all__ = ["NORTH", "QUIET", "SOUTH", "Desk"]


class ModelPort(Driver):
    """The model's console as a serial port. Waiting on it lets the model's time pass."""

    port = "model"

    def __init__(self, target, wait_ms):
        super().__init__(timeout_s=2)
        self.target = target
        self._wait_ms = wait_ms

    @property
    def in_waiting(self):
        return len(self.target.cable.from_dragon)

    def read(self, size):
        if not self.in_waiting:
            self._wait_ms(2)
        return self.target.read()

    def write(self, data):
        self.target.write(data)


class Desk(ModelPort):
    """A dragon who is switched on and, unless `settle_ms` is short, has finished his greeting."""

    def __init__(self, counts=QUIET, settle_ms=500, *, model=None, flash=None, **conditions):
        self.probe = Probe(record=True)
        target = ModelTarget(self.probe, Conditions(**conditions), **(model or {}))
        super().__init__(target, lambda ms: self.hold(ms))
        if flash:
            self.target.flash.buffer[:] = flash
        self.counts = counts
        self.target.switch(True)
        self.hold(settle_ms)

    def set_sensor(self, counts):
        self.counts = counts

    def hold(self, ms, counts=None):
        """Keep the sensor at `counts`, or where it was. Returns the time at which that began."""
        self.counts = self.counts if counts is None else counts
        return self.feed(np.full(ms, self.counts))

    def feed(self, counts):
        """One value a millisecond."""
        began_ms = self.target.now_ms
        self.target.feed(np.array(counts, dtype=np.uint16))
        return began_ms

    def times(self, name):
        return [event.t_ms for event in self.probe.timeline() if event.event == name]

    def say(self, data, wait_ms=4):
        """Type bytes, and return what comes back."""
        self.target.write(data)
        self.hold(wait_ms)
        return self.target.read()

    def power_cycle(self):
        self.target.switch(False)
        self.target.switch(True)
        self.hold(500)

    @property
    def outputs_low(self):
        return self.probe.flame_duty == 0 and self.probe.sound_duty == 0
