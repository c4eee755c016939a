import pytest


@pytest.mark.edgar(magnets=["D5"])
def test_he_beats_his_wings_once_at_50_hz_on_battery(dragon):
    dragon.switch_on()
    dragon.wait(300)
    dragon.slide("D5", speed_mm_s=600)
    assert dragon.pin_hz(14) == pytest.approx(50, abs=0.1)
    dragon.wait(600)
    spread, folded, limp = dragon.history(14)
    pulses_ms = [1000 * each.duty / each.hz for each in (spread, folded)]
    assert pulses_ms == pytest.approx([2, 1], abs=0.01)
    assert (limp.t_ms - spread.t_ms, limp.duty) == (pytest.approx(600, abs=5), 0)
