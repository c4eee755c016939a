"""Being taught without a computer, and the BOOTSEL button."""

import itertools
from dataclasses import replace

import numpy as np
import pytest

from edgar_firmware.config import schema, store
from edgar_hardware.settings import DEFAULT_SETTINGS
from edgar_hardware.variants import VARIANTS
from edgar_host import open_dragon
from edgar_sim import Dragon
from edgar_sim.cave.file import load_cave
from edgar_sim.trials.margin.design import Design
from edgar_sim.trials.margin.survey import Batch, Tally
from tests.support.dragons import (
    NORTH,
    altered_dragon,
    client_of,
    power_cycle,
    status,
    switch_on,
    target_of,
)
from tests.support.hands import careless_trip, honest_trip, run_batch_taught_by
from tests.support.power_cuts import flash_at_every_cut
from tests.support.runtime import runtime_path
from tests.support.signals import CALL, CHEER, GO, GROAN, LOW_CELLS, SENSOR_FAULT, signals_heard
from tests.support.tiers import count
from tests.support.workbench import noisy

UNTAUGHT = {"learn": 1}
TAUGHT_IN_THE_PACK = pytest.mark.soak_only("CI teaches the pack's dragon on the chip")


@pytest.fixture(
    params=["model", pytest.param("chip", marks=[pytest.mark.chip, TAUGHT_IN_THE_PACK])]
)
def opened(request):
    runtime = runtime_path() if request.param == "chip" else None
    return lambda **keys: open_dragon(request.param, runtime=runtime, **keys)


def teach(dragon, **aim):
    dragon.wait(1500)
    dragon.slide("D5", "start", **aim)
    dragon.wait(1400)


def started(**keys):
    dragon = Dragon(**{"magnets": ["D5"], "settings": UNTAUGHT, **keys})
    target_of(dragon).probe.keeps_changes = True
    dragon.switch_on()
    return dragon


def stored(dragon):
    return client_of(dragon).settings()


def test_an_untaught_dragon_finds_no_magnet_learns_and_then_plays_for_good(opened):
    with opened(variant="ss49e", zero_mt=10, magnets=["D5"], settings=UNTAUGHT) as dragon:
        dragon.switch_on()
        teach(dragon)
        assert [len(dragon.times_ms(name)) for name in ("learning", "learned")] == [1, 1]
        assert dragon.times_ms("magnet_found") == dragon.times_ms("learn_failed") == []
        power_cycle(dragon)
        dragon.slide("D5")
        assert (dragon.fire, len(dragon.times_ms("magnet_found"))) == (True, 1)
        assert len(dragon.times_ms("learning")) == 1


def test_a_press_steps_the_volume_and_a_long_one_begins_a_lesson(opened):
    with opened(magnets=["D5"], zero_mt=1.5, usb_power=True) as dragon:
        dragon.switch_on()
        dragon.wait(400)
        dragon.press(60)
        dragon.wait(200)
        assert stored(dragon)["volume"] == 100
        dragon.press(3000)
        dragon.wait(100)
        assert (status(dragon)["learning"], len(dragon.times_ms("learning"))) == ("1", 1)
        assert stored(dragon) == {**DEFAULT_SETTINGS, "volume": 100}


@pytest.mark.parametrize("polarity", ["north", "south"])
@pytest.mark.parametrize("speed_mm_s", [50, 300, 1000])
@pytest.mark.parametrize("name", VARIANTS)
def test_every_variant_learns_at_any_pace(name, speed_mm_s, polarity):
    dragon = started(variant=name, polarity=polarity, zero_mt=-1.5)
    teach(dragon, speed_mm_s=speed_mm_s)
    variant, settings = VARIANTS[name], stored(dragon)
    assert (settings["learn"], len(dragon.times_ms("learned"))) == (0, 1)
    assert settings["on_counts"] == pytest.approx(variant.on_counts, rel=0.15)
    dragon.slide("D5", offset_mm=(variant.offset_mm, 0))
    assert dragon.fire


