"""Battery warning, sleep, clock and energy."""

import numpy as np
import pytest

from edgar_sim import Dragon, replay
from tests.support.cli import edgar_json
from tests.support.desk import NORTH, QUIET, SOUTH, Desk
from tests.support.endurance import hours_asleep, hours_from_now, hours_of_play

SHORT_IDLE = {"idle_s": 2}


def asleep(counts=QUIET, settle_ms=3000, **options):
    desk = Desk(counts, settle_ms, settings=SHORT_IDLE, **options)
    assert len(desk.times("sleep")) == 1
    return desk


def test_a_low_battery_warns_once_after_two_seconds():
    dragon = Dragon()
    dragon.switch_on()
    dragon.wait(1000)
    for volts in (1.95, 2.4, 1.95):
        dragon.battery(volts)
        dragon.wait(5000)
    (low_ms,) = dragon.times_ms("battery_low")
    assert 3000 <= low_ms <= 3020
    assert low_ms in dragon.times_ms("sound_on")
    assert dragon.times_ms("flame_on") == []


def test_sags_and_a_battery_just_above_the_limit_do_not_warn():
    dragon = Dragon()
    dragon.switch_on()
    for volts, duration_ms in [(1.8, 1950), (2.3, 20)] * 5 + [(2.02, 5000)]:
        dragon.battery(volts)
        dragon.wait(duration_ms)
    assert dragon.times_ms("battery_low") == []


def test_he_sleeps_ten_minutes_after_the_last_magnet_event_with_everything_off():
    desk = Desk()
    desk.hold(300_000)
    desk.hold(600_100, NORTH)
    assert desk.times("sleep")[0] - desk.times("magnet_found")[0] == pytest.approx(600_000, abs=10)
    assert desk.outputs_low
    desk.hold(5)  # between two polls
    assert not desk.target.circuit.sensor_powered


@pytest.mark.parametrize("phase_ms", range(0, 260, 23))
@pytest.mark.parametrize(("before", "after"), [(QUIET, NORTH), (SOUTH, QUIET), (NORTH, SOUTH)])
def test_he_wakes_within_300_ms_and_burns_only_on_a_magnet(before, after, phase_ms):
    desk = asleep(before, 3000 + phase_ms)
    desk.probe.events.clear()
    desk.hold(300, after)
    assert len(desk.times("wake")) == 1
    assert len(desk.times("flame_on")) == len(desk.times("magnet_found")) == (after != QUIET)


def test_a_glitch_does_not_wake_him():
    desk = asleep()
    desk.feed([NORTH, QUIET, QUIET, QUIET, QUIET, QUIET, QUIET] * 1000)
    assert desk.times("wake") == []


def test_a_sensor_that_breaks_in_his_sleep_is_reported():
    desk = asleep()
    desk.hold(1200, 0)
    assert len(desk.times("sensor_fault")) == 1
    assert desk.times("flame_on") == []


@pytest.mark.parametrize(
    "conditions",
    [{"settings": SHORT_IDLE, "usb_power": True}, {"settings": {**SHORT_IDLE, "usb_pin": None}}],
)
def test_no_sleep_with_usb_or_without_a_way_to_tell(conditions):
    assert Desk(settle_ms=10_000, **conditions).times("sleep") == []


def test_plugging_in_wakes_him_and_relights_his_fire():
    desk = asleep(NORTH)
    desk.target.circuit.usb_power = True
    desk.hold(300)
    assert desk.probe.flame_duty > 0
    assert len(desk.times("magnet_found")) == 1


def test_a_sensor_wired_straight_to_the_supply_works_and_wakes():
    desk = Desk(settle_ms=3000, settings={**SHORT_IDLE, "sensor_power_pin": None})
    desk.hold(300, NORTH)
    assert len(desk.times("wake")) == len(desk.times("flame_on")) == 1


@pytest.mark.slow
def test_eight_idle_hours_pass_without_a_hang_or_a_reset():
    desk = Desk()
    for _ in range(8 * 60):
        desk.feed(np.full(60_000, QUIET))
    desk.hold(300, NORTH)
    assert [len(desk.times(name)) for name in ("ready", "sleep", "wake", "flame_on")] == [1] * 4


@pytest.mark.parametrize("longest_nap_ms", [1, 7, 100])
def test_early_wakes_leave_the_timing_as_it_is(longest_nap_ms):
    def timeline(longest_ms):
        desk = asleep()
        desk.target.naps.longest_ms = longest_ms
        desk.hold(3000)
        desk.hold(3000, NORTH)
        return desk.probe.timeline()

    assert timeline(longest_nap_ms) == timeline(None)


