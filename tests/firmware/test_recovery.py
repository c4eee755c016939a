"""Crashes, hangs and Ctrl-C where only the model can put them. tests/hil has the others."""

import pytest

from edgar_hardware.errors import DeviceError
from edgar_sim import Dragon
from edgar_sim.harness.target import READY_AFTER_MS
from tests.support.dragons import (
    NORTH,
    altered_dragon,
    outputs_low,
    say,
    status,
    switch_on,
    target_of,
)


def roaring(**options):
    dragon = switch_on(altered_dragon(**options), NORTH, settle_ms=1000)
    assert dragon.fire
    assert dragon.sound
    return dragon


def raise_in_main_loop(dragon, error):
    target_of(dragon).boot.core.interrupt = error


def raise_in_sample(dragon, error):
    def fail(*_):
        raise error

    target_of(dragon).boot.loader.modules["edgar_firmware.play.flame"].Flame._duty = fail


def test_after_a_crash_in_the_main_loop_the_outputs_are_low_and_he_is_back_within_3_s():
    dragon = roaring(survives_crashes=True)
    raise_in_main_loop(dragon, ZeroDivisionError())
    crashed_ms = dragon.now_ms
    dragon.wait(160)
    assert outputs_low(dragon)
    dragon.wait(2840)
    assert dragon.times_ms("ready")[1] - crashed_ms <= 3000
    assert dragon.fire
    assert status(dragon)["boot"] == "reset"


def test_a_crash_fails_an_ordinary_run_instead_of_hiding_behind_the_watchdog():
    dragon = roaring()
    raise_in_sample(dragon, ZeroDivisionError())
    with pytest.raises(DeviceError, match="ZeroDivisionError"):
        dragon.wait(200)


def test_a_hang_fails_an_ordinary_run_too():
    dragon = roaring()
    target_of(dragon).boot.core.stalled_until_ms = 10**9
    with pytest.raises(DeviceError, match="it hung"):
        dragon.wait(3000)


def test_a_timer_that_stops_is_a_hang_too():
    dragon = roaring(survives_crashes=True)
    target_of(dragon).boot.core.stop_timer()
    stopped_ms = dragon.now_ms
    dragon.wait(3000)
    assert dragon.times_ms("ready")[1] - stopped_ms <= 3000


def test_ctrl_c_while_he_starts_gives_a_repl_that_stays():
    dragon = switch_on(
        Dragon(usb_power=True), settle_ms=READY_AFTER_MS
    )  # he is waiting for his sensor
    say(dragon, b"\x03")
    dragon.wait(10_000)
    assert target_of(dragon).boot.at_repl
    assert dragon.times_ms("ready") == []
