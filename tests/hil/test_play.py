"""The same tests on every target, through the fixture that users have."""

import tomllib

import pytest

from edgar_sim import Dragon
from tests.support.agreement import ON_BATTERY, PASSING, assert_agree
from tests.support.cli import edgar
from tests.support.dragons import target_of


def as_test(path):
    keys = tomllib.loads(path.read_text(encoding="utf-8"))
    steps = keys.pop("steps")
    return pytest.param(keys, steps, id=path.stem, marks=pytest.mark.edgar(**keys))


def check_against_the_model(dragon, keys, steps):
    reports = []
    for each in (Dragon(**keys), dragon):
        target_of(each).probe.keeps_changes = True
        for step in steps:
            each._do(**step)
        target_of(each).finish()
        reports.append(each._run.report("scenario").as_json())
    assert_agree(*reports)
    ready_ms = [event["t_ms"] for event in reports[1]["events"] if event["event"] == "ready"]
    assert all(t_ms <= 300 for t_ms in ready_ms[:1])


@pytest.mark.parametrize(("keys", "steps"), [as_test(PASSING)])
def test_a_scenario_holds_and_agrees_with_the_model(dragon, keys, steps):
    check_against_the_model(dragon, keys, steps)


@pytest.mark.on_battery
@pytest.mark.soak_only("in CI, `edgar check` has the chip sleep")
@pytest.mark.parametrize(("keys", "steps"), [as_test(ON_BATTERY)])
def test_a_scenario_on_battery_holds_and_agrees_with_the_model(dragon, keys, steps):
    check_against_the_model(dragon, keys, steps)


@pytest.mark.chip
@pytest.mark.soak_only("in CI, the model and the chip are checked")
@pytest.mark.xdist_group("hil")
def test_the_board_passes_edgar_check(port_name):
    print(edgar("check", "--target", port_name, timeout_s=1800).stdout)


@pytest.mark.edgar(magnets=["D5"])
def test_each_look_shows_that_moment(dragon):
    assert (dragon.fire, dragon.events) == (False, [])
    dragon.switch_on()
    dragon.wait(400)
    assert (dragon.fire, dragon.sound_hz) == (False, 0)
    dragon.slide("D5", speed_mm_s=1000)
    dragon.wait(10)
    assert dragon.fire
    assert dragon.pin(16) == dragon.flame_duty > 0.3
    assert 1000 < dragon.sound_hz < 4600
    assert dragon.times_ms("magnet_found") == [pytest.approx(468, abs=4)]
    assert (dragon.pin(21), dragon.pin(15), dragon.console) == (1, 0, "")  # GP21: the test point
    dragon.switch_off()
    assert (dragon.fire, dragon.sound, dragon.pin(21), dragon.now_ms) == (False, False, 0, 486)


@pytest.mark.edgar(usb_power=True)
def test_he_takes_raw_counts_and_answers_at_his_console(dragon):
    dragon.switch_on()
    dragon.feed(2048, 300)
    dragon.feed([3300] * 6 + [2048])
    dragon.wait(10)
    assert dragon.times_ms("magnet_found") == [pytest.approx(303, abs=1.5)]
    assert dragon.times_ms("magnet_lost") == [pytest.approx(309, abs=1.5)]
    dragon.serial.write(b"/7 id\r")
    assert dragon.serial.read_until().startswith(b"7 ok name=edgar ")
    dragon.serial.write(b"\x03")
    assert b"KeyboardInterrupt" in dragon.serial.read_until(b">>> ", 60_000)  # and is no crash
