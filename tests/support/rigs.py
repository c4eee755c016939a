"""Emulated rigs, and scenarios on them."""

from edgar_hardware.firmware import rig_firmware
from edgar_hardware.settings import stored_files
from edgar_host.device.image.combined import build_image
from edgar_host.testing.targets.kinds import choose_target
from edgar_host.testing.targets.rig.emulated import EmulatedRig
from edgar_sim.cave.file import load_cave
from edgar_sim.harness.probe import Probe
from edgar_sim.scenario.file import load_scenario
from edgar_sim.scenario.runner import run_on
from edgar_sim.scenario.support import check_scenario
from tests.support.runtime import runtime_bytes

IDLE_S = 2
# For a dragon who has stored IDLE_S. No pin shows that he sleeps.
SLEEP_AND_WAKE = """
steps = [
  { switch = "on" },
  { wait_ms = 2348 },
  { slide = ["D5"], speed_mm_s = 1000 },
  { wait_ms = 100 },
  { expect = "fire" },
  { expect_magnets = 1 },
]
"""


def wired_rig(firmware=None, settings=(), **wiring):
    """Its dragon runs `firmware`, and has stored IDLE_S and `settings`."""
    stored = stored_files({"idle_s": IDLE_S, **dict(settings)})
    dragon_image = build_image(runtime_bytes(), stored, firmware)
    return EmulatedRig(
        build_image(runtime_bytes(), firmware=rig_firmware()), dragon_image, **wiring
    )


def report_on(target, file, firmware=None):
    """As `edgar run --json`, in this process, so that runs on one rig share its self-check."""
    scenario, choice = load_scenario(file, load_cave(), firmware), choose_target(target)
    check_scenario(choice.profile, scenario)
    with choice.connect() as (profile, make_target):
        made = make_target(Probe(), scenario.setup.conditions)
        return run_on(made, scenario, 0, profile).as_json()


def seen_from_outside(report):
    outside = ("flame_", "sound_", "magnet_")
    return report | {"events": [e for e in report["events"] if e["event"].startswith(outside)]}
