"""Battery warning, sleep, clock and energy."""

import pytest

from edgar_sim import Dragon, replay
from tests.support.cli import edgar_json
from tests.support.dragons import (
    NORTH,
    QUIET,
    SOUTH,
    client_of,
    outputs_low,
    say,
    status,
    switch_on,
    target_of,
)
from tests.support.endurance import hours_asleep, hours_from_now, hours_of_play

SHORT_IDLE = {"idle_s": 2}


def asleep(counts=QUIET, settle_ms=3000, **options):
    dragon = switch_on(Dragon(settings=SHORT_IDLE, **options), counts, settle_ms)
    assert len(dragon.times_ms("sleep")) == 1
    return dragon


def test_a_low_battery_warns_once_after_two_seconds(dragon):
    dragon.switch_on()
    dragon.wait(1000)
    for volts in (1.95, 2.4, 1.95):
        dragon.battery(volts)
        dragon.wait(5000)
    (low_ms,) = dragon.times_ms("battery_low")
    assert 3000 <= low_ms <= 3020
    assert low_ms in dragon.times_ms("sound_on")
    assert dragon.times_ms("flame_on") == []


def test_sags_and_a_battery_just_above_the_limit_do_not_warn(dragon):
    dragon.switch_on()
    for volts, duration_ms in [(1.8, 1950), (2.3, 20)] * 5 + [(2.02, 5000)]:
        dragon.battery(volts)
        dragon.wait(duration_ms)
    assert dragon.times_ms("battery_low") == []


def test_he_sleeps_ten_minutes_after_the_last_magnet_event_with_everything_off():
    dragon = switch_on(Dragon())
    dragon.wait(300_000)
    dragon.feed(NORTH, 600_100)
    assert dragon.times_ms("sleep")[0] - dragon.times_ms("magnet_found")[0] == pytest.approx(
        600_000, abs=10
    )
    assert outputs_low(dragon)
    dragon.wait(5)  # between two polls
    assert dragon.pin(22) == 1  # sensor_power_pin, for a circuit that has a switch there


@pytest.mark.parametrize("phase_ms", range(0, 260, 23))
@pytest.mark.parametrize(("before", "after"), [(QUIET, NORTH), (SOUTH, QUIET), (NORTH, SOUTH)])
def test_he_wakes_within_300_ms_and_burns_only_on_a_magnet(before, after, phase_ms):
    dragon = asleep(before, 3000 + phase_ms)
    target_of(dragon).probe.events.clear()
    dragon.feed(after, 300)
    assert len(dragon.times_ms("wake")) == 1
    assert (
        len(dragon.times_ms("flame_on")) == len(dragon.times_ms("magnet_found")) == (after != QUIET)
    )


def test_a_glitch_does_not_wake_him():
    dragon = asleep()
    dragon.feed([NORTH, QUIET, QUIET, QUIET, QUIET, QUIET, QUIET] * 1000)
    assert dragon.times_ms("wake") == []


def test_a_sensor_that_breaks_in_his_sleep_is_reported():
    dragon = asleep()
    dragon.feed(0, 1200)
    assert len(dragon.times_ms("sensor_fault")) == 1
    assert dragon.times_ms("flame_on") == []


@pytest.mark.parametrize(
    "conditions",
    [{"settings": SHORT_IDLE, "usb_power": True}, {"settings": {**SHORT_IDLE, "usb_pin": None}}],
)
def test_no_sleep_with_usb_or_without_a_way_to_tell(conditions):
    assert switch_on(Dragon(**conditions), settle_ms=10_000).times_ms("sleep") == []


@pytest.mark.parametrize("is_awake_again", [False, True])
def test_plugging_in_after_a_sleep_restarts_him_since_usb_might_stay_dead(is_awake_again):
    dragon = asleep(QUIET if is_awake_again else NORTH)
    dragon.feed(NORTH, 100)
    target_of(dragon).circuit.usb_power = True
    dragon.wait(300)
    assert (len(dragon.times_ms("ready")), dragon.fire) == (2, True)


def test_plugging_in_before_any_sleep_does_not_restart_him():
    dragon = switch_on(Dragon())
    target_of(dragon).circuit.usb_power = True
    dragon.wait(300)
    assert len(dragon.times_ms("ready")) == 1
    assert target_of(dragon).boot.pads.clock_hz == 125_000_000


@pytest.mark.edgar(settings={**SHORT_IDLE, "sensor_power_pin": None})
def test_a_sensor_wired_straight_to_the_supply_works_and_wakes(dragon):
    switch_on(dragon, settle_ms=3000)
    dragon.feed(NORTH, 300)
    assert len(dragon.times_ms("wake")) == len(dragon.times_ms("flame_on")) == 1


