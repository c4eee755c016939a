"""Switch-on, detection and sensor faults, from ADC counts alone."""

import numpy as np
import pytest

from edgar_sim import Dragon
from tests.support.dragons import (
    NORTH,
    QUIET,
    SOUTH,
    altered_dragon,
    client_of,
    outputs_low,
    switch_on,
    target_of,
)
from tests.support.forks import forked_sources
from tests.support.tiers import count

ON, OFF = 298, 223


def test_he_is_ready_by_300_ms_and_has_greeted_by_500(dragon):
    switch_on(dragon)
    assert dragon.times_ms("ready")[0] <= 300
    assert len(dragon.times_ms("sound_on")) == len(dragon.times_ms("sound_off")) == 1
    assert dragon.times_ms("flame_on") == []


def test_switched_on_over_a_magnet_he_flames_cuts_the_greeting_and_plays_on(dragon):
    switch_on(dragon, NORTH)
    (found_ms,) = dragon.times_ms("magnet_found")
    assert found_ms - dragon.times_ms("ready")[0] <= 6
    assert dragon.times_ms("sound_off")[0] - found_ms <= 100
    dragon.feed(QUIET, 300)
    assert outputs_low(dragon)
    dragon.feed(SOUTH, 10)
    assert len(dragon.times_ms("magnet_found")) == 2


@pytest.mark.parametrize("zero", [QUIET, 1500, 2600])
@pytest.mark.parametrize("pole", [1, -1])
def test_thresholds_and_hysteresis_count_from_the_stored_zero(pole, zero):
    dragon = switch_on(Dragon(settings={"zero_counts": zero}), zero)
    dragon.feed(zero + pole * (ON - 1), 100)
    assert dragon.times_ms("magnet_found") == []
    for signal in (ON, OFF, ON, OFF):
        dragon.feed(zero + pole * signal, 100)
    assert (len(dragon.times_ms("magnet_found")), dragon.times_ms("magnet_lost")) == (1, [])
    dragon.feed(zero + pole * (OFF - 1), 6)
    assert len(dragon.times_ms("magnet_lost")) == 1


def test_a_reversed_field_does_not_hold_the_detector_on(dragon):
    switch_on(dragon, NORTH)
    dragon.feed(QUIET - (ON - 1), 20)
    dragon.feed(NORTH, 20)
    assert len(dragon.times_ms("magnet_found")) == 2


@pytest.mark.parametrize(
    "samples", [[NORTH], [SOUTH], [0], [4095], [NORTH, SOUTH], [SOUTH, 0, SOUTH]], ids=str
)
def test_a_glitch_is_not_fire(dragon, samples):
    switch_on(dragon)
    for counts in [*samples, QUIET] * 20:
        dragon.feed(counts, 2)
    assert dragon.times_ms("flame_on") == []


@pytest.mark.parametrize("glitch", [QUIET, SOUTH, 0, 4095])
def test_a_glitch_does_not_split_a_fire(dragon, glitch):
    switch_on(dragon, NORTH)
    dragon.feed(glitch, 2)
    dragon.feed(NORTH, 100)
    assert (len(dragon.times_ms("magnet_found")), dragon.times_ms("magnet_lost")) == (1, [])


@pytest.mark.parametrize("fault", ["sensor-open", "sensor-short"])
@pytest.mark.parametrize("at_ms", [0, 600, 600.3, 600.9, 601.7, 601.95])
def test_a_fault_warns_is_no_fire_and_heals(dragon, fault, at_ms):
    dragon.switch_on()
    dragon.wait(at_ms)
    dragon.fault(fault)
    dragon.wait(1200)
    (fault_ms,) = dragon.times_ms("sensor_fault")
    assert any(0 <= t_ms - fault_ms <= 2 for t_ms in dragon.times_ms("sound_on"))
    dragon.slide("D5", "E6")
    dragon.fault("none")
    dragon.wait(1000)
    assert len(dragon.times_ms("sensor_ok")) == 1
    assert dragon.times_ms("flame_on") == dragon.times_ms("magnet_found") == []
    dragon.slide("D5")
    assert dragon.fire


