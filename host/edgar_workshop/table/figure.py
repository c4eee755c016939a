"""Edgar on the board: the real firmware behind the physics, advanced a few ms at a time."""

import math
from typing import NamedTuple

from edgar_sim.cave.layout import START, Arrangement, Cave
from edgar_sim.harness.probe import Probe
from edgar_sim.harness.scene import Scene
from edgar_sim.harness.target import Conditions
from edgar_sim.model.target import ModelTarget
from edgar_sim.physics.build import Build
from edgar_sim.physics.envelope import FASTEST_TURNING_MM_S
from edgar_workshop.table.messages import Json

STEP_MS = 8
BUILD = Build(polarity="mixed")


class Spot(NamedTuple):
    x_mm: float
    y_mm: float
    lift_mm: float = 0


class Figure:
    def __init__(
        self, cave: Cave, arrangement: Arrangement, seed: int, at: Spot | None = None
    ) -> None:
        self.probe = Probe(record=True)
        # On USB power he never falls asleep, however long a child thinks.
        target = ModelTarget(self.probe, Conditions(usb_power=True))
        self.at = at or Spot(*cave.fields[START].at_mm)
        start_mm = self.at.x_mm, self.at.y_mm
        self.scene = Scene(target, cave.magnets_mm(arrangement), BUILD, start_mm, seed)
        self.on = False
        self.ready = False  # on, and past the boot

    def switch(self, on: bool) -> None:
        if on != self.on:
            self.on, self.ready = on, False
            self.probe.events.clear()
            self.scene.target.switch(on)

    def step(self, heading: Spot, speed_mm_s: float) -> None:
        """Let STEP_MS pass, in which a hand takes him straight towards `heading`."""
        stride_mm = min(speed_mm_s, FASTEST_TURNING_MM_S) * STEP_MS / 1000
        left_mm = math.dist(self.at, heading)
        if left_mm > stride_mm:
            pairs = zip(self.at, heading, strict=True)
            heading = Spot(*(here + (there - here) * stride_mm / left_mm for here, there in pairs))
        self.at = heading
        self.scene.glide((heading.x_mm, heading.y_mm), heading.lift_mm, STEP_MS)
        self.ready |= self.on and any(event.event == "ready" for event in self.probe.events)

    def take_frame(self) -> Json:
        """What can be seen and heard now, with the tones since the last frame."""
        probe, now_ms = self.probe, self.scene.now_ms
        frame = {
            "type": "frame",
            "at_mm": [round(value, 2) for value in self.at],
            "on": self.on,
            "flame": probe.flame_duty,
            "tones": [(now_ms - t_ms, duty, hz) for t_ms, duty, hz in probe.sound_changes],
        }
        for record in (probe.events, probe.flame_changes, probe.sound_changes, probe.signal):
            record.clear()
        return frame
