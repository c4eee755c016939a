"""What release dc0bd95 wrote, said and offered still holds. Its files are never regenerated."""

from pathlib import Path
from zipfile import ZipFile

import pytest

import edgar_sim
from edgar_hardware.flash_files import make_image
from edgar_host.device.image.bundle import firmware_bundle
from edgar_host.device.link.protocol import parse_reply
from edgar_sim import Dragon
from edgar_sim.rp2040.pico import Pico
from tests.released.frozen import assert_keeps_keys, frozen
from tests.support.agreement import assert_agree
from tests.support.cli import edgar, edgar_json
from tests.support.dragons import (
    altered_dragon,
    client_of,
    status,
    switch_on,
)
from tests.support.emulated import emulated
from tests.support.repl import pico_with
from tests.support.workbench import served_model

RELEASE = Path(__file__).with_name("dc0bd95")
OUTPUTS = frozen("dc0bd95", "outputs")
STORE = {"settings/current": (RELEASE / "settings-store").read_bytes()}
STORED = {
    **{"volume": 35, "brightness": 80, "zero_counts": 2060, "on_counts": 310, "off_counts": 230},
    **{"idle_s": 300, "sensor_pin": 27, "sensor_power_pin": None, "flame_pin": 2, "sound_pin": 4},
    **{"battery_pin": None, "usb_pin": 24, "led_pin": 15},
}
VARYING = {"build", "more", "flame_duty", "sound_duty"}


def output_of(command):
    (new,) = edgar_json(*command.split(), cwd=RELEASE, exits=1 - OUTPUTS[command].get("ok", True))
    assert_keeps_keys(OUTPUTS[command], new)
    return new


@pytest.mark.slow
@pytest.mark.parametrize(
    "command",
    [
        "cave cave.toml",
        pytest.param("margin --passes 5", marks=pytest.mark.soak_only),
        "margin --passes 40 --gap-mm 20",
        "games --count 1",
    ],
)
def test_a_command_gives_the_same_keys_and_verdict(command):
    new = output_of(command)
    for key in OUTPUTS[command].keys() & {"ok", "arrangements", "passes", "winner", "turns"}:
        assert new[key] == OUTPUTS[command][key]


@pytest.mark.parametrize("command", ["run scenario.toml --cave cave.toml", "replay trace.csv"])
def test_the_scenario_and_the_trace_give_the_same_events(command):
    assert_agree(OUTPUTS[command] | {"warnings": []}, output_of(command))


def test_the_default_settings_are_the_same():
    with served_model() as port:
        assert OUTPUTS["settings"].items() <= edgar_json("settings", "--port", port)[0].items()


def test_input_errors_are_value_errors():
    assert issubclass(edgar_sim.InputError, ValueError)
    with pytest.raises(edgar_sim.InputError):
        Dragon(gap_mm=-1)


def test_a_fork_runs_on_the_model(tmp_path):
    with ZipFile(RELEASE / "firmware.zip") as archive:
        archive.extractall(tmp_path)
    dragon = Dragon(firmware=tmp_path)
    dragon.switch_on()
    dragon.place("D5")
    assert dragon.fire
    assert len(dragon.times_ms("magnet_found")) == 1


def lasting_parts(request, reply):
    """What a host relies on. The build and the flicker may differ."""
    if reply.ok and request == "samples":
        return {"dropped": reply.text("dropped"), "samples": reply.samples()}
    parts = {"ok": reply.ok, **reply.fields}
    parts |= {key: key in ("build", "more") or parts[key] != "0" for key in parts.keys() & VARYING}
    if request == "events":
        parts["events"] = [event for event in reply.events() if event.value is None]
    if request == "help":
        parts |= dict.fromkeys(reply.words, True)
    return parts


def test_the_old_hosts_requests_get_the_same_replies():
    """The transcript is of settings, doctor, monitor, a run on a port, and each refusal."""
    dragon, request, previous, compared = switch_on(Dragon(usb_power=True)), None, None, 0
    for line in (RELEASE / "transcript.txt").read_text().splitlines():
        kind, _, text = line.partition(" ")
        if kind == "wait":
            duration_ms, *counts = map(int, text.split())
            dragon.feed(counts, duration_ms) if counts else dragon.wait(duration_ms)
        elif kind == ">":
            request = text.encode().decode("unicode_escape")
            dragon.serial.write(request.encode())
        else:
            old, new = (
                parse_reply(text.encode()),
                parse_reply(dragon.serial.read_all().rstrip(b"\r\n")),
            )
            old_parts, new_parts = (lasting_parts(request.split()[1], each) for each in (old, new))
            if previous == "sound":  # the tone may begin with the next sample
                del old_parts["sound_duty"]
            previous = request.split()[1]
            assert new.number == old.number
            assert {key: new_parts.get(key) for key in old_parts} == old_parts, request
            compared += 1
    assert compared > 70


def test_the_store_opens_whole():
    dragon = switch_on(altered_dragon(flash=make_image(STORE)))
    assert status(dragon)["settings"] == "stored"
    assert STORED.items() <= client_of(dragon).settings().items()


@pytest.mark.chip
@pytest.mark.slow
@pytest.mark.soak_only
def test_a_board_with_the_old_files_and_store_is_updated():
    files = dict.fromkeys((RELEASE / "board-files.txt").read_text().split(), b"M\x06 outdated")
    with emulated(pico_with(files | STORE | {"main.py": firmware_bundle()["main.py"]})) as board:
        edgar("flash", "--port", board.port)
        assert STORED.items() <= edgar_json("settings", "--port", board.port)[0].items()
        assert board.call(Pico.files) == firmware_bundle() | STORE