def test_a_fault_over_a_magnet_puts_the_flame_out_and_lights_the_warning_led():
    dragon = switch_on(Dragon(), NORTH)
    dragon.feed(0, 200)
    assert not dragon.fire
    dragon.wait(1000)
    assert target_of(dragon).circuit.warning_led
    dragon.feed(NORTH, 1000)
    assert dragon.fire
    assert not target_of(dragon).circuit.warning_led


@pytest.mark.parametrize("sample_ms", [1, 2, 4])
def test_whatever_the_sample_period_all_times_stay(sample_ms):
    sources = forked_sources()
    sources["lib/edgar_firmware/play/__init__.py"] += f"SAMPLE_MS = {sample_ms}".encode()
    dragon = switch_on(
        altered_dragon(settings={"idle_s": 3}, sources=sources), NORTH, settle_ms=2000
    )
    assert client_of(dragon).ask("id").integer("sample_ms") == sample_ms
    broken_ms = dragon.now_ms
    dragon.feed(0, 1000)
    mended_ms = dragon.now_ms
    dragon.feed(QUIET, 3000)
    times_ms = [dragon.times_ms(name)[0] for name in ("magnet_lost", "sensor_fault", "sensor_ok")]
    expected_ms = [broken_ms + 100, broken_ms + 400, mended_ms + 400]
    assert times_ms == pytest.approx(expected_ms, abs=sample_ms)
    assert dragon.times_ms("sleep") == [pytest.approx(times_ms[0] + 3000, abs=2 * sample_ms)]


@pytest.mark.parametrize(("open_ms", "closed_ms"), [(150, 200), (30, 30), (60, 300), (6, 12)])
def test_a_loose_contact_on_a_magnet_is_a_warning_and_no_new_fire(dragon, open_ms, closed_ms):
    dragon.switch_on()
    dragon.place("D5")
    while dragon.now_ms < 10_000:
        for fault, duration_ms in (("sensor-open", open_ms), ("none", closed_ms)):
            dragon.fault(fault)
            dragon.wait(duration_ms)
    assert len(dragon.times_ms("magnet_found")) == len(dragon.times_ms("sensor_fault")) == 1
    dragon.wait(500)
    assert dragon.fire


@pytest.mark.parametrize(("open_ms", "closed_ms"), [(150, 500), (110, 900), (150, 1300)])
def test_a_second_dropout_is_a_warning_and_ends_the_new_fires(dragon, open_ms, closed_ms):
    switch_on(dragon, NORTH)
    for _ in range(8):
        dragon.feed(0, open_ms)
        dragon.feed(NORTH, closed_ms)
    assert [len(dragon.times_ms(name)) for name in ("magnet_found", "sensor_fault")] == [2, 1]
    dragon.wait(1510 - closed_ms)
    assert dragon.fire


def test_a_dropout_is_forgotten_after_10_s_and_a_glitch_after_one_is_ignored(dragon):
    switch_on(dragon, NORTH)
    for open_ms, closed_ms in [(300, 600), (4, 10_000), (300, 600)]:
        dragon.feed(0, open_ms)
        dragon.feed(NORTH, closed_ms)
    assert (len(dragon.times_ms("magnet_found")), dragon.times_ms("sensor_fault")) == (3, [])


def test_after_a_dropout_rare_glitches_do_not_keep_him_blind(dragon):
    switch_on(dragon, NORTH)
    dragon.feed(0, 110)
    dragon.feed(([0] * 2 + [NORTH] * 198) * 10)
    assert dragon.fire


def test_a_signal_that_is_all_events_is_not_taken_for_a_hang(dragon):
    switch_on(dragon)
    dragon.feed(([NORTH] * 4 + [QUIET] * 4) * 500)
    assert len(dragon.times_ms("magnet_found")) == 500


def test_rare_glitches_never_add_up(dragon):
    switch_on(dragon, NORTH)
    dragon.feed(([0] * 2 + [NORTH] * 18) * 500)
    assert dragon.times_ms("magnet_lost") == dragon.times_ms("sensor_fault") == []