@pytest.mark.parametrize("voice", ["beeps", "clips"])
def test_each_step_has_its_rhythm_and_the_flame_shows_the_magnet(voice):
    dragon = started(settings={**UNTAUGHT, "voice": voice})
    for _ in range(4):  # in a hand that is never still
        dragon.feed(np.linspace(1950, 2150, 500).astype(int))
    dragon.feed(None, 7500)
    assert signals_heard(dragon, 1000) == [CALL, GO, GO]
    assert dragon.pin(25) == 1
    dragon.slide("D5")
    assert dragon.fire
    dragon.slide("start")
    dragon.wait(4000)
    assert (signals_heard(dragon)[-1], dragon.fire, dragon.pin(25)) == (CHEER, False, 0)


@pytest.mark.parametrize(
    ("keys", "reading", "signal"),
    [
        ({"magnets": []}, None, GO),
        ({"gap_mm": 12}, None, GROAN),
        ({"variant": "steel", "gap_mm": 5.5, "noise_mt": 0.1}, None, GROAN),  # quiet, yet too weak
        ({"gap_mm": 1}, None, GROAN),  # the reversed field would pass for a magnet
        ({"noise_mt": 3}, None, GROAN),
        ({}, 0, SENSOR_FAULT),
        ({}, 3600, CALL),  # turned round: a steady 2.9 V
        ({"variant": "steel"}, 3600, CALL),
    ],
)
def test_a_build_that_cannot_work_is_not_learnt_and_he_still_waits(keys, reading, signal):
    dragon = started(**keys)
    if reading is not None:
        dragon.feed(noisy(reading).clip(0), 0)
    teach(dragon)
    dragon.wait(5000)
    assert signal in signals_heard(dragon, 400)
    assert bool(dragon.times_ms("learn_failed")) == (signal == GROAN)
    assert (stored(dragon)["learn"], status(dragon)["learning"]) == (1, "1")


@pytest.mark.parametrize("name", VARIANTS)
def test_a_long_pause_anywhere_on_the_way_does_no_harm(name):
    for short_of_mm in range(0, 30, count(5, 1)):
        dragon = started(variant=name)
        dragon.wait(1400)
        dragon.slide("D5", offset_mm=(0, short_of_mm))
        dragon.wait(count(4000, 60_000))
        dragon.slide("D5", "start")
        dragon.wait(1400)
        assert (len(dragon.times_ms("learned")), dragon.times_ms("learn_failed")) == (1, [])


def test_a_first_rest_in_the_wrong_place_costs_a_second_slide():
    dragon = started()
    dragon.place("D5", offset_mm=(18, 0))
    dragon.wait(1400)
    dragon.place("start")
    teach(dragon)
    assert dragon.times_ms("learned") == dragon.times_ms("learn_failed") == []
    teach(dragon)
    assert stored(dragon)["zero_counts"] == pytest.approx(2048, abs=8)
    assert len(dragon.times_ms("learned")) == 1


@pytest.mark.parametrize(
    ("name", "wrong_thing"),
    [
        ("steel", {"steel": {"diameter_mm": 22, "height_mm": 1.8}, "gap_mm": 1.8}),
        ("ss49e", {"magnet": {"remanence_mt": 1300}}),
    ],
)
def test_thresholds_that_would_rise_by_half_need_a_second_trip(name, wrong_thing):
    dragon = started(variant=name, settings={}, **wrong_thing)
    dragon.wait(500)
    before = stored(dragon)
    dragon.press(3100)
    teach(dragon)
    dragon.wait(1000)
    assert (stored(dragon), signals_heard(dragon)[-1]) == (before, GO)
    teach(dragon)
    assert stored(dragon)["on_counts"] >= 1.5 * before["on_counts"]


