"""`--firmware`, and what helps to debug a fork: prints, the debugger, and a crash's evidence."""

import json
import subprocess
from xml.etree import ElementTree

import pytest

from edgar_firmware import events
from edgar_hardware.firmware import build_hash, load_firmware
from edgar_sim import Dragon, InputError, replay
from tests.support.cli import EDGAR, edgar
from tests.support.forks import (
    CRASHES_ON_LEAVING,
    PRINTS_FOUND,
    SCHEMA_FILE,
    add_setting,
    fork,
    program,
    wrapped,
)
from tests.support.runtime import runtime_path

PASS = (
    'steps = [{ switch = "on" }, { wait_ms = 300 }, { slide = ["D5", "E6"] }, { expect = "fire" }]'
)
OTHER_DEFAULTS = """
for index, default in ((FLAME_PIN, 4), (VOLUME, 0)):
    SCHEMA[index] = (KEYS[index], default) + SCHEMA[index][2:]
    DEFAULTS[index] = default
"""
ON_MODEL_AND_CHIP = ["model", pytest.param("chip", marks=pytest.mark.chip)]


def run(folder, *options, typed=""):
    (folder / "pass.toml").write_text(PASS)
    command = [*EDGAR, "run", "pass.toml", "--firmware", "fork", *map(str, options)]
    return subprocess.run(command, cwd=folder, input=typed, capture_output=True, text=True)


def test_a_copy_is_the_same_build_whatever_tests_and_editors_leave_in_it(tmp_path):
    folder = fork(tmp_path / "fork")
    for name in ("test_eye.py", "conftest.py", "lib/edgar_firmware/.#board.py", "notes.md"):
        (folder / name).write_text("not for the chip")
    ours = {path for path in load_firmware(folder).sources if "edgar_firmware" in path}
    assert ours | {"main.py"} == set(load_firmware().sources) == set(load_firmware(folder).sources)
    assert load_firmware(folder).build == build_hash()
    (folder / "eye.py").write_text("")
    assert load_firmware(folder).build != build_hash()


@pytest.mark.parametrize(
    ("files", "message"),
    [([], "holds no main.py"), (["main.py", "boot.py"], "move its lines into main.py")],
)
def test_a_wrong_folder_is_refused(tmp_path, files, message):
    for name in files:
        (tmp_path / name).touch()
    with pytest.raises(InputError, match=message):
        Dragon(firmware=tmp_path)


def test_a_forks_settings_defaults_and_events_are_its_own(tmp_path):
    tell = wrapped(
        "app.make_drivers", "settings", "print(settings[schema.EYE])\nreturn stock(settings)"
    )
    folder = add_setting(fork(tmp_path / "fork", tell), 'EYE = _number("eye", 1, 0, 9, "")')
    with (folder / SCHEMA_FILE).open("a") as schema:
        schema.write(OTHER_DEFAULTS)
    package = folder / "lib/edgar_firmware"
    (package / "events.py").rename(package / "stock_events.py")
    names = tuple("wink" if name == "magnet_found" else name for name in events.NAMES)
    (package / "events.py").write_text(f"from .stock_events import *\nNAMES = {names}")
    dragon = Dragon(firmware=folder, settings={"eye": 7})
    dragon.switch_on()
    dragon.place("D5")
    assert (dragon.console.split()[-1], dragon.times_ms("sound_on")) == ("7", [])
    assert dragon.pin(4) == dragon.flame_duty > 0
    assert len(dragon.times_ms("wink")) == 1
    with pytest.raises(InputError, match="eye: 10 is not allowed"):
        Dragon(firmware=folder, settings={"eye": 10})


def test_a_broken_schema_names_its_file(tmp_path):
    folder = fork(tmp_path / "fork", {SCHEMA_FILE: "NO_PIN = = 1"})
    with pytest.raises(InputError, match=r"fork.*schema\.py.*SyntaxError"):
        Dragon(firmware=folder)


