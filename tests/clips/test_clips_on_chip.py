"""Clips on real MicroPython: the deadlines, the heap, and every way to reach a board."""

import numpy as np
import pytest
import soundfile

from edgar_hardware.choices import Choices
from edgar_hardware.clips.own_roar import LONGEST_ROAR_S, read_roar
from edgar_hardware.settings import stored_files
from edgar_host.device.image.bundle import firmware_bundle
from edgar_host.testing.targets.rig.self_check import SLOW_BOOT_MS
from edgar_sim.rp2040.pico import Pico
from tests.support.agreement import assert_agree
from tests.support.cli import edgar
from tests.support.dragons import NORTH, QUIET, client_of, status
from tests.support.emulated import edgar_emulate, emulated
from tests.support.on_chip import battery_timing, heap_bytes, on_chip, play
from tests.support.repl import pico_with
from tests.support.rigs import report_on, seen_from_outside
from tests.support.tiers import count

pytestmark = [pytest.mark.chip, pytest.mark.slow]

ALL = {"voice": "clips", "amplifier_pin": 19, "ember_pin": 17}
STEPS = """steps = [
  { switch = "on" }, { wait_ms = 520 }, { slide = ["D5"], speed_mm_s = 1000 },
  { expect = "sound" }, { wait_ms = 300 }, { expect = "silence" },
  { wait_ms = 350 }, { expect = "sound" }, { slide = ["start"], speed_mm_s = 1000 },
  { wait_ms = 50 }, { expect = "silence" },
]
magnets = ["D5"]
"""


@pytest.fixture
def scenarios(tmp_path):
    """With clips, and for a target that takes no settings."""
    (tmp_path / "clips.toml").write_text(STEPS + 'settings = { voice = "clips" }')
    (tmp_path / "plain.toml").write_text(STEPS)
    return tmp_path / "clips.toml", tmp_path / "plain.toml"


def noise_file(path, length_s):
    soundfile.write(path, np.random.default_rng(0).normal(0, 0.1, int(length_s * 8000)), 8000)
    return path


@pytest.mark.soak_only("CI holds the deadlines with beeps")
def test_the_deadlines_hold_with_clips_amplifier_and_ember():
    timing = battery_timing(count(3, 40), cache_from_boot=count(False, True), settings=ALL)
    assert timing.flame_delay_ms <= 10
    assert timing.longest_gap_ms <= 4
    assert timing.ready_ms <= 300


def test_playing_clips_allocates_nothing():
    def activity(dragon):
        play(dragon)
        dragon.feed([QUIET] * 20 + [NORTH] * 20)
        assert (dragon.sound, dragon.sound_hz, dragon.pin(19)) == (True, 0, 1)
        assert len(dragon.times_ms("sound_on")) >= 3  # whoosh, roar and whoosh

    assert heap_bytes(activity, settings=ALL)[1] == 0


@pytest.mark.soak_only
def test_the_longest_roar_leaves_room_for_console_lesson_and_a_change_of_pins(tmp_path):
    roar = read_roar(noise_file(tmp_path / "a.wav", LONGEST_ROAR_S))
    dragon = on_chip(stored_files({"voice": 1, "learn": 1}, own_clips=roar.files), settle_ms=500)
    assert client_of(dragon).drain_events()[0].ticks_ms < SLOW_BOOT_MS
    client_of(dragon).ask("set amplifier_pin=19")
    assert (status(dragon)["clips"], status(dragon)["learning"]) == ("1", "1")


@pytest.mark.soak_only("CI plays clips on the chip, and beeps on a port")
def test_a_port_agrees_with_the_model(scenarios):
    with edgar_emulate("--scenario", scenarios[0]) as port:
        assert_agree(report_on(port, scenarios[0]), report_on("model", scenarios[0]))


@pytest.mark.xdist_group("rig")
@pytest.mark.soak_only
def test_the_rig_agrees_with_the_model(scenarios):
    with edgar_emulate("--rig", "--set", "voice=clips") as port:
        report = report_on(f"rig:{port}", scenarios[1])
    assert_agree(report, seen_from_outside(report_on("model", scenarios[0])))


@pytest.mark.soak_only
def test_an_update_installs_clips_and_keeps_a_roar_until_it_is_replaced(tmp_path):
    file = noise_file(tmp_path / "a.wav", 0.3)
    wanted = firmware_bundle() | Choices("wide", own_clips=read_roar(file).files).files()
    with emulated(pico_with(firmware_bundle() | {"clips/piezo": b"older"})) as board:
        edgar("flash", "--port", board.port, "--roar", file, timeout_s=900)
        assert board.call(Pico.files) == wanted
        edgar("flash", "--port", board.port)
        assert board.call(Pico.files) == wanted
        edgar("flash", "--port", board.port, "--roar", "stock")
        own = {path: data for path, data in board.call(Pico.files).items() if "clips/own" in path}
        assert set(own.values()) == {b"edgar-clips 1 \n"}
