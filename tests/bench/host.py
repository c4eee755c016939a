"""Speed on this machine: the model, the emulator and the command line."""

import json
import os
import subprocess
import time
from dataclasses import replace
from random import Random

import numpy as np

from edgar_hardware.firmware import load_firmware
from edgar_sim.cave.file import load_cave
from edgar_sim.harness.probe import Probe
from edgar_sim.model.target import ModelTarget
from edgar_sim.scenario.file import parse_scenario
from edgar_sim.scenario.runner import run_on
from tests.support.cli import EDGAR
from tests.support.examples import example, tmag5273

_REPEATS = 5


def moving_steps(duration_s):
    """Never at rest: slides over three fields at 300 mm/s, and every third move a flight."""
    cave, rng = load_cave(), Random(0)
    steps, field, elapsed_s = [{"switch": "on"}], "start", 0
    while elapsed_s < duration_s:
        if len(steps) % 3:
            walk = rng.choice(cave.walks("light", field, 3))
            legs_mm = np.diff([cave.fields[name].at_mm for name in walk], axis=0)
            elapsed_s += np.hypot(*legs_mm.T).sum() / 300
            field = walk[-1]
            steps.append({"slide": list(walk[1:])})
        else:
            field = rng.choice(cave.gem_fields)
            elapsed_s += 0.6
            steps.append({"place": field})
    return steps


def _moving(duration_s):
    return parse_scenario("moving", {"steps": moving_steps(duration_s)}, load_cave())


def _best_s(work, repeats=_REPEATS):
    def once():
        began = time.perf_counter()
        work()
        return time.perf_counter() - began

    return min(once() for _ in range(repeats))


def model_pace_with_a_part(folder):
    """Times real time, with the manual's TMAG5273 as his sensor."""
    scenario = _moving(60)
    firmware = load_firmware(example("tmag5273", folder / "fork"))
    conditions = replace(scenario.setup.conditions, firmware=firmware, parts=(tmag5273(),))

    def run():
        report = run_on(ModelTarget(Probe(), conditions), scenario, 0)
        assert any(event == "magnet_found" for _, event in report.events)

    return scenario.duration_ms / 1000 / _best_s(run)


def run_cost(duration_s, folder):
    """Seconds and peak resident memory of `edgar run --json` as a process of its own."""
    tables = [
        "{ " + ", ".join(f"{key} = {json.dumps(value)}" for key, value in step.items()) + " }"
        for step in moving_steps(duration_s)
    ]
    scenario = folder / "moving.toml"
    scenario.write_text("steps = [\n" + ",\n".join(tables) + "]\n")
    began = time.perf_counter()
    process = subprocess.Popen([*EDGAR, "run", "--json", scenario], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return time.perf_counter() - began, usage.ru_maxrss