@pytest.mark.slow
@pytest.mark.parametrize("target", ON_MODEL_AND_CHIP)
def test_a_crash_exits_3_with_all_evidence_up_to_it(tmp_path, target):
    folder = fork(tmp_path / "fork", PRINTS_FOUND, CRASHES_ON_LEAVING)
    runtime = ["--runtime", runtime_path()] if target == "chip" else []
    files = ["--vcd", "r.vcd", "--plot", "r.svg", "--record", "r.csv", "--junit", "r.xml"]
    result = run(tmp_path, "--target", target, "--json", *files, *runtime)
    assert result.returncode == 3
    assert "ZeroDivisionError" in result.stderr
    report = json.loads(result.stdout)
    found, lost = (e["t_ms"] for e in report["events"] if e["event"].startswith("magnet"))
    assert lost < report["duration_ms"] < lost + 20
    assert (report["ok"], report["firmware_build"]) == (False, load_firmware(folder).build)
    assert report["console"].startswith("found\nTraceback")
    assert [failure["step"] for failure in report["failures"]] == [3]  # the fourth never ran
    assert "FAILED step 3: the firmware crashed" in (tmp_path / "r.svg").read_text()
    waveforms = (tmp_path / "r.vcd").read_text()
    assert " gp25 " in waveforms
    assert waveforms.endswith(f"#{report['duration_ms']:.0f}000\n")
    replayed = [t_ms for t_ms, event in replay(tmp_path / "r.csv") if event == "magnet_found"]
    assert replayed == [pytest.approx(found, abs=2)]
    case = ElementTree.parse(tmp_path / "r.xml").find(".//testcase")
    assert "ZeroDivisionError" in case.find("error").text
    assert "| found" in case.find("system-out").text


@pytest.mark.slow
def test_a_breakpoint_opens_the_debugger_in_the_firmwares_own_frame(tmp_path):
    program(tmp_path / "fork", "eyes = 2\nbreakpoint()\nprint('on', eyes)")
    said = run(tmp_path, typed="p eyes * 21\neyes = 3\ncontinue\n").stdout
    assert "main.py(3)" in said or "main.py(2)" in said  # as of Python 3.13 it stops at once
    assert "(Pdb) 42" in said
    assert "| on 3" in said


@pytest.mark.slow
def test_junit_has_a_case_for_each_scenario_and_odd_text_stays_text(tmp_path):
    program(tmp_path / "fork", r"print('<b>&\x1b[31m\x00]]>')")
    (tmp_path / "a<b.toml").write_text('steps = [{ switch = "on" }, { wait_ms = 250 }]')
    result = run(tmp_path, "a<b.toml", "--junit", "r.xml")
    assert result.returncode == 1
    assert "\x1b" not in result.stdout
    suite = ElementTree.parse(tmp_path / "r.xml").find("testsuite")
    assert [suite.get(count) for count in ("tests", "failures", "errors")] == ["2", "1", "0"]
    failed, passed = suite
    assert failed.find("failure").get("message").startswith("step 4: expected fire")
    assert (passed.get("name"), passed.find("failure")) == ("a<b.toml", None)
    assert "| <b>&?[31m?]]>" in passed.find("system-out").text


@pytest.mark.slow
def test_the_plot_marks_steps_failures_and_pins(tmp_path):
    steps = '{ switch = "on" }, { wait_ms = 500 }, { expect_pin = 9, level = 1 }, { wait_ms = 500 }'
    (tmp_path / "s.toml").write_text(f"steps = [{steps}]")
    edgar("run", "s.toml", "--plot", "s.svg", cwd=tmp_path, exits=1)
    drawn = (tmp_path / "s.svg").read_text()
    for label in ("FAILED step 3: expected GP9 at 1", "1–2", "3–4", "GP9", "GP25"):
        assert f"<!-- {label}" in drawn
