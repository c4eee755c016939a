"""What users stored with any release opens whole."""

import shutil
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pytest

from edgar_hardware.flash_files import make_image
from edgar_sim.cave.file import load_cave
from edgar_workshop.table.room import Room
from edgar_workshop.table.store import Store
from tests.released.frozen import LATEST, frozen
from tests.support.agreement import assert_agree
from tests.support.cli import edgar_json
from tests.support.dragons import NORTH, altered_dragon, client_of, status, switch_on

HERE = Path(__file__).parent
STORES = {
    "dc0bd95": {
        "file": (HERE / "dc0bd95/settings-store").read_text(),
        "settings": {
            **{"volume": 35, "brightness": 80, "zero_counts": 2060, "on_counts": 310},
            **{"off_counts": 230, "idle_s": 300, "sensor_pin": 27, "sensor_power_pin": None},
            **{"flame_pin": 2, "sound_pin": 4, "battery_pin": None, "usb_pin": 24, "led_pin": 15},
        },
    },
    **{
        f"{release} {name}": store
        for release in ("2416e53", "c97c18b")
        for name, store in frozen(release, "stores").items()
    },
}
ROAR_HZ, ROAR_MS = 1500, 600  # the own roar in clips.zip is this tone


@pytest.mark.parametrize(
    ("release", "command"),
    [
        (release, command)
        for release in ("dc0bd95", "2416e53", "c97c18b")
        for command, output in frozen(release, "outputs").items()
        if "events" in output
    ],
)
def test_a_scenario_with_its_cave_and_a_trace_give_the_same_events_and_verdict(release, command):
    old = frozen(release, "outputs")[command]
    (new,) = edgar_json(*command.split(), cwd=HERE / release, exits=1 - old["ok"])
    assert [each["step"] for each in new["failures"]] == [each["step"] for each in old["failures"]]
    assert_agree(_without_tunes(old) | {"warnings": []}, _without_tunes(new))


def _without_tunes(report):
    """A tune may get another length."""
    events = [each for each in report["events"] if each["event"] != "sound_off"]
    return report | {"events": events, "failures": []}


@pytest.mark.parametrize("name", STORES)
def test_a_store_opens_whole_and_he_plays_or_asks_to_be_taught(name):
    settings = STORES[name]["settings"]
    flash = make_image({"settings/current": STORES[name]["file"].encode()})
    wiring = {key: value for key, value in settings.items() if key.endswith("_pin")}
    dragon = switch_on(altered_dragon(flash=flash, settings=wiring), settings["zero_counts"])
    assert status(dragon)["settings"] == "stored"
    assert settings.items() <= client_of(dragon).settings().items()
    is_untaught = "untaught" in name or name.startswith(("2416e53 ss49e", "2416e53 steel"))
    assert len(dragon.times_ms("learning")) == is_untaught
    if not is_untaught:
        dragon.feed(settings["zero_counts"] + settings["on_counts"], 20)
        assert len(dragon.times_ms("magnet_found")) == 1


@pytest.mark.parametrize("amplifier_pin", [None, 19], ids=["piezo", "speaker"])
def test_clips_and_an_own_roar_still_play(amplifier_pin):
    settings = {"voice": 1, "amplifier_pin": amplifier_pin}
    with ZipFile(LATEST / "clips.zip") as archive:
        clips = {name: archive.read(name) for name in archive.namelist()}
    dragon = altered_dragon(settings=settings)
    target = dragon._run.target
    target.flash.buffer[:] = make_image(dragon._setup.conditions.stored_files | clips)
    switch_on(dragon, settle_ms=700)
    assert (status(dragon)["clips"], len(dragon.times_ms("sound_off"))) == ("1", 1)
    dragon.feed(NORTH, 2000)
    rate_hz, sound = dragon.audio()
    end = round(dragon.times_ms("sound_off")[-1] * rate_hz / 1000)
    roar = sound[end - ROAR_MS * rate_hz // 1000 : end]
    assert np.abs(np.fft.rfft(roar)).argmax() * 1000 / ROAR_MS == pytest.approx(ROAR_HZ, abs=10)
    assert min(np.std(part) for part in np.array_split(roar, 10)[1:-1]) > 0.8 * np.std(roar)


def test_a_saved_round_goes_on_where_it_was(tmp_path):
    room, warnings = Room(load_cave(), None), []
    Store(Path(shutil.copy(LATEST / "round.json", tmp_path)), room, warnings.append)
    game = room.round.game
    assert (len(game.turns), game.at, game.roll, warnings) == (6, "A2", "dragon", [])
    assert game.hands == [["yellow", "red"], ["red", "white"], ["blue", "white"]]
