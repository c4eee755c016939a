"""--variant and --board on a device, and the diagnostics of each variant."""

import re
import shlex
from dataclasses import replace

import numpy as np
import pytest

from edgar_firmware.config.schema import TEST_POINT_GPIO
from edgar_hardware.boards import BOARDS, chosen_settings
from edgar_hardware.calibration import Refusal
from edgar_hardware.choices import Choices
from edgar_hardware.flash_files import make_image
from edgar_hardware.schemas import OUR_SCHEMA
from edgar_hardware.settings import DEFAULT_SETTINGS, check_settings, settings_file, stored_files
from edgar_hardware.variants import VARIANTS
from edgar_host import open_dragon
from edgar_host.cli.device import flash
from edgar_host.device import settings as settings_command
from edgar_host.device.diagnostics.calibrate import calibrate
from edgar_host.device.diagnostics.doctor import Doctor, Verdict
from edgar_host.device.flashing.remote import RawRepl
from edgar_host.device.link.client import connect
from edgar_host.testing.emulator.bench import plugged_in_pico
from edgar_sim import Dragon
from edgar_sim.physics.build import Build
from edgar_sim.physics.sensor import HallSensor
from edgar_sim.rp2040.pico import Pico
from tests.support.cli import edgar, edgar_json
from tests.support.dragons import (
    altered_dragon,
    client_of,
    sleep_of,
    switch_on,
    target_of,
)
from tests.support.emulated import emulated, emulated_dragon
from tests.support.runtime import runtime_path
from tests.support.workbench import (
    MAGNET,
    REST_MS,
    as_instructed,
    following,
    served_model,
    signal_of,
)

STEEL = Build.of(VARIANTS["steel"])


def at_rest(build):
    return HallSensor(build, 0).read(np.zeros(20_000), 0)


class HoldsHimAway:
    def ask(self, question):
        return "" if "Lay Edgar down" in question else None


def failed_checks(build, settings):
    dragon = following(at_rest(build), settings=settings)
    findings = Doctor(client_of(dragon), HoldsHimAway(), sleep_of(dragon)).examine()
    return {each.check: each.detail for each in findings if each.verdict == Verdict.FAILED}


def applied(dragon, named=None, board=None, **typed):
    told = []
    settings_command.apply(client_of(dragon), Choices(named, board, typed), False, told.append)
    return "\n".join(told)


@pytest.mark.parametrize("name", ["reference", "wide"])
@pytest.mark.parametrize(("zero_mt", "adc_gain"), [(2, 3.3 / 3.27), (-2, 1)])
def test_doctor_passes_an_uncalibrated_sensor_at_the_edge_of_its_tolerance(name, zero_mt, adc_gain):
    build = Build(zero_mt=zero_mt, adc_gain=adc_gain, ripple_mv=11.1)
    assert not failed_checks(build, VARIANTS[name].settings)
    assert "zero" in failed_checks(replace(build, zero_mt=1.6 * zero_mt), VARIANTS[name].settings)


def test_doctor_fails_a_reading_without_noise():
    assert "always has some noise" in failed_checks(Build(noise_mt=0), {})["sensor"]


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"on_counts": 4095}, "so he never fires;"),
        ({"zero_counts": 3700}, "never fires over one of the poles"),
        ({"zero_counts": 0}, "cannot tell fire from none"),
        ({"on_counts": 2, "off_counts": 1}, "fires anywhere"),
        ({"off_counts": 297}, "one magnet fires often"),
        ({**VARIANTS["steel"].settings, "on_counts": 700}, "DRV5055A3 .* never fires;"),
    ],
)
def test_thresholds_that_cannot_work_are_stored_with_a_warning_and_fail_doctor(changes, words):
    dragon = switch_on(Dragon())
    for said in (
        applied(dragon, **changes),
        applied(dragon),
        failed_checks(Build(), changes)["settings"],
    ):
        assert re.search(words, said)
    assert changes.items() <= client_of(dragon).settings().items()


