"""Speed on this machine: the model, the emulator and the command line."""

import json
import os
import subprocess
import time
from dataclasses import replace
from random import Random

import numpy as np

from edgar_hardware.firmware import load_firmware
from edgar_host.testing.targets.chip import ChipTarget
from edgar_sim.cave.file import load_cave
from edgar_sim.harness.probe import Probe
from edgar_sim.model.target import ModelTarget
from edgar_sim.scenario.file import parse_scenario
from edgar_sim.scenario.runner import run_on
from tests.support.cli import EDGAR
from tests.support.examples import example, tmag5273
from tests.support.on_chip import BARE_MAIN
from tests.support.runtime import runtime_bytes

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


def model_paces():
    """Times real time: with physics and runner, and the firmware alone on the same samples."""
    scenario = _moving(360)
    probe = Probe(record=True)
    duration_s = run_on(ModelTarget(probe), scenario, 0).duration_ms / 1000
    samples = np.concatenate(probe.signal)

    def ready_made():
        target = ModelTarget(Probe())
        target.switch(True)
        target.feed(samples)

    whole_s = _best_s(lambda: run_on(ModelTarget(Probe()), scenario, 0))
    return duration_s / whole_s, duration_s / _best_s(ready_made)


def model_pace_with_a_part(folder):
    """Times real time, with the manual's TMAG5273 as his sensor."""
    scenario = _moving(60)
    firmware = load_firmware(example("tmag5273", folder / "fork"))
    conditions = replace(scenario.setup.conditions, firmware=firmware, parts=(tmag5273(),))

    def run():
        report = run_on(ModelTarget(Probe(), conditions), scenario, 0)
        assert any(event == "magnet_found" for _, event in report.events)

    return scenario.duration_ms / 1000 / _best_s(run)


def chip_paces():
    """Times real time, boot included: with the firmware, and with a bare timer loop."""
    scenario = _moving(3)
    conditions = scenario.setup.conditions

    def pace(sources):
        firmware = replace(conditions.firmware, sources=sources)
        given = replace(conditions, firmware=firmware)
        targets = [ChipTarget(Probe(), given, runtime_bytes()) for _ in range(3)]
        return scenario.duration_ms / 1000 / _best_s(lambda: run_on(targets.pop(), scenario, 0), 3)

    return pace(conditions.firmware.sources), pace({"main.py": BARE_MAIN})


def command_s(*arguments):
    return _best_s(lambda: subprocess.run([*EDGAR, *arguments], check=True, capture_output=True))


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
