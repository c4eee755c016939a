"""The rig's tests wait for a dragon who boots slowly, as one on silicon may."""

import pytest

from edgar_hardware.firmware import load_firmware
from edgar_host import open_dragon
from edgar_host.testing.targets.kinds import choose_target
from edgar_sim.harness.probe import Probe
from edgar_sim.harness.target import Conditions
from tests.rig.figures import Stopwatch, wait_for_the_greeting_to_end
from tests.support.forks import program

pytestmark = pytest.mark.slow

_GREETS = """
import machine, time
time.sleep_ms({})
piezo = machine.PWM(machine.Pin(18), freq=2000, duty_u16=32768)
time.sleep_ms(120)
piezo.duty_u16(0)
while True:
    time.sleep_ms(100)
"""


def greeting_ms(folder):
    with choose_target("model").connect() as connection:
        target = connection.make_target(Probe(), Conditions(firmware=load_firmware(folder)))
        return Stopwatch(target).switch_on_to_greeting_ms()


@pytest.mark.parametrize("later_ms", [330, 900], ids=["sounds at 400 ms", "begins after 400 ms"])
def test_a_late_greeting_is_timed_and_waited_for(tmp_path, later_ms):
    prompt_ms = greeting_ms(program(tmp_path / "prompt", _GREETS.format(0)))
    late = program(tmp_path / "late", _GREETS.format(later_ms))
    assert greeting_ms(late) == pytest.approx(prompt_ms + later_ms, abs=2)
    with open_dragon("model", firmware=late) as dragon:
        dragon.switch_on()
        wait_for_the_greeting_to_end(dragon)
        assert dragon.now_ms - (prompt_ms + later_ms + 120) == pytest.approx(50, abs=52)


def test_a_greeting_after_1500_ms_is_none(tmp_path):
    with pytest.raises(AssertionError, match="within 1500 ms"):
        greeting_ms(program(tmp_path, _GREETS.format(1500)))
