"""The model's speed with firmware that is not Edgar's. Run it alone with `python -m`."""

from edgar_hardware.firmware import load_firmware
from edgar_sim.cave.file import load_cave
from edgar_sim.harness.probe import Probe
from edgar_sim.model.target import ModelTarget
from edgar_sim.scenario.file import parse_scenario
from edgar_sim.scenario.runner import run_on
from tests.bench.host import _best_s, moving_steps
from tests.support.forks import OWN_DRAGONS

LEAST_PACE = 300
KEYS = {
    "polling": {},
    "tasks": {},
    "switch": {"hall_switch": {"pin": 15, "on_mt": 10, "off_mt": 7}},
}


def pace(name):
    """Times real time, with physics and runner, for a dragon who never rests."""
    keys = {"steps": moving_steps(120), **KEYS[name]}
    scenario = parse_scenario(name, keys, load_cave(), load_firmware(OWN_DRAGONS / name))

    def run():
        report = run_on(ModelTarget(Probe(), scenario.setup.conditions), scenario, 0)
        assert any(event == "flame_on" for _, event in report.events)

    return scenario.duration_ms / 1000 / _best_s(run)


if __name__ == "__main__":
    for name in KEYS:
        print(f"{name}: {pace(name):.0f} × real time")