def calibrated(build, name, moves=as_instructed, **where):
    signal, told = signal_of(moves, build, **where), []
    dragon = following(signal, settings=VARIANTS[name].settings)
    calibrate(client_of(dragon), len(signal), told.append, sleep_of(dragon))
    return client_of(dragon).settings(), told[-3]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "parts", "signal_mt"),
    [
        ("ss49e", {"zero_mt": -18, "sensitivity": 0.72}, 24.3),
        ("ss49e", {"zero_mt": 18, "sensitivity": 1.26, "polarity": "south"}, 42.5),
        ("steel", {"zero_mt": 2}, 14.3),
        ("steel", {"remanence_mt": -1300}, 14.3),  # the magnet upside down
    ],
)
def test_doctor_asks_for_calibration_and_passes_after_it(name, parts, signal_mt):
    build = replace(Build.of(VARIANTS[name]), ripple_mv=3.9, **parts)
    before = failed_checks(build, VARIANTS[name].settings)
    assert list(before) == ["zero"]
    assert before["zero"].endswith("run `edgar calibrate`")
    stored, told = calibrated(build, name)
    assert float(re.search(r"signal ([\d.]+) mT", told)[1]) == pytest.approx(signal_mt, rel=0.05)
    assert not failed_checks(build, stored)


def test_an_ss49e_that_starts_on_the_magnet_does_not_take_it_for_his_zero():
    def moves(scene):
        scene.wait(REST_MS)
        scene.glide(MAGNET, 200, 300)
        scene.glide((-72, 0), 0, 100)
        for _ in range(2):
            as_instructed(scene)

    build = replace(Build.of(VARIANTS["ss49e"]), zero_mt=-15, sensitivity=0.75)
    stored, _ = calibrated(build, "ss49e", moves, at_mm=MAGNET)
    assert stored["zero_counts"] == pytest.approx(at_rest(build).mean(), abs=4)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("build", "words"),
    [
        (replace(STEEL, gap_mm=5.5), "too weak: [45].* nearer to the board"),
        (replace(STEEL, gap_mm=12), "no steel disc changed the reading"),
        (Build(sensor=STEEL.sensor, zero_mt=STEEL.rest_mt), "these plates hold magnets"),
        (Build(sensor=STEEL.sensor, zero_mt=62, polarity="south"), "these plates hold magnets"),
        (Build(), "A steel dragon rests at about 63 mT"),
    ],
)
def test_calibrating_over_steel_says_why_it_will_not_work(build, words):
    with pytest.raises(Refusal, match=words):
        calibrated(build, "steel")


@pytest.mark.slow
def test_the_dragon_remembers_his_variant_and_the_commands_use_its_scale(tmp_path):
    mine = {"zero_counts": 2060, "volume": 7}
    with served_model(at_rest(replace(STEEL, zero_mt=10)), settings=mine) as port:
        changed = edgar("settings", "--variant", "Steel", "off_counts=37", "--port", port)
        watched = edgar("monitor", "--seconds", 1, "--port", port).stdout
        (stored,) = edgar_json("settings", "--port", port)
        _, *way_back = shlex.split(changed.stderr.splitlines()[1])
        assert edgar_json(*way_back, "--port", port)[0].items() >= mine.items()
    assert "37 (2.0 mT)" in changed.stdout
    assert "±2.0 mT" in watched
    assert re.search(r"= \+(9\.\d|10\.\d) mT", watched)
    assert (stored["variant"], stored["low_ripple"], stored["volume"]) == ("steel", 1, 7)


def test_a_variant_that_needs_calibration_or_lacks_its_thresholds_says_so():
    assert "run `edgar calibrate`" in applied(switch_on(Dragon()), "ss49e")
    assert "the thresholds stay" in applied(switch_on(Dragon()), variant=VARIANTS["wide"].number)
    assert applied(switch_on(Dragon()), "wide", "rp2040-zero") == ""