def test_the_clock_is_slow_on_battery_also_after_sleep_and_tones_keep_their_pitch():
    desk = asleep()
    desk.hold(500, NORTH)
    assert desk.target.boot.pads.clock_hz == 48_000_000
    on_usb = Desk(NORTH, usb_power=True)
    assert on_usb.target.boot.pads.clock_hz == 125_000_000
    pitches = [[round(hz) for _, _, hz in each.probe.sound_changes[-4:]] for each in (desk, on_usb)]
    assert pitches[0] == pitches[1]


def test_the_slow_clock_makes_play_last_1_6_times_as_long():
    assert hours_of_play() >= 1.6 * hours_of_play(full_clock=True)


def test_the_estimate_agrees_with_a_sum_by_hand():
    core_mw, sensor_mw, flame_mw = 3 * 13.77, 15.5, 30.3 * 0.66 / 4  # 7.8 mA in the LED
    assert hours_of_play() == pytest.approx(1900 / (core_mw + sensor_mw + flame_mw), rel=0.02)
    poll_mw = (3 * 29.5 + sensor_mw) / 250  # a millisecond in every 250
    assert hours_asleep() == pytest.approx(1900 / (7.5 + poll_mw), rel=0.02)
    on_magnet_mw = 7.5 * 0.9 + 25 * poll_mw
    assert hours_asleep(NORTH) == pytest.approx(1900 / on_magnet_mw, rel=0.02)


@pytest.mark.parametrize("blip", [0, QUIET])
def test_a_blip_that_wakes_him_on_his_magnet_does_not_leave_him_dark(blip):
    desk = asleep(NORTH)
    while not desk.times("wake"):
        desk.hold(1, blip)
    desk.hold(20, NORTH)
    assert desk.probe.flame_duty > 0


@pytest.mark.parametrize("speed_mm_s", [300, 600, 1000])
def test_after_sleep_on_a_magnet_a_slide_to_the_next_one_is_fire(speed_mm_s):
    dragon = Dragon(settings=SHORT_IDLE)
    dragon.switch_on()
    dragon.place("A1")
    for delay_ms in range(0, 260, 13):  # from the very moment of falling asleep
        for path in (("A2", "B1"), ("A2", "A1")):
            dragon.wait(dragon.times_ms("magnet_found")[-1] + 2002 + delay_ms - dragon.now_ms)
            dragon.slide(*path, speed_mm_s=speed_mm_s)
            assert dragon.fire
    assert len(dragon.times_ms("sleep")) == len(dragon.times_ms("magnet_found")) - 1 == 40


@pytest.mark.parametrize("phase_ms", range(0, 120, 7))
def test_a_gap_of_13_ms_between_two_magnets_wakes_him(phase_ms):
    desk = Desk(NORTH, 2208 + phase_ms, settings=SHORT_IDLE)
    desk.hold(13, QUIET)
    desk.hold(10, NORTH)
    assert [len(desk.times(name)) for name in ("sleep", "wake", "magnet_found")] == [1, 1, 2]
    assert desk.probe.flame_duty > 0


@pytest.mark.parametrize("command", ["record", "inject"])
def test_he_stays_awake_while_he_serves_a_host_and_sleeps_afterwards(command):
    desk = Desk(settings=SHORT_IDLE)
    desk.client.ask(command if command == "record" else "inject idle_s=2")
    desk.client.ask_unchecked("start")
    for _ in range(5):
        desk.hold(1000)
        desk.client.ask("samples" if command == "record" else "feed")
    assert desk.times("sleep") == []
    desk.client.ask("release")
    released_ms = desk.hold(2100)
    assert desk.times("sleep") == [pytest.approx(released_ms + 2000, abs=10)]


def test_asleep_he_answers_waiting_requests_without_a_nap_between_them():
    desk = asleep()
    assert desk.say(b"/id\r" * 5, 252).count(b"ok") == 5
    assert desk.times("wake") == []


def test_parked_from_his_sleep_he_stays_parked():
    desk = asleep(NORTH)
    desk.client.ask("inject")
    desk.hold(500, QUIET)
    assert desk.status()["state"] == "parked"


def test_a_test_flame_wakes_him():
    desk = asleep()
    desk.client.ask("flame")
    desk.hold(10, NORTH)
    assert [len(desk.times(name)) for name in ("wake", "flame_on", "magnet_found")] == [1, 1, 1]


def test_after_usb_is_unplugged_he_sleeps_as_cheaply_as_after_a_cold_start():
    desk = Desk(settings=SHORT_IDLE, usb_power=True)
    desk.target.circuit.usb_power = False
    desk.hold(3000)
    assert len(desk.times("ready")) == 2
    assert hours_from_now(desk) == pytest.approx(hours_asleep(), rel=0.01)


