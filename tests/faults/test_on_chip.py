"""A short fault campaign on the emulated chip, where samples really interrupt the main loop."""

import pytest

from edgar_host.testing.targets.chip import ChipTarget
from edgar_sim.harness.target import Conditions
from tests.faults import disturbances
from tests.faults.campaign import RIGHT_AGAIN_MS, Case
from tests.support.runtime import runtime_bytes

pytestmark = pytest.mark.chip


def serial_garbage(case):
    for _ in range(4):
        case.target.pico.console.write(disturbances.garbage(case.rng))
        case.play(case.rng.uniform(0, 60))


def a_break(case):
    case.scene.wait(case.rng.uniform(3000, 3300))


DISTURBANCES = [
    disturbances.loose_sensor_wire,
    a_break,
    disturbances.noise_burst,
    serial_garbage,
    disturbances.sagging_battery,
    disturbances.power_cut,
    disturbances.drifting_zero,
    disturbances.bouncing_switch,
]


class ChipCase(Case):
    def make_target(self, conditions, sources):
        return ChipTarget(self.probe, Conditions({**self.settings, "idle_s": 3}), runtime_bytes())

    def stored_files(self):
        return self.target.pico.files()


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.soak_only
def test_after_four_faults_he_is_right_again_within_2_s(seed):
    """Any two seeds in a row hold every kind. A crash or a watchdog reset raises by itself."""
    case = ChipCase(seed)
    case.play(300)
    for disturb in case.rng.sample(DISTURBANCES[seed % 2 * 4 :][:4], 4):
        disturb(case)
    case.scene.glide(case.goal_mm, 0, 200)
    case.scene.wait(RIGHT_AGAIN_MS - 200)
    case.check_play()
    assert case.stored_files() == case.files
