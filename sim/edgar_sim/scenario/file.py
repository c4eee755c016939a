"""Read a scenario file, and check all of it before anything runs."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from edgar_hardware import limits
from edgar_hardware.choices import Choices
from edgar_hardware.errors import InputError, prefix_errors
from edgar_hardware.files.toml import match_keys, read_toml
from edgar_hardware.firmware import Firmware
from edgar_sim.cave.layout import Cave
from edgar_sim.scenario.route import Route
from edgar_sim.scenario.setup import SETUP_KEYS, Setup, parse_setup
from edgar_sim.scenario.steps import Step, parse_step


@dataclass(frozen=True)
class Scenario:
    name: str
    setup: Setup
    steps: tuple[Step, ...]
    duration_ms: float

    def storing(self, choices: Choices) -> "Scenario":
        conditions = self.setup.conditions.storing(choices)
        return replace(self, setup=replace(self.setup, conditions=conditions))


def load_scenario(path: Path, cave: Cave, firmware: Firmware | None = None) -> Scenario:
    data = read_toml(path)
    with prefix_errors(path):
        return parse_scenario(path.name, data, cave, firmware)


def parse_scenario(
    name: str, data: dict[str, Any], cave: Cave, firmware: Firmware | None = None
) -> Scenario:
    keys = match_keys(data, (*SETUP_KEYS, "steps"))
    written = keys.pop("steps", None)
    setup = parse_setup(cave, keys, firmware)
    if not isinstance(written, list) or not written:
        raise InputError('steps: a list of steps is required, as in steps = [{ switch = "on" }]')
    if len(written) > limits.STEPS:
        raise InputError(f"steps: more than the limit of {limits.STEPS}; split the scenario")
    route = Route(setup)
    steps = []
    for number, entry in enumerate(written, 1):
        with prefix_errors(f"step {number}"):
            steps.append(route.take(parse_step(entry)))
    return Scenario(name, setup, tuple(steps), route.pose.t_ms)
