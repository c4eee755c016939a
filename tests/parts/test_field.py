"""What a part reads in three axes."""

import magpylib
import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from edgar_hardware.figure import RIM_RADIUS_MM
from edgar_sim import Dragon
from edgar_sim.parts import UARTPart
from edgar_sim.physics.field import SENSOR_HEIGHT_MM, lean_direction
from tests.support.forks import program


class Gaussmeter(UARTPart):
    def __init__(self):
        self.readings = []

    def receive(self, data):
        self.readings.append((self.now_ms, self.field_mt))


def field_over_d5(offset_mm, **keys):
    dragon = Dragon(magnets=["D5"], parts=[meter := Gaussmeter()], **keys)
    dragon.switch_on()
    dragon.place("D5", offset_mm=offset_mm)
    return np.array(meter.field_mt)


@pytest.mark.parametrize("tilt_deg", [0, 8])
@pytest.mark.parametrize("offset_mm", [(0, 0), (7, -3), (-4, 8)])
def test_the_field_is_magpylibs_in_the_frame_of_the_leaning_figure(offset_mm, tilt_deg):
    towards = np.array([np.cos(lean_direction(0)), np.sin(lean_direction(0)), 0])
    lean = Rotation.from_rotvec(np.cross((0, 0, 1), towards) * np.radians(tilt_deg))
    pivot_mm = np.array([*offset_mm, 5 - SENSOR_HEIGHT_MM]) + RIM_RADIUS_MM * towards
    sensor_mm = pivot_mm + lean.apply((0, 0, SENSOR_HEIGHT_MM) - RIM_RADIUS_MM * towards)
    disc = magpylib.magnet.Cylinder((0, 0, -1.5), dimension=(20, 3), polarization=(0, 0, 380))
    expected_mt = lean.inv().apply(disc.getB(sensor_mm))
    assert field_over_d5(offset_mm, tilt_deg=tilt_deg) == pytest.approx(expected_mt, 0.01, 0.05)


def test_over_steel_the_disc_pulls_the_figures_own_field_towards_itself():
    away = Dragon(variant="steel", magnets=[], parts=[meter := Gaussmeter()])
    away.wait(1)
    rest_mt = meter.field_mt[2]
    x_mt, y_mt, z_mt = field_over_d5((6, 0), variant="steel")
    # The steel's field spreads outwards above it, whichever pole the figure has.
    assert abs(rest_mt) > 20
    assert x_mt / (z_mt - rest_mt) > 0.1
    assert y_mt == pytest.approx(0, abs=0.01)


def test_the_field_follows_the_hand_through_a_slide(tmp_path):
    code = """
        import machine, time
        while True:
            machine.UART(0).write("?")
            time.sleep_ms(1)
    """
    dragon = Dragon(firmware=program(tmp_path, code), magnets=["D5"], parts=[meter := Gaussmeter()])
    stock = Dragon(magnets=["D5"], noise_mt=0)
    for each in (dragon, stock):
        each.switch_on()
        each.wait(700)
        each.slide("D5", "E6", speed_mm_s=100)
    over_8_mt = [t_ms for t_ms, (_, _, z_mt) in meter.readings if z_mt > 8]
    assert stock.times_ms("magnet_found") == [pytest.approx(over_8_mt[0] + 3, abs=3)]