def test_on_empty_cells_a_lesson_stores_nothing_and_he_warns():
    dragon = started()
    dragon.wait(1400)
    dragon.slide("D5", "start")
    dragon.battery(1.9)
    dragon.wait(2600)
    assert stored(dragon)["learn"] == 1
    assert signals_heard(dragon)[-1].startswith(LOW_CELLS)


@pytest.mark.parametrize("by_button", [False, True])
def test_after_a_groan_the_next_trip_teaches_him(by_button):
    dragon = started(settings={"learn": int(not by_button)})
    dragon.wait(500)
    dragon.press(3100 if by_button else 100)
    teach(dragon, offset_mm=(11.5, 0))
    assert len(dragon.times_ms("learn_failed")) == 1
    teach(dragon)
    assert len(dragon.times_ms("learned")) == 1


def test_a_dragon_who_was_only_lifted_onto_the_magnet_refuses():
    dragon = started()
    dragon.wait(2000)
    dragon.place("D5")
    dragon.place("start")
    dragon.wait(2000)
    assert (len(dragon.times_ms("learn_failed")), stored(dragon)["learn"]) == (1, 1)


@pytest.mark.parametrize("ending", ["sleep", "switch", "press"])
def test_a_lesson_that_comes_to_nothing_leaves_him_playing_as_before(ending):
    dragon = started(settings={"on_counts": 400, "idle_s": 5})
    dragon.wait(500)
    before = stored(dragon)
    dragon.press(3100)
    dragon.wait(1400)
    dragon.slide("D5", "start")
    if ending == "sleep":
        dragon.slide("D5", offset_mm=(18, 0))
        dragon.wait(6000)
    elif ending == "switch":
        power_cycle(dragon)
    else:
        dragon.press(100)
    dragon.slide("D5")
    assert (len(dragon.times_ms("magnet_found")), stored(dragon)) == (1, before)


def test_a_power_cut_while_he_stores_leaves_the_old_settings_or_the_new():
    dragon = started(settings={**UNTAUGHT, "volume": 7}, zero_mt=2)
    dragon.wait(300)
    old = stored(dragon)
    cuts = list(flash_at_every_cut(target_of(dragon).flash, lambda: teach(dragon)))
    new = stored(dragon)
    survivors = [stored(switch_on(altered_dragon(flash=image))) for image in cuts]
    assert (survivors[0], survivors[-1], new["learn"]) == (old, new, 0)
    assert all(survivor in (old, new) for survivor in survivors)


def test_on_a_table_of_steel_he_learns_the_zero_that_he_will_play_with():
    dragon = started(variant="steel", zero_mt=9)  # the table adds the same on every field
    teach(dragon)
    for field, burns in (("E3", False), ("D5", True), ("E6", False)):
        dragon.place(field)
        dragon.wait(300)
        assert dragon.fire == burns


def test_left_alone_he_sleeps_and_can_be_taught_afterwards():
    dragon = started(settings={**UNTAUGHT, "idle_s": 8})
    dragon.wait(20_000)
    assert len(dragon.times_ms("sleep")) == 1
    dragon.slide("D5", "start")  # it wakes him, too late to see the whole of it
    teach(dragon)
    assert (len(dragon.times_ms("learned")), dragon.times_ms("learn_failed")) == (1, [])


def test_he_does_not_fall_asleep_in_the_middle_of_a_trip():
    dragon = started(settings={**UNTAUGHT, "idle_s": 5})
    dragon.wait(2000)
    teach(dragon)
    assert (len(dragon.times_ms("learned")), dragon.times_ms("sleep")) == (1, [])


def test_a_taught_dragon_loads_nothing_of_the_lesson():
    modules = target_of(switch_on(Dragon())).boot.loader.modules
    assert [name for name in modules if "lesson" in name] == []


def test_storing_counts_ends_the_wait_unless_it_is_asked_for_again():
    dragon = switch_on(started(), NORTH)
    client = client_of(dragon)
    assert client.ask("set volume=5").integer("learn") == 1
    assert client.ask("set learn=1 zero_counts=2000").integer("learn") == 1
    assert client.ask("set off_counts=223").integer("learn") == 0
    dragon.wait(10)
    assert dragon.fire


