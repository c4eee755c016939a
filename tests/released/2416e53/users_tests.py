"""A user's tests, as written against this release."""

import pytest

from edgar_host import open_dragon
from edgar_sim import InputError

pytestmark = pytest.mark.edgar(magnets=["D5"], settings={"volume": 40})


def test_fire(dragon, edgar_target):
    assert edgar_target == "model"
    dragon.switch_on()
    dragon.wait(500)
    dragon.slide("D5", speed_mm_s=1000, offset_mm=(1, 0))
    dragon.wait(10)
    assert (dragon.fire, dragon.sound, dragon.console) == (True, True, "")
    assert dragon.pin(16) == dragon.flame_duty > 0.3
    assert 1000 < dragon.sound_hz < 4000
    assert (dragon.uart(), dragon.pixels(2)) == (b"", [])
    t_ms, event = first = dragon.events[0]
    assert first == (first.t_ms, first.event) == (200.0, "ready")
    assert first._asdict() == {"t_ms": t_ms, "event": event}
    assert type(t_ms) is type(dragon.now_ms) is float
    assert dragon.times_ms("magnet_found") == [pytest.approx(568, abs=4)]
    with pytest.raises(InputError):
        dragon.times_ms("magnet_fund")


@pytest.mark.edgar(magnets=[], variant="wide", seed=3)
def test_the_nearest_mark_wins(dragon):
    dragon.switch_on()
    dragon.place("D5")
    assert not dragon.fire


def test_open_dragon():
    with open_dragon("model", runtime=None, flash_cache=False, board="rp2040-zero") as dragon:
        dragon.switch_on()
        dragon.set_pin(5, True)
        dragon.battery(2.5)
        dragon.place("D5")
        assert dragon.pin(14) > 0
        dragon.fault("sensor-open")
        dragon.wait(500)
        assert len(dragon.times_ms("sensor_fault")) == 1
        dragon.switch_off()


def test_that_fails(dragon):
    dragon.switch_on()
    dragon.wait(300)
    assert dragon.fire
