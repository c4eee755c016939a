"""`edgar check` passes right dragons, and fails each wrong one by the check of its cause."""

import json
import shutil
from xml.etree import ElementTree

import pytest

from edgar_hardware.variants import VARIANTS
from edgar_host.testing.check.suite import CHECKS
from tests.released.frozen import released_firmware
from tests.support.checks import assert_passes, checked, failed_checks
from tests.support.cli import edgar
from tests.support.examples import example, own_dragon
from tests.support.forks import OWN_DRAGONS, fork, on_event, on_flame, on_reading, program, wrapped
from tests.support.mutants import BROKEN_DETECTORS, NEVER_RECOVERS, NEVER_WAKES
from tests.support.tiers import count, sample

pytestmark = pytest.mark.slow

BLINKING_GREETING = "flame.on()\ntime.sleep_ms(900)\nflame.off()\nwhile True:"
FLICKERS_THROUGH_DARK = """
    import time
    from machine import ADC, PWM, Pin

    sensor, flame, piezo = ADC(Pin(26)), Pin(16, Pin.OUT), PWM(Pin(18), freq=3000, duty_u16=0)
    seen = glow = turn = 0
    while True:
        seen = seen + 1 if abs(sensor.read_u16() - 32768) > 4000 else 0
        glow = 60 if seen >= 2 else max(glow - 1, 0)
        turn += 1
        flame.value(glow and turn % 16 < 12)
        piezo.duty_u16(30000 if glow else 0)
        time.sleep_ms(3)
"""
# Changes to the manual's dragon: the check that must fail first, the old text and the new.
OWN_BUGS = {
    "the zero is wrong": ("start", "- 32768", "- 2048"),
    "the flame is on another pin": ("fire", "Pin(16,", "Pin(14,"),
    "it reads too seldom": ("speed", "sleep_ms(2)", "sleep_ms(15)"),
    "the threshold is too high": (
        "aim",
        "3500 if flame.value() else 4800",
        "17500 if flame.value() else 19000",
    ),
    "it sleeps in a long beep": (
        "fire",
        "            beep_began =",
        "            time.sleep_ms(500)\n            beep_began =",
    ),
    "it is blind after a flame": (
        "neighbours",
        "        flame.value(seen)",
        "        was = flame.value()\n        flame.value(seen)\n"
        "        time.sleep_ms(120 if was and not seen else 0)",
    ),
    "the zero is taken at switch-on": (
        "switch-on",
        "while True:\n    field = abs(sensor.read_u16() - 32768)",
        "zero = sensor.read_u16()\nwhile True:\n    field = abs(sensor.read_u16() - zero)",
    ),
    "the zero follows the field": (
        "resting",
        "while True:\n    field = abs(sensor.read_u16() - 32768)",
        "zero = 32768\nwhile True:\n    zero += (sensor.read_u16() - zero) / 40000\n"
        "    field = abs(sensor.read_u16() - zero)",
    ),
    "the threshold is too low": (
        "beside",
        "3500 if flame.value() else 4800",
        "600 if flame.value() else 1200",
    ),
    "the duty is meant for 8 bits": ("sound", "duty_u16(32768)", "duty_u16(128)"),
    "the beep ends only on a magnet": (
        "sound",
        "    if time.ticks_diff",
        "    if seen and time.ticks_diff",
    ),
    "a table of 64 fires runs over": (
        "game",
        "            beep_began =",
        "            fires = globals().get('fires', 0) + 1\n"
        "            bytearray(64)[fires] = 1\n            beep_began =",
    ),
}
FORK_BUGS = {
    "twice the threshold": ("fire|speed|aim|tolerances", BROKEN_DETECTORS["twice the threshold"]),
    "never wakes": ("sleep", NEVER_WAKES),
    "never naps": (
        "sleep",
        wrapped("app.Sampler.read_after_nap", "self, may_nap", "return stock(self, False)"),
    ),
    "a broken wire is fire": ("sensor-faults", on_reading("counts = max(counts, 200)")),
    "never recovers": ("sensor-faults", NEVER_RECOVERS),
    "never waits in sleep": ("sleep", wrapped("drivers.HallSensor.power_up", "self", "pass")),
    "roars after a pass": (
        "sound",
        "from edgar_firmware.play.dragon import Dragon\n"
        + wrapped("Dragon.end_fire", "self", "self.flame.release()"),
    ),
    "no roar": ("sound", "from edgar_firmware.play import voice\nvoice.ROAR = 'roar'"),
    "a glow too faint": ("resting", on_flame("duty = duty if duty > 8000 else min(duty, 8)")),
    "never warns": ("battery", wrapped("app.Board.read_battery_mv", "self", "return 3000")),
    "a fixed volume": (
        "settings",
        wrapped("drivers.Piezo.set_volume", "self, percent", "stock(self, 80)"),
    ),
    "restarts after a flame": ("fire", on_event("magnet_lost", "machine.reset()")),
}


