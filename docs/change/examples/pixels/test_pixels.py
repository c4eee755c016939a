import pytest


@pytest.mark.edgar(magnets=["D5"])
def test_the_flame_is_yellow_at_its_root_and_goes_out(dragon):
    dragon.switch_on()
    dragon.wait(300)
    dragon.slide("D5", speed_mm_s=600)
    root, _, tip = dragon.pixels(16)
    assert dragon.fire
    assert root[0] == tip[0] > root[1] > tip[1]
    dragon.slide("E6", speed_mm_s=600)
    dragon.wait(200)
    assert dragon.pixels(16) == [(0, 0, 0)] * 3
