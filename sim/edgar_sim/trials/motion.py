"""Carry out one hand motion in front of the firmware, and note what it showed."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np

from edgar_hardware.firmware import Firmware, load_firmware
from edgar_sim.cave.layout import Point
from edgar_sim.harness.probe import Event, Probe
from edgar_sim.harness.scene import Scene
from edgar_sim.harness.target import Conditions
from edgar_sim.model.target import ModelTarget
from edgar_sim.physics import hand
from edgar_sim.physics.build import Build
from edgar_sim.physics.field import Floats
from edgar_sim.physics.hand import Pose

REST_MS = 250  # by then the flame of any field that was only crossed is out
_GREETING_OVER_MS = 500


@dataclass(frozen=True)
class Motion:
    points_mm: tuple[Point, ...]  # after the one where Edgar stands
    speed_mm_s: float | None = None  # None for a flight to the last point


@dataclass(frozen=True)
class Observation:
    """What was observed during one motion and the rest after it."""

    poses: Sequence[Pose]
    events: Sequence[Event]
    lit_before: bool
    fire: bool  # the flame pin after the rest

    def places_mm(self, times_ms: Floats) -> Floats:
        """A row of x, y and lift for each time."""
        t_ms, *axes = zip(*self.poses, strict=True)
        return np.column_stack([np.interp(times_ms, t_ms, axis) for axis in axes])

    def times_ms(self, *names: str) -> Floats:
        return np.array([event.t_ms for event in self.events if event.event in names], dtype=float)


@contextmanager
def switched_on(
    magnets_mm: Sequence[Point],
    build: Build,
    at_mm: Point,
    seed: int,
    settings: Mapping[str, int | None] | None = None,
    sources: Mapping[str, bytes] | None = None,
    *,
    firmware: Firmware | None = None,
    flame_pixels: int | None = None,
) -> Iterator[Scene]:
    """A modelled dragon on battery, ready to play. `sources` stand in for the firmware's."""
    firmware = firmware or load_firmware()
    conditions = Conditions(settings or {}, firmware=firmware, flame_pixels=flame_pixels)
    target = ModelTarget(Probe(), conditions, sources=sources)
    try:
        scene = Scene(target, magnets_mm, build, at_mm, seed)
        target.switch(True)
        scene.wait(_GREETING_OVER_MS)
        yield scene
    finally:
        target.finish()


def carry_out(scene: Scene, motion: Motion) -> Observation:
    probe = scene.target.probe
    probe.events.clear()
    lit_before = probe.flame_duty > 0
    if motion.speed_mm_s is None:
        poses = hand.carry(scene.pose, motion.points_mm[-1])
        scene.carry(motion.points_mm[-1])
    else:
        poses = hand.push(scene.pose, motion.points_mm, motion.speed_mm_s)
        scene.push(motion.points_mm, motion.speed_mm_s)
    scene.wait(REST_MS)
    return Observation([*poses, scene.pose], list(probe.events), lit_before, probe.flame_duty > 0)
