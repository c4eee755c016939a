"""A warning is heard whole, and again while it holds. Its event comes once."""

import pytest

from edgar_firmware.play import voice
from edgar_hardware.flash_files import make_image
from edgar_sim import Dragon
from tests.support.dragons import NORTH, QUIET, altered_dragon, switch_on, target_of


def times_heard(dragon, tune):
    """How often all of its notes came in a row."""
    wanted = [hz for hz, before in zip(tune, (None, *tune), strict=False) if hz != before]
    heard = [round(hz) for *_, hz in target_of(dragon).probe.sound_changes]
    return sum(heard[at : at + len(wanted)] == wanted for at in range(len(heard)))


@pytest.mark.parametrize("after_ms", [0, 10, 200, 500])
def test_a_magnet_lights_the_flame_and_does_not_cut_the_battery_warning(after_ms):
    dragon = switch_on(Dragon())
    dragon.battery(1.95)
    while not dragon.times_ms("battery_low"):
        dragon.wait(2)
    dragon.wait(after_ms)
    dragon.feed(NORTH, 8)
    assert dragon.fire
    dragon.feed(QUIET, 1000)
    assert dragon.times_ms("sound_off")[-1] - dragon.times_ms("battery_low")[0] >= 574
    assert times_heard(dragon, voice.BATTERY_WARNING) == 1


def test_all_warnings_that_hold_repeat_and_those_that_have_ended_do_not():
    tunes = voice.DAMAGED_GREETING, voice.SENSOR_WARNING, voice.BATTERY_WARNING
    dragon = switch_on(altered_dragon(flash=make_image({"settings/current": b""})), 0)
    dragon.battery(1.95)
    dragon.wait(70_000)
    assert [times_heard(dragon, tune) for tune in tunes] == [3, 3, 3]
    dragon.battery(2.8)
    dragon.feed(QUIET, 30_000)
    assert [times_heard(dragon, tune) for tune in tunes] == [4, 3, 3]
    events = ("settings_damaged", "sensor_fault", "battery_low")
    assert [len(dragon.times_ms(name)) for name in events] == [1, 1, 1]


def test_sleep_waits_for_the_end_of_a_warning():
    dragon = Dragon(settings={"idle_s": 2})
    switch_on(dragon, settle_ms=2000 - 300).feed(0, 3000)
    assert times_heard(dragon, voice.SENSOR_WARNING) == len(dragon.times_ms("sleep")) == 1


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
    assert times_heard(dragon, voice.BATTERY_WARNING) == 3
