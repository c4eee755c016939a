"""Any main.py is a dragon, wired as its edgar.toml says."""

import shutil

import pytest

import edgar_sim
from edgar_hardware.errors import DeviceError, InputError
from edgar_hardware.firmware import load_firmware
from edgar_host import open_dragon
from edgar_host.cli.device.firmware_choice import chosen_firmware
from edgar_sim import Dragon
from edgar_sim.cave.file import load_cave
from edgar_sim.harness.probe import Probe
from edgar_sim.model.target import ModelTarget
from edgar_sim.scenario.file import parse_scenario
from edgar_sim.scenario.runner import run_on
from edgar_sim.scenario.tour import tour
from edgar_sim.trials.margin.options import make_design
from edgar_sim.trials.margin.survey import survey
from tests.support.cli import edgar, edgar_json
from tests.support.emulated import emulated_dragon
from tests.support.examples import own_dragon
from tests.support.forks import OWN_DRAGONS, fork, program

DISPLAY = """
from edgar_sim.parts import I2CPart

class Display(I2CPart):
    address = 0x3C
    def write(self, data): pass
    def read(self, count): return b"ok"
"""


def report_of(scenario):
    return run_on(ModelTarget(Probe(), scenario.setup.conditions), scenario, 0)


def failures(folder, *steps):
    data = {"steps": [{"switch": "on"}, *steps]}
    scenario = parse_scenario("test", data, load_cave(), load_firmware(folder))
    return [message for _, message in report_of(scenario).failures]


def described(folder, text, code="pass"):
    (program(folder, code) / "edgar.toml").write_text(text)
    (folder / "tests").mkdir()
    (folder / "tests/parts.py").write_text(DISPLAY)
    return folder


@pytest.mark.parametrize("name", ["polling", "tasks", "switch"])
def test_a_small_dragon_passes_the_tour_and_a_game(name):
    assert report_of(tour(load_cave(), load_firmware(OWN_DRAGONS / name))).failures == []
    (game,) = edgar_json("games", "--count", 1, "--firmware", OWN_DRAGONS / name)
    assert game["disagreements"] == 0


def test_without_its_hall_switch_the_failure_says_that_the_sensor_was_never_read(tmp_path):
    shutil.copy(OWN_DRAGONS / "switch/main.py", tmp_path)
    first, *_ = report_of(tour(load_cave(), load_firmware(tmp_path))).failures
    assert "the sensor on GP26 was never read" in first.message


def test_each_flame_counts_as_a_magnet_in_a_run_and_a_replay(tmp_path):
    folder = OWN_DRAGONS / "polling"
    (failure,) = failures(folder, {"slide": ["D5", "E6"]}, {"expect_magnets": 0})
    assert failure.startswith("expected 0 magnet_found, but counted 1")
    (tmp_path / "log.csv").write_text("t_ms,adc\n0,2048\n100,3300\n200,2048\n400,2048\n")
    events = edgar_sim.replay(tmp_path / "log.csv", firmware=folder)
    assert [t_ms for t_ms, name in events if name == "magnet_found"] == [pytest.approx(102, abs=2)]


def test_margin_finds_the_gap_that_is_too_wide_for_it(tmp_path):
    firmware = load_firmware(own_dragon(tmp_path))
    near, far = (
        make_design(load_cave(), None, None, False, None, firmware, gap_mm=mm) for mm in (5, 14)
    )
    assert not survey(near, 60, seed=0).errors
    assert survey(far, 60, seed=0).errors.missed


def test_expect_console_wants_what_was_printed_since_the_last_such_step(tmp_path):
    folder, hello = program(tmp_path, "print('hello', 42)"), {"expect_console": "hello 42"}
    (failure,) = failures(folder, {"wait_ms": 100}, hello, {"wait_ms": 100}, hello)
    assert failure == "expected 'hello 42' on the console, but since 100 ms it was silent"


def test_edgar_toml_gives_defaults_and_parts_and_stays_off_the_chip(tmp_path):
    text = 'parts = ["tests/parts.py:Display"]\nsettings = { flame_pin = 25, sound_pin = 24 }'
    code = """
        import os
        from machine import I2C, Pin
        print(I2C(0).readfrom(0x3C, 2), sorted(os.listdir()))
        Pin(25, Pin.OUT).on()
    """
    dragon = Dragon(firmware=described(tmp_path, text, code), settings={"sound_pin": 2})
    dragon.switch_on()
    dragon.wait(100)
    assert dragon.fire
    assert dragon.console.startswith("b'ok' ['edgar-files.json', 'main.py']")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("hall_swich = 1", "did you mean 'hall_switch'"),
        ("format = 2\nnew = 1", "reads format 1, not 2"),
        ("steps = []", "move them into a scenario"),
        ("settings = { flame_pin = 18 }", "GP18 is also the flame_pin"),
        ('parts = "tests/parts.py:Display"', "is no list"),
        ('parts = ["Display"]', "is no FILE:CLASS"),
        ('parts = ["parts.py:Display"]', "there is no file 'parts.py'"),
        ('parts = ["tests/parts.py:Dispaly"]', "did you mean 'Display'"),
        ('parts = ["main.py:Display"]', "main.py, line 1: it does not run on this computer"),
    ],
)
def test_a_bad_edgar_toml_is_refused_with_its_cause(text, cause, tmp_path):
    with pytest.raises(InputError, match=f"edgar.toml: .*{cause}"):
        Dragon(firmware=described(tmp_path, text, "import machine"))


def test_a_scenario_never_names_code(tmp_path):
    (tmp_path / "s.toml").write_text('parts = ["a.py:B"]\nsteps = [{ switch = "on" }]')
    assert "unknown key 'parts'" in edgar("run", tmp_path / "s.toml", exits=2).stderr


def test_flash_stores_a_forks_build_unless_told_otherwise(tmp_path):
    folder = fork(tmp_path / "f", {"edgar.toml": 'variant = "ss49e"\nsettings.flame_pin = 14'})
    _, choices = chosen_firmware(False, folder, None, None, ["volume=20"], None)
    assert choices.changes().items() >= {"variant": 2, "flame_pin": 14, "volume": 20}.items()


def test_a_port_says_that_it_needs_edgars_console():
    options = "--firmware", OWN_DRAGONS / "polling", "--target", "no-such-port"
    assert "needs Edgar's console" in edgar("check", *options, exits=2).stderr


@pytest.mark.chip
@pytest.mark.soak_only("it waits for a silent board")
def test_so_does_a_port_whose_board_runs_another_program():
    with (
        emulated_dragon(firmware=OWN_DRAGONS / "polling") as board,
        pytest.raises(DeviceError, match=r"needs Edgar's console.*rig:PORT"),
        open_dragon(board.port),
    ):
        pass
