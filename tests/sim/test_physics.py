"""From magnets to counts."""

import csv
from pathlib import Path

import magpylib
import numpy as np
import pytest
from scipy.interpolate import make_interp_spline

from edgar_sim.harness.probe import Probe
from edgar_sim.harness.scene import Scene
from edgar_sim.model.target import ModelTarget
from edgar_sim.physics.build import Build
from edgar_sim.physics.field import MagnetField
from edgar_sim.physics.magnet import cuboid_field, disc_field
from edgar_sim.physics.sensor import HallSensor, adc_counts
from edgar_sim.physics.spline import spline_weights

TABLE = list(csv.reader((Path(__file__).parents[1] / "data/field-table.csv").open()))[1:]
MAGNETS = {"N42 15x2": (15, 2, 1300), "Y30 20x3": (20, 3, 380)}
TIMES_MS = np.arange(20_000.0)


@pytest.mark.parametrize("row", TABLE, ids=lambda row: f"{row[0]} at {row[1]}")
def test_the_field_matches_the_table(row):
    field = MagnetField([(0, 0)], Build(*MAGNETS[row[0]], gap_mm=float(row[1])))
    bz_mt = field.bz_mt(np.arange(31.0) * 0.6, np.arange(31.0) * 0.8)
    assert bz_mt == pytest.approx([float(cell) for cell in row[2:]], rel=0.01, abs=0.05)


@pytest.mark.parametrize("size_mm", [(20, 3), (15, 2), (1, 0.1), (3, 30), (200, 1)], ids=str)
def test_a_discs_closed_form_matches_magpylib(size_mm):
    radii_mm = np.concatenate([[0, size_mm[0] / 2], np.geomspace(0.01, 500, 60)])
    r_mm, above_mm = np.meshgrid(radii_mm, np.geomspace(0.25, 500, 30))
    disc = magpylib.magnet.Cylinder(polarization=(0, 0, 1), dimension=size_mm)
    expected = disc.getB(np.stack([r_mm, 0 * r_mm, above_mm + size_mm[1] / 2], axis=-1))
    upright, outward = disc_field(*size_mm, r_mm, above_mm)
    assert upright == pytest.approx(expected[..., 2], abs=1e-12)
    assert outward == pytest.approx(expected[..., 0], abs=1e-12)


def test_a_cuboids_closed_form_matches_magpylib_inside_and_outside():
    size_mm = np.array([0.8, 1.1, 2])
    places_mm = np.random.default_rng(0).normal(size=(200, 3)) * np.linspace(0, 8, 200)[:, None]
    for unit in np.eye(3):
        cell = magpylib.magnet.Cuboid(polarization=unit, dimension=size_mm)
        expected = cell.getB(places_mm) - cell.getJ(places_mm)
        assert cuboid_field(size_mm, places_mm) @ unit == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize(("degree", "count"), [(2, 3), (2, 5), (3, 4), (3, 39)])
def test_the_spline_matches_scipys(degree, count):
    known, wanted = np.geomspace(1, 500, count), np.linspace(0, 510, 200)
    expected = make_interp_spline(known, np.eye(count), degree)(wanted.clip(1, 500))
    assert spline_weights(known, wanted, degree) == pytest.approx(expected, abs=1e-9)


def test_several_magnets_and_a_lifted_figure_match_magpylib_itself():
    magnets_mm = [(0, 0), (48, 0), (-24, 72)]
    points = np.random.default_rng(0).uniform((-40, -30, 0), (70, 90, 4), (500, 3))
    points[::2, 2] *= 15
    discs = [
        magpylib.magnet.Cylinder(
            position=(x, y, -6.5), dimension=(20, 3), polarization=(0, 0, -380)
        )
        for x, y in magnets_mm
    ]
    field = MagnetField(magnets_mm, Build(polarity="south"))
    expected_mt = magpylib.getB(discs, points, sumup=True)[:, 2]
    assert field.bz_mt(*points.T) == pytest.approx(expected_mt, rel=0.01, abs=0.05)


@pytest.mark.parametrize("seed", range(5))
def test_mixed_polarity_has_both_poles(seed):
    field = MagnetField([(0, 0), (200, 0)], Build(polarity="mixed"), seed)
    assert field.at_mt((0, 0)) == pytest.approx(-field.at_mt((200, 0)))


@pytest.mark.parametrize(
    ("build", "bz_mt", "counts"),
    [
        (Build(), 0, 2048),
        (Build(), 10, 2048 + 372),
        (Build(zero_mt=-2), 0, 2048 - 74),
        (Build(sensitivity=1.05), -20, 2048 - 782),
        (Build(), 500, 3847),
        (Build(), -500, 248),
    ],
)
def test_zero_sensitivity_and_saturation(build, bz_mt, counts):
    assert HallSensor(build, 0).read(TIMES_MS, bz_mt).mean() == pytest.approx(counts, abs=5)


def test_noise_has_its_rms():
    assert HallSensor(Build(), 0).read(TIMES_MS, 0).std() == pytest.approx(0.15 * 37.2, rel=0.03)


def test_the_adc_has_every_code_and_four_wide_ones():
    widths = np.bincount(adc_counts(np.linspace(0, 3.3, 409_600))) / 100
    assert len(widths) == 4096
    assert widths.min() > 0.8
    assert np.flatnonzero(widths > 2).tolist() == [512, 1536, 2560, 3584]


def test_an_open_wire_never_passes_for_a_south_pole():
    for tenths_ms in range(20):
        scene = Scene(ModelTarget(Probe()), [], Build())
        scene.target.switch(True)
        scene.wait(500 + tenths_ms / 10)
        scene.set_fault("sensor-open")
        scene.wait(20)
        assert scene.target.probe.flame_duty == 0


def test_the_signal_does_not_depend_on_how_a_move_is_cut_into_pieces():
    def signal(pieces):
        scene = Scene(ModelTarget(Probe(record=True)), [(30, 0)], Build())
        for piece in range(1, pieces + 1):
            scene.push([(60 * piece / pieces, 0)], 7)
        return np.concatenate(scene.target.probe.signal)

    assert np.array_equal(signal(1), signal(37))
    assert len(signal(1)) == 8572
