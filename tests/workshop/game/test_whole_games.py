"""Whole games through the physics and the firmware."""

import math
import random
import statistics
from dataclasses import replace
from itertools import pairwise

import pytest

from edgar_sim.cave.file import load_cave
from edgar_sim.cave.layout import SIDES
from edgar_sim.parallel import in_parallel
from edgar_sim.physics.envelope import draw_build
from edgar_sim.trials.motion import Motion, carry_out, switched_on
from edgar_workshop.game import whole_game
from edgar_workshop.game.bots import MemoryBot
from edgar_workshop.game.child import plan_motion, watch
from edgar_workshop.game.rules import DRAGON
from edgar_workshop.game.series import setups
from edgar_workshop.game.whole_game import play_game
from tests.support.forks import forked_sources, pretend_installed
from tests.support.mutants import NEVER_WAKES, broken_sources
from tests.support.tiers import count

pytestmark = pytest.mark.slow

CAVE = load_cave()


def play(side, bots, games, seed=0):
    return [play_game(setup) for setup in setups(CAVE, side, bots, games, seed)]


class Audited(MemoryBot):
    """After each move that it watches, all that it believes is held against the plates."""

    def __init__(self, burning):
        super().__init__(random.Random(0))
        self.truth = burning
        self.watched = 0

    def see(self, sightings):
        super().see(sightings)
        self.watched += 1
        assert self.burns == {name: name in self.truth for name in self.burns}
        assert all(group & self.truth for group in self.suspects)


def test_flame_and_magnets_never_disagree_and_memory_wins():
    # Memory sits last, so that the turn order is against it.
    results = play("light", ["random", "forgetful", "memory"], count(60, 1000))
    assert [problem for result in results for problem in result.problems] == []
    for result in results:
        burning = CAVE.burning(result.arrangement)
        assert all(turn.fire == (turn.path[-1] in burning) for turn in result.turns)
    wins = [sum(result.winner == seat for result in results) for seat in range(3)]
    assert wins[0] < wins[1] < wins[2]
    assert wins[2] > len(results) / 2


@pytest.mark.soak_only
def test_the_dark_side_takes_longer():
    light, dark = (play(side, ["memory"] * 2, count(60, 1000)) for side in SIDES)
    assert not any(result.problems for result in light + dark)
    turns = [statistics.mean(len(result.turns) for result in side) for side in (light, dark)]
    assert turns[1] > 1.05 * turns[0]


@pytest.mark.parametrize("side", SIDES)
def test_perfect_memory_watches_every_move_and_never_holds_a_false_belief(side):
    for setup in setups(CAVE, side, ["memory"] * 4, count(8, 300), seed=1):
        bots = [Audited(CAVE.burning(setup.arrangement)) for _ in range(4)]
        result = play_game(setup, bots)
        assert {bot.watched for bot in bots} == {len(result.turns)}
        assert set(bots[0].burns) - {turn.path[-1] for turn in result.turns}, "nothing in passing"


def test_no_false_belief_when_edgar_is_dragged_anywhere_at_any_speed():
    rng, learned, ambiguous = random.Random(0), 0, 0
    for seed in range(count(30, 3000)):
        arrangement = rng.choice(CAVE.arrangements())
        burning = CAVE.burning(arrangement)
        with switched_on(CAVE.magnets_mm(arrangement), draw_build(rng), (0, 0), seed) as scene:
            for _ in range(5):
                near = [CAVE.fields[name].at_mm for name in rng.sample(CAVE.gem_fields, 3)]
                points_mm = tuple((x + rng.gauss(0, 7), y + rng.gauss(0, 7)) for x, y in near)
                seen = carry_out(scene, Motion(points_mm, rng.choice([400, 700, 990, 2000, 5000])))
                for sighting in watch(CAVE, seen):
                    assert bool(sighting.fields & burning) == sighting.fire
                    learned += 1
                    ambiguous += sighting.fire and len(sighting.fields) > 1
    assert learned > ambiguous > 0


def test_the_plates_have_no_say_in_a_move_before_a_flame_was_seen():
    (setup,) = setups(CAVE, "light", ["memory"] * 2, 1, seed=0)
    results = [play_game(replace(setup, arrangement=each)) for each in CAVE.arrangements()[::3]]
    assert len({result.turns[0].path for result in results}) == 1
    assert len({result.turns[4].path for result in results}) > 1


def test_the_childs_hand_scatters_within_the_envelope():
    rng, move = random.Random(0), ("start", "D5", "E6")
    slides = [plan_motion(CAVE, 2, move, rng) for _ in range(2000)]
    speeds = [slide.speed_mm_s for slide in slides]
    assert 50 <= min(speeds) < 100
    assert max(speeds) == 1000
    assert 7.9 < max(math.dist(slide.points_mm[1], (72, 120)) for slide in slides) <= 8
    assert plan_motion(CAVE, DRAGON, ("start", "E6"), rng).speed_mm_s is None


def test_each_game_of_a_series_has_another_pattern_and_a_longer_series_begins_alike():
    series = setups(CAVE, "light", ["memory"] * 2, 100, seed=3)
    assert all(
        CAVE.burning(a.arrangement) != CAVE.burning(b.arrangement) for a, b in pairwise(series)
    )
    assert series[:5] == setups(CAVE, "light", ["memory"] * 2, 5, seed=3)


def test_edgar_stays_awake_through_a_game_longer_than_his_idle_time(monkeypatch):
    class Unlucky(MemoryBot):
        def choose(self, view):
            useless = [m for m in view.moves if view.board.fields[m[-1]].gem not in view.hand]
            return self._rng.choice(useless or view.moves)

    seen = []
    monkeypatch.setattr(whole_game, "watch", lambda board, move: seen.append(move) or [])
    (setup,) = setups(CAVE, "light", ["memory"] * 2, 1, seed=0)
    result = play_game(setup, [Unlucky(random.Random(0))] * 2)
    assert seen[-1].poses[-1].t_ms > 15 * 60_000
    assert "sleep" not in {event.event for move in seen for event in move.events}
    assert result.problems == ["no winner after the cap of 1000 turns"]


@pytest.mark.parametrize(
    ("fault", "sign"),
    [
        ("never lets go", "0 found and fire at rest, the plates say 0 found and dark"),
        ("half the threshold", "2 found and fire at rest, the plates say 1 found and fire"),
    ],
)
def test_a_wrong_flame_and_a_wrong_count_each_disagree(monkeypatch, fault, sign):
    pretend_installed(monkeypatch, broken_sources(fault))
    results = play("light", ["memory"] * 2, 4)
    assert any(sign in problem for result in results for problem in result.disagreements)


def test_the_flame_and_not_the_plates_decides_who_scores(monkeypatch):
    broken = broken_sources("never lets go")
    pretend_installed(monkeypatch, broken)
    (result,) = play("light", ["memory"] * 2, 1)
    burning = CAVE.burning(result.arrangement)
    assert any(turn.laid and turn.path[-1] not in burning for turn in result.turns)


def test_with_breaks_in_which_he_sleeps_every_landing_is_still_right(monkeypatch):
    series = setups(load_cave(), "light", ("memory", "memory"), count(6, 200), seed=1)
    series = [replace(setup, breaks=0.5) for setup in series]
    assert [result.problems for result in in_parallel(play_game, series)] == [[]] * len(series)
    pretend_installed(monkeypatch, forked_sources(NEVER_WAKES))
    monkeypatch.setattr("edgar_workshop.game.whole_game.TURN_CAP", 30)
    assert play_game(series[0]).disagreements
