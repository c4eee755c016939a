"""What the rig must catch: broken firmware, and wires that are missing or swapped."""

import re
from itertools import combinations

import pytest

from edgar_hardware.errors import DeviceError
from edgar_hardware.firmware import load_firmware
from edgar_host import open_dragon
from edgar_host.testing.targets.rig.circuit import WIRES
from edgar_host.testing.targets.rig.self_check import diagnose
from edgar_rig.spec import INPUT_GPIOS, INPUT_NAMES
from tests.support.agreement import PASSING
from tests.support.cli import edgar
from tests.support.emulated import edgar_emulate, emulated
from tests.support.forks import fork, on_reading
from tests.support.mutants import FLAME_ON_GP14, NEVER_WAKES
from tests.support.rigs import IDLE_S, SLEEP_AND_WAKE, report_on, wired_rig
from tests.support.tiers import sample

# Each is a change for `fork`, and what the self-check says of it.
BROKEN = {
    "constant read_sensor": (on_reading("counts = 2048"), "his firmware does not read the sensor"),
    "flame on the wrong pin": (FLAME_ON_GP14, "his firmware does not light it on that pin"),
    "fails only at the battery's clock": (
        on_reading("counts = counts if machine.freq() > 48_000_000 else 2048"),
        "fails on battery",
    ),
}


def self_check_of(rig):
    with emulated(rig) as board:
        with (
            pytest.raises(DeviceError, match="self-check") as caught,
            open_dragon(f"rig:{board.port}"),
        ):
            pass
        board.run(10)
        assert not rig.dragon_is_on
    return str(caught.value)


def wires_named(message):
    return set(re.findall(f"the ({'|'.join(WIRES)}) wire", message))


@pytest.mark.chip
@pytest.mark.parametrize("fault", sample(BROKEN, "constant read_sensor"))
def test_broken_firmware_is_caught(fault, tmp_path):
    edit, complaint = BROKEN[fault]
    assert complaint in self_check_of(wired_rig(load_firmware(fork(tmp_path / "fork", edit))))


@pytest.mark.chip
@pytest.mark.soak_only
def test_firmware_that_never_wakes_is_caught(tmp_path):
    (tmp_path / "wake.toml").write_text(SLEEP_AND_WAKE)
    with emulated(wired_rig(load_firmware(fork(tmp_path / "fork", NEVER_WAKES)))) as board:
        report = report_on(f"rig:{board.port}", tmp_path / "wake.toml")
    assert [failure["step"] for failure in report["failures"]] == [5, 6, 6]
    assert "no longer answers" in report["failures"][-1]["message"]


@pytest.mark.chip
@pytest.mark.parametrize("wire", sample([wire for wire in WIRES if wire != "flame"], "power"))
def test_a_cut_wire_is_named(wire):
    named = {"power", "ground"} if wire in ("power", "ground") else {wire}
    assert wires_named(self_check_of(wired_rig(cut=[wire]))) == named


@pytest.mark.chip
@pytest.mark.soak_only
def test_a_cut_flame_wire_is_named_at_the_command_line():
    with edgar_emulate("--rig", "--cut", "flame") as port:
        result = edgar("run", PASSING, "--target", f"rig:{port}", exits=3)
    assert wires_named(result.stderr) == {"flame"}


@pytest.mark.chip
@pytest.mark.soak_only
def test_swapped_wires_are_named():
    message = self_check_of(wired_rig(crossed={"flame": "sound", "sound": "flame"}))
    assert "swapped" in message
    assert wires_named(message) == {"flame", "sound"}


@pytest.mark.chip
def test_a_dragon_with_power_of_his_own_is_refused():
    rig = wired_rig()
    rig.set_input(INPUT_GPIOS[INPUT_NAMES.index("sensor supply")], True)
    assert "take out his cells" in self_check_of(rig)


@pytest.mark.slow
@pytest.mark.parametrize("fault", [*BROKEN, "never wakes"])
def test_the_model_catches_it_too(fault, tmp_path):
    edit = BROKEN[fault][0] if fault in BROKEN else NEVER_WAKES
    firmware = load_firmware(fork(tmp_path / "fork", edit))
    (tmp_path / "wake.toml").write_text(f"settings = {{ idle_s = {IDLE_S} }}\n{SLEEP_AND_WAKE}")
    scenario = PASSING if fault in BROKEN else tmp_path / "wake.toml"
    assert not report_on("model", scenario, firmware)["ok"]


@pytest.mark.parametrize(("a", "b"), [*combinations(INPUT_NAMES, 2)])
def test_any_two_swapped_inputs_are_named(a, b):
    assert wires_named(diagnose({name: name for name in INPUT_NAMES} | {a: b, b: a})) == {a, b}


def test_a_dragon_who_is_known_to_be_silent_needs_no_sound_wire():
    seen = {name: name for name in INPUT_NAMES} | {"sound": None}
    assert diagnose(seen, silent=True) is None
    assert wires_named(diagnose(seen)) == {"sound"}
