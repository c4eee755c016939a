"""Scenario files, and how their expectations are judged."""

import tomllib

import pytest

from edgar_sim import Dragon, InputError
from edgar_sim.cave.file import load_cave
from edgar_sim.harness.probe import Probe
from edgar_sim.model.target import ModelTarget
from edgar_sim.scenario.file import parse_scenario
from edgar_sim.scenario.runner import run_on

ON = '{ switch = "on" }, { wait_ms = 600 }'


def parse(steps, keys=""):
    return parse_scenario("test", tomllib.loads(f"{keys}\nsteps = [{steps}]"), load_cave())


def run(steps, keys=""):
    scenario = parse(steps, keys)
    return run_on(ModelTarget(Probe(), scenario.setup.conditions), scenario, 0)


def test_moves_take_their_time_and_events_know_their_step():
    report = run(ON + ', { slide = ["D5", "E6"], speed_mm_s = 400 }, { place = "F5" }')
    assert report.step_starts_ms == [0, 0, 600, 960]
    assert report.duration_ms == 1560
    events = report.as_json()["events"]
    found = [(e["step"], e["t_ms"]) for e in events if e["event"] == "magnet_found"]
    assert found == [(3, pytest.approx(765, abs=3)), (4, pytest.approx(1545, abs=10))]


def test_every_expectation_can_fail_and_the_run_goes_on():
    wrong = (
        '{ expect = "fire" }, { expect = "sound" }, { expect_magnets = 1 }, { slide = ["D5"] }, '
    )
    wrong += '{ expect = "dark" }, { expect = "silence" }, { expect_magnets = 0 }'
    failures = run(f"{ON}, {wrong}, {{ expect_magnets = 0 }}").failures
    assert [failure.step for failure in failures] == [3, 4, 5, 7, 8, 9]
    assert failures[0].message == "expected fire, but the flame was dark from the beginning"
    assert failures[-1].message.startswith("expected 0 magnet_found, but counted 1 (at 8")


def test_pins_and_pitch_are_judged_at_their_own_moment():
    def pins(*levels):
        return ", ".join(f"{{ expect_pin = {gpio}, level = {level} }}" for gpio, level in levels)

    report = run(
        f'{ON}, {pins((25, 0), (16, 1))}, {{ expect_hz = [0, 0] }}, {{ slide = ["D5"] }}, '
        f"{pins((16, 1), (18, 1))}, {{ expect_hz = [1000, 4000] }}, {{ expect_hz = [10, 20] }}, "
        f'{{ fault = "sensor-open" }}, {{ wait_ms = 600 }}, {pins((25, 1), (25, 0))}, '
        f'{{ switch = "off" }}, {pins((25, 0))}, {{ switch = "on" }}, {pins((25, 0))}'
    )
    assert [failure.step for failure in report.failures] == [4, 10, 14]
    assert report.failures[0].message == "expected GP16 at 1, but its duty was 0"
    assert report.failures[1].message.startswith("expected 10 to 20 Hz, but the piezo was at ")


def test_each_event_is_counted_since_its_own_last_step():
    report = run(
        f'{ON}, {{ slide = ["D5", "E6"] }}, {{ expect_event = "Magnet_Lost" }}, '
        '{ expect_magnets = 1 }, { expect_event = "magnet_found" }, { expect_event = "ready" }, '
        '{ expect_event = "magnet_lost", count = 0 }, { expect_event = "ready" }'
    )
    assert report.failures == [(9, "expected 1 ready, but counted 0")]


def test_a_step_can_drive_an_input():
    sleeps = '{ wait_ms = 3000 }, { expect_event = "sleep" }'
    keys = "settings = { idle_s = 2 }"
    assert run(f"{ON}, {sleeps}", keys).ok
    assert not run(f"{{ set_pin = 24, level = 1 }}, {ON}, {sleeps}", keys).ok  # it senses USB


@pytest.mark.parametrize(
    ("step", "message"),
    [
        ("expect_pin = 30, level = 1", "expect_pin: 30 should be less"),
        ("expect_pin = 15", "level: this is required"),
        ("set_pin = 15, level = 2", "level: 2 should be less"),
        ("expect_hz = [4000, 2000]", "write the lower one first"),
        ("expect_hz = 2000", "should be a list"),
        ('expect_event = "slep"', "did you mean 'sleep'"),
        ('expect = "fire", count = 2', "count does not go with expect"),
    ],
)
def test_a_bad_step_on_pins_or_events_is_refused(step, message):
    with pytest.raises(InputError, match=f"step 1: .*{message}"):
        parse(f"{{ {step} }}")


def test_the_switch_cuts_both_outputs_in_its_own_step():
    lit = '{ slide = ["D5"] }, { expect = "fire" }, { expect = "sound" }'
    cut = '{ switch = "off" }, { expect = "dark" }, { expect = "silence" }, { switch = "on" }'
    report = run(f'{ON}, {lit}, {cut}, {{ expect = "dark" }}, {{ wait_ms = 300 }}')
    assert report.ok
    assert [e.event for e in report.events_by_step[5]] == ["flame_off", "sound_off"]
    assert [e.event for e in report.events].count("ready") == 2


