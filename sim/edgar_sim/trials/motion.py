"""Carry out one hand motion in front of the firmware, and note what it showed."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from edgar_hardware.firmware import Firmware
from edgar_sim.cave.layout import Point
from edgar_sim.harness.flames import RIGHT_AFTER_MS
from edgar_sim.harness.probe import Event, Probe
from edgar_sim.harness.scene import Scene
from edgar_sim.harness.target import Conditions, MakeTarget
from edgar_sim.model.target import ModelTarget
from edgar_sim.physics import hand
from edgar_sim.physics.build import Build
from edgar_sim.physics.field import Floats
from edgar_sim.physics.hand import Pose
from edgar_sim.scenario.setup import as_built

REST_MS = 250  # by then the flame of any field that was only crossed is out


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
    has_only_flames: bool = False  # the firmware logs no events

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
    make_target: MakeTarget | None = None,
) -> Iterator[Scene]:
    """A dragon ready to play, by default on the model. `sources` stand in for the firmware's."""
    built = as_built(firmware).conditions if firmware else Conditions()
    conditions = replace(
        built,
        settings={**built.settings, **(settings or {})},
        flame_pixels=built.flame_pixels if flame_pixels is None else flame_pixels,
    )
    target = (make_target or partial(ModelTarget, sources=sources))(Probe(), conditions)
    try:
        scene = Scene(target, magnets_mm, build, at_mm, seed)
        target.switch(True)
        scene.wait(conditions.boot_ms)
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
    has_only_flames = probe.flame_stands_for_magnets
    scene.wait(RIGHT_AFTER_MS if has_only_flames else REST_MS)
    events, fire = list(probe.events), probe.flame_duty > 0
    return Observation([*poses, scene.pose], events, lit_before, fire, has_only_flames)
