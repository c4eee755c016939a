"""Battery play on the emulated chip: 48 MHz, with every miss of the flash cache charged."""

import pytest

from edgar_hardware.settings import stored_files
from tests.support.dragons import NORTH, QUIET
from tests.support.on_chip import FLAME_GPIO, battery_timing, on_chip, pico_of
from tests.support.tiers import count

pytestmark = pytest.mark.chip

SHORT_IDLE = stored_files({"idle_s": 2})


def test_deadlines_hold_with_the_flash_cache():
    timing = battery_timing(count(5, 40), cache_from_boot=count(False, True))
    assert timing.clock_hz <= 48e6
    assert 4 < timing.flame_delay_ms <= 10  # two readings must agree
    assert timing.longest_gap_ms <= 4
    assert timing.ready_ms <= 300


@pytest.mark.soak_only
def test_after_an_unplug_he_sleeps_with_the_usb_clock_off():
    dragon = on_chip(SHORT_IDLE, settle_ms=300, usb_power=True)
    assert pico_of(dragon).console.connected
    pico_of(dragon).unplug()
    dragon.wait(2700)
    assert (pico_of(dragon).clock_hz, pico_of(dragon).usb_pll_runs) == (
        12e6,
        False,
    )  # in lightsleep


@pytest.mark.soak_only
def test_usb_after_a_sleep_restarts_him_at_the_clock_that_usb_needs():
    dragon = on_chip(SHORT_IDLE, QUIET, settle_ms=2500, usb_host=False, allow=["restart"])
    pico_of(dragon).set_usb_power(True)
    dragon.feed(NORTH, 400)
    assert (pico_of(dragon).watchdog_resets, pico_of(dragon).clock_hz) == (1, 125e6)
    assert pico_of(dragon).output(FLAME_GPIO).hz == pytest.approx(2000, rel=0.01)