@pytest.mark.parametrize(
    ("counts", "event"),
    [(123, "sensor_fault"), (124, "magnet_found"), (3971, "magnet_found"), (3972, "sensor_fault")],
)
def test_the_limits_of_a_working_sensor(dragon, counts, event):
    switch_on(dragon, counts, settle_ms=700)
    assert [name for name in ("sensor_fault", "magnet_found") if dragon.times_ms(name)] == [event]


@pytest.mark.parametrize("polarity", ["north", "south"])
def test_a_saturated_sensor_is_fire(polarity):
    dragon = Dragon(magnet={"remanence_mt": 1300}, gap_mm=3, polarity=polarity)
    dragon.place("D5")
    dragon.switch_on()
    dragon.wait(3000)
    assert dragon.fire
    assert dragon.times_ms("sensor_fault") == []


def test_ticks_that_wrap_change_nothing():
    def events(ticks_ms):
        dragon = Dragon(ticks_ms=ticks_ms, settings={"idle_s": 2})
        dragon.switch_on()
        dragon.wait(500)
        dragon.slide("D5")
        dragon.wait(4000)
        dragon.place("F5")
        dragon.wait(1000)
        return dragon.events

    expected = events(0)
    assert {"sleep", "wake"} <= {event for _, event in expected}
    for wrap_at_ms in (1, 229, 720, 1400, 2800, 3500, 4800):
        assert events(2**30 - wrap_at_ms) == expected


@pytest.mark.parametrize("pole", [1, -1])
def test_the_edges_of_the_band_hold_after_a_glitch_too(dragon, pole):
    switch_on(dragon)
    for level, glitch in ((ON - 1, 2 * ON), (2 * ON, 2 * ON), (OFF, 0)):
        for _ in range(10):
            dragon.feed(QUIET + pole * glitch, 2)
            dragon.feed(QUIET + pole * level, 2)
    assert (len(dragon.times_ms("magnet_found")), dragon.times_ms("magnet_lost")) == (1, [])


def test_a_glitch_is_forgotten_even_if_the_next_reading_is_at_the_top_of_the_band(dragon):
    switch_on(dragon)
    dragon.feed(([NORTH] * 2 + [QUIET + ON - 1] * 2) * 20)
    assert dragon.times_ms("magnet_found") == []


@pytest.mark.parametrize("counts", [124, 3971])
def test_a_sensor_at_its_limit_recovers_from_a_fault(dragon, counts):
    switch_on(dragon, 0, settle_ms=700)
    dragon.feed(counts, 420)
    assert len(dragon.times_ms("sensor_ok")) == len(dragon.times_ms("magnet_found")) == 1


def test_the_test_point_follows_the_magnet_unless_its_pin_has_another_job():
    dragon = Dragon()
    dragon.switch_on()
    for field, level in (("D5", 1), ("E6", 0)):
        dragon.place(field)
        assert dragon.pin(21) == level
    dragon = Dragon(settings={"led_pin": 21})
    dragon.switch_on()
    dragon.place("D5")
    assert dragon.pin(21) == 0


@pytest.mark.edgar(usb_power=True)
def test_storing_settings_does_not_stop_a_fault_from_healing(dragon):
    switch_on(dragon, 0, settle_ms=700)
    dragon.feed(QUIET, 10)
    client_of(dragon).store({"volume": 1})
    dragon.wait(420)
    assert len(dragon.times_ms("sensor_ok")) == 1


@pytest.mark.parametrize("off_centre_mm", np.arange(11.5, 13.1, 0.25))
def test_at_rest_on_the_rim_of_a_steel_disc_he_settles_and_sleeps(off_centre_mm):
    settings = {"on_counts": 64, "off_counts": 32, "idle_s": count(5, 600)}
    dragon = Dragon(variant="steel", magnets=["D5"], settings=settings)
    dragon.switch_on()
    dragon.place("D5", offset_mm=(off_centre_mm, 0))
    dragon.wait(count(16_000, 1_900_000))
    assert len(dragon.times_ms("magnet_found")) <= 1
    assert dragon.events[-1].event in ("sleep", "flame_off")
    assert dragon.times_ms("sleep")
