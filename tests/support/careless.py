"""A parent who teaches Edgar without much care."""

import math
from random import Random
from unittest import mock

import numpy as np

from edgar_firmware.lesson import rule
from edgar_firmware.lesson.trip import LEARNED, Trip
from edgar_hardware.calibration import Refusal
from edgar_hardware.variants import DETECTOR_KEYS
from edgar_sim.cave.file import load_cave
from edgar_sim.physics.envelope import draw_offset_mm
from edgar_sim.trials.margin import survey
from tests.support.workbench import signal_of

CAVE = load_cave()


def careless_trip(rng, magnets_mm):
    """Where he is set down, and the moves from there.

    The aim is up to 16 mm off and the speed up to 2 m/s. He is lifted, hovers and pauses on the
    way, and one time in six a wrong field, even a burning one, is taken for the start.
    """
    centres_mm = [field.at_mm for field in CAVE.fields.values()]
    home_mm = rng.choice(centres_mm) if rng.random() < 1 / 6 else CAVE.fields["start"].at_mm

    def near(point_mm, within_mm):
        return tuple(np.add(point_mm, draw_offset_mm(rng, within_mm)))

    def moves(scene):
        scene.wait(rng.uniform(1600, 2500))
        goals_mm = [rng.choice(magnets_mm), *rng.sample(centres_mm, rng.randint(0, 3))]
        rng.shuffle(goals_mm)
        for goal_mm in [*(near(each, 16) for each in goals_mm), near(home_mm, 10)]:
            duration_ms = math.dist(scene.at_mm, goal_mm) / math.exp(rng.uniform(-2.5, 0.7))
            how = rng.random()
            if how < 0.1:
                scene.carry(goal_mm)
            elif how < 0.2:
                scene.glide(goal_mm, rng.uniform(0, 8), duration_ms)
                scene.glide(goal_mm, 0, 100)
            else:
                scene.glide(goal_mm, 0, duration_ms)
            scene.wait(rng.choice([0, 0, 300, 2000]))
        scene.wait(2000)

    return near(home_mm, 10), moves


def taught_carelessly(build, variant, seed):
    """As `calibrated`, but by the firmware's own lesson, which ends at its first verdict."""
    rng = Random(seed)
    magnets_mm = CAVE.magnets_mm(rng.choice(CAVE.arrangements()))
    home_mm, moves = careless_trip(rng, magnets_mm)
    trip = Trip(variant.number)
    try:
        for counts in signal_of(moves, build, home_mm, magnets_mm, seed)[::2].tolist():
            if trip.feed(counts) == LEARNED:
                return dict(zip(DETECTOR_KEYS, (trip.zero, *trip.thresholds), strict=True))
    except rule.Refusal as refusal:
        raise Refusal("he groans", refusal.args[0]) from None
    raise Refusal("he still waits", trip.give_up())


def run_careless_batch(batch):
    with mock.patch.object(survey, "calibrated", taught_carelessly):
        return survey.run_batch(batch)
