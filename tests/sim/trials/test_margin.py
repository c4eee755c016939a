"""Passes over the envelope: what they cover, what they find, and what is made of it."""

import math
from dataclasses import replace
from itertools import pairwise
from random import Random

import numpy as np
import pytest

from edgar_hardware.settings import check_settings
from edgar_hardware.variants import VARIANTS
from edgar_sim.cave.file import load_cave
from edgar_sim.cave.playability import distance_to_path_mm
from edgar_sim.physics.build import Build
from edgar_sim.physics.sensor import HallSensor
from edgar_sim.trials.judge import Errors
from edgar_sim.trials.margin import advice
from edgar_sim.trials.margin.design import Design
from edgar_sim.trials.margin.reasons import reasons, saturation_warning
from edgar_sim.trials.margin.report import assess
from edgar_sim.trials.margin.survey import batches, draw_dragon, survey
from edgar_sim.trials.passes import Passes
from tests.support.tiers import SOAK, count

pytestmark = pytest.mark.slow

CAVE = load_cave()
REFERENCE = Design(CAVE)


def design(settings=None, offset_mm=8, **build):
    return Design(CAVE, Build(**build), check_settings(settings or {}), offset_mm)


@pytest.fixture
def short_proofs(monkeypatch):
    if not SOAK:
        monkeypatch.setattr("edgar_sim.trials.margin.survey._BATCH_PASSES", 10)
        monkeypatch.setattr(advice, "HARSH_PASSES", 160)  # still every corner
        monkeypatch.setattr(advice, "_CONFIRMING_PASSES", 60)


def test_the_reference_build_makes_no_error():
    passes = count(1010, 100_000)
    tally = survey(REFERENCE, passes, seed=0)
    assert (tally.passes, tally.errors) == (passes, Errors())


def test_builds_fill_the_envelope_to_its_edges():
    rng = Random(0)
    builds = [draw_dragon(batch, rng)[0] for batch in batches(design(gap_mm=7), 1000, 0)]
    for key, edges in {
        "gap_mm": (6, 8),
        "remanence_mt": (342, 418),
        "sensitivity": (0.95, 1.05),
        "zero_mt": (-2, 2),
    }.items():
        values = {getattr(build, key) for build in builds}
        assert (min(values), max(values)) == pytest.approx(edges)
        assert len(values) > 20
    assert {build.polarity for build in builds} == {"north", "south", "mixed"}


def test_passes_fill_the_envelope_to_its_edges():
    passes = Passes(CAVE, CAVE.arrangements()[0], 8, harsh=False, rng=Random(0))
    straight, slides, flights = (
        [draw() for _ in range(300)] for draw in (passes.straight, passes.slide, passes.flight)
    )
    for drawn, fastest_mm_s in ((straight, 2000), (slides, 1000)):
        speeds = [each.motion.speed_mm_s for each in drawn]
        assert (min(speeds), max(speeds)) == (50, fastest_mm_s)
    for drawn in (straight, slides, flights):
        assert max(each.offset_mm for each in drawn) == pytest.approx(8)
    for drawn in (slides, flights):
        assert {each.expected.fire for each in drawn} == {True, False}
    assert {len(each.expected.reached_mm) for each in straight} >= {1, 2}


def test_a_pass_expects_just_the_magnets_that_it_comes_near():
    for arrangement in CAVE.arrangements():
        passes = Passes(CAVE, arrangement, 8, harsh=True, rng=Random(0))
        for drawn in [draw() for draw in (passes.straight, passes.slide) * 10]:
            legs = list(pairwise([drawn.origin_mm, *drawn.motion.points_mm]))
            for magnet in CAVE.magnets_mm(arrangement):
                nearest_mm = min(distance_to_path_mm(magnet, *leg) for leg in legs)
                if magnet in (*drawn.expected.reached_mm, drawn.expected.left_mm):
                    assert nearest_mm <= 8 or math.isclose(nearest_mm, 8)
                else:
                    assert nearest_mm >= 22


