"""The serial target, against the model on a pseudo-terminal. tests/hil has the emulated board."""

import time
from xml.etree import ElementTree

import pytest

from edgar_firmware.console import HOST_GONE_MS
from edgar_hardware.errors import DeviceError, FirmwareCrash, UnsupportedError
from edgar_host import open_dragon
from edgar_host.device.link import client
from tests.support.cli import edgar, edgar_json
from tests.support.dragons import NORTH, switch_on
from tests.support.forks import CRASHES_ON_LEAVING, PRINTS_FOUND, add_setting, fork
from tests.support.live import live_model
from tests.support.mutants import NEVER_DARK

pytestmark = pytest.mark.slow


def pass_a_magnet(dragon):
    """What is seen along the way."""
    dragon.switch_on()
    dragon.wait(300)
    dragon.slide("D5", speed_mm_s=1000)
    seen = [dragon.fire, dragon.times_ms("magnet_found")]
    dragon.slide("E6", speed_mm_s=1000)
    dragon.wait(250)
    return [*seen, dragon.fire, dragon.events]


def has_seen_a_magnet(dragon):
    return dragon.times_ms("magnet_found")


def test_each_look_is_true_to_its_millisecond_however_long_the_test_dawdles():
    def looks(dragon, step_ms, dawdle_s):
        dragon.switch_on()
        dragon.wait(300)
        dragon.slide("D5", speed_mm_s=1000)
        assert dragon.fire
        time.sleep(dawdle_s)
        for _ in range(90 // step_ms):
            dragon.wait(step_ms)
            yield round(dragon.flame_duty, 3), round(dragon.sound_hz), len(dragon.events)

    with open_dragon() as on_model, live_model() as port, open_dragon(port) as on_port:
        each_ms = list(looks(on_model, 1, 0))
        for index, look in enumerate(looks(on_port, 3, 1.5 * HOST_GONE_MS / 1000)):
            # A port waits until its readings are taken; on the model one may lie 2 ms in the queue.
            assert look in each_ms[3 * index + 2 : 3 * index + 5]


def test_the_gap_from_the_very_first_sample_counts():
    with live_model() as port, open_dragon(port) as dragon:
        switch_on(dragon)
        assert dragon.timing.worst_gap_ms == pytest.approx(2, abs=2)


def test_each_switch_on_starts_the_program_afresh_and_its_prints_are_heard(tmp_path):
    folder = fork(tmp_path / "fork", PRINTS_FOUND, 'print("up")')
    with live_model(folder) as port, open_dragon(port, firmware=folder) as dragon:
        dragon.place("D5")
        for _ in range(2):
            dragon.switch_on()
            dragon.wait(250)
            dragon.switch_off()
        assert dragon.console == "up\nfound\n" * 2


def test_a_crash_keeps_the_events_before_it_and_he_is_started_again(tmp_path):
    folder = fork(tmp_path / "fork", CRASHES_ON_LEAVING)

    def events_until_the_crash(target):
        with open_dragon(target, firmware=folder) as dragon:
            with pytest.raises(FirmwareCrash, match=r"(?s)main\.py.*ZeroDivisionError"):
                pass_a_magnet(dragon)
            assert "ZeroDivisionError" in dragon.console
            return [each for each in dragon.events if each.event.startswith(("ready", "magnet"))]

    with live_model(folder) as port:
        on_port = events_until_the_crash(port)
        with client.connect(port) as after:
            assert after.ask("status").text("source") == "sensor"
    on_model = events_until_the_crash("model")
    assert on_model[-1].event == "magnet_lost"
    assert on_port[: len(on_model)] == on_model


@pytest.mark.parametrize(("how", "message"), [("ends", "went away"), ("silent", "no answer")])
def test_a_lost_board_ends_the_test_once_with_the_transcript(monkeypatch, how, message):
    monkeypatch.setattr(client.Client.__init__, "__defaults__", (2,))
    with (
        live_model(**{how: has_seen_a_magnet}) as port,
        pytest.raises(DeviceError, match=rf"(?s){message}.*Transcript.*> /\d+ feed") as error,
        open_dragon(port) as dragon,
    ):
        pass_a_magnet(dragon)
    with pytest.raises(DeviceError) as again:
        dragon.wait(1)
    assert again.value is error.value


def test_a_lost_board_is_an_error_in_the_junit_file(tmp_path):
    with live_model(ends=has_seen_a_magnet) as port:
        edgar("run", "--target", port, "--junit", tmp_path / "run.xml", exits=3)
    assert "went away" in ElementTree.parse(tmp_path / "run.xml").find(".//error").get("message")


def test_a_forks_own_setting_is_shown_and_with_its_folder_explained_and_stored(tmp_path):
    line = 'EYE = _number("eye_percent", 25, 0, 100, "of the eye")'
    folder = add_setting(fork(tmp_path / "fork"), line)
    with live_model(folder) as port:
        assert "eye_percent" in edgar("settings", "--port", port).stdout
        told = edgar("settings", "eye_percent=70", "--port", port, "--firmware", folder).stdout
        assert "of the eye" in told
        assert edgar_json("settings", "--port", port)[0]["eye_percent"] == 70


def test_a_board_whose_outputs_stay_high_when_parked_is_reported(tmp_path):
    folder = fork(tmp_path / "fork", NEVER_DARK)
    with (
        live_model(folder) as port,
        pytest.raises(DeviceError, match="outputs are not low"),
        open_dragon(port, firmware=folder) as dragon,
    ):
        switch_on(dragon, NORTH)


def test_after_the_console_was_used_the_hand_needs_a_fresh_start():
    with live_model() as port, open_dragon(port) as dragon:
        dragon.switch_on()
        dragon.wait(300)
        dragon.serial.write(b"/1 status\r")
        assert b"source=sensor" in dragon.serial.read_until()
        with pytest.raises(UnsupportedError, match="switch him off and on"):
            dragon.wait(1)
        dragon.switch_off()
        dragon.place("D5")
        dragon.switch_on()
        dragon.wait(300)
        assert dragon.fire
