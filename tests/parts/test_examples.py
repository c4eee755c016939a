"""The worked forks of docs/change/parts.md, made as that page says."""

import os
import subprocess
import sys
from dataclasses import replace

import pytest

from edgar_hardware.firmware import load_firmware
from edgar_host import open_dragon
from edgar_host.testing.targets.kinds import choose_target
from edgar_sim.cave.file import load_cave
from edgar_sim.harness.probe import Probe
from edgar_sim.scenario.runner import run_on
from edgar_sim.scenario.tour import tour
from tests.support.examples import example, tmag5273
from tests.support.runtime import runtime_path
from tests.support.tiers import sample

ON_CHIP = [pytest.mark.chip, pytest.mark.slow]


@pytest.mark.chip
@pytest.mark.slow
@pytest.mark.parametrize(("name", "tests"), [("tmag5273", 2), ("pixels", 1), ("wings", 1)])
def test_a_fork_passes_its_own_test_on_both_targets_without_a_warning(name, tests, tmp_path):
    folder = example(name, tmp_path / "my-dragon")
    targets = ("--edgar-target", "model", "--edgar-target", "chip")
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "--edgar-firmware=.", "--edgar-strict", *targets],
        cwd=folder,
        env={**os.environ, "EDGAR_RUNTIME": str(runtime_path())},
        capture_output=True,
        text=True,
    )
    assert f" {2 * tests} passed in " in done.stdout, done.stdout


@pytest.mark.parametrize("target", sample(["model", pytest.param("chip", marks=ON_CHIP)], "model"))
@pytest.mark.parametrize("name", ["tmag5273", "pixels"])
def test_a_fork_passes_the_tour(name, target, tmp_path):
    scenario = tour(load_cave(), load_firmware(example(name, tmp_path / "fork")))
    conditions = replace(scenario.setup.conditions, parts=(tmag5273(),) * (name == "tmag5273"))
    choice = choose_target(target, runtime_path() if target == "chip" else None, False)
    with choice.connect() as connection:
        report = run_on(connection.make_target(Probe(), conditions), scenario, 0, choice.profile)
    assert (report.failures, report.warnings) == ([], [])


@pytest.mark.parametrize("target", sample(["model", pytest.param("chip", marks=ON_CHIP)], "model"))
@pytest.mark.parametrize("name", ["tmag5273", "pixels", "wings"])
def test_a_fork_sleeps_with_its_pins_low_and_wakes_with_fire(name, target, tmp_path):
    keys = {"magnets": ["D5"], "settings": {"idle_s": 2}, "parts": [tmag5273()]}
    keys |= {"runtime": runtime_path()} if target == "chip" else {}
    with open_dragon(target, firmware=example(name, tmp_path / "fork"), **keys) as dragon:
        dragon.switch_on()
        dragon.wait(2700)
        assert dragon.times_ms("sleep")
        assert (dragon.fire, dragon.history(14)) == (False, [])
        dragon.slide("D5")
        assert dragon.fire
        assert dragon.pin_hz(14) == pytest.approx(50 * (name == "wings"), abs=0.1)
        assert dragon.warnings == []


@pytest.mark.chip
@pytest.mark.slow
def test_the_chip_times_the_samples_of_a_digital_sensor(tmp_path):
    keys = {"firmware": example("tmag5273", tmp_path / "fork"), "parts": [tmag5273()]}
    with open_dragon("chip", runtime=runtime_path(), **keys) as dragon:
        dragon.switch_on()
        dragon.wait(350)
        assert dragon.timing.worst_gap_ms == pytest.approx(2, abs=0.5)