@pytest.mark.parametrize(
    ("keys", "burns"),
    [
        ("", True),
        ("rotation = 180", False),
        ('left = "moon"\nturned = ["sun"]', False),
        ('left = "MOON"\nTurned = [" Moon"]', True),
        ('magnets = ["d5"]', True),
        ("magnets = []", False),
        ("gap_mm = 20", False),
        ("magnet = { remanence_mt = 50 }", False),
        ("magnets = []\nzero_mt = 9", True),
        ("settings = { on_counts = 1500 }", False),
    ],
)
def test_keys_have_their_effect(keys, burns):
    assert run(ON + ', { PLACE = "d5" }, { expect = " FIRE " }', keys).ok == burns


@pytest.mark.parametrize(
    ("steps", "keys", "message"),
    [
        ("", "", "steps: a list of steps is required"),
        (ON, "rotaton = 90", "unknown key 'rotaton'; did you mean 'rotation'?"),
        (ON, "rotation = 45", "rotation: 45 is not possible"),
        (ON, 'side = "drak"', "side: unknown value 'drak'; did you mean 'dark'?"),
        (ON, 'side = "dark"\nSIDE = "light"', "'side' is given twice"),
        (ON, 'left = "mon"', "left: unknown plate 'mon'; did you mean 'moon'?"),
        (ON, 'magnets = ["D55"]', "magnets: unknown field 'D55'; did you mean 'D5'?"),
        (ON, "magnet = { diameter = 3 }", "magnet: unknown key 'diameter'; did you mean"),
        (ON, "gap_mm = -1", "gap_mm: -1 is out of range; use a number from 0.5"),
        (ON, "noise_mt = inf", "noise_mt: inf should be a finite number"),
        (ON, 'gap_mm = "5"', "gap_mm: '5' should be a number without quotes"),
        (ON, "ticks_ms = 1073741824", "ticks_ms"),
        (ON, "usb_power = 1", "usb_power: 1 should be true or false"),
        (ON, "settings = { volume = true }", "settings: volume: True is not allowed"),
        (ON, "settings = { sound_pin = 17 }", "shares PWM slice 0"),
        ('{ slide = ["E6"] }', "", "step 1: slide: no path runs from start to E6 on the light"),
        ('{ slide = ["B4"] }', 'side = "dark"', "no path runs from start to B4 on the dark"),
        ('{ slide = ["D5", "D5"] }', "", "no path runs from D5 to D5"),
        ("{ slide = [] }", "", "step 1: slide: should have at least 1 item, not 0"),
        ('{ slide = ["D5"], speed_mm_s = 0 }', "", "step 1: speed_mm_s: 0 should be"),
        ('{ place = "D5", speed_mm_s = 9 }', "", "speed_mm_s does not go with place"),
        ('{ place = "D5", offset_mm = [1] }', "", "step 1: offset_mm"),
        (ON + ", { wait = 5 }", "", "step 3: unknown key 'wait'; did you mean 'wait_ms'?"),
        ('{ wait_ms = 5, expect = "dark" }', "", "give each a step of its own"),
        ("{}", "", "step 1: this step does nothing"),
        ("5", "", "step 1: 5 should be a table"),
        ("{ wait_ms = nan }", "", "step 1: wait_ms: nan"),
        ("{ wait_ms = 31536000000 }", "", "step 1: wait_ms takes the run past the limit"),
        ("{ battery_v = 12 }", "", "step 1: battery_v: 12"),
        ("{ expect_magnets = 1.5 }", "", "should be a whole number"),
    ],
)
def test_a_bad_scenario_names_the_key_or_step(steps, keys, message):
    with pytest.raises(InputError) as error:
        parse(steps, keys)
    assert message in str(error.value)


def test_a_day_is_allowed():
    assert parse("{ wait_ms = 86400000 }").duration_ms == 86_400_000


def test_the_python_api_refuses_a_bad_seed_and_an_event_that_cannot_occur():
    with pytest.raises(InputError, match="seed: -1"):
        Dragon(seed=-1)
    with pytest.raises(InputError, match="did you mean 'magnet_found'"):
        Dragon().times_ms("magnet_fund")
    assert Dragon().times_ms("settings_damaged") == Dragon().times_ms("sound_off") == []


def test_the_python_api_refuses_like_a_scenario_and_plays_on():
    dragon = Dragon(magnets=("D5",))
    dragon.switch_on()
    dragon.wait(500)
    with pytest.raises(InputError, match="no path runs"):
        dragon.slide("D5", "A1")
    dragon.slide("start", "D5", offset_mm=(2, 2))
    assert (dragon.fire, dragon.sound) == (True, True)
    dragon.switch_off()
    assert dragon.events[-1] == (dragon.now_ms, "sound_off")
