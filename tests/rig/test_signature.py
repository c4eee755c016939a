"""The rig knows which build it tests, and tells a rest from a restart and from a death."""

import random
from contextlib import ExitStack
from itertools import accumulate

import pytest

from edgar_firmware import LONG_US, SHORT_US, SIGNED_DIGITS
from edgar_hardware.errors import DeviceError, EdgarFault, FirmwareCrash
from edgar_hardware.firmware import build_hash, load_firmware
from edgar_host import open_dragon
from edgar_host.testing.targets.rig.lines import Line
from edgar_host.testing.targets.rig.signatures import SignedLine
from tests.support.emulated import edgar_emulate, emulated
from tests.support.forks import PRINTS_FOUND, fork, on_reading
from tests.support.rigs import wired_rig
from tests.support.tiers import sample

# What a reading near 2300 counts, which is no magnet, makes him do; and what the rig then raises.
DEATHS = {
    "crashes": ("1 // 0", FirmwareCrash, "no longer answers"),
    "hangs": ("while True: pass", FirmwareCrash, "no longer answers"),
    "resets": ("machine.reset()", EdgarFault, "restart: "),
}


@pytest.mark.chip
@pytest.mark.parametrize("death", sample(DEATHS, "resets"))
def test_a_test_that_expects_only_darkness_fails(death, tmp_path):
    code, error, sign = DEATHS[death]
    folder = fork(tmp_path / "fork", on_reading(f"if 2250 < counts < 2350:\n    {code}"))

    def expect_darkness(dragon):
        dragon.switch_on()
        dragon.feed(2048, 380)
        dragon.feed(2300, 6)
        dragon.feed(2048, 10)  # a restart shows only after the run's end
        assert not dragon.fire

    with (
        emulated(wired_rig(load_firmware(folder))) as board,
        pytest.raises(error, match=sign),
        open_dragon(f"rig:{board.port}", firmware=folder) as dragon,
    ):
        expect_darkness(dragon)


@pytest.mark.chip
@pytest.mark.soak_only("CI decodes signatures, and tells a restart by one")
def test_another_build_than_the_named_one_is_an_error(tmp_path):
    def switch_on(dragon):
        dragon.switch_on()
        dragon.wait(300)

    folders = (fork(tmp_path / str(n), PRINTS_FOUND, f"# {n}") for n in range(2))
    other = next(
        f for f in folders if load_firmware(f).build[:SIGNED_DIGITS] != build_hash()[:SIGNED_DIGITS]
    )
    with (
        emulated(wired_rig()) as board,
        pytest.raises(DeviceError, match=rf"runs build {build_hash()[:SIGNED_DIGITS]}\.\.\."),
        open_dragon(f"rig:{board.port}", firmware=other) as dragon,
    ):
        switch_on(dragon)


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


def heard(edges_ms):
    line = SignedLine(Line())
    for number, t_ms in enumerate(edges_ms):
        line.edge(t_ms, 1 - number % 2)
    line.quiet_until(edges_ms[-1] + 2)
    return [each.build for each in line.signatures], [each.t_ms for each in line.take_changes()]


def test_every_build_is_read_through_the_rigs_jitter_and_is_no_magnet():
    rng = random.Random(0)
    for number in range(16**SIGNED_DIGITS):
        lengths_ms = [(LONG_US if bit == "1" else SHORT_US) / 1000 for bit in f"1{number:012b}"]
        edges_ms = [t_ms + rng.uniform(0, 0.1) for t_ms in accumulate(lengths_ms, initial=200)]
        assert heard([*edges_ms, 210, 225]) == ([f"{number:03x}"], [210, 225])


@pytest.mark.parametrize("edges", [2, 12, 16, 100])
def test_other_bursts_are_passed_on_whole(edges):
    edges_ms = [0.25 * number for number in range(edges)]
    assert heard(edges_ms) == ([], edges_ms)


def test_a_doubtful_bit_gives_a_boot_without_a_build():
    assert heard([0.35 * number for number in range(14)]) == ([None], [])
