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

pytestmark = [pytest.mark.chip, pytest.mark.slow]


def stored(dragon):
    values = store.decode(pico_of(dragon).files()[store.FILE.lstrip("/")])
    return dict(zip(KEYS, values, strict=True))


def teach(dragon):
    lessons = len(dragon.times_ms("learned"))
    dragon.wait(2000)
    dragon.slide(*LESSON[1:])
    dragon.wait(2000)
    assert len(dragon.times_ms("learned")) == lessons + 1


@pytest.mark.parametrize("variant", ["wide", "steel"])
@pytest.mark.soak_only
def test_he_is_copied_taught_and_plays(variant):
    with open_dragon("chip", runtime=runtime_path(), variant=variant) as dragon:
        pico = pico_of(dragon)
        pico.set_input(18, True)  # a piezo lets the pull-up charge it
        pico.copy_uf2(image(runtime_bytes(), VARIANTS[variant]))
        pico.power_off()
        expected = {
            "variant": VARIANTS[variant].number,
            "learn": int(variant == "steel"),
            "voice": 1,
        }
        assert stored(dragon).items() >= expected.items()
        dragon.switch_on()
        teach(dragon)
        assert dragon.times_ms("flame_on") == []
        rate, sound = dragon.audio()
        power, hz = abs(np.fft.rfft(sound)) ** 2, np.fft.rfftfreq(len(sound), 1 / rate)
        assert power[(hz > 3000) & (hz < 5000)].sum() > power[hz > 100].sum() / 2  # its own clips
        assert stored(dragon).items() >= (expected | {"learn": 0}).items()
        power_cycle(dragon)  # once more, in the finished figure
        dragon.press(3000)
        teach(dragon)

        rng, bot = Random(1), make_bot("memory", Random(1))
        game = Game(load_cave(), "light", 2, rng)
        while game.winner is None and len(game.turns) < 300:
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
        assert game.winner is not None
        assert dragon.times_ms("flame_on")
        assert dragon.times_ms("learn_failed") == []
