"""The edges of `Dragon.feed` and `Dragon.serial`. tests/hil has them on every target."""

import pytest

from edgar_hardware.errors import DeviceError
from edgar_sim import InputError


@pytest.mark.parametrize("counts", [-1, 4096, 1.5, True, "2048", [], [[1]], [1, [2]], [1, None]])
def test_what_no_adc_reads_is_refused(dragon, counts):
    with pytest.raises(InputError, match="0 to 4095"):
        dragon.feed(counts)
    assert dragon.now_ms == 0


def test_a_refused_time_changes_nothing(dragon):
    dragon.switch_on()
    with pytest.raises(InputError, match="wait_ms"):
        dragon.feed(3300, -1)
    dragon.wait(500)
    assert not dragon.fire


@pytest.mark.edgar(magnets=["D5"])
def test_fed_counts_hide_the_sensor_until_it_is_given_back(dragon):
    dragon.switch_on()
    dragon.feed(2048)
    dragon.place("D5")
    assert not dragon.fire
    dragon.feed(None, 10)
    assert dragon.fire


def test_waiting_for_an_answer_takes_his_time_and_ends(dragon):
    dragon.serial.write(b"/id\r")  # he is off
    with pytest.raises(DeviceError, match="did not come within 100 ms"):
        dragon.serial.read_until(timeout_ms=100)
    assert dragon.now_ms == 100
