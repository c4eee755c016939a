"""`edgar settings` on the model."""

import shlex

import pytest
from hypothesis import given
from hypothesis import strategies as st

from edgar_firmware.config.schema import KEYS
from edgar_hardware.errors import InputError
from edgar_hardware.flash_files import make_image
from edgar_hardware.settings import DEFAULT_SETTINGS, PIN_KEYS, check_settings
from edgar_host.device.settings import check_before_connecting
from tests.support.cli import edgar, edgar_json
from tests.support.workbench import served_model

DEFAULTS = {**DEFAULT_SETTINGS, "variant": "reference", "voice": "beeps"}


def test_changes_are_stored_and_shown_as_one_flat_object_or_a_table():
    with served_model() as port:
        changed = edgar_json("settings", "Volume=40", "usb_pin=none", "--port", port)
        rows = edgar("settings", "--port", port).stdout.splitlines()
    assert changed == [{**DEFAULTS, "volume": 40, "usb_pin": None}]
    assert [row.split()[0] for row in rows[1:]] == KEYS
    assert rows[1].split()[:5] == ["volume", "40", "80", "0-100", "loudness"]
    assert max(map(len, rows)) <= 80


def test_a_reset_names_what_it_replaced_and_the_way_back_works():
    mine = {"volume": 5, "brightness": 9, "sensor_pin": 27, "usb_pin": None}
    with served_model(settings=mine) as port:
        reset = edgar("settings", "--reset", "volume=6", "--json", "--port", port)
        assert '"volume": 6, "brightness": 100' in reset.stdout
        assert "his own pins" in reset.stderr
        _, *way_back = shlex.split(reset.stderr.splitlines()[-1])
        assert edgar_json(*way_back, "--port", port) == [{**DEFAULTS, **mine, "volume": 6}]


def test_damage_is_told_beside_the_json_until_it_is_mended():
    with served_model(flash=make_image({"settings/current": b"edgar-settings 1\nvol"})) as port:
        shown = edgar("settings", "--json", "--port", port)
        assert ("damaged" in shown.stderr, shown.stdout.count("\n")) == (True, 1)
        assert "were damaged" in edgar("settings", "--reset", "--port", port).stderr
        assert edgar("settings", "--port", port).stderr == ""


def test_a_clash_with_what_is_stored_changes_nothing():
    with served_model() as port:
        result = edgar("settings", "volume=1", "led_pin=16", "--port", port, exits=2)
        assert edgar_json("settings", "--port", port) == [DEFAULTS]
    assert "GP16 is also the flame_pin" in result.stderr


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        ("volume=101", "0 to 100"),
        ("brightness=0", "1 to 100"),
        ("volume=nan", "whole number"),
        ("volme=4", "did you mean 'volume'"),
        ("volume", "KEY=VALUE"),
        ("flame_pin=none", "flame_pin"),
        ("on_counts=100 off_counts=100", "not below on_counts"),
        ("flame_pin=2 sound_pin=19", "PWM slice 1"),
        ("voice=clip", "did you mean 'clips'"),
        ("voice=2", "voice"),
        ("ember_pin=19 sound_pin=18", "PWM slice 1 with the sound_pin"),
        ("ember_pin=0 flame_pin=16", "PWM channel"),
        ("usb_pin=4 led_pin=4", "also the usb_pin"),
        ("--reset off_counts=300", "not below on_counts"),
    ],
)
def test_bad_values_exit_2_before_a_port_is_opened(words, complaint, tmp_path):
    result = edgar("settings", *words.split(), "--port", tmp_path / "absent", exits=2)
    assert complaint in result.stderr


@given(st.permutations(range(26, 30)), st.permutations(range(26)), st.sets(st.sampled_from(KEYS)))
def test_no_part_of_valid_settings_is_refused_early(analog, digital, named):
    gpios = [analog[0], *digital[:3], analog[1], *analog[2:], *digital[3:5]]
    wiring = dict(zip(PIN_KEYS, gpios, strict=True))
    try:
        valid = check_settings({"on_counts": 4095, "off_counts": 4094, **wiring})
    except InputError:
        valid = check_settings({"on_counts": 2, "off_counts": 1})
    assert check_before_connecting({key: valid[key] for key in named}, reset=False) is None


def test_clips_that_he_does_not_have_are_stored_with_the_remedy():
    with served_model() as port:
        assert "edgar flash voice=clips" in edgar("settings", "voice=clips", "--port", port).stderr
        assert "edgar flash voice=clips" in edgar("doctor", "--port", port, exits=1).stdout
    with served_model(settings={"voice": "clips"}) as port:
        assert edgar("settings", "amplifier_pin=19", "--port", port).stderr == ""
