"""The pack's UF2 on the emulated chip, handled as START-HERE.pdf says."""

from random import Random

import numpy as np
import pytest

from edgar_firmware.config import store
from edgar_firmware.config.schema import KEYS
from edgar_hardware.variants import VARIANTS
from edgar_host import open_dragon
from edgar_sim.cave.file import load_cave
from edgar_workshop.game.bots import make_bot
from edgar_workshop.game.rules import DRAGON, Game
from edgar_workshop.game.sightings import Sighting
from edgar_workshop.pack.contents import image
from edgar_workshop.pack.pictures import LESSON
from tests.support.dragons import power_cycle
from tests.support.on_chip import pico_of
from tests.support.runtime import runtime_bytes, runtime_path
from tests.support.tiers import SOAK, count, sample

pytestmark = [pytest.mark.chip, pytest.mark.slow]

GREEN_GPIO = 25


def stored(dragon):
    values = store.decode(pico_of(dragon).files()[store.FILE.lstrip("/")])
    return dict(zip(KEYS, values, strict=True))


def teach(dragon):
    """With a pause to read on, after each step of the guide."""
    dragon.press(3000)
    lessons, fires = len(dragon.times_ms("learned")), len(dragon.times_ms("flame_on"))
    assert dragon.pin(GREEN_GPIO) == 1
    dragon.wait(count(1300, 2000))
    dragon.slide(*LESSON[1:-1])
    dragon.wait(count(100, 6000))
    dragon.slide(LESSON[-1])
    dragon.wait(count(1300, 2000))
    assert len(dragon.times_ms("flame_on")) > fires
    assert len(dragon.times_ms("learned")) == lessons + 1
    assert dragon.pin(GREEN_GPIO) == 0


def try_at_the_desk(dragon, variant):
    """A magnet in the hand, as near as on the board; for steel, a piece of steel."""
    rest = variant.settings["zero_counts"]
    dragon.feed(rest, 2000 if variant.needs_calibration else 500)
    assert (dragon.fire, dragon.pin(GREEN_GPIO)) == (False, variant.needs_calibration)
    for pole in (1,) if variant.senses_steel else (1, -1):
        dragon.feed(rest + round(pole * variant.peak_mt * variant.sensor.counts_per_mt), 100)
        assert dragon.fire
        dragon.feed(rest, 400)
        assert not dragon.fire
    dragon.feed(None)


@pytest.mark.parametrize("variant", sample(["wide", "steel"], "wide"))
def test_he_is_copied_burns_at_the_desk_is_taught_and_plays(variant):
    with open_dragon("chip", runtime=runtime_path(), variant=variant) as dragon:
        pico, variant = pico_of(dragon), VARIANTS[variant]
        pico.set_input(18, True)  # a piezo lets the pull-up charge it
        pico.copy_uf2(image(runtime_bytes(), variant))
        pico.power_off()
        expected = {"variant": variant.number, "learn": variant.needs_calibration, "voice": 1}
        assert stored(dragon).items() >= expected.items()
        dragon.switch_on()
        try_at_the_desk(dragon, variant)
        rate, sound = dragon.audio()
        power, hz = abs(np.fft.rfft(sound)) ** 2, np.fft.rfftfreq(len(sound), 1 / rate)
        assert power[(hz > 3000) & (hz < 5000)].sum() > power[hz > 100].sum() / 2  # its own clips
        teach(dragon)
        assert stored(dragon).items() >= (expected | {"learn": 0}).items()
        power_cycle(dragon)

        rng, bot = Random(1), make_bot("memory", Random(1))
        game = Game(load_cave(), "light", 2, rng)
        turns = count(2, 300)
        while game.winner is None and len(game.turns) < turns:
            roll, move = game.roll_die(), bot.choose(game.view())
            aim_mm = rng.uniform(-4, 4), rng.uniform(-4, 4)
            if roll == DRAGON:
                dragon.place(move[-1], offset_mm=aim_mm)
            else:
                dragon.slide(*move[1:], speed_mm_s=rng.uniform(300, 700), offset_mm=aim_mm)
            dragon.wait(rng.choice([300, 1000]))
            assert dragon.fire == dragon.burns(move[-1]), move
            game.move(move, dragon.fire)
            bot.see([Sighting(frozenset(move[-1:]), dragon.fire)])
        print(f"{len(game.turns)} turns in {dragon.now_ms / 1000:.0f} s")
        assert game.winner is not None or not SOAK
        assert dragon.times_ms("learn_failed") == []
