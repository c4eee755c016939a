"""A hand, the magnets and a sensor in front of a target."""

import math
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np

from edgar_sim.cave.layout import Point
from edgar_sim.harness.target import Target
from edgar_sim.physics import hand
from edgar_sim.physics.build import Build
from edgar_sim.physics.field import Floats, MagnetField
from edgar_sim.physics.hall_switch import HallSwitch
from edgar_sim.physics.hand import Pose
from edgar_sim.physics.path import Path
from edgar_sim.physics.sensor import Counts, HallSensor

_CHUNK_MS = 2000  # keeps memory level however long a movement lasts


class Scene:
    """The hand moves in exact time; the target sees the sensor once every whole millisecond."""

    def __init__(
        self,
        target: Target,
        magnets_mm: Sequence[Point],
        build: Build,
        at_mm: Point = (0, 0),
        seed: int = 0,
    ) -> None:
        self.target = target
        self.field = MagnetField(magnets_mm, build, seed)
        self._field_at_mt = lru_cache(1)(self.field.at_mt)  # he stands still for many short steps
        self.sensor = HallSensor(build, seed)
        self.fed: Counts | None = None  # in place of the sensor's; the last value holds
        self.now_ms = 0
        self.pose = Pose(0, *at_mm, 0)
        self._path = Path(self.field, build.rest_mt, self.pose)
        self._rest_mt = build.rest_mt
        self._switch_is_on = False
        if target.buses:
            target.buses.field_at = self._path.vector_mt

    @property
    def at_mm(self) -> Point:
        return self.pose.at_mm

    @property
    def lift_mm(self) -> float:
        return self.pose.lift_mm

    def field_mt(self) -> float:
        return self._field_at_mt(self.at_mm, self.lift_mm)

    def push(self, points_mm: Sequence[Point], speed_mm_s: float) -> None:
        self._follow(hand.push(self.pose, points_mm, speed_mm_s))

    def carry(self, to_mm: Point) -> None:
        self._follow(hand.carry(self.pose, to_mm))

    def glide(self, to_mm: Point, lift_mm: float, duration_ms: float) -> None:
        self._follow([self.pose, Pose(self.pose.t_ms + duration_ms, *to_mm, lift_mm)])

    def wait(self, duration_ms: float) -> None:
        self.glide(self.at_mm, self.lift_mm, duration_ms)

    def set_fault(self, fault: str) -> None:
        self.sensor.set_fault(fault)

    def _follow(self, poses: list[Pose]) -> None:
        end_ms = math.ceil(poses[-1].t_ms - 1e-6)  # rounding in a sum must not add a millisecond
        still = all(pose[1:] == poses[0][1:] for pose in poses)
        still_mt = self.field_mt() if still and self.now_ms < end_ms and self.fed is None else None
        probe, path = self.target.probe, self._path
        path.follow(poses)
        while self.now_ms < end_ms:
            times_ms = np.arange(self.now_ms, min(self.now_ms + _CHUNK_MS, end_ms), dtype=float)
            if self.fed is None:
                bz_mt = (
                    self.field.bz_mt(*path.places_mm(times_ms)) if still_mt is None else still_mt
                )
                counts = self.sensor.read(times_ms, bz_mt)
            else:
                counts = self.fed.take(np.arange(len(times_ms)), mode="clip")
                self.fed = self.fed[min(len(counts), len(self.fed) - 1) :]
            if probe.record:
                probe.signal.append(counts)
            if switch := self.target.hall_switch:
                self._feed_with_switch(switch, times_ms, counts)
            else:
                self.target.feed(counts)
            self.now_ms += len(counts)
        self.pose = poses[-1]

    def _feed_with_switch(self, switch: HallSwitch, times_ms: Floats, counts: Counts) -> None:
        bz_mt = self.field.bz_mt(*self._path.places_mm(times_ms)) + self._rest_mt
        is_on = switch.is_on(bz_mt, self._switch_is_on)
        edges = (np.flatnonzero(np.diff(is_on)) + 1).tolist()
        for first, end in pairwise([0, *edges, len(counts)]):
            self._switch_is_on = bool(is_on[first])
            self.target.drive_switch_pin(switch.pin, int(not self._switch_is_on))
            self.target.feed(counts[first:end])