@pytest.mark.parametrize(
    ("failing", "kind", "reason"),
    [
        (design(gap_mm=20), "missed", "Too weak"),
        (design(diameter_mm=10, height_mm=2, remanence_mt=1300), "missed", "Too narrow"),
        (design(offset_mm=12), "wrong_landings", "Too narrow"),
        (design(remanence_mt=1300), "extra", "Reversed field"),
        (design({"on_counts": 70, "off_counts": 5}), "extra", "Threshold too low"),
        (design({"off_counts": 297}, gap_mm=9), "extra", "Thresholds too close"),
        (design({"on_counts": 600, "off_counts": 1}, gap_mm=9), "missed", "Never released"),
        (design({"zero_counts": 3800}), "missed", "Out of the sensor's range"),
        (design(diameter_mm=46, height_mm=20, gap_mm=15), "missed", "Too wide"),
    ],
)
def test_a_failing_design_is_given_its_reason(failing, kind, reason):
    errors = survey(failing, 100, seed=0).errors
    assert getattr(errors, kind) > 0
    assert any(text.startswith(reason) for text in reasons(failing, errors))


def test_the_reference_field_gives_no_reason_for_any_error():
    (only,) = reasons(REFERENCE, Errors(1, 1, 1))
    assert only.startswith("On the edge")


def test_poor_aim_is_not_blamed_on_magnets_that_are_too_wide():
    found = reasons(design(offset_mm=20), Errors(1, 1, 1))
    assert [text.split(":")[0] for text in found] == ["Too narrow", "Too far off centre"]


def test_a_calibrated_zero_is_the_builds_own():
    calibrated = design({"zero_counts": 2048 + 372})
    build = draw_dragon(batches(calibrated, 1, 0)[0], Random(0))[0]  # its zero is 2 mT low
    rest_counts = HallSensor(build, 0).read(np.zeros(1000), 0).mean()
    assert rest_counts == pytest.approx(2048 + 372 - 74, abs=4)
    assert not survey(calibrated, 100, seed=0).errors


def test_a_short_idle_time_is_not_taken_for_a_miss():
    assert not survey(design({"idle_s": 2, "usb_pin": None}), 100, seed=0).errors


@pytest.mark.usefixtures("short_proofs")
def test_the_leeway_is_where_errors_begin():
    report = assess(REFERENCE, 20, seed=0)
    assert 8 <= report.largest_offset_mm < 10
    assert (report.reasons, report.advice) == ([], [])
    assert survey(replace(REFERENCE, offset_mm=report.largest_offset_mm + 1.5), 400, seed=1).errors


@pytest.mark.usefixtures("short_proofs")
@pytest.mark.parametrize(
    ("failing", "remedies"),
    [
        (design(remanence_mt=1300), ["Make the gap", "Set the threshold", "Use 20×3 mm"]),
        (design(diameter_mm=10, height_mm=2, remanence_mt=1300), ["Use 20×3 mm", "Help children"]),
        (design({"on_counts": 3000}, diameter_mm=5, gap_mm=30), ["Use 20×3 mm"]),
    ],
)
def test_advice_helps_on_passes_that_it_was_not_tried_on(failing, remedies):
    report = assess(failing, 60, seed=0)
    assert report.tally.errors
    assert [
        text.text[: len(start)] for text, start in zip(report.advice, remedies, strict=True)
    ] == remedies
    for change in report.advice:
        assert not survey(change.design, 100, seed=1).errors


@pytest.mark.usefixtures("short_proofs")
@pytest.mark.parametrize(
    ("gap_mm", "text"),
    [
        (5, "Run: edgar settings zero_counts=2048"),
        (30, "Make the gap 5 mm, and run: edgar settings zero_counts=2048"),
    ],
)
def test_advice_names_only_what_has_to_change(gap_mm, text):
    failing = design({"zero_counts": 0}, gap_mm=gap_mm)
    assert [change.text for change in advice.advise(failing, None, seed=0)] == [text]


@pytest.mark.usefixtures("short_proofs")
def test_too_few_passes_do_not_vouch_for_a_doubtful_design():
    report = assess(design(offset_mm=10.5), 1, seed=1)
    assert not report.tally.errors
    assert "fails: not in these passes, but in harsher ones" in str(report)
    assert not report.ok
    assert report.reasons[0].startswith("Too narrow")


@pytest.mark.parametrize("name", VARIANTS)
def test_magnets_that_saturate_the_sensor_draw_a_warning(name):
    design = Design.of(load_cave(), VARIANTS[name])
    assert saturation_warning(design) is None
    assert "saturates" in saturation_warning(design.with_build(remanence_mt=2000, gap_mm=2))
