"""`edgar doctor` on the model."""

import os

import numpy as np
import pytest

from edgar_hardware.firmware import firmware_sources
from edgar_hardware.flash_files import make_image
from edgar_host.device.diagnostics.doctor import Doctor, Verdict
from tests.support.cli import edgar
from tests.support.dragons import (
    NORTH,
    QUIET,
    SOUTH,
    client_of,
    sleep_of,
)
from tests.support.workbench import (
    WAIT_S,
    edgar_running,
    following,
    noisy,
    pseudo_terminal,
    served_model,
)

REWIRED = {"sensor_pin": 28, "sensor_power_pin": 3, "flame_pin": 6, "sound_pin": 10}
USB_V = 4.7
AT_REST = noisy(QUIET)


class Maker:
    """Answers by what the pins do, unless a part is named as dead."""

    def __init__(self, dragon, dead=(), magnet=NORTH):
        self.dragon, self.dead, self.magnet = dragon, dead, magnet

    def ask(self, question):
        dragon = self.dragon
        dragon.wait(200)
        if "Set him on a magnet" in question:
            dragon.feed(self.magnet, 20)
        works = {
            "burn": dragon.fire,
            "amber": dragon.pin(17),
            "beep": dragon.sound,
            "Unplug": True,
        }
        for word, seen in works.items():
            if word in question:
                return "y" if seen and word not in self.dead else "n"
        return ""


class Nobody:
    def ask(self, question):
        return None


def examine(signal=AT_REST, maker=None, vsys_v=USB_V, **options):
    dragon = following(signal, **options)
    dragon.battery(vsys_v)
    person = Nobody() if maker is None else Maker(dragon, **maker)
    return {
        each.check: each for each in Doctor(client_of(dragon), person, sleep_of(dragon)).examine()
    }


def having(verdict, findings):
    return {check for check, each in findings.items() if each.verdict == verdict}


@pytest.mark.parametrize("magnet", [NORTH, SOUTH])
def test_a_sound_build_passes_every_check_with_a_person(magnet):
    findings = examine(maker={"magnet": magnet}, settings=REWIRED)
    assert having(Verdict.OK, findings) == set(findings)
    assert "charge was not measured" in findings["battery"].detail


def test_with_nobody_there_what_needs_a_person_is_not_checked():
    findings = examine()
    assert having(Verdict.UNCHECKED, findings) == {"flame", "sound", "magnet", "battery"}
    assert not having(Verdict.FAILED, findings)
    assert "4.7 V at VSYS, which is USB's" in findings["battery"].detail


@pytest.mark.parametrize(
    ("signal", "words"),
    [
        (0, ["0 V", "OUT to GP28", "supply from 3V3"]),
        (4095, ["OUT to GP28", "short to 3V3"]),
        (np.tile([QUIET] * 90 + [0] * 10, 20), ["loose", "OUT to GP28"]),
        (np.random.default_rng(0).integers(1900, 2200, 2000), ["noise", "GP28 to AGND"]),
    ],
)
def test_a_sensor_fault_names_the_wire_as_this_dragon_is_wired(signal, words):
    findings = examine(signal, settings=REWIRED)
    assert having(Verdict.FAILED, findings) == {"sensor"}
    assert {"zero", "magnet"} <= having(Verdict.UNCHECKED, findings)
    assert all(word in findings["sensor"].detail for word in words), findings["sensor"]


@pytest.mark.parametrize(
    ("maker", "check", "words"),
    [
        ({"dead": ["burn"]}, "flame", "wire from GP6 "),
        ({"dead": ["beep"]}, "sound", "wire from GP10 "),
        ({"dead": ["Unplug"]}, "battery", "the switch and the diode"),
        ({"magnet": QUIET + 20}, "magnet", "OUT to GP28"),
        ({"magnet": QUIET + 200}, "magnet", "edgar calibrate"),
        ({"magnet": 0}, "magnet", "went to a rail"),
    ],
)
def test_what_the_person_finds_wrong_fails_that_check_alone(maker, check, words):
    findings = examine(maker=maker, settings=REWIRED)
    assert having(Verdict.FAILED, findings) == {check}
    assert words in findings[check].detail