def test_moving_the_usb_pin_is_not_taken_for_an_unplug():
    desk = Desk(usb_power=True)
    desk.client.store({"usb_pin": 5})
    desk.hold(500)
    assert desk.status()["boot"] == "power"


def test_asleep_with_low_cells_the_warning_led_is_off_until_he_wakes():
    desk = Desk(settings={"idle_s": 3})
    desk.target.set_battery(1.9)
    desk.hold(2500)
    assert desk.target.circuit.warning_led
    desk.hold(1000)
    assert not desk.target.circuit.warning_led
    desk.hold(300, NORTH)
    assert desk.target.circuit.warning_led


def test_a_board_that_cannot_measure_its_cells_never_warns():
    desk = Desk(settings={"battery_pin": None}, settle_ms=5000)
    assert desk.times("battery_low") == []


def test_a_sensor_that_heals_in_his_sleep_is_reported():
    desk = asleep(0)
    desk.hold(1000)
    assert desk.times("wake") == []
    desk.hold(700, QUIET)
    assert len(desk.times("sensor_ok")) == 1


def test_woken_without_a_magnet_event_he_falls_asleep_again():
    desk = asleep()
    desk.client.ask("sound")
    desk.hold(2100)
    assert desk.times("sleep")[1] == pytest.approx(desk.times("wake")[0] + 2000, abs=10)


@pytest.mark.parametrize("signal", [-297, 297])
def test_a_reading_just_inside_the_threshold_lets_him_sleep(signal):
    desk = asleep(QUIET + signal)
    desk.hold(1000)
    assert desk.times("wake") == []


def test_a_test_flame_is_bright_at_once_and_flickers_within_30_ms():
    desk = Desk(settle_ms=610)
    desk.client.ask("flame")
    desk.hold(30)
    assert len({duty for _, duty in desk.probe.flame_changes}) == 2


@pytest.mark.parametrize("phase_ms", [10, 110, 210, 310])
@pytest.mark.parametrize("volts", [0, 1.99])
def test_low_cells_are_noticed_within_200_ms_at_any_moment(volts, phase_ms):
    desk = Desk(settle_ms=600 + phase_ms)
    desk.target.set_battery(volts)
    fell_ms = desk.hold(2300)
    assert 2000 <= desk.times("battery_low")[0] - fell_ms <= 2210


@pytest.mark.slow
@pytest.mark.parametrize(
    "keys",
    [
        {"variant": "wide", "gap_mm": 6, "zero_mt": 2},
        {"variant": "ss49e", "gap_mm": 6},
        {
            "variant": "steel",
            "gap_mm": 4,
            "steel": {"diameter_mm": 20, "height_mm": 1},
            "zero_mt": 0.75,
        },
    ],
    ids=lambda keys: keys["variant"],
)
def test_with_each_variants_widest_field_he_wakes_between_neighbouring_magnets(keys):
    dragon = Dragon(magnets=["A1", "A2"], settings=SHORT_IDLE, **keys)
    dragon.switch_on()
    dragon.place("A1")
    for delay_ms, field in enumerate(["A2", "A1"] * 5):
        dragon.wait(2300 + delay_ms)
        assert not dragon.fire
        dragon.slide(field, speed_mm_s=1000)
        dragon.wait(100)
        assert dragon.fire


@pytest.mark.parametrize(("ticks_ms", "arrives_ms"), [(0, 3100), (77, 3100), (0, 3360)])
def test_polls_keep_to_the_grid_of_his_start_and_light_the_flame_at_once(ticks_ms, arrives_ms):
    desk = asleep(settle_ms=arrives_ms, ticks_ms=ticks_ms)
    desk.hold(300, NORTH)
    (wake_ms,) = desk.times("wake")
    assert (wake_ms - desk.times("ready")[0]) % 250 == 2  # the second of two readings
    assert desk.times("flame_on") == [wake_ms]


@pytest.mark.slow
def test_a_run_with_sleep_replays_to_the_same_events(tmp_path):
    steps = """[{ switch = "on" }, { wait_ms = 2500 }, { place = "D5" }, { wait_ms = 2500 },
        { slide = ["C5"], speed_mm_s = 600 }, { wait_ms = 3000 }]"""
    (tmp_path / "break.toml").write_text(f"settings = {{ idle_s = 2 }}\nsteps = {steps}")
    (run,) = edgar_json("run", "break.toml", "--record", "break.csv", cwd=tmp_path)
    events = [(each["t_ms"], each["event"]) for each in run["events"] if each["t_ms"] > 500]
    assert [name for _, name in events].count("magnet_found") == 2
    assert replay(tmp_path / "break.csv") == events