def changed(folder, old, new):
    main = folder / "main.py"
    assert main.read_text().count(old) == 1
    main.write_text(main.read_text().replace(old, new))
    return folder


@pytest.mark.parametrize("variant", sample(list(VARIANTS), "wide", "steel"))
def test_the_stock_firmware_passes_in_every_variant(variant):
    results = list(checked(variant=variant))
    assert [each.message for each in results if each.verdict == "failed"] == []
    skipped = {each.name for each in results if each.verdict == "skipped"}
    assert skipped - {"tolerances"} == {"leaks", "garbage", "timing"}


@pytest.mark.chip
def test_the_stock_firmware_passes_on_the_chip():
    """CI leaves out the checks that only vary the hand's movement."""
    only = count(["sleep", "sensor-faults", "battery", "garbage", "timing"], [])
    results = {each.name: each for each in checked(None, *only, target="chip")}
    assert [each.message for each in results.values() if each.verdict == "failed"] == []
    assert results["timing"].summary.endswith("ms to the flame")


@pytest.mark.parametrize("name", sample(["tmag5273", "pixels", "wings", "c97c18b"], "wings"))
def test_the_manuals_forks_and_one_of_the_last_release_pass(name, tmp_path):
    assert_passes(
        released_firmware(tmp_path) if name == "c97c18b" else example(name, tmp_path / "f")
    )


def test_a_dragon_with_a_hall_switch_passes_if_its_pin_is_pulled_up(tmp_path):
    assert_passes(OWN_DRAGONS / "switch")
    bare = changed(shutil.copytree(OWN_DRAGONS / "switch", tmp_path / "f"), ", Pin.PULL_UP", "")
    assert "GP15 has no pull-up" in next(failed_checks(bare, "start")).summary
    assert_passes(bare, "fire", hall_switch={"pin": 15, "on_mt": 10, "off_mt": 7, "pull_up": True})


def test_a_failure_names_the_time_in_which_the_sensor_was_not_read(tmp_path):
    folder = changed(own_dragon(tmp_path), "sleep_ms(2)", "sleep_ms(30)")
    assert "the sensor was not read for 30 ms" in next(failed_checks(folder, "speed")).summary


def test_a_greeting_and_a_flicker_are_the_firmwares_own_choice(tmp_path):
    greets = changed(own_dragon(tmp_path / "greets"), "while True:", BLINKING_GREETING)
    assert_passes(greets, "fire", "edge", "switch-on")
    assert_passes(program(tmp_path, FLICKERS_THROUGH_DARK), "fire", "aim", "landings", "edge")


@pytest.mark.parametrize("bug", OWN_BUGS)
def test_a_bug_in_an_own_dragon_fails_the_check_of_its_cause(bug, tmp_path):
    check, old, new = OWN_BUGS[bug]
    folder = changed(own_dragon(tmp_path), old, new)
    assert next(failed_checks(folder, *count([check], []))).name == check


@pytest.mark.parametrize("bug", FORK_BUGS)
def test_a_bug_in_a_fork_fails_the_check_of_its_cause(bug, tmp_path):
    checks, change = FORK_BUGS[bug]
    failure = next(failed_checks(fork(tmp_path / "fork", change), *checks.split("|")))
    assert failure.name in checks.split("|")


def test_a_failure_is_a_scenario_that_fails_too_and_names_the_likely_pin(tmp_path):
    folder = changed(own_dragon(tmp_path / "dragon"), "Pin(16,", "Pin(14,")
    junit = tmp_path / "checks.xml"
    done = edgar("check", "--firmware", folder, "--json", "--junit", junit, exits=1)
    report = json.loads(done.stdout)
    assert report["ok"] is False
    assert [row["name"] for row in report["checks"]] == [check.name for check in CHECKS]
    start, fire, poles, *_ = report["checks"]
    assert (start["verdict"], fire["verdict"]) == ("passed", "failed")
    assert (poles["verdict"], poles["message"]) == ("skipped", "`fire` must pass first")
    assert "GP16 was never on, but GP14" in fire["message"]
    counts = ElementTree.parse(junit).find("testsuite").attrib
    assert (counts["failures"], counts["skipped"]) == ("1", str(len(CHECKS) - 2))
    scenario = tmp_path / "again.toml"
    scenario.write_text(fire["message"].partition("`edgar run`:\n")[2])
    assert "no flame showed" in edgar("run", scenario, "--firmware", folder, exits=1).stdout
    (folder / "edgar.toml").write_text("settings = { flame_pin = 14 }")
    edgar("run", scenario, "--firmware", folder)