@pytest.mark.parametrize("name", VARIANTS)
@pytest.mark.parametrize("calibrated", [False, True])
def test_of_the_stores_from_before_lessons_only_the_uncalibrated_wait(name, calibrated):
    settings = VARIANTS[name].settings
    settings["zero_counts"] += calibrated
    body = "".join(f"{key}={value}\n" for key, value in settings.items())
    body = f"edgar-settings 1\n{body}".encode()
    values = store.decode(body + store._checksum_line(body))
    assert values[schema.LEARN] == (VARIANTS[name].needs_calibration and not calibrated)


def test_the_volume_goes_round_and_a_press_wakes_him():
    dragon = switch_on(Dragon(settings={"volume": 0, "idle_s": 2}))
    volumes = []
    for _ in range(6):
        dragon.wait(2500)
        dragon.press(50)
        dragon.wait(100)
        assert dragon.sound
        volumes.append(stored(dragon)["volume"])
    assert volumes == [20, 40, 60, 80, 100, 20]


@pytest.mark.parametrize("name", VARIANTS)
def test_the_firmwares_rule_fits_the_variant(name):
    variant = VARIANTS[name]
    rule, sensor = variant.rule, variant.sensor
    assert rule.counts(100_000) == pytest.approx(100 * sensor.counts_per_mt, rel=0.005)
    assert rule.off_percent == round(100 * variant.off_counts / variant.on_counts)
    assert rule.senses_steel == variant.senses_steel
    for side in (-1, 1):
        rest_mt = variant.rest_mt * (1 + side * 0.15) + side * variant.zero_error_mt
        assert rule.may_be_zero(round(2048 + rest_mt * sensor.counts_per_mt))


def taught_anew_for_each_batch(name):
    variant = VARIANTS[name]
    design = Design.of(load_cave(), variant).with_build(tilt_deg=variant.tilt_deg)
    return replace(design, calibrate_each=True)


@pytest.mark.slow
@pytest.mark.parametrize("name", VARIANTS)
def test_taught_by_a_careless_hand_he_refuses_or_makes_no_error(name):
    design, passes, tally = taught_anew_for_each_batch(name), count(300, 100_000), Tally()
    numbers = itertools.count()
    while tally.passes - tally.refused < passes:  # a new dragon and a new lesson for each batch
        batch = Batch(design, 0, next(numbers), passes=count(20, 40))
        tally += run_batch_taught_by(careless_trip, batch)
    assert tally.failed == tally.refused > 0


@pytest.mark.slow
@pytest.mark.parametrize("name", VARIANTS)
def test_honest_hands_succeed_at_the_first_try_and_he_then_makes_no_error(name):
    design, lessons, tally = taught_anew_for_each_batch(name), count(4, 1000), Tally()
    for number in range(lessons):
        tally += run_batch_taught_by(honest_trip, Batch(design, 0, number, passes=20))
    assert tally.failed == tally.refused <= 0.02 * tally.passes


def test_a_lesson_that_begins_on_a_magnet_ends_the_fire():
    dragon = switch_on(Dragon(), NORTH)
    dragon.press(3100)
    assert (dragon.fire, len(dragon.times_ms("magnet_lost"))) == (False, 1)


@pytest.mark.parametrize("by_button", [False, True])
def test_a_new_volume_does_not_disturb_a_lesson_and_is_kept(by_button):
    dragon = started(settings={"learn": int(not by_button)})
    dragon.wait(500)
    if by_button:
        dragon.press(3100)
    dragon.wait(1400)
    dragon.slide("D5")
    client_of(dragon).store({"volume": 33})
    dragon.slide("start")
    dragon.wait(1400)
    assert (len(dragon.times_ms("learned")), stored(dragon)["volume"]) == (1, 33)