@pytest.mark.parametrize("longest_nap_ms", [1, 7, 100])
def test_early_wakes_leave_the_timing_as_it_is(longest_nap_ms):
    def timeline(longest_ms):
        dragon = asleep()
        target_of(dragon).naps.longest_ms = longest_ms
        dragon.wait(3000)
        dragon.feed(NORTH, 3000)
        return dragon.events

    assert timeline(longest_nap_ms) == timeline(None)


def test_the_clock_is_slow_on_battery_also_after_sleep_and_tones_keep_their_pitch():
    dragon = asleep()
    dragon.feed(NORTH, 500)
    assert target_of(dragon).boot.pads.clock_hz == 48_000_000
    on_usb = switch_on(Dragon(usb_power=True), NORTH)
    assert target_of(on_usb).boot.pads.clock_hz == 125_000_000
    pitches = [
        [round(hz) for _, _, hz in target_of(each).probe.sound_changes[-4:]]
        for each in (dragon, on_usb)
    ]
    assert pitches[0] == pitches[1]


def test_the_slow_clock_makes_play_last_1_6_times_as_long():
    assert hours_of_play() >= 1.6 * hours_of_play(full_clock=True)


def test_the_estimate_agrees_with_a_sum_by_hand():
    core_mw, sensor_mw, flame_mw = 3 * 13.77, 15.5, 30.3 * 0.66 / 4  # 7.8 mA in the LED
    assert hours_of_play() == pytest.approx(1900 / (core_mw + sensor_mw + flame_mw), rel=0.02)
    least_hours, most_hours = hours_of_play(figure="battery_hours_range")
    assert least_hours == pytest.approx(1900 / (55 + sensor_mw + flame_mw), rel=0.02)
    assert most_hours == hours_of_play()
    poll_mw = 3 * 29.5 / 10  # a millisecond in every ten
    assert hours_asleep() == pytest.approx(hours_asleep(NORTH))
    assert hours_asleep() == pytest.approx(1900 / (7.5 * 0.9 + poll_mw + sensor_mw), rel=0.02)


@pytest.mark.parametrize("blip", [0, QUIET])
def test_a_blip_that_wakes_him_on_his_magnet_does_not_leave_him_dark(blip):
    dragon = asleep(NORTH)
    while not dragon.times_ms("wake"):
        dragon.feed(blip, 1)
    dragon.feed(NORTH, 20)
    assert dragon.fire


@pytest.mark.parametrize("speed_mm_s", [300, 600, 1000])
@pytest.mark.edgar(settings=SHORT_IDLE)
def test_after_sleep_on_a_magnet_a_slide_to_the_next_one_is_fire(dragon, speed_mm_s):
    dragon.switch_on()
    dragon.place("A1")
    for delay_ms in range(0, 260, 13):  # from the very moment of falling asleep
        for path in (("A2", "B1"), ("A2", "A1")):
            dragon.wait(dragon.times_ms("magnet_found")[-1] + 2002 + delay_ms - dragon.now_ms)
            dragon.slide(*path, speed_mm_s=speed_mm_s)
            assert dragon.fire
    assert len(dragon.times_ms("sleep")) == len(dragon.times_ms("magnet_found")) - 1 == 40


@pytest.mark.parametrize("phase_ms", range(0, 120, 7))
@pytest.mark.edgar(settings=SHORT_IDLE)
def test_a_gap_of_13_ms_between_two_magnets_wakes_him(dragon, phase_ms):
    switch_on(dragon, NORTH, 2208 + phase_ms)
    dragon.feed(QUIET, 13)
    dragon.feed(NORTH, 10)
    assert [len(dragon.times_ms(name)) for name in ("sleep", "wake", "magnet_found")] == [1, 1, 2]
    assert dragon.fire


@pytest.mark.parametrize("command", ["record", "inject"])
@pytest.mark.edgar(settings=SHORT_IDLE)
def test_he_stays_awake_while_he_serves_a_host_and_sleeps_afterwards(dragon, command):
    switch_on(dragon)
    client_of(dragon).ask(command if command == "record" else "inject idle_s=2")
    client_of(dragon).ask_unchecked("start")
    for _ in range(5):
        dragon.wait(1000)
        client_of(dragon).ask("samples" if command == "record" else "feed")
    assert dragon.times_ms("sleep") == []
    client_of(dragon).ask("release")
    released_ms = dragon.now_ms
    dragon.wait(2100)
    assert dragon.times_ms("sleep") == [pytest.approx(released_ms + 2000, abs=10)]


def test_asleep_he_answers_waiting_requests_without_a_nap_between_them():
    dragon = asleep()
    assert say(dragon, b"/id\r" * 5, 252).count(b"ok") == 5
    assert dragon.times_ms("wake") == []


