"""Parents who teach Edgar: an honest one, and a careless one."""

import math
from functools import partial
from random import Random
from unittest import mock

import numpy as np

from edgar_firmware.config import schema
from edgar_firmware.lesson.lesson import Lesson
from edgar_hardware.calibration import Refusal
from edgar_hardware.variants import DETECTOR_KEYS
from edgar_sim.cave.file import load_cave
from edgar_sim.physics.envelope import draw_offset_mm
from edgar_sim.trials.margin import survey
from tests.support.workbench import signal_of

CAVE = load_cave()


def careless_trip(rng, arrangement):
    """Where he is set down, and the moves from there.

    The aim is up to 16 mm off and the speed up to 2 m/s. He is lifted, hovers and pauses on the
    way, and one time in six a wrong field, even a burning one, is taken for the start.
    """
    magnets_mm = CAVE.magnets_mm(arrangement)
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


def honest_trip(rng, arrangement):
    """As the guide says, but slow, wandering, 3 to 8 mm off centre, and pausing up to a minute.

    The hand walks from field to field until one has burnt, perhaps on, and back the same way.
    """
    walk = ["start"]
    while not set(walk) & CAVE.burning(arrangement) or rng.random() < 0.4:
        steps = [way for side in ("light", "dark") for way in CAVE.walks(side, walk[-1], 1)]
        walk.append(rng.choice(steps)[-1])

    def off_centre(name):
        radius_mm, angle = rng.uniform(3, 8), rng.uniform(0, math.tau)
        x_mm, y_mm = CAVE.fields[name].at_mm
        return x_mm + radius_mm * math.cos(angle), y_mm + radius_mm * math.sin(angle)

    def moves(scene):
        scene.wait(rng.uniform(1600, 4000))
        speed_mm_s = math.exp(rng.uniform(math.log(15), math.log(300)))
        way = walk[1:] + walk[-2::-1]
        for name in way:
            goal_mm = off_centre(name)
            if rng.random() < 2 / len(way):  # on a field, or anywhere before it
                share = rng.choice([1, rng.random()])
                stop_mm = np.add(scene.at_mm, share * np.subtract(goal_mm, scene.at_mm))
                scene.push([tuple(stop_mm)], speed_mm_s)
                scene.wait(math.exp(rng.uniform(math.log(1500), math.log(60_000))))
            scene.push([goal_mm], speed_mm_s)
        scene.wait(2000)

    return off_centre("start"), moves


def taught_by(trip, build, variant, seed):
    """As `calibrated`, but by the button's lesson. Only the first try counts."""
    rng = Random(seed)
    arrangement = rng.choice(CAVE.arrangements())
    home_mm, moves = trip(rng, arrangement)
    settings = list(schema.DEFAULTS)
    settings[schema.VARIANT], settings[schema.LEARN] = variant.number, 1
    lesson = Lesson(settings)
    for counts in signal_of(moves, build, home_mm, CAVE.magnets_mm(arrangement), seed)[
        ::2
    ].tolist():
        news = lesson.feed(counts)
        if news == Lesson.LEARNED:
            return dict(zip(DETECTOR_KEYS, lesson.learned_counts, strict=True))
        if news == Lesson.REFUSED and trip is honest_trip:
            break
    raise Refusal("he groans, or still waits", lesson.problem)


def run_batch_taught_by(trip, batch):
    with mock.patch.object(survey, "calibrated", partial(taught_by, trip)):
        return survey.run_batch(batch)
