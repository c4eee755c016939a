"""What a child sees and hears."""

from statistics import mean

import numpy as np
import pytest

from edgar_sim import Dragon
from tests.support.dragons import (
    NORTH,
    QUIET,
    switch_on,
    target_of,
)


def duties(dragon, from_ms, to_ms):
    return [duty for t_ms, duty in target_of(dragon).probe.flame_changes if from_ms <= t_ms < to_ms]


@pytest.mark.parametrize("phase_ms", [0, 1])
@pytest.mark.parametrize("over_ms", [4, 30, 140, 170, 1000, 20_000])
def test_the_flame_is_quick_lasts_and_goes_out(dragon, phase_ms, over_ms):
    switch_on(dragon, settle_ms=500 + phase_ms)
    reached_ms = dragon.now_ms
    dragon.feed(NORTH, over_ms)
    left_ms = dragon.now_ms
    dragon.feed(QUIET, 400)
    (on_ms,), (off_ms,) = dragon.times_ms("flame_on"), dragon.times_ms("flame_off")
    assert on_ms - reached_ms <= 6
    assert off_ms - on_ms >= 150
    assert 0 < off_ms - left_ms <= 200


@pytest.mark.parametrize("brightness", [1, 100])
def test_the_flame_flickers_and_sinks_to_embers_without_going_out(brightness):
    dragon = switch_on(Dragon(settings={"brightness": brightness}), NORTH)
    dragon.wait(60_000)
    fresh, embers = duties(dragon, 0, 3000), duties(dragon, 50_000, 60_000)
    assert dragon.times_ms("flame_off") == []
    assert len(set(fresh)) > 15
    assert len(set(embers)) > 5
    assert max(fresh) == pytest.approx(brightness / 100, rel=0.1)
    assert mean(embers) < mean(fresh) / 5


def test_the_next_magnet_blazes_again_after_embers(dragon):
    switch_on(dragon, NORTH)
    dragon.wait(20_000)
    dragon.feed(QUIET, 10)
    again_ms = dragon.now_ms
    dragon.feed(NORTH, 500)
    assert min(duties(dragon, again_ms + 4, again_ms + 500)) > 0.3


def test_a_puff_then_one_roar_then_silence(dragon):
    switch_on(dragon)
    target_of(dragon).probe.events.clear()
    dragon.feed(NORTH, 30_000)
    (found_ms,) = dragon.times_ms("magnet_found")
    puff_ms, roar_ms = dragon.times_ms("sound_on")
    puff_end_ms, roar_end_ms = dragon.times_ms("sound_off")
    assert puff_ms - found_ms <= 2
    assert puff_end_ms - puff_ms <= 100
    assert 600 <= roar_ms - found_ms <= 602
    assert roar_end_ms - found_ms <= 1500


def test_broken_fire_puffs_each_time_and_never_roars(dragon):
    switch_on(dragon)
    target_of(dragon).probe.events.clear()
    for _ in range(3):
        dragon.feed(NORTH, 550)
        dragon.feed(QUIET, 20)
    dragon.wait(2000)
    assert dragon.times_ms("sound_on") == pytest.approx(dragon.times_ms("magnet_found"), abs=2)
    assert len(dragon.times_ms("sound_on")) == 3


def test_a_roar_does_not_hold_up_sensing_and_ends_with_the_fire(dragon):
    switch_on(dragon)
    dragon.feed(NORTH, 700)
    assert dragon.sound
    dragon.feed(QUIET, 6)
    assert not dragon.sound
    reached_ms = dragon.now_ms
    dragon.feed(NORTH, 6)
    assert dragon.times_ms("magnet_found")[1] - reached_ms <= 4


def test_volume_sets_the_duty_and_zero_is_mute():
    def loudest(volume):
        dragon = switch_on(Dragon(settings={"volume": volume}), NORTH)
        return max((duty for _, duty, _ in target_of(dragon).probe.sound_changes), default=0)

    assert 0 == loudest(0) < loudest(1) < loudest(50) < loudest(100) <= 0.5


@pytest.mark.parametrize("over_ms", range(300, 500, 25))
def test_the_flame_fades_for_60_ms_after_the_magnet_has_gone(dragon, over_ms):
    switch_on(dragon, NORTH, settle_ms=over_ms + 200)
    dragon.feed(QUIET, 200)
    assert dragon.times_ms("flame_off")[0] - dragon.times_ms("magnet_lost")[0] == pytest.approx(
        60, abs=4
    )


def test_it_flickers_every_20_to_60_ms_and_sinks_between_8_and_12_s(dragon):
    switch_on(dragon, NORTH, settle_ms=16_200)
    gaps_ms = np.diff([t_ms for t_ms, _ in target_of(dragon).probe.flame_changes])
    assert np.quantile(gaps_ms, [0.05, 0.95]) == pytest.approx([22, 58], abs=4)
    peaks = [max(duties(dragon, from_ms, from_ms + 2000)) for from_ms in (6200, 10_200, 12_200)]
    assert peaks == pytest.approx([1, 0.43, 0.1], rel=0.2)


@pytest.mark.parametrize("over_ms", [4, 30, 60])
def test_a_quick_pass_gets_its_whole_puff_and_no_roar(dragon, over_ms):
    switch_on(dragon)
    target_of(dragon).probe.events.clear()
    dragon.feed(NORTH, over_ms)
    dragon.feed(QUIET, 1500)
    (on_ms,), (off_ms,) = dragon.times_ms("sound_on"), dragon.times_ms("sound_off")
    assert off_ms - on_ms == pytest.approx(72, abs=2)


def test_amber_flickers_against_red_sinks_below_it_and_goes_out_with_it():
    dragon = switch_on(Dragon(settings={"ember_pin": 17}), NORTH, settle_ms=16_000)
    dragon.feed(QUIET, 200)
    red, amber = ({t_ms: duty for t_ms, duty, _ in dragon.history(gpio)} for gpio in (16, 17))
    fresh, embers = (
        np.array([(red[t], amber[t]) for t in red if t in amber and first < t < last])
        for first, last in ((0, 8000), (13_000, 16_000))
    )
    assert np.corrcoef(fresh.T)[0, 1] < -0.9
    assert fresh[:, 1].mean() == pytest.approx(fresh[:, 0].mean(), rel=0.15)
    assert 0 < embers[:, 1].mean() < embers[:, 0].mean() / 2
    assert dragon.pin(17) == 0
    assert max(amber) <= max(red)


@pytest.mark.parametrize("voice", ["beeps", "clips"])
def test_an_amplifier_is_awake_before_each_sound_and_off_in_sleep(voice):
    dragon = switch_on(Dragon(settings={"amplifier_pin": 19, "idle_s": 2, "voice": voice}))
    assert not dragon.sound  # the greeting is over all the same
    dragon.wait(4000)
    assert (len(dragon.times_ms("sleep")), dragon.pin(19)) == (1, 0)
    dragon.feed(NORTH, 100)
    assert dragon.sound
    for on_ms in (change.t_ms for change in dragon.history(19) if change.duty):
        first_sound_ms = min(t_ms for t_ms in dragon.times_ms("sound_on") if t_ms >= on_ms)
        assert first_sound_ms - on_ms == pytest.approx(50, abs=4)
