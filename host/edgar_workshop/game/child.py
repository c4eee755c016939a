"""A simulated player: moves with random speed and aim, and observes the flame."""

from random import Random

import numpy as np

from edgar_sim.cave.layout import Cave
from edgar_sim.physics import envelope
from edgar_sim.trials.motion import Motion, Observation
from edgar_workshop.game.rules import DRAGON, Move, Roll
from edgar_workshop.game.sightings import Sighting, sightings

_USUAL_SPEED_MM_S = 300
_SPEED_SCATTER = 0.6  # of its logarithm
_GLIMPSE_MS = 5


def plan_motion(
    board: Cave, roll: Roll, move: Move, rng: Random, aim_mm: float = envelope.OFFSET_MM
) -> Motion:
    points_mm = []
    for name in move[1:]:
        (x, y), (dx, dy) = board.fields[name].at_mm, envelope.draw_offset_mm(rng, aim_mm)
        points_mm.append((x + dx, y + dy))
    if roll == DRAGON:
        return Motion(tuple(points_mm))
    speed_mm_s = _USUAL_SPEED_MM_S * rng.lognormvariate(0, _SPEED_SCATTER)
    speed_mm_s = min(max(speed_mm_s, envelope.SLOWEST_MM_S), envelope.FASTEST_TURNING_MM_S)
    return Motion(tuple(points_mm), speed_mm_s)


def watch(board: Cave, seen: Observation) -> list[Sighting]:
    """The sightings of a move, from Edgar's position and flame pin alone, not his events."""
    times_ms = np.arange(seen.poses[0].t_ms, seen.poses[-1].t_ms, _GLIMPSE_MS)
    changes = np.searchsorted(seen.times_ms("flame_on", "flame_off"), times_ms, side="right")
    flame = (changes + seen.lit_before) % 2
    return sightings(board, np.column_stack([times_ms, seen.places_mm(times_ms), flame]))
