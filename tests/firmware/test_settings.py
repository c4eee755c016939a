"""Settings: the rules on both ends, and the store under power cuts, damage and a full disk."""

import zlib
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from edgar_firmware.config import schema, store
from edgar_hardware.errors import DeviceError, InputError
from edgar_hardware.flash_files import Flash, make_image
from edgar_hardware.settings import DEFAULT_SETTINGS, as_values, check_settings, format_assignments
from edgar_sim import Dragon
from edgar_sim.model.builtins.files import Files
from tests.support.dragons import (
    NORTH,
    QUIET,
    altered_dragon,
    client_of,
    power_cycle,
    status,
    switch_on,
    target_of,
)
from tests.support.forks import fork, wrapped
from tests.support.power_cuts import flash_at_every_cut
from tests.support.tiers import count

FORMAT_1 = (
    b"edgar-settings 1\nvolume=35\nbrightness=80\nzero_counts=2060\non_counts=310\n"
    b"off_counts=230\nidle_s=300\nsensor_pin=27\nsensor_power_pin=-1\nflame_pin=2\nsound_pin=4\n"
    b"battery_pin=-1\nusb_pin=24\nled_pin=25\ncrc32=bbf95bdb\n"
)


def sealed(body):
    return body + b"crc32=%08x\n" % zlib.crc32(body)


def with_file(content):
    return switch_on(altered_dragon(flash=make_image({"settings/current": content})))


def test_format_1_opens_whole():
    numbers, added_since, pins = (
        [35, 80, 2060, 310, 230, 300],
        [0, 0, 0, 0],
        [27, -1, 2, 4, -1, 24, 25, -1, -1],
    )
    assert store.decode(FORMAT_1) == numbers + added_since + pins


def test_missing_keys_have_their_defaults_and_later_keys_are_passed_over():
    dragon = with_file(sealed(b"edgar-settings 1\nvolume=7\nsmoke=1\n"))
    assert client_of(dragon).settings() == {**DEFAULT_SETTINGS, "volume": 7}


def test_settings_act_at_once_outlast_the_switch_and_can_be_reset(dragon):
    switch_on(dragon)
    client_of(dragon).store({"on_counts": 1500, "volume": 0})
    dragon.feed(NORTH, 100)
    power_cycle(dragon)
    assert dragon.times_ms("magnet_found") == []
    assert client_of(dragon).store({}, from_defaults=True) == DEFAULT_SETTINGS
    dragon.wait(10)
    assert len(dragon.times_ms("magnet_found")) == 1


def test_a_moved_flame_pin_takes_over_and_leaves_the_old_one_low(dragon):
    switch_on(dragon, NORTH)
    client_of(dragon).store({"flame_pin": 4})
    dragon.wait(100)
    assert not dragon.fire
    assert int(status(dragon)["flame_duty"]) > 0


@pytest.mark.parametrize(
    ("changes", "key", "code"),
    [
        ({"volume": 101}, "volume", "out_of_range"),
        ({"brightness": 0}, "brightness", "out_of_range"),
        ({"volume": -5}, "volume", "bad_value"),
        ({"flame_pin": None}, "flame_pin", "out_of_range"),
        ({"sensor_pin": 5}, "sensor_pin", "out_of_range"),
        ({"volume": 1, "on_counts": 223}, "off_counts", "not_below_on"),
        ({"led_pin": 16}, "led_pin", "pin_taken"),
        ({"sound_pin": 17}, "sound_pin", "shared_slice"),
        ({"sound_pin": 0}, "sound_pin", "shared_slice"),
    ],
)
def test_both_ends_refuse_the_same_and_nothing_changes(changes, key, code):
    with pytest.raises(InputError, match=key):
        check_settings(changes)
    dragon = switch_on(Dragon())
    assert client_of(dragon).ask_unchecked(f"set {format_assignments(changes)}").fields == {
        "code": code,
        "key": key,
    }
    assert client_of(dragon).settings() == DEFAULT_SETTINGS
    assert target_of(dragon).flash.journal == []


@pytest.mark.parametrize("earlier_saves", [0, 1, 7])
def test_cut_at_any_flash_operation_the_old_or_the_new_settings_survive(earlier_saves):
    dragon = switch_on(Dragon())
    for volume in range(earlier_saves):  # enough of them make littlefs move its folder
        client_of(dragon).store({"volume": volume})
    old = client_of(dragon).settings()
    new = {**old, "volume": 99, "idle_s": 77}
    survivors = []
    for image in flash_at_every_cut(target_of(dragon).flash, lambda: client_of(dragon).store(new)):
        after = switch_on(altered_dragon(flash=image))
        assert status(after)["settings"] != "damaged"
        survivors.append(client_of(after).settings())
        assert client_of(after).store({"volume": 50})["volume"] == 50
    assert (survivors[0], survivors[-1]) == (old, new)
    assert all(survivor in (old, new) for survivor in survivors)


