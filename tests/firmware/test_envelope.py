"""Anywhere in the envelope: one fire for each magnet, none elsewhere, the right flame at rest."""

import math

import pytest
from hypothesis import Phase, example, given, settings
from hypothesis import strategies as st

from edgar_sim import strategies
from edgar_sim.cave.file import load_cave
from edgar_sim.cave.layout import SIDES, Arrangement
from edgar_sim.cave.playability import MOVE_LENGTHS, distance_to_path_mm
from edgar_sim.physics import envelope
from edgar_sim.physics.build import POLARITIES, Build
from edgar_sim.trials.judge import Errors, expected_along, judge
from edgar_sim.trials.motion import REST_MS, Motion, carry_out, switched_on
from tests.support.forks import forked_sources
from tests.support.mutants import BROKEN_DETECTORS, broken_sources, stale_in_sleep
from tests.support.tiers import count

CAVE = load_cave()
EXAMPLES = count(150, 10_000)


def with_edges(lowest, highest):
    return st.sampled_from([lowest, highest]) | st.floats(lowest, highest)


def runs_straight(path):
    first, *between, last = (CAVE.fields[name].at_mm for name in path)
    return all(distance_to_path_mm(point, first, last) < 1e-9 for point in between)


def walks_from(origin):
    return [walk for side in SIDES for n in MOVE_LENGTHS for walk in CAVE.walks(side, origin, n)]


def aimed(names, offsets):
    return tuple(
        (CAVE.fields[name].at_mm[0] + dx, CAVE.fields[name].at_mm[1] + dy)
        for name, (dx, dy) in zip(names, offsets, strict=True)
    )


WALKS = {origin: walks_from(origin) for origin in CAVE.fields}
STRAIGHT_WALKS = [walk for walks in WALKS.values() for walk in walks if runs_straight(walk)]

tolerances = with_edges(-1.0, 1.0)
builds = st.builds(
    envelope.vary_build, st.just(Build()), *[tolerances] * 4, st.sampled_from(POLARITIES)
)
offsets = st.builds(
    lambda radius_mm, degrees: (
        radius_mm * math.cos(math.radians(degrees)),
        radius_mm * math.sin(math.radians(degrees)),
    ),
    with_edges(0, envelope.OFFSET_MM),
    st.sampled_from([0, 90, 180, 270]) | st.integers(0, 359),
)


@st.composite
def routes(draw):
    """The place where Edgar is switched on, and the (path, motion) of each move from there."""
    origin = draw(st.sampled_from(list(CAVE.fields)))
    moves, at = [], origin

    def fly(goal, offset):
        if goal != at:
            moves.append(((at, goal), Motion(aimed([goal], [offset]))))

    for kind in draw(
        st.lists(st.sampled_from(["turns", "straight", "flight"]), min_size=1, max_size=5)
    ):
        if kind == "flight":
            fly(draw(st.sampled_from(CAVE.gem_fields)), draw(offsets))
        elif kind == "turns":
            path = draw(st.sampled_from(WALKS[at]))
            speed_mm_s = draw(with_edges(envelope.SLOWEST_MM_S, envelope.FASTEST_TURNING_MM_S))
            points_mm = aimed(path[1:], [draw(offsets) for _ in path[1:]])
            moves.append((path, Motion(points_mm, speed_mm_s)))
        else:
            path = draw(st.sampled_from([walk for walk in STRAIGHT_WALKS if walk[0] != at]))
            offset = draw(offsets)
            fly(path[0], offset)
            speed_mm_s = draw(with_edges(envelope.SLOWEST_MM_S, envelope.FASTEST_STRAIGHT_MM_S))
            moves.append((path, Motion(aimed(path[-1:], [offset]), speed_mm_s)))
        at = moves[-1][0][-1] if moves else origin
    return aimed([origin], [draw(offsets)])[0], moves


# The corner with the least signal, which random draws reach only by luck.
WEAKEST = envelope.vary_build(Build(), 1, -1, -1, -1, "north")
LANDING_OFF_CENTRE = (("start", "D5"), Motion(aimed(["D5"], [(envelope.OFFSET_MM, 0)])))


arrangements = strategies.arrangements().map(lambda keys: Arrangement(**keys))


def check_envelope(sources=None, phases=tuple(Phase)):
    @example(CAVE.arrangements()[0], WEAKEST, ((0, 0), [LANDING_OFF_CENTRE]), 0)
    @settings(max_examples=EXAMPLES, phases=phases, report_multiple_bugs=False)
    @given(arrangements, builds, routes(), st.integers(0, 2**32))
    def fires_match_the_geometry(arrangement, build, route, seed):
        origin_mm, moves = route
        burning = CAVE.burning(arrangement)
        magnets_mm = CAVE.magnets_mm(arrangement)
        with switched_on(magnets_mm, build, origin_mm, seed, sources=sources) as scene:
            for path, motion in moves:
                errors = judge(carry_out(scene, motion), expected_along(CAVE, burning, path))
                assert errors == Errors(), f"flame and magnets differ on {path}"

    fires_match_the_geometry()


@pytest.mark.slow
def test_fires_match_the_geometry_across_the_envelope():
    check_envelope()


def check_landings_after_sleep(sources=None, phases=tuple(Phase)):
    to_the_next_magnet = (("A1", "A2", "B1"), Motion(aimed(["A2", "B1"], [(0, 0)] * 2), 1000))

    @settings(max_examples=EXAMPLES // 2, phases=phases, report_multiple_bugs=False)
    @example(CAVE.arrangements()[0], Build(), (CAVE.fields["A1"].at_mm, [to_the_next_magnet]), 0)
    @given(arrangements, builds, routes(), st.integers(0, 2**32))
    def landings_show_the_truth(arrangement, build, route, seed):
        origin_mm, moves = route
        magnets_mm = CAVE.magnets_mm(arrangement)
        with switched_on(magnets_mm, build, origin_mm, seed, {"idle_s": 2}, sources) as scene:
            for path, motion in moves:
                scene.wait(2000 + seed % 500)
                assert scene.target.probe.flame_duty == 0, "he is not asleep"
                speed_mm_s = motion.speed_mm_s and min(motion.speed_mm_s, 1000)
                carry_out(scene, Motion(motion.points_mm, speed_mm_s))
                scene.wait(600 - REST_MS)
                burns = path[-1] in CAVE.burning(arrangement)
                assert (scene.target.probe.flame_duty > 0) == burns, f"wrong after sleep on {path}"

    landings_show_the_truth()


@pytest.mark.slow
def test_whatever_he_slept_on_a_landing_shows_the_truth_within_600_ms():
    check_landings_after_sleep()


def test_sleeping_too_deeply_on_a_magnet_is_caught():
    sources = forked_sources(stale_in_sleep(250))
    with pytest.raises(AssertionError, match="wrong after sleep"):
        check_landings_after_sleep(sources, phases=[Phase.explicit, Phase.generate])


@pytest.mark.parametrize("fault", BROKEN_DETECTORS)
def test_a_broken_detector_is_caught(fault):
    sources = broken_sources(fault)
    with pytest.raises(AssertionError, match="flame and magnets differ"):
        check_envelope(sources, phases=[Phase.explicit, Phase.generate])