def test_parked_from_his_sleep_he_stays_parked():
    dragon = asleep(NORTH)
    client_of(dragon).ask("inject")
    dragon.feed(QUIET, 500)
    assert status(dragon)["state"] == "parked"


def test_a_test_flame_wakes_him():
    dragon = asleep()
    client_of(dragon).ask("flame")
    dragon.feed(NORTH, 10)
    assert [len(dragon.times_ms(name)) for name in ("wake", "flame_on", "magnet_found")] == [
        1,
        1,
        1,
    ]


def test_after_usb_is_unplugged_he_sleeps_as_cheaply_as_after_a_cold_start():
    dragon = switch_on(Dragon(settings=SHORT_IDLE, usb_power=True))
    target_of(dragon).circuit.usb_power = False
    dragon.wait(3000)
    assert len(dragon.times_ms("ready")) == 2
    assert hours_from_now(dragon) == pytest.approx(hours_asleep(), rel=0.01)


@pytest.mark.edgar(usb_power=True)
def test_moving_the_usb_pin_is_not_taken_for_an_unplug(dragon):
    switch_on(dragon)
    client_of(dragon).store({"usb_pin": 5})
    dragon.wait(500)
    assert status(dragon)["boot"] == "power"


def test_asleep_with_low_cells_the_warning_led_is_off_until_he_wakes():
    dragon = switch_on(Dragon(settings={"idle_s": 3}))
    dragon.battery(1.9)
    dragon.wait(2500)
    assert target_of(dragon).circuit.warning_led
    dragon.wait(1500)  # sleep waits for the end of the warning
    assert not target_of(dragon).circuit.warning_led
    dragon.feed(NORTH, 300)
    assert target_of(dragon).circuit.warning_led


@pytest.mark.edgar(settings={"battery_pin": None})
def test_a_board_that_cannot_measure_its_cells_never_warns(dragon):
    switch_on(dragon, settle_ms=5000)
    assert dragon.times_ms("battery_low") == []


def test_a_sensor_that_heals_in_his_sleep_is_reported():
    dragon = asleep(0)
    dragon.wait(1000)
    assert dragon.times_ms("wake") == []
    dragon.feed(QUIET, 700)
    assert len(dragon.times_ms("sensor_ok")) == 1


def test_woken_without_a_magnet_event_he_falls_asleep_again():
    dragon = asleep()
    client_of(dragon).ask("sound")
    dragon.wait(2100)
    assert dragon.times_ms("sleep")[1] == pytest.approx(dragon.times_ms("wake")[0] + 2000, abs=10)


@pytest.mark.parametrize("signal", [-297, 297])
def test_a_reading_just_inside_the_threshold_lets_him_sleep(signal):
    dragon = asleep(QUIET + signal)
    dragon.wait(1000)
    assert dragon.times_ms("wake") == []


def test_a_test_flame_is_bright_at_once_and_flickers_within_30_ms(dragon):
    switch_on(dragon, settle_ms=610)
    client_of(dragon).ask("flame")
    dragon.wait(30)
    assert len({duty for _, duty in target_of(dragon).probe.flame_changes}) == 2


@pytest.mark.parametrize("phase_ms", [10, 110, 210, 310])
@pytest.mark.parametrize("volts", [0, 1.99])
def test_low_cells_are_noticed_within_200_ms_at_any_moment(dragon, volts, phase_ms):
    switch_on(dragon, settle_ms=600 + phase_ms)
    dragon.battery(volts)
    fell_ms = dragon.now_ms
    dragon.wait(2300)
    assert 2000 <= dragon.times_ms("battery_low")[0] - fell_ms <= 2210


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
    dragon = asleep(settle_ms=arrives_ms, ticks_ms=ticks_ms)
    dragon.feed(NORTH, 300)
    (wake_ms,) = dragon.times_ms("wake")
    assert (wake_ms - dragon.times_ms("ready")[0]) % 10 == 2  # the second of two readings
    assert dragon.times_ms("flame_on") == [wake_ms]


@pytest.mark.slow
def test_a_run_with_sleep_replays_to_the_same_events(tmp_path):
    steps = """[{ switch = "on" }, { wait_ms = 2500 }, { place = "D5" }, { wait_ms = 2500 },
        { slide = ["C5"], speed_mm_s = 600 }, { wait_ms = 3000 }]"""
    (tmp_path / "break.toml").write_text(f"settings = {{ idle_s = 2 }}\nsteps = {steps}")
    (run,) = edgar_json("run", "break.toml", "--record", "break.csv", cwd=tmp_path)
    events = [(each["t_ms"], each["event"]) for each in run["events"] if each["t_ms"] > 500]
    assert [name for _, name in events].count("magnet_found") == 2
    assert replay(tmp_path / "break.csv") == events
