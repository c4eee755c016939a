"""Given the same readings, today's firmware plays as the latest release's does."""

from random import Random

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view

from edgar_hardware.variants import VARIANTS
from edgar_sim import Dragon
from edgar_sim.cave.file import load_cave
from edgar_sim.physics.build import Build
from tests.released.frozen import released_firmware
from tests.support.dragons import switch_on
from tests.support.tiers import count
from tests.support.workbench import signal_of

CAVE = load_cave()


def recorded_play(variant, seed):
    """Slides at any speed and aim, landings, and rests that are long enough for a roar."""
    rng = Random(seed)

    def moves(scene):
        field = "start"
        scene.wait(600)
        for _ in range(30):
            walk = rng.choice(CAVE.walks("light", field, 3))
            field = walk[-1]
            offset_mm = rng.uniform(-5, 5), rng.uniform(-5, 5)
            way_mm = [tuple(np.add(CAVE.fields[name].at_mm, offset_mm)) for name in walk[1:]]
            if rng.random() < 0.2:
                scene.carry(way_mm[-1])
            else:
                scene.push(way_mm, rng.uniform(50, 1000))
            scene.wait(rng.uniform(0, 1500))

    magnets_mm = CAVE.magnets_mm(rng.choice(CAVE.arrangements()))
    return signal_of(moves, Build.of(variant), CAVE.fields["start"].at_mm, magnets_mm, seed)


def is_on_each_ms(dragon, output):
    """Not its events: if a fire ends just as the next begins, a gap of 2 ms may come or not."""
    ons, offs = (dragon.times_ms(f"{output}_{edge}") for edge in ("on", "off"))
    times_ms = np.arange(dragon.now_ms)
    return np.searchsorted(ons, times_ms) > np.searchsorted(offs, times_ms)


def ready_ms(firmware):
    return round(switch_on(Dragon(firmware=firmware)).times_ms("ready")[0])


@pytest.mark.parametrize("name", VARIANTS)
def test_the_same_magnets_and_flame_and_sound_within_10_ms(name, tmp_path):
    release = released_firmware(tmp_path)
    for seed in range(count(1, 25)):
        signal = recorded_play(VARIANTS[name], seed)
        old = Dragon(variant=name, firmware=release)
        new = Dragon(variant=name)
        for dragon, later_ms in ((old, ready_ms(None) - ready_ms(release)), (new, 0)):
            dragon.wait(later_ms)  # so that both read at the same moments
            dragon.switch_on()
            dragon.feed(signal[later_ms:])
            dragon.wait(2000)
        assert len(new.times_ms("magnet_found")) > 5
        for event in ("magnet_found", "magnet_lost"):
            assert new.times_ms(event) == old.times_ms(event)
        for output in ("flame", "sound"):
            differs = is_on_each_ms(new, output) != is_on_each_ms(old, output)
            assert not sliding_window_view(differs[500:], 11).all(axis=1).any(), (seed, output)