@pytest.mark.parametrize(("counts", "remedy"), [(QUIET + 130, "calibrate"), (SOUTH, "supply")])
def test_a_wrong_zero_fails_only_if_someone_says_that_no_magnet_is_near(counts, remedy):
    attended, alone = (examine(noisy(counts), maker)["zero"] for maker in ({}, None))
    assert (attended.verdict, alone.verdict) == (Verdict.FAILED, Verdict.UNCHECKED)
    assert remedy in attended.detail


def another_build():
    sources, name = dict(firmware_sources()), "lib/edgar_firmware/__init__.py"
    sources[name] += b"\nBUILD = '01de2'\n"
    return sources


@pytest.mark.parametrize(
    ("options", "check", "verdict", "words"),
    [
        ({"vsys_v": 1.8}, "battery", Verdict.FAILED, "1.8 V at VSYS"),
        ({"vsys_v": 2.8}, "battery", Verdict.OK, "2.8 V at VSYS"),
        ({"settings": {"battery_pin": None}}, "battery", Verdict.UNCHECKED, "battery_pin is none"),
        ({"usb_power": False}, "usb", Verdict.FAILED, "GP24 is low"),
        ({"settings": {"usb_pin": None}}, "usb", Verdict.UNCHECKED, "never sleeps"),
        ({"settings": {"volume": 0}}, "sound", Verdict.UNCHECKED, "muted"),
        ({"flash": make_image({"settings/current": b"?"})}, "settings", Verdict.FAILED, "damaged"),
        ({"sources": another_build()}, "firmware", Verdict.FAILED, "edgar flash"),
    ],
)
def test_the_automatic_checks(options, check, verdict, words):
    finding = examine(**options)[check]
    assert (finding.verdict, words in finding.detail) == (verdict, True), finding


def test_a_pipe_that_never_answers_is_not_waited_for():
    silent, writer = os.pipe()
    with (
        served_model(AT_REST) as port,
        edgar_running("doctor", "--port", port, stdin=silent) as doctor,
    ):
        said, _ = doctor.communicate(timeout=WAIT_S)
    os.close(silent)
    os.close(writer)
    assert (doctor.returncode, said.splitlines()[-1]) == (0, "6 ok, 0 failed, 3 not checked.")


def test_in_a_terminal_it_asks_repeats_on_nonsense_and_exits_1_on_a_no():
    with (
        served_model(AT_REST) as port,
        pseudo_terminal() as (keys, terminal, _),
        open(terminal) as stdin,
    ):
        os.write(keys, b"\n\nwhat\xff\nY\nno\ns\n")
        with edgar_running("doctor", "--port", port, stdin=stdin) as doctor:
            said, _ = doctor.communicate(timeout=WAIT_S)
    assert (doctor.returncode, said.splitlines()[-1]) == (1, "7 ok, 1 failed, 1 not checked.")
    assert (said.count("Did it burn"), "wire from GP18" in said) == (2, True)


def test_no_dragon_is_no_failed_check(tmp_path):
    assert "no such serial port" in edgar("doctor", "--port", tmp_path / "gone", exits=3).stderr


@pytest.mark.parametrize("variant", ["reference", "steel"])
def test_a_sensor_that_is_turned_round_is_named(variant):
    findings = examine(noisy(3600), maker={}, variant=variant)
    assert findings["zero"].verdict == Verdict.FAILED
    assert "turned round" in findings["zero"].detail


def test_an_untaught_dragon_fails_even_if_his_zero_is_right():
    findings = examine(maker={}, settings={"learn": 1})
    assert having(Verdict.FAILED, findings) == {"settings"}
    assert "until he is taught" in findings["settings"].detail


def test_a_pico_w_passes():
    assert having(Verdict.FAILED, examine(maker={}, board="pico-w")) == set()


EXTRAS = {"voice": "clips", "amplifier_pin": 19, "ember_pin": 17}


def test_speaker_clips_and_amber_led_are_checked_if_he_has_them():
    findings = examine(maker={}, settings=EXTRAS)
    assert having(Verdict.OK, findings) == set(findings) > {"ember", "clips"}
    findings = examine(maker={"dead": ["amber", "beep"]}, settings=EXTRAS)
    assert having(Verdict.FAILED, findings) == {"ember", "sound"}
    assert "GP19 to the amplifier's SD" in findings["sound"].detail
    assert "GP17" in findings["ember"].detail
