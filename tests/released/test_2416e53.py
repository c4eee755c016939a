"""What release 2416e53 wrote, said and offered still holds. Its files are never regenerated."""

import json
import shutil
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import pytest

from edgar_hardware.firmware import load_firmware
from edgar_hardware.flash_files import make_image
from edgar_host import open_dragon
from edgar_rig import spec
from edgar_sim import Dragon
from tests.released.frozen import assert_keeps_keys, frozen
from tests.released.rig_session import converse
from tests.support.agreement import assert_agree
from tests.support.cli import edgar_json
from tests.support.dragons import (
    altered_dragon,
    client_of,
    status,
    switch_on,
)
from tests.support.emulated import emulated
from tests.support.live import live_model
from tests.support.rigs import wired_rig
from tests.support.runtime import runtime_path
from tests.support.workbench import served_model

RELEASE = Path(__file__).with_name("2416e53")
OUTPUTS, STORES, RIG = (frozen(RELEASE.name, name) for name in ("outputs", "stores", "rig"))

# An event, a setting and a ring of the fork's own. The first two take the places that later
# releases give to theirs.
OWN_PARTS = [
    ("events.py", '    "sound_hz",\n', '    "sound_hz",\n    "wink",\n'),
    ("events.py", "SLOTS = const(128)", "SLOTS = const(64)"),
    (
        "play/dragon.py",
        "            self._play(voice.FIRE)\n",
        "            self._play(voice.FIRE)\n            self._log(13, 0)\n",
    ),
    ("config/schema.py", "\nFIRST_PIN =", '\nEYE = _number("eye", 1, 0, 9, "")\nFIRST_PIN ='),
]


@pytest.fixture(scope="module")
def fork(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fork")
    with ZipFile(RELEASE / "firmware.zip") as archive:
        archive.extractall(folder)
    assert load_firmware(folder).build == OUTPUTS["run scenario.toml"]["firmware_build"]
    for name, old, new in OWN_PARTS:
        file = folder / "lib/edgar_firmware" / name
        assert file.read_text().count(old) == 1
        file.write_text(file.read_text().replace(old, new))
    return folder


@pytest.mark.slow
@pytest.mark.parametrize(
    "command",
    [
        pytest.param(command, marks=[pytest.mark.soak_only] * command.startswith("body"))
        for command in OUTPUTS
        if command != "settings"
    ],
)
def test_a_command_gives_the_same_keys_verdict_and_events(command, tmp_path):
    old = OUTPUTS[command]
    shutil.copytree(RELEASE, tmp_path, dirs_exist_ok=True)
    (new,) = edgar_json(*command.split(), cwd=tmp_path, exits=1 - old.get("ok", True))
    assert_keeps_keys(old, new)
    if "events" in old:
        assert [each["step"] for each in new["failures"]] == [
            each["step"] for each in old["failures"]
        ]
        assert_agree(old | {"failures": [], "warnings": []}, new | {"failures": []})


def test_the_default_settings_are_the_same():
    with served_model() as port:
        assert OUTPUTS["settings"].items() <= edgar_json("settings", "--port", port)[0].items()


@pytest.mark.parametrize("name", STORES)
def test_each_variants_store_opens_whole_and_he_plays(name):
    settings = STORES[name]["settings"]
    dragon = switch_on(
        altered_dragon(flash=make_image({"settings/current": STORES[name]["file"].encode()})),
        settings["zero_counts"],
    )
    assert status(dragon)["settings"] == "stored"
    assert settings.items() <= client_of(dragon).settings().items()
    if name.startswith(("ss49e", "steel")):  # stored uncalibrated, so he must be taught first
        assert len(dragon.times_ms("learning")) == 1
        client_of(dragon).store({"zero_counts": settings["zero_counts"]})
    dragon.feed(settings["zero_counts"] + settings["on_counts"], 10)
    assert len(dragon.times_ms("magnet_found")) == 1


@pytest.mark.slow
def test_a_users_tests_still_pass_and_a_failure_leaves_its_files(fork, tmp_path):
    shutil.copy(RELEASE / "users_tests.py", tmp_path / "test_mine.py")
    options = ["--edgar-target=model", f"--edgar-firmware={fork}", "--edgar-artifacts=left"]
    for given in ([], options):
        said = subprocess.run(
            [sys.executable, "-m", "pytest", *given], cwd=tmp_path, capture_output=True, text=True
        ).stdout
        assert "1 failed, 3 passed" in said, said
        assert "FAILED test_mine.py::test_that_fails" in said
    left = {file.name for file in tmp_path.glob("left/*/*")}
    assert left >= {"plot.png", "transcript.txt", "waveforms.vcd"}


@pytest.mark.chip
def test_the_rig_speaks_the_same_protocol():
    def lasting(reply):
        varying = ("build=", "now_us=", "room=", "bytes=", "levels=")
        return [w.partition("=")[0] if w.startswith(varying) else w for w in reply["words"]]

    assert {key: json.loads(json.dumps(getattr(spec, key))) for key in RIG["spec"]} == RIG["spec"]
    replies = converse(wired_rig())
    for old, new in zip(RIG["replies"], replies, strict=True):
        assert lasting(new)[: len(old["words"])] == lasting(old)
    # Which reply carries an edge depends on the runtime's speed.
    old_edges, new_edges = (
        {edge for reply in each for edge in reply["edges"]} for each in (RIG["replies"], replies)
    )
    assert new_edges == old_edges


def pass_a_magnet(dragon):
    dragon.switch_on()
    dragon.wait(300)
    dragon.slide("D5", speed_mm_s=1000)
    assert dragon.fire
    assert dragon.times_ms("magnet_found") == [pytest.approx(368, abs=10)]


def check_its_own_parts(dragon):
    pass_a_magnet(dragon)
    assert dragon.times_ms("wink") == pytest.approx(dragon.times_ms("magnet_found"), abs=2)
    assert dragon.times_ms("sound_on") == []


@pytest.mark.parametrize("target", ["model", pytest.param("chip", marks=pytest.mark.chip)])
def test_a_fork_runs_with_its_own_events_settings_and_ring(fork, target):
    runtime = runtime_path() if target == "chip" else None
    settings = {"eye": 7, "volume": 0}
    with open_dragon(target, runtime=runtime, firmware=fork, settings=settings) as dragon:
        check_its_own_parts(dragon)


@pytest.mark.parametrize("name", STORES)
def test_a_fork_runs_as_each_variant(fork, name):
    variant, _, board = name.split()
    pass_a_magnet(Dragon(firmware=fork, variant=variant, board=board))


@pytest.mark.slow
def test_a_fork_runs_on_a_port(fork):
    with live_model(fork) as port:
        with open_dragon(port, firmware=fork, settings={"eye": 7, "volume": 0}) as dragon:
            check_its_own_parts(dragon)
        (stored,) = edgar_json("settings", "eye=5", "--firmware", fork, "--port", port)
    assert stored.items() >= (OUTPUTS["settings"] | {"eye": 5}).items()


@pytest.mark.chip
@pytest.mark.soak_only
def test_a_fork_runs_on_the_rig(fork):
    with (
        emulated(wired_rig(load_firmware(fork))) as board,
        open_dragon(f"rig:{board.port}", firmware=fork) as dragon,
    ):
        pass_a_magnet(dragon)
