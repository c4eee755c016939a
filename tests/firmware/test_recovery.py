"""Crashes, hangs and Ctrl-C where only the model can put them. tests/hil has the others."""

import pytest

from edgar_hardware.errors import DeviceError
from edgar_sim.harness.target import READY_AFTER_MS
from tests.support.desk import NORTH, Desk

SURVIVE = {"survive_crashes": True}


def roaring(**options):
    desk = Desk(NORTH, settle_ms=1000, **options)
    assert desk.probe.flame_duty > 0
    assert desk.probe.sound_duty > 0
    return desk


def raise_in_main_loop(desk, error):
    desk.target.boot.core.interrupt = error


def raise_in_sample(desk, error):
    def fail(*_):
        raise error

    desk.target.boot.loader.modules["edgar_firmware.play.flame"].Flame._duty = fail


def test_after_a_crash_in_the_main_loop_the_outputs_are_low_and_he_is_back_within_3_s():
    desk = roaring(model=SURVIVE)
    raise_in_main_loop(desk, ZeroDivisionError())
    crashed_ms = desk.hold(160)
    assert desk.outputs_low
    desk.hold(2840)
    assert desk.times("ready")[1] - crashed_ms <= 3000
    assert desk.probe.flame_duty > 0
    assert desk.status()["boot"] == "reset"


def test_a_crash_fails_an_ordinary_run_instead_of_hiding_behind_the_watchdog():
    desk = roaring()
    raise_in_sample(desk, ZeroDivisionError())
    with pytest.raises(DeviceError, match="ZeroDivisionError"):
        desk.hold(200)


def test_a_hang_fails_an_ordinary_run_too():
    desk = roaring()
    desk.target.boot.core.stalled_until_ms = 10**9
    with pytest.raises(DeviceError, match="it hung"):
        desk.hold(3000)


def test_a_timer_that_stops_is_a_hang_too():
    desk = roaring(model=SURVIVE)
    desk.target.boot.core.stop_timer()
    stopped_ms = desk.hold(3000)
    assert desk.times("ready")[1] - stopped_ms <= 3000


def test_ctrl_c_while_he_starts_gives_a_repl_that_stays():
    desk = Desk(settle_ms=READY_AFTER_MS, usb_power=True)  # he is waiting for his sensor
    desk.say(b"\x03")
    desk.hold(10_000)
    assert desk.target.boot.at_repl
    assert desk.times("ready") == []