def test_a_variant_of_a_later_version_can_be_seen_and_replaced():
    dragon = switch_on(altered_dragon(flash=make_image(stored_files({"variant": 200}))))
    assert "variant 200 is unknown" in applied(dragon)
    assert " 200 " in settings_command.listing(client_of(dragon).settings())
    applied(dragon, "wide")
    assert client_of(dragon).settings()["variant"] == VARIANTS["wide"].number


@pytest.mark.slow
@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["settings", "--variant", "wid"], "did you mean 'wide'"),
        (["flash", "--board", "rp2040zero"], "did you mean 'rp2040-zero'"),
        (["settings", "--variant", "wide", "on_counts=200"], "not below on_counts"),
    ],
)
def test_a_wrong_choice_is_refused_before_a_port_is_opened(words, message, tmp_path):
    assert message in edgar(*words, "--port", tmp_path / "absent", exits=2).stderr


def test_low_ripple_holds_the_regulators_pin_high_except_in_sleep():
    with open_dragon(variant="ss49e", magnets=[], settings={"idle_s": 2}) as dragon:
        dragon.switch_on()
        dragon.wait(500)
        assert dragon.pin(23) == 1
        dragon.wait(2000)
        asleep = []
        for _ in range(100):
            dragon.wait(7)
            asleep.append(dragon.pin(23))
    assert sum(asleep) == 10, "only while he polls the sensor"


def test_low_ripple_takes_effect_when_it_is_stored():
    dragon = switch_on(Dragon())
    for level in (1, 0):
        client_of(dragon).store({"low_ripple": level})
        dragon.wait(10)
        assert target_of(dragon).probe.pin_duties[23] == level


def test_the_zero_uses_only_pins_on_its_edges_and_pico_brings_the_defaults_back():
    zero = check_settings(chosen_settings(None, "rp2040-zero"))
    used = {zero[key] for key in BOARDS["pico"].settings} - {None}
    assert used <= {*range(16), *range(26, 30)}
    assert check_settings(chosen_settings(None, "pico"), zero) == DEFAULT_SETTINGS


@pytest.mark.chip
@pytest.mark.slow
@pytest.mark.parametrize("board", BOARDS.values(), ids=list(BOARDS))
def test_the_chip_plays_on_each_boards_pins(board, monkeypatch):
    monkeypatch.setenv("EDGAR_RUNTIME", str(runtime_path()))
    with open_dragon("chip", magnets=["D5"], variant="wide", board=board.name) as dragon:
        dragon.switch_on()
        dragon.wait(400)
        dragon.slide("D5", speed_mm_s=1000)
        dragon.wait(20)
        driven = {gpio for gpio in range(30) if dragon.pin(gpio)}
    outputs = {board.gpio("flame_pin"), board.gpio("sound_pin"), TEST_POINT_GPIO}
    assert driven == outputs | ({25} if board.name == "pico-w" else set())  # to read its VSYS


@pytest.mark.chip
@pytest.mark.slow
@pytest.mark.soak_only
def test_an_image_carries_the_choice_and_doctor_passes_the_emulated_dragon(tmp_path):
    file, choice = tmp_path / "edgar.uf2", ["--variant", "wide", "--board", "rp2040-zero"]
    edgar("image", "-o", file, "--runtime", runtime_path(), *choice)
    with emulated(plugged_in_pico(file.read_bytes())) as board:
        with connect(board.port) as client:
            assert client.settings() == check_settings(chosen_settings("wide", "rp2040-zero"))
        assert "0 failed" in edgar("doctor", "--port", board.port).stdout


@pytest.mark.chip
@pytest.mark.slow
@pytest.mark.soak_only
def test_flash_stores_the_choice_before_he_starts_and_keeps_the_other_settings(monkeypatch, capsys):
    chosen, at_start = chosen_settings("ss49e", "rp2040-zero"), {}
    restart = RawRepl.restart

    def look_and_restart(repl):
        at_start.update(board.call(lambda pico: pico.files()))
        restart(repl)

    monkeypatch.setattr(RawRepl, "restart", look_and_restart)
    with emulated_dragon(stored_files({"volume": 7, "on_counts": 333})) as board:
        flash.command(port=board.port, variant="ss49e", board="rp2040-zero")
        with connect(board.port) as client:
            stored = client.settings()
    assert stored == check_settings({"volume": 7, **chosen})
    assert stored_files(stored).items() <= at_start.items()
    assert re.search(
        r"(?s)get them back.*on_counts=333.*`edgar calibrate`", capsys.readouterr().out
    )


