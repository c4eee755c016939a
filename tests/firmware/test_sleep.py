"""Sleep loses no magnet, on any board."""

import pytest

from edgar_hardware.variants import VARIANTS
from edgar_host import open_dragon
from edgar_sim import Dragon
from edgar_sim.cave.file import load_cave
from edgar_sim.physics import envelope
from edgar_sim.physics.build import Build
from edgar_sim.trials.calibration import calibrated
from edgar_sim.trials.motion import switched_on
from tests.support.dragons import say, status
from tests.support.runtime import runtime_path
from tests.support.tiers import count, sample

SHORT_IDLE = {"idle_s": 2}
POLL_MS = 10
ON_THE_CHIP = [("reference", "north"), ("wide", "south"), ("ss49e", "south"), ("steel", "north")]
# Start to D5 and on to E6 bends at D5; this far aside, both legs miss its centre by 5 mm or more.
ASIDE_MM = (-5.5, 0)


@pytest.mark.parametrize("polarity", ["north", "south"])
@pytest.mark.parametrize("name", VARIANTS)
def test_the_weakest_build_fires_once_for_a_fast_pass_at_every_phase_of_his_polling(name, polarity):
    variant = VARIANTS[name]
    settings = {**variant.settings, **SHORT_IDLE}
    if name != "reference":
        settings |= calibrated(Build.of(variant), variant)
    within = envelope.calibrated_tolerances(variant, settings)
    against = 1 if polarity == "south" and not variant.senses_steel else -1
    weakest = envelope.vary_build(Build.of(variant), 1, -1, -1, against, polarity, within)
    with switched_on([(0, 0)], weakest, (-60, 5), 0, settings) as scene:
        probe = scene.target.probe
        for step in range(count(2, 20) * POLL_MS):
            probe.events.clear()
            scene.wait(2100 + (step / count(2, 20) - scene.pose.t_ms) % POLL_MS)
            scene.push([(-scene.at_mm[0], 5)], 1000)
            names = [event for _, event in probe.events]
            assert [names.count(each) for each in ("sleep", "magnet_found", "flame_on")] == [1] * 3


@pytest.mark.slow
def test_after_a_long_break_a_pass_gives_its_fire():
    magnets_mm = [load_cave().fields["D5"].at_mm]
    with switched_on(magnets_mm, Build(), (0, 0), 0) as scene:
        scene.wait(count(0.25, 24) * 3_600_000)
        scene.push([(48 + 5, 144)], 1000)
        names = [event for _, event in scene.target.probe.events]
    assert [names.count(each) for each in ("ready", "sleep", "wake", "flame_on")] == [1] * 4


@pytest.mark.chip
@pytest.mark.parametrize(("name", "polarity"), count(ON_THE_CHIP[:1], ON_THE_CHIP))
@pytest.mark.soak_only("CI runs `edgar check`'s sleep on the chip")
def test_the_chip_fires_once_for_a_fast_pass_from_his_sleep(name, polarity):
    keys = {"variant": name, "polarity": polarity, "gap_mm": VARIANTS[name].gap_mm + 1}
    with open_dragon(
        "chip", runtime=runtime_path(), magnets=["D5"], settings=SHORT_IDLE, **keys
    ) as dragon:
        dragon.switch_on()
        dragon.wait(300)
        phases_ms = count([0, 5], range(POLL_MS))
        for phase_ms, goal in zip(phases_ms, ["E6", "start"] * POLL_MS, strict=False):
            dragon.wait(2050 + (phase_ms - dragon.now_ms) % POLL_MS)
            dragon.slide("D5", goal, speed_mm_s=1000, offset_mm=ASIDE_MM)
        counts = [len(dragon.times_ms(each)) for each in ("sleep", "magnet_found", "flame_on")]
        assert counts == [len(phases_ms)] * 3


@pytest.mark.parametrize(
    "target", sample(["model", pytest.param("chip", marks=pytest.mark.chip)], "model")
)
def test_a_pico_w_plays_sleeps_and_warns_only_of_cells_that_are_low(target):
    runtime = runtime_path() if target == "chip" else None
    keys = {"board": "pico-w", "variant": "ss49e", "magnets": ["D5"], "settings": SHORT_IDLE}
    with open_dragon(target, runtime=runtime, **keys) as dragon:
        dragon.switch_on()
        dragon.wait(2500)
        assert (len(dragon.times_ms("sleep")), dragon.times_ms("battery_low")) == (1, [])
        dragon.battery(1.9)
        dragon.slide("D5")
        assert (dragon.fire, dragon.pin(23)) == (True, 0)  # GP23 would switch the radio on
        dragon.wait(1000)
        dragon.slide("E6")
        dragon.wait(1200)
        assert len(dragon.times_ms("battery_low")) == 1


@pytest.mark.parametrize(("board", "is_w"), [("pico", "0"), ("pico-w", "1")])
def test_each_board_knows_itself_and_stays_awake_on_usb(board, is_w):
    dragon = Dragon(board=board, usb_power=True, settings=SHORT_IDLE)
    dragon.switch_on()
    dragon.wait(5000)
    assert [status(dragon)[key] for key in ("pico_w", "usb", "state")] == [is_w, "1", "playing"]


def test_a_steel_dragon_whose_zero_has_risen_goes_dark_when_he_leaves_the_disc():
    dragon = Dragon(variant="steel", zero_mt=2.5, magnets=["D5"])
    dragon.switch_on()
    dragon.place("D5")
    dragon.wait(1000)
    assert dragon.fire
    dragon.slide("E6")
    dragon.wait(100)
    assert (dragon.fire, len(dragon.times_ms("magnet_found"))) == (False, 1)


@pytest.mark.chip
@pytest.mark.soak_only
def test_a_pico_w_still_knows_itself_after_a_soft_reset():
    with open_dragon("chip", runtime=runtime_path(), board="pico-w", usb_power=True) as dragon:
        dragon.switch_on()
        dragon.wait(300)
        say(dragon, b"\x03", 50)
        say(dragon, b"\x04", 300)
        assert [status(dragon)[key] for key in ("pico_w", "usb")] == ["1", "1"]