def test_nothing_is_written_at_switch_on_in_play_or_for_no_change():
    dragon = switch_on(Dragon(settings={"idle_s": 2}))
    dragon.battery(1.8)
    for counts in (NORTH, 0, QUIET):
        dragon.feed(counts, 3000)
        power_cycle(dragon)
    client_of(dragon).store({"idle_s": 2})
    assert target_of(dragon).flash.journal == []


@pytest.mark.parametrize(
    "content",
    [
        b"",
        FORMAT_1[:-20],
        FORMAT_1.replace(b"=35", b"=36"),
        FORMAT_1 * 50,
        sealed(b"edgar-settings 2\nvolume=1\n"),
        sealed(b"edgar-settings 1\nvolume=1000\n"),
    ],
    ids=["empty", "cut off", "changed", "huge", "later format", "impossible"],
)
def test_with_damaged_settings_he_plays_on_defaults_and_says_so(content):
    dragon = with_file(content)
    assert client_of(dragon).settings() == DEFAULT_SETTINGS
    assert status(dragon)["settings"] == "damaged"
    assert len(dragon.times_ms("settings_damaged")) == 1
    assert target_of(dragon).circuit.warning_led
    dragon.feed(NORTH, 10)
    assert dragon.fire
    client_of(dragon).store({}, from_defaults=True)
    power_cycle(dragon)
    assert status(dragon)["settings"] == "stored"


def test_a_store_that_cannot_be_read_is_damaged_and_only_a_missing_one_is_default():
    assert status(switch_on(Dragon()))["settings"] == "default"
    unreadable = switch_on(altered_dragon(flash=make_image({"settings/current/a folder": b""})))
    assert status(unreadable)["settings"] == "damaged"


def test_on_a_full_file_system_the_old_settings_stay():
    flash = Flash(make_image({"settings/current": sealed(b"edgar-settings 1\nvolume=7\n")}))
    files = Files(flash)
    for size in (65_536, 4096, 200, 0):
        with suppress(OSError):
            for number in range(10_000):
                with files.open(f"settings/{size}-{number}", "wb") as file:
                    file.write(b"x" * size)
    dragon = switch_on(altered_dragon(flash=bytes(flash.buffer)))
    with pytest.raises(DeviceError, match="flash is full"):
        client_of(dragon).store({"volume": 8})
    assert client_of(dragon).settings()["volume"] == 7
    power_cycle(dragon)
    assert client_of(dragon).settings()["volume"] == 7


LINES = st.sampled_from([b"volume=", b"flame_pin=", b"\n", b"=", b"-1", b"18", b"\xff", b"1e9"])


@settings(max_examples=count(200, 20_000))
@given(st.lists(LINES | st.binary(max_size=12)).map(b"".join), st.booleans())
def test_a_fuzzed_store_is_damaged_or_valid(body, has_checksum):
    body = b"edgar-settings 1\n" + body
    try:
        values = store.decode(sealed(body) if has_checksum else body)
    except ValueError:
        return
    assert has_checksum
    assert schema.first_broken(values) == -1


def test_every_flipped_bit_is_noticed():
    good = store.encode(as_values({"volume": 35}))
    for bit in range(8 * len(good)):
        damaged = bytearray(good)
        damaged[bit // 8] ^= 1 << bit % 8
        with pytest.raises(ValueError):  # noqa: PT011 - the firmware's errors carry no text
            store.decode(bytes(damaged))


def test_a_magnet_that_passes_while_settings_are_stored_is_found(tmp_path):
    slow_flash = wrapped(
        "store.Store.save", "self, values", "time.sleep_ms(100)\nstock(self, values)"
    )
    folder = fork(tmp_path / "fork", "from edgar_firmware.config import store", slow_flash)
    dragon = switch_on(Dragon(usb_power=True, firmware=folder))
    dragon.serial.write(b"/set volume=40\r")
    dragon.feed([QUIET] * 30 + [NORTH] * 10 + [QUIET] * 400)
    assert dragon.times_ms("magnet_found") == [pytest.approx(533, abs=1)]
    assert (len(dragon.times_ms("flame_on")), dragon.fire) == (1, False)


def test_storing_mends_damaged_settings_at_once():
    dragon = with_file(b"")
    client_of(dragon).store({"volume": 5})
    assert status(dragon)["settings"] == "stored"
    assert not target_of(dragon).circuit.warning_led


def test_a_shorter_idle_time_counts_from_when_it_is_stored(dragon):
    switch_on(dragon)
    client_of(dragon).store({"idle_s": 2})
    stored_ms = dragon.now_ms
    dragon.wait(2100)
    assert dragon.times_ms("sleep") == [pytest.approx(stored_ms + 2000, abs=10)]