@pytest.mark.parametrize(("stored", "damaged"), [(None, False), (b"", True), (b"\xff" * 9, True)])
def test_a_choice_over_missing_or_damaged_settings_starts_from_the_defaults(stored, damaged):
    chosen, said = chosen_settings("wide", "rp2040-zero"), []
    files = settings_command.files_for_update(stored, Choices("wide", "rp2040-zero"), said.append)
    assert files == stored_files(chosen)
    assert ["were damaged" in line for line in said] == [True] * damaged


TAUGHT = VARIANTS["steel"].settings | {"zero_counts": 3190, "on_counts": 71, "off_counts": 33}


def updated(settings, choices):
    """The files that `edgar flash` writes over these settings."""
    (stored,) = settings_file(settings, OUR_SCHEMA).values()
    return settings_command.files_for_update(stored, choices, print)


def test_naming_his_own_variant_again_keeps_his_calibration():
    assert updated(TAUGHT, Choices("steel")) == {}
    louder = updated(TAUGHT, Choices("Steel", typed={"volume": 70}))
    assert louder == stored_files(TAUGHT | {"volume": 70})
    dragon = switch_on(Dragon(settings=TAUGHT))
    assert applied(dragon, "steel") == ""
    assert client_of(dragon).settings() == check_settings(TAUGHT)


@pytest.mark.parametrize("before", [TAUGHT, {"variant": VARIANTS["wide"].number}])
def test_thresholds_of_another_variant_are_replaced(before):
    assert updated(before, Choices("wide")) == stored_files(VARIANTS["wide"].settings)


def test_only_a_board_without_settings_becomes_wide_and_it_plays_untaught():
    said = []
    files = settings_command.files_for_update(None, Choices(), said.append)
    assert files == stored_files(VARIANTS["wide"].settings | {"learn": 0})
    assert "`wide`" in said[0]
    (reference,) = Choices("reference").files().values()
    for stored in (reference, b"damaged"):
        assert settings_command.files_for_update(stored, Choices(), said.append) == {}


@pytest.mark.chip
@pytest.mark.parametrize(
    ("words", "stored"),
    [
        (["variant=steel"], {"variant": 3, "on_counts": 60, "learn": 1}),
        ([], {"variant": 1, "on_counts": 380, "learn": 0}),
        (["--variant", "steel", "volume=40"], {"variant": 3, "volume": 40, "learn": 1}),
        (["--variant", "ss49e", "zero_counts=2100"], {"zero_counts": 2100, "learn": 0}),
        (["learn=1", "--board", "pico-w"], {"learn": 1}),
    ],
)
def test_an_image_holds_the_settings_that_were_typed(words, stored, tmp_path):
    said = edgar("image", "-o", tmp_path / "e.uf2", "--runtime", runtime_path(), *words).stdout
    file = Pico((tmp_path / "e.uf2").read_bytes()).files()["settings/current"].decode()
    assert all(f"\n{key}={value}\n" in file for key, value in stored.items())
    assert ("will not play yet" in said) == stored["learn"]


@pytest.mark.parametrize("command", [["image", "-o", "e.uf2"], ["flash", "--port", "absent"]])
@pytest.mark.parametrize(
    ("words", "message"),
    [(["volume=101"], "from 0 to 100"), (["led_pin=3", "usb_pin=3"], "its own pin")],
)
def test_a_bad_setting_is_refused_before_anything_is_written(command, words, message, tmp_path):
    assert message in edgar(*command, *words, cwd=tmp_path, exits=2).stderr
    assert list(tmp_path.iterdir()) == []
