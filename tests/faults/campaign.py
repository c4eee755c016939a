"""One seeded case: disturb a dragon who is being played with, then see that he is right again."""

import math
import traceback
from random import Random

from edgar_hardware.flash_files import read_files
from edgar_hardware.rp2040 import TICKS_PERIOD
from edgar_hardware.settings import check_settings
from edgar_host.device.link.client import Client
from edgar_sim.cave.file import load_cave
from edgar_sim.cave.layout import START
from edgar_sim.harness.probe import Probe
from edgar_sim.harness.scene import Scene
from edgar_sim.harness.serial import Serial
from edgar_sim.harness.target import Conditions
from edgar_sim.model.target import ModelTarget
from edgar_sim.physics.envelope import draw_build, draw_offset_mm
from tests.faults.disturbances import DISTURBANCES

RIGHT_AGAIN_MS = 2000


class Case:
    def __init__(self, seed, sources=None):
        self.rng = rng = Random(seed)
        self.cave = load_cave()
        arrangement = rng.choice(self.cave.arrangements())
        self.burning = self.cave.burning(arrangement)
        self.settings = check_settings(
            {
                "volume": rng.randint(1, 100),
                "brightness": rng.randint(1, 100),
                "idle_s": rng.choice([3, 600]),
            }
        )
        wraps_soon = TICKS_PERIOD - rng.randint(1, 6000)
        conditions = Conditions(self.settings, rng.random() < 0.2, rng.choice([0, wraps_soon]))
        self.probe = Probe()
        self.target = self.make_target(conditions, sources)
        self.files = self.stored_files()
        self.scene = Scene(
            self.target, self.cave.magnets_mm(arrangement), draw_build(rng), seed=seed
        )
        self.goal = START
        self.goal_mm = self.scene.at_mm
        self.switch_on()

    def switch_on(self):
        self.target.switch(True)
        self.boot = "power"  # the cause of his last start: only USB may reset him
        self.switched_on_ms = self.scene.now_ms

    def has_slept(self):
        """Since his last start."""
        events = [name for t_ms, name in self.probe.events if t_ms >= self.switched_on_ms]
        return [name for name in events if name in ("ready", "sleep")][-1:] == ["sleep"]

    def make_target(self, conditions, sources):
        return ModelTarget(self.probe, conditions, sources=sources)

    def stored_files(self):
        return read_files(self.target.flash.buffer)

    def client(self):
        return Client(Serial("model", self.target, self.scene.wait), timeout_s=5)

    def play(self, duration_ms):
        """Push him about for so long; it may end anywhere between two fields."""
        end_ms = self.scene.pose.t_ms + duration_ms
        while (left_ms := end_ms - self.scene.pose.t_ms) > 1e-6:
            if self.scene.at_mm == self.goal_mm:
                self._aim(self.rng.choice(self.cave.neighbours["light"][self.goal]))
            needs_ms = math.dist(self.scene.at_mm, self.goal_mm) / self.rng.uniform(0.1, 1)
            if needs_ms <= left_ms:
                self.scene.glide(self.goal_mm, 0, needs_ms)
            else:
                share = left_ms / needs_ms
                ends = zip(self.scene.at_mm, self.goal_mm, strict=True)
                self.scene.glide(tuple(a + (b - a) * share for a, b in ends), 0, left_ms)

    def run(self):
        self.play(self.rng.uniform(0, 1500))
        for disturb in self.rng.choices(DISTURBANCES, k=self.rng.randint(1, 4)):
            disturb(self)
        self.scene.glide(self.goal_mm, 0, 200)
        self.scene.wait(RIGHT_AGAIN_MS - 200)
        self._check_state()
        self.check_play()
        assert self.client().ask("status").text("boot") == self.boot
        assert self.client().settings() == self.settings
        assert self.stored_files() == self.files

    def _aim(self, field):
        offset_mm = draw_offset_mm(self.rng)
        self.goal = field
        self.goal_mm = tuple(map(sum, zip(self.cave.fields[field].at_mm, offset_mm, strict=True)))

    def _check_state(self):
        lit = self.probe.flame_duty > 0
        status = self.client().ask("status").fields
        assert (status["sensor"], status["source"], status["boot"]) == ("ok", "sensor", self.boot)
        assert status["magnet"] == str(int(self.goal in self.burning))
        if status["state"] != "asleep":
            assert lit == (self.goal in self.burning)

    def check_play(self):
        cold = [name for name in self.cave.gem_fields if name not in self.burning]
        for fields, magnets in ((cold, 0), (sorted(self.burning), 1), (cold, 0)):
            self.probe.events.clear()
            self._aim(self.rng.choice(fields))
            self.scene.carry(self.goal_mm)
            self.scene.wait(300)
            assert [event.event for event in self.probe.events].count("magnet_found") == magnets
            assert (self.probe.flame_duty > 0) == bool(magnets)
        assert self.probe.sound_duty == 0


def failure_of(seed, sources=None):
    """None if the case passes."""
    try:
        Case(seed, sources).run()
    except Exception:
        return f"seed {seed}: {traceback.format_exc(limit=-2)}"
    return None
