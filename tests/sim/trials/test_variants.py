"""Each variant holds its envelope. `make soak` runs the full counts."""

from dataclasses import replace
from random import Random

import numpy as np
import pytest

from edgar_hardware.calibration import why_unusable
from edgar_hardware.errors import InputError
from edgar_hardware.settings import DEFAULT_SETTINGS
from edgar_hardware.supply import REFERENCE_GAIN
from edgar_hardware.variants import REFERENCE, VARIANTS
from edgar_sim import Dragon
from edgar_sim.cave.file import load_cave
from edgar_sim.physics import envelope
from edgar_sim.physics.build import Build
from edgar_sim.physics.sensor import HallSensor
from edgar_sim.trials.judge import Errors
from edgar_sim.trials.margin.design import Design
from edgar_sim.trials.margin.reasons import reasons
from edgar_sim.trials.margin.survey import (
    Batch,
    Tally,
    batches,
    draw_dragon,
    first_failure,
    run_batch,
    survey,
)
from tests.support.tiers import count

CAVE = load_cave()
DESIGNS = {
    name: Design.of(CAVE, variant).with_build(tilt_deg=variant.tilt_deg)
    for name, variant in VARIANTS.items()
}
STEEL_SIZES_MM = [(15, 0.5), (15, 1), (20, 0.5), (20, 1)]


def assert_holds(design, passes):
    tally = survey(design, passes, seed=0)
    assert (tally.passes, tally.errors) == (passes, Errors())
    assert first_failure(design, 320, seed=0, harsh=True) is None


@pytest.mark.slow
def test_wide_holds_10_mm_and_1_degree_once_calibrated():
    design = replace(DESIGNS["wide"], calibrate_each=True)
    assert (design.offset_mm, design.build.tilt_deg) == (10, 1)
    assert_holds(design, count(500, 1_000_000))


@pytest.mark.slow
def test_wide_plays_before_he_is_calibrated():
    """Errors are then rare but not impossible, so no large count (docs/build/variants.md)."""
    assert_holds(DESIGNS["wide"], 500)


@pytest.mark.slow
def test_the_reference_magnets_do_not_hold_what_wide_does():
    design = replace(DESIGNS["reference"], offset_mm=10).with_build(tilt_deg=1)
    assert first_failure(design, 320, seed=0, harsh=True)


@pytest.mark.slow
def test_ss49e_holds_the_reference_envelope_once_calibrated():
    assert_holds(DESIGNS["ss49e"], count(500, 100_000))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("diameter_mm", "height_mm"), count(STEEL_SIZES_MM[::3], STEEL_SIZES_MM), ids=str
)
def test_steel_holds_its_discs_and_gaps_once_calibrated(diameter_mm, height_mm):
    design = DESIGNS["steel"].with_build(diameter_mm=diameter_mm, height_mm=height_mm)
    assert_holds(design, count(300, 25_000))


@pytest.mark.slow
def test_steel_that_calibration_only_just_accepts_plays_without_error():
    design = DESIGNS["steel"].with_build(gap_mm=4.6)
    numbers = range(count(24, 500))
    tallies = [
        run_batch(Batch(design, 0, number, harsh=True, exact_gap=True)) for number in numbers
    ]
    accepted = [tally for tally in tallies if not tally.refused]
    assert 0 < len(accepted) < len(tallies)
    assert sum(accepted, Tally()).errors == Errors()


@pytest.mark.slow
@pytest.mark.parametrize(("name", "number"), [("ss49e", 1356), ("steel", 907), ("ss49e", 4947)])
def test_noise_does_not_make_calibration_refuse_a_good_trip(name, number):
    """A magnet's edge in a block that still looks steady, twice; and a hidden reversed field."""
    assert run_batch(Batch(DESIGNS[name], 0, number)) == Tally(passes=20)


@pytest.mark.slow
def test_steel_needs_its_low_ripple():
    design = DESIGNS["steel"].with_settings({"low_ripple": 0})
    errors = first_failure(design, 320, seed=0, harsh=True).errors
    assert reasons(design, errors)[0].startswith("Calibration refuses")


def dragons(name):
    rng = Random(0)
    return [draw_dragon(batch, rng) for batch in batches(DESIGNS[name], 1280, 0, harsh=True)]


def span(values):
    values = list(values)
    return min(values), max(values)


@pytest.mark.slow
def test_the_modelled_ss49es_fill_the_spread():
    builds = [build for build, _ in dragons("ss49e")]
    lowest, highest = span(build.sensitivity * build.sensor.mv_per_mt for build in builds)
    assert lowest <= 6.6 < 11.6 <= highest
    assert span(build.zero_mt for build in builds) == (-19, 19)


