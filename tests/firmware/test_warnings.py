"""A warning is heard whole, and again while it holds. Its event comes once."""

import pytest

from edgar_hardware.clips.synthesis import stock_files
from edgar_hardware.flash_files import make_image
from edgar_sim import Dragon
from tests.support.dragons import NORTH, QUIET, altered_dragon, client_of, status, switch_on
from tests.support.signals import DAMAGED_STORE, LOW_CELLS, SENSOR_FAULT, signals_heard

DAMAGED = make_image({"settings/current": b"", **stock_files()})


@pytest.mark.parametrize("after_ms", [0, 10, 200, 500])
def test_a_magnet_lights_the_flame_and_does_not_cut_the_battery_warning(after_ms):
    dragon = switch_on(Dragon())
    dragon.battery(1.95)
    while not dragon.times_ms("battery_low"):
        dragon.wait(2)
    dragon.wait(after_ms)
    dragon.feed(NORTH, 8)
    assert dragon.fire
    dragon.feed(QUIET, 2000)
    assert signals_heard(dragon, 500) == [LOW_CELLS]


def test_all_warnings_that_hold_repeat_and_those_that_have_ended_do_not():
    warnings = DAMAGED_STORE, SENSOR_FAULT, LOW_CELLS
    dragon = switch_on(altered_dragon(flash=DAMAGED), 0)
    dragon.battery(1.95)
    dragon.wait(70_000)
    assert [signals_heard(dragon).count(each) for each in warnings] == [3, 3, 3]
    dragon.battery(2.8)
    dragon.feed(QUIET, 30_000)
    assert [signals_heard(dragon).count(each) for each in warnings] == [4, 3, 3]
    events = ("settings_damaged", "sensor_fault", "battery_low")
    assert [len(dragon.times_ms(name)) for name in events] == [1, 1, 1]


@pytest.mark.parametrize(("rested_v", "warnings"), [(2.15, 2), (2.25, 1)])
def test_cells_that_recover_only_a_little_are_still_warned_of(rested_v, warnings):
    dragon = switch_on(Dragon())
    dragon.battery(1.95)
    dragon.wait(5000)
    dragon.battery(rested_v)
    dragon.wait(30_000)
    assert signals_heard(dragon).count(LOW_CELLS) == warnings


@pytest.mark.parametrize(("volts", "signals"), [(2.15, [LOW_CELLS]), (2.25, [])])
def test_with_an_amplifier_he_warns_while_it_still_has_its_2_volts(volts, signals):
    dragon = switch_on(Dragon(settings={"amplifier_pin": 19, "voice": "clips"}))
    dragon.battery(volts)
    dragon.wait(5000)
    assert signals_heard(dragon, 500) == signals


def test_the_button_does_not_store_over_a_damaged_store():
    dragon = switch_on(altered_dragon(flash=DAMAGED), settle_ms=2000)
    dragon.press(100)
    dragon.wait(31_000)
    assert status(dragon)["settings"] == "damaged"
    assert signals_heard(dragon).count(DAMAGED_STORE) == 2


def test_on_empty_cells_the_button_stores_nothing_and_warns():
    dragon = switch_on(Dragon())
    before = client_of(dragon).settings()
    dragon.battery(1.95)
    dragon.press(100)
    dragon.wait(1600)
    assert (client_of(dragon).settings(), status(dragon)["settings"]) == (before, "default")
    assert signals_heard(dragon, 500) == [LOW_CELLS]


def test_sleep_waits_for_the_end_of_a_warning():
    dragon = Dragon(settings={"idle_s": 2})
    switch_on(dragon, settle_ms=2000 - 300).feed(0, 3000)
    assert signals_heard(dragon).count(SENSOR_FAULT) == len(dragon.times_ms("sleep")) == 1


@pytest.mark.parametrize(("open_ms", "closed_ms"), [(20, 480), (8, 3000), (60, 9000)])
def test_a_wire_that_opens_now_and_then_is_a_fault(open_ms, closed_ms):
    dragon = switch_on(Dragon())
    for _ in range(2):
        dragon.feed(0, open_ms)
        dragon.feed(QUIET, closed_ms)
    assert len(dragon.times_ms("sensor_fault")) == 1


def test_a_warning_that_keeps_coming_does_not_silence_another():
    dragon = switch_on(Dragon())
    dragon.battery(1.95)
    for _ in range(5):
        dragon.feed(0, 1000)
        dragon.feed(QUIET, 14_000)
    assert signals_heard(dragon).count(LOW_CELLS) == 3
