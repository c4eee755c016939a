"""How an impatient child asks for a move.

Each habit gives strokes: the pause before one in seconds, and its points in millimetres. A stroke
of one point is a tap.
"""

import math
from itertools import pairwise


def near(rng, at_mm, most_mm):
    angle, mm = rng.uniform(0, math.tau), rng.uniform(0, most_mm)
    return at_mm[0] + mm * math.cos(angle), at_mm[1] + mm * math.sin(angle)


def _taps(rng, cave, field, times, pause_s):
    pauses_s = [pause_s, *(rng.uniform(0.1, 0.6) for _ in range(times - 1))]
    return [(pause_s, [near(rng, cave.fields[field].at_mm, 15)]) for pause_s in pauses_s]


def on_edgar(rng, at_mm):
    """Anywhere on his picture, which stands on one of four sides of his field."""
    x, y = (rng.choice([-1, 1]) * aside_mm + rng.uniform(-19, 19) for aside_mm in (23, 14))
    return at_mm[0] + x, at_mm[1] + y


def wobbly(rng, corners_mm):
    points_mm = [corners_mm[0]]
    for (x, y), (to_x, to_y) in pairwise(corners_mm):
        count = math.ceil(math.dist((x, y), (to_x, to_y)) / 25)
        shares = [n / count for n in range(1, count + 1)]
        points_mm += [near(rng, (x + (to_x - x) * s, y + (to_y - y) * s), 5) for s in shares]
    return points_mm


def drums(rng, cave, move, moves):
    return _taps(rng, cave, move[-1], rng.choice([2, 3, 6]), 0)


def counts(rng, cave, move, moves):
    return [
        stroke
        for field in move[1:]
        for stroke in _taps(rng, cave, field, rng.choice([1, 1, 2]), rng.uniform(0.3, 1.3))
    ]


def _insists_on(rng, cave, field, pause_s):
    """A tap that goes on from an earlier one is a count, and Edgar waits. So it taps again."""
    return _taps(rng, cave, field, 1, pause_s) + _taps(rng, cave, field, 1, 1.2)


def changes_its_mind(rng, cave, move, moves):
    return _taps(rng, cave, rng.choice(moves)[-1], 1, 0) + _insists_on(rng, cave, move[-1], 0.6)


def taps_an_unlit_field_first(rng, cave, move, moves):
    unlit = sorted(cave.fields.keys() - {other[-1] for other in moves})
    return _taps(rng, cave, rng.choice(unlit), 1, 0) + _insists_on(rng, cave, move[-1], 2)


def gives_up_a_short_drag(rng, cave, move, moves):
    at_mm = cave.fields[move[0]].at_mm
    return [(0, [near(rng, at_mm, 12) for _ in range(4)]), *_taps(rng, cave, move[-1], 1, 0.5)]


def _drags_over(rng, cave, start, fields):
    grip_mm = near(rng, cave.fields[start].at_mm, 16)
    return [(0, wobbly(rng, [grip_mm, *(cave.fields[field].at_mm for field in fields)]))]


def drags_straight(rng, cave, move, moves):
    return _drags_over(rng, cave, move[0], move[-1:])


def drags_along(rng, cave, move, moves):
    return _drags_over(rng, cave, move[0], move[1:])


HABITS = [
    drums,
    counts,
    changes_its_mind,
    taps_an_unlit_field_first,
    gives_up_a_short_drag,
    drags_straight,
    drags_along,
]
