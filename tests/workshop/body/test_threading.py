"""What hangs on a wire reaches its place as it is then bent, joined and sleeved."""

import numpy as np
import pytest
from PIL import Image, ImageDraw
from scipy import ndimage, signal

from edgar_workshop.body import places, wires
from edgar_workshop.body.solids import SKY, box, cable, post
from tests.support import solids as check
from tests.support.bodies import every_build, figure, spoiled

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("body")]

PIXEL_MM = 0.2
TURNS_DEG = range(-20, 111, 5)  # from pointing forwards, to pointing up
X_MM, Z_MM = (-10, 80), (5, 85)
REACH_MM = 12  # of an LED, from its middle


def shadow(solid, x_mm, z_mm):
    """Seen from the side, as pixels."""
    size = [round((high - low) / PIXEL_MM) for low, high in (x_mm, z_mm)]
    picture = Image.new("1", size)
    rings = solid.rotate((-90, 0, 0)).project().to_polygons()
    for ring in sorted(rings, key=area, reverse=True):  # holes come last
        corners = (ring - (x_mm[0], z_mm[0])) / PIXEL_MM - 0.5
        ImageDraw.Draw(picture).polygon([*map(tuple, corners)], fill=int(area(ring) > 0))
    return np.asarray(picture, np.float32)


def area(ring):
    x, y = ring.T
    return x @ np.roll(y, -1) - y @ np.roll(x, -1)


def can_be_threaded(led, part, start, goal):
    """Searches all places and turns in the figure's middle plane. A pose is x, z and a turn."""
    level = led.transform(np.linalg.inv(places.MOUTH)[:3])
    low, high = np.reshape(level.bounding_box(), (2, 3))
    level, half_mm = level.translate(-(low + high) / 2), (high - low)[1] / 2
    walls = shadow(part ^ box((-SKY, SKY), (-half_mm, half_mm), (0, SKY)), X_MM, Z_MM)
    reach = (-REACH_MM, REACH_MM)
    shapes = (shadow(level.rotate((0, -deg, 0)), reach, reach) for deg in TURNS_DEG)
    free = [signal.correlate(walls, shape, "same", "fft") < 0.5 for shape in shapes]
    regions, _ = ndimage.label(free)

    def region(x, z, deg):
        row, column = (round(mm / PIXEL_MM) for mm in (z - Z_MM[0], x - X_MM[0]))
        return regions[TURNS_DEG.index(deg), row, column]

    return region(*start) == region(*goal) != 0


def shut_around(part, name):
    """With walls that leave no way round the outside."""
    z = part.bounding_box()[2 if name == "head" else 5] + (0 if name == "head" else -1)
    return part + (box((-SKY, SKY), (-9, 9), (z, z + 1)) - post(places.NECK_XY, 6.2, (0, SKY)))


def led_passes(whole, led, name):
    if name == "back":  # up to the top of its neck
        part = whole.solids[name].trim_by_plane((0, 0, -1), -places.HEAD_Z - 3)
        start, goal = (20, 14, 90), (23, 62, 90)
    else:
        part, start, goal = whole.solids[name], (23, 30, 90), (68, 60, 20)
    return can_be_threaded(whole.solids[led], shut_around(part, name), start, goal)


@every_build
@pytest.mark.parametrize("name", ["back", "head"])
def test_each_led_passes_through_neck_and_mouth_with_its_sleeves_on(build, name):
    whole = figure(build, extras=True)
    assert led_passes(whole, "LED", name)
    assert led_passes(whole, "amber LED", name)


def test_no_led_is_joined_to_the_other_since_both_together_would_not_pass():
    whole = figure(extras=True)
    assert not any({"D2", "D3"} <= {pin.ref for pin in j.pins} for j in whole.soldering.joints)
    whole = spoiled("head", lambda head: head)
    whole.solids["both"] = whole.solids["LED"] + figure(extras=True).solids["amber LED"]
    assert not led_passes(whole, "both", "back")


def test_a_throat_with_a_lump_in_it_is_found():
    lumpy = spoiled("head", lambda head: head + post((34, 0), 2, (2, 7)))
    assert not led_passes(lumpy, "LED", "head")


@every_build
def test_the_sensor_passes_the_bellys_hole_with_c2_and_sleeves_on(build):
    whole = figure(build)
    sensor = whole.solids["sensor"].rotate((-90 if whole.design.variant.bias else 0, 0, 0))
    low, high = np.reshape(sensor.bounding_box(), (2, 3))
    below = sensor.translate((*-(low + high)[:2] / 2, places.BELLY_Z - high[2]))
    assert check.in_the_way(below, (0, 0, 1), {"belly": whole.solids["belly"]}, range(36)) == []


@every_build
def test_the_sensors_wires_slip_sideways_into_the_gem(build):
    """The gem then comes down over the sensor, as `test_fit` has it."""
    whole = figure(build)
    way = wires.ways(whole.design, whole.soldering)["AGND"]
    inside = way[: way.index((0, -1, 15.8)) + 2]
    wire, gem = cable(wires.RADIUS_MM, *inside), whole.solids["gem"]
    steps_mm = np.arange(0, 22, 0.5)
    assert check.in_the_way(wire, (0, -1, 0), {"gem": gem}, steps_mm) == []
    assert check.in_the_way(wire, (0, 1, 0), {"gem": gem}, steps_mm) == ["gem"]