@pytest.mark.slow
def test_the_modelled_steel_dragons_play_10_kelvin_from_their_calibration():
    drawn = dragons("steel")
    assert span(build.gap_mm for build, _ in drawn) == (2, 4)
    for build, stored in drawn:
        rest_counts = HallSensor(build, 0).read(np.zeros(2000), 0).mean()
        drift_mt = abs(rest_counts - stored["zero_counts"]) / build.sensor.counts_per_mt
        assert drift_mt == pytest.approx(0.075 * 10, abs=0.15)


def test_wide_dragons_lean_anywhere_up_to_the_limit():
    rng = Random(0)
    builds = [draw_dragon(batch, rng)[0] for batch in batches(DESIGNS["wide"], 1000, 0)]
    assert span(build.tilt_deg for build in builds) == (0, 1)
    assert {build.tilt_deg for build in builds if build.gap_mm == 6} == {1}


def test_the_envelope_has_the_picos_ripple_and_low_reference_and_a_scenario_has_not():
    def at_rest(build):
        counts = HallSensor(build, 0).read(np.zeros(20_000), 0)
        return counts.mean(), counts.std() / build.sensor.counts_per_mt

    zero_counts, noise_mt = at_rest(envelope.vary_build(Build(), 0, 0, 0, 0, "north"))
    assert zero_counts == pytest.approx(2048, abs=3), "the divider cancels the low reference"
    assert at_rest(Build(adc_gain=REFERENCE_GAIN))[0] == pytest.approx(2048 + 19, abs=1)
    assert noise_mt == pytest.approx(0.24, abs=0.01)
    assert at_rest(Build()) == pytest.approx((2048, 0.15), rel=0.02)


def test_the_reference_is_the_default_and_stored_numbers_never_change():
    assert REFERENCE.settings.items() <= DEFAULT_SETTINGS.items()
    numbers = {name: variant.number for name, variant in VARIANTS.items()}
    assert len(set(numbers.values())) == len(numbers)
    assert numbers.items() >= {"reference": 0, "wide": 1, "ss49e": 2, "steel": 3}.items()


def burns(offset_mm=(0, 0), field="D5", **keys):
    dragon = Dragon(magnets=["D5"], **keys)
    dragon.switch_on()
    dragon.wait(500)
    dragon.place(field, offset_mm=offset_mm)
    dragon.wait(300)
    assert len(dragon.times_ms("magnet_found")) == dragon.fire
    return dragon.fire


@pytest.mark.slow
@pytest.mark.parametrize("name", VARIANTS)
def test_one_word_in_a_scenario_gives_a_dragon_that_plays(name):
    variant = VARIANTS[name]
    assert why_unusable(variant.settings) is None
    assert burns((variant.offset_mm, 0), variant=name.upper(), tilt_deg=variant.tilt_deg)
    assert not burns(field="C5", variant=name)


@pytest.mark.slow
def test_other_keys_override_the_variant():
    assert burns((12, 0), variant="wide")
    assert burns((12, 0), settings={"variant": "wide"})
    assert not burns((12, 0), variant="wide", magnet={"diameter_mm": 20})
    assert not burns(variant="wide", settings={"on_counts": 1500})
    assert not burns(variant="steel", gap_mm=6.5)
    assert burns(variant="steel", gap_mm=6.5, steel={"diameter_mm": 20, "height_mm": 1})
    assert not burns(tilt_deg=30)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"variant": "stel"}, "variant: unknown variant 'stel'; did you mean 'steel'"),
        ({"board": "zero"}, "board: unknown board 'zero'"),
        ({"variant": 1}, "variant"),
        ({"steel": {}}, 'steel: .*add variant = "steel"'),
        ({"variant": "steel", "magnet": {"height_mm": 2}}, "magnet: .*hold steel"),
        ({"variant": "steel", "steel": {"height_mm": 5}}, "steel: height_mm: 5 is out of range"),
        ({"variant": "steel", "steel": {"remanence_mt": 5}}, "remanence_mt"),
        ({"variant": "wide", "settings": {"variant": "steel"}}, "keep one"),
        ({"settings": {"variant": 9}}, "settings: unknown variant"),
        ({"variant": "steel", "settings": {"led_pin": 23}}, "low_ripple drives GP23"),
        ({"tilt_deg": -1}, "tilt_deg: -1 is out of range"),
        ({"tilt_deg": float("nan")}, "tilt_deg"),
    ],
)
def test_a_wrong_key_is_named(keys, message):
    with pytest.raises(InputError, match=message):
        Dragon(**keys)
