"""`make hil RIG=PORT`: the dragon on that rig, or else on an emulated one."""

import os
from contextlib import nullcontext

import pytest

from edgar_host import open_dragon
from edgar_host.device.link.ports import find_board
from edgar_host.testing.targets.kinds import choose_target
from edgar_sim.harness.probe import Probe
from edgar_sim.harness.target import Conditions
from tests.rig.figures import Stopwatch, wait_for_the_greeting_to_end
from tests.support.agreement import PASSING, assert_agree
from tests.support.cli import edgar
from tests.support.emulated import edgar_emulate
from tests.support.forks import OWN_DRAGONS, program
from tests.support.rigs import IDLE_S, SLEEP_AND_WAKE, report_on, seen_from_outside

pytestmark = [pytest.mark.chip, pytest.mark.xdist_group("rig")]


def _rig(request, *options):
    named = request.config.getoption("--rig")
    with nullcontext(named) if named else edgar_emulate("--rig", *options) as port:
        yield f"rig:{port}"


@pytest.fixture(scope="module")
def rig(request):
    yield from _rig(request)


@pytest.fixture(scope="module")
def sleepy_rig(request):
    yield from _rig(request, "--set", f"idle_s={IDLE_S}")


@pytest.mark.soak_only("in CI, the model and the chip are checked")
def test_the_dragon_passes_edgar_check(rig):
    print(edgar("check", "--target", rig, timeout_s=3600).stdout)


@pytest.mark.soak_only
def test_a_dragon_with_no_test_point_and_other_pins_is_judged_by_its_flame(request, tmp_path):
    if request.config.getoption("--rig"):
        pytest.skip("it needs another firmware on the dragon")
    main = (OWN_DRAGONS / "polling/main.py").read_text()
    folder = program(tmp_path, main.replace("Pin(16,", "Pin(14,"))
    (folder / "edgar.toml").write_text("settings = { flame_pin = 14 }")
    with edgar_emulate("--rig", "--firmware", folder) as port:
        edgar("check", "--firmware", folder, "--target", f"rig:{port}", "--only", "fire")


def test_the_rig_agrees_with_the_model(rig):
    report = report_on(rig, PASSING)
    assert (report["input"], report["firmware_build"]) == ("pins", None)
    assert_agree(report, seen_from_outside(report_on("model", PASSING)))


@pytest.mark.soak_only
def test_a_test_sees_duty_pitch_and_pins_and_a_broken_sensor_wire_is_no_fire(rig):
    with open_dragon(rig, magnets=["D5"]) as dragon:
        dragon.switch_on()
        wait_for_the_greeting_to_end(dragon)
        assert (dragon.fire, dragon.sound_hz, dragon.pin(21)) == (False, 0, 0)
        dragon.slide("D5", speed_mm_s=1000)
        assert 0.3 < dragon.flame_duty <= 1
        assert dragon.pin(21) == 1
        dragon.fault("sensor-open")
        dragon.wait(440)
        assert not dragon.fire
        assert dragon.times_ms("sound_on")[-1] > dragon.times_ms("flame_off")[0]  # his warning
        assert len(dragon.times_ms("magnet_found")) == 1


@pytest.mark.soak_only  # in CI, the figures below hold his waking
def test_he_sleeps_and_wakes_when_the_model_does(sleepy_rig, request, tmp_path):
    if request.config.getoption("--rig"):
        pytest.skip("it needs idle_s=2 stored; the figures below include waking")
    (tmp_path / "rig.toml").write_text(SLEEP_AND_WAKE)
    (tmp_path / "model.toml").write_text(f"settings = {{ idle_s = {IDLE_S} }}\n{SLEEP_AND_WAKE}")
    model = report_on("model", tmp_path / "model.toml")
    assert {"sleep", "wake"} <= {event["event"] for event in model["events"]}
    assert_agree(report_on(sleepy_rig, tmp_path / "rig.toml"), seen_from_outside(model))


@pytest.mark.soak_only("CI runs a scenario on the rig")
def test_the_figures(sleepy_rig, capsys):
    def say(text):
        with capsys.disabled():
            print(f"\n  {text}", end="", flush=True)

    port = choose_target(sleepy_rig).port
    on_usb = find_board(os.path.realpath(port) if os.path.exists(port) else port).serial_number
    say(f"By the rig's clock, {'measured' if on_usb else 'emulated (the port is no USB board)'}:")
    with choose_target(sleepy_rig).connect() as connection:
        watch = Stopwatch(connection.make_target(Probe(), Conditions()))
        greeting_ms = watch.switch_on_to_greeting_ms()
        say(f"Switch-on to greeting: {greeting_ms:.1f} ms")
        flames_ms = watch.threshold_to_flame_ms(20 if on_usb else 2)
        say(f"Threshold to flame:    {min(flames_ms):.1f} to {max(flames_ms):.1f} ms")
        waking_ms = watch.waking_ms(1000 * IDLE_S + 100)
        say(f"Magnet to flame, asleep if idle_s={IDLE_S} is stored: {waking_ms:.1f} ms\n")
    assert on_usb or greeting_ms < 300  # silicon adds the misses of its flash cache
    assert 2 < min(flames_ms) <= max(flames_ms) < 10  # two readings must agree
    assert waking_ms < 25  # a poll every 10 ms, and two readings must agree
