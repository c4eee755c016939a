"""What a flame proves, on made-up flames."""

import random

from edgar_sim.cave.file import load_cave
from edgar_workshop.game.bots import MemoryBot, make_bot
from edgar_workshop.game.rules import DRAGON, View
from edgar_workshop.game.sightings import Glimpse, Sighting, sightings

CAVE = load_cave()


def up_the_left_edge(speed_mm_s, lit_ms=(0, 0), off_mm=0, lift_mm=0):
    """From A1 over A2 to A3, 48 mm each, with 300 ms of rest before and after."""
    moving_ms = 96_000 // speed_mm_s
    return [
        Glimpse(
            t_ms,
            -120 + off_mm,
            -120 + min(max(t_ms, 0), moving_ms) * speed_mm_s / 1000,
            lift_mm,
            lit_ms[0] <= t_ms < lit_ms[1],
        )
        for t_ms in range(-300, moving_ms + 300, 4)
    ]


def cold(*names):
    return Sighting(frozenset(names), fire=False)


def fire(*names):
    return Sighting(frozenset(names), fire=True)


def test_fields_crossed_in_the_dark_are_cold():
    assert sightings(CAVE, up_the_left_edge(300)) == [cold("A1", "A2", "A3")]


def test_a_flame_that_lights_in_passing_belongs_to_that_field():
    assert sightings(CAVE, up_the_left_edge(300, (130, 300))) == [cold("A1", "A3"), fire("A2")]


def test_a_field_crossed_in_the_afterglow_stays_unknown():
    assert sightings(CAVE, up_the_left_edge(800, (-300, 190))) == [cold("A3"), fire("A1")]


def test_a_flame_that_outlasts_the_afterglow_needs_a_second_field():
    assert sightings(CAVE, up_the_left_edge(200, (-300, 400))) == [
        cold("A3"), fire("A1"), fire("A2"),
    ]  # fmt: skip


def test_a_flame_that_lights_between_two_fields_may_be_either():
    assert sightings(CAVE, up_the_left_edge(1000, (80, 230), off_mm=10)) == [fire("A2", "A3")]


def test_darkness_proves_nothing_off_centre_in_the_air_or_in_a_rush():
    assert sightings(CAVE, up_the_left_edge(300, off_mm=12)) == []
    assert sightings(CAVE, up_the_left_edge(300, lift_mm=6)) == []
    assert sightings(CAVE, up_the_left_edge(3000)) == [cold("A1", "A3")]


def test_an_afterglow_from_before_the_first_glimpse_proves_nothing():
    assert sightings(CAVE, up_the_left_edge(300, (-300, -290))[:2]) == []
    assert sightings(CAVE, []) == []


def test_memory_settles_an_ambiguous_flame_when_the_other_field_proves_cold():
    bot = MemoryBot(random.Random(0))
    bot.see([fire("A2", "A3")])
    assert bot.burns == {}
    bot.see([cold("A3")])
    assert (bot.burns, bot.suspects) == ({"A2": True, "A3": False}, [])


def flights(*hand):
    return View(CAVE, hand, DRAGON, tuple(("start", goal) for goal in CAVE.gem_fields))


def test_memory_scores_where_it_can_and_otherwise_tries_an_unseen_field_of_its_colours():
    bot = make_bot("memory", random.Random(0))
    bot.see([fire("E1"), cold("A1", "B3", "C6")])
    assert {bot.choose(flights("red", "blue"))[1] for _ in range(20)} == {"E1"}
    assert {bot.choose(flights("white", "blue"))[1] for _ in range(20)} == {"E3"}


def test_memory_explores_when_no_move_can_score():
    bot = make_bot("memory", random.Random(0))
    bot.see([cold("D5", "C5")])
    view = View(CAVE, ("red", "green"), 2, (("start", "D5", "C5"), ("start", "C2", "D2")))
    assert {bot.choose(view) for _ in range(20)} == {("start", "C2", "D2")}


def test_only_the_forgetful_bot_forgets():
    forgetful, memory = (make_bot(kind, random.Random(0)) for kind in ("forgetful", "memory"))
    for seen in [[cold(*CAVE.gem_fields)], *[[]] * 5]:
        forgetful.see(seen)
        memory.see(seen)
    assert 0 < len(forgetful.burns) < 18
    assert len(memory.burns) == 24
