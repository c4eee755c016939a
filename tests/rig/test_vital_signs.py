"""A dragon who has died is as dark as one who rests. The rig must tell them apart."""

from contextlib import ExitStack

import pytest

from edgar_firmware.play.voice import BATTERY_WARNING, FIRE, GREETING, NOTE_MS
from edgar_hardware.clips.files import RATE_HZ
from edgar_hardware.clips.synthesis import stock_waves
from edgar_hardware.errors import DeviceError, FirmwareCrash
from edgar_hardware.firmware import load_firmware
from edgar_host import open_dragon
from edgar_host.testing.targets.rig.lines import Change
from edgar_host.testing.targets.rig.vital_signs import VitalSigns
from edgar_sim.harness.audio import CLIP_DUTY
from tests.support.emulated import edgar_emulate, emulated
from tests.support.forks import fork, on_reading
from tests.support.rigs import wired_rig
from tests.support.tiers import sample

# What a reading near 2300 counts, which is no magnet, makes him do; and what the rig then says.
DEATHS = {
    "crashes": ("1 // 0", "no longer answers"),
    "hangs": ("while True: pass", "no longer answers"),
    "resets": ("machine.reset()", "greeted again"),
    "resets with clips": ("machine.reset()", "greeted again"),
}


@pytest.mark.chip
@pytest.mark.parametrize("death", sample(DEATHS, "crashes"))
def test_a_test_that_expects_only_darkness_fails(death, tmp_path):
    code, sign = DEATHS[death]
    voice = int("clips" in death)
    dies = on_reading(f"if 2250 < counts < 2350:\n    {code}")
    firmware = load_firmware(fork(tmp_path / "fork", dies))

    def expect_darkness(dragon):
        dragon.switch_on()
        dragon.feed(2048, 500 if voice else 380)
        dragon.feed(2300, 6)
        dragon.feed(2048, 290 if "resets" in death else 10)  # he has only begun to greet
        assert not dragon.fire

    with (
        emulated(wired_rig(firmware, {"voice": voice})) as board,
        pytest.raises(FirmwareCrash, match=sign),
        open_dragon(f"rig:{board.port}") as dragon,
    ):
        expect_darkness(dragon)


@pytest.mark.chip
@pytest.mark.soak_only
def test_a_rig_that_is_lost_raises_once_and_not_again_on_leaving():
    with ExitStack() as emulator:
        port = emulator.enter_context(edgar_emulate("--rig"))
        with open_dragon(f"rig:{port}") as dragon:
            dragon.switch_on()
            dragon.wait(20)
            assert not dragon.fire
            emulator.close()
            dragon.wait(20)
            with pytest.raises(DeviceError, match="went away"):
                assert not dragon.fire


@pytest.mark.parametrize("greeting", [GREETING, (900, 1200, 900, 600)])
def test_of_all_tunes_only_his_own_greeting_means_a_restart(greeting):
    signs = VitalSigns(0)

    def hear(tune, from_ms):
        for note, hz in enumerate([*tune, 0]):
            signs.see("sound", Change(from_ms + note * NOTE_MS, 0.2 * bool(hz), hz))
        return signs.greeted_again_ms(from_ms + 1900)

    heard = [hear(tune, 200 + 2000 * n) for n, tune in enumerate([greeting, FIRE, BATTERY_WARNING])]
    assert (heard, hear(greeting, 9000)) == ([None] * 3, 9000)


@pytest.mark.parametrize("first", ["greeting", "cheer", None])
def test_of_all_clips_only_his_own_greeting_means_a_restart(first):
    """With None, a magnet cuts the first one short."""
    signs = VitalSigns(0)
    lengths_ms = {name: 1000 * len(wave) / RATE_HZ for name, wave in stock_waves("piezo").items()}
    greeting = first or "greeting"

    def hear(name, from_ms, magnet_ms=None):
        changes = [("sound", from_ms, CLIP_DUTY), ("sound", from_ms + lengths_ms[name], 0)]
        if magnet_ms:
            changes += [("test point", magnet_ms, 1), ("test point", magnet_ms + 20, 0)]
        for line, t_ms, duty in sorted(changes, key=lambda each: each[1]):
            signs.see(line, Change(t_ms, duty, 0))
        return signs.greeted_again_ms(from_ms + 900)

    assert hear(first or "roar", 250, None if first else 300) is None
    for number, name in enumerate(["snore", "alarm", "sigh", "whimper"], 1):
        assert hear(name, 2000 * number) is None
    assert hear(greeting, 10_000, magnet_ms=9970) is None  # two whooshes may add up to as much
    assert hear(greeting, 12_000) == 12_000
