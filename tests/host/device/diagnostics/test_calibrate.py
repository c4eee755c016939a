"""`edgar calibrate` on the model, with the physics in front of the sensor."""

from dataclasses import replace
from random import Random

import numpy as np
import pytest

from edgar_hardware.calibration import Refusal
from edgar_hardware.rp2040 import MID_SCALE_COUNTS
from edgar_hardware.sensors import DRV5055A2
from edgar_hardware.settings import DEFAULT_SETTINGS
from edgar_hardware.variants import VARIANTS
from edgar_host.device.diagnostics.calibrate import calibrate
from edgar_sim.cave.file import load_cave
from edgar_sim.cave.layout import START
from edgar_sim.physics.build import Build
from edgar_sim.physics.envelope import OFFSET_MM
from edgar_sim.trials.judge import Errors, judge
from edgar_sim.trials.margin.design import Design
from edgar_sim.trials.margin.survey import first_failure
from edgar_sim.trials.motion import carry_out, switched_on
from edgar_sim.trials.passes import Passes
from tests.support.cli import edgar, edgar_json
from tests.support.dragons import (
    client_of,
    power_cycle,
    sleep_of,
    status,
)
from tests.support.tiers import count
from tests.support.workbench import (
    A_FIELD_AWAY,
    MAGNET,
    REST_MS,
    as_instructed,
    following,
    noisy,
    served_model,
    signal_of,
)

BESIDE = (-18, 0)  # where the reference magnet's reversed field is strongest
NEODYMIUM = Build(remanence_mt=1300)
BUILDS = {
    "reference": Build(),
    "south, zero high": Build(polarity="south", zero_mt=1.9),
    "zero beyond the data sheet": Build(zero_mt=-4),
    "thick board": Build(gap_mm=12),
    "weak magnets": Build(remanence_mt=150, zero_mt=-1.5),
    "thin board": Build(gap_mm=2),
    "neodymium": NEODYMIUM,
    "neodymium, south, thick board": replace(NEODYMIUM, gap_mm=9, polarity="south"),
    "noisy": Build(noise_mt=0.6),
}
BEYOND_THE_DEFAULTS = ["thick board", "weak magnets", "thin board", "neodymium"]


def calibrated(signal):
    dragon = following(signal)
    stored = calibrate(client_of(dragon), len(signal), lambda _: None, sleep_of(dragon))
    power_cycle(dragon)
    assert client_of(dragon).settings() == {**DEFAULT_SETTINGS, **stored}
    return stored


def refusal(signal, **keys):
    dragon = following(signal, **keys)
    before = client_of(dragon).settings(), status(dragon)["settings"]
    with pytest.raises(Refusal) as caught:
        calibrate(client_of(dragon), len(signal), lambda _: None, sleep_of(dragon))
    assert (client_of(dragon).settings(), status(dragon)["settings"]) == before
    return str(caught.value)


def zero_mt(settings):
    return (settings["zero_counts"] - MID_SCALE_COUNTS) / DRV5055A2.counts_per_mt


def errors_in_play(build, settings):
    """At top speed and 8 mm off centre, over mixed poles, with a zero that has drifted since."""
    cave, errors = load_cave(), Errors()
    for seed in range(count(2, 32)):
        rng = Random(seed)
        arrangement = rng.choice(cave.arrangements())
        passes = Passes(cave, arrangement, OFFSET_MM, True, rng)
        drifted = replace(build, polarity="mixed", zero_mt=build.zero_mt + (-1) ** seed)
        magnets_mm, start_mm = cave.magnets_mm(arrangement), cave.fields[START].at_mm
        with switched_on(magnets_mm, drifted, start_mm, seed, settings) as scene:
            for _ in range(30):
                drawn = passes.draw()
                scene.carry(drawn.origin_mm)
                scene.wait(20 + rng.random() * 2)
                errors += judge(carry_out(scene, drawn.motion), drawn.expected)
    return errors


def visits(there, back, home=A_FIELD_AWAY, rounds=2):
    def move(scene, how, to_mm):
        scene.carry(to_mm) if how == "carry" else scene.push([to_mm], how)

    def moves(scene):
        for _ in range(rounds):
            scene.wait(REST_MS)
            move(scene, there, MAGNET)
            scene.wait(400)
            move(scene, back, home)
        scene.wait(REST_MS)

    return moves


@pytest.mark.parametrize("name", BUILDS)
def test_the_stored_thresholds_make_no_error_in_play(name):
    build = BUILDS[name]
    stored = calibrated(signal_of(as_instructed, build))
    assert zero_mt(stored) == pytest.approx(build.zero_mt, abs=0.3)
    assert errors_in_play(build, stored) == Errors()
    if name in BEYOND_THE_DEFAULTS:
        assert errors_in_play(build, {}) != Errors()


@pytest.mark.slow
def test_the_calibrated_reference_build_holds_the_whole_envelope():
    settings = {**DEFAULT_SETTINGS, **calibrated(signal_of(as_instructed, Build()))}
    design = Design(load_cave(), settings=settings)
    assert first_failure(design, count(320, 20_000), seed=0, harsh=True) is None


@pytest.mark.parametrize("polarity", ["north", "south"])
@pytest.mark.parametrize(
    ("there", "back"), [(20, 20), (300, 300), (1000, 1000), ("carry", 300), (300, "carry")]
)
def test_any_way_to_the_magnet_and_back_gives_the_same_settings(there, back, polarity):
    stored = calibrated(signal_of(visits(there, back), Build(polarity=polarity, zero_mt=1)))
    assert zero_mt(stored) == pytest.approx(1, abs=0.4)
    assert stored["on_counts"] == pytest.approx(DEFAULT_SETTINGS["on_counts"], rel=0.06)


def test_it_may_begin_at_any_moment_of_a_movement_that_repeats():
    signal = signal_of(visits(300, 300, rounds=3), Build(zero_mt=-1))
    for from_ms in range(0, 1500, 125):
        assert zero_mt(calibrated(signal[from_ms:])) == pytest.approx(-1, abs=0.3)


def test_a_long_pause_on_the_magnet_does_no_harm():
    def moves(scene):
        scene.wait(REST_MS)
        scene.push([MAGNET], 150)
        scene.wait(21_000)
        scene.glide(MAGNET, 200, 200)
        scene.wait(REST_MS)

    stored = calibrated(signal_of(moves, Build()))
    assert stored["on_counts"] == pytest.approx(DEFAULT_SETTINGS["on_counts"], rel=0.06)


def test_a_tour_over_mixed_poles_does_not_take_a_magnet_for_a_reversed_field():
    def moves(scene):
        scene.wait(REST_MS)
        scene.push([(120, 0)], 300)
        scene.wait(REST_MS)

    signal = signal_of(moves, Build(polarity="mixed"), magnets_mm=[MAGNET, (48, 0)])
    assert calibrated(signal)["on_counts"] == pytest.approx(DEFAULT_SETTINGS["on_counts"], rel=0.06)


@pytest.mark.parametrize("start_mm", [BESIDE, MAGNET, (-12, 0)])
@pytest.mark.parametrize("polarity", ["north", "south"])
def test_resting_beside_or_on_the_magnet_at_first_does_not_spoil_the_zero(start_mm, polarity):
    def moves(scene):
        scene.wait(1500)
        scene.push([MAGNET], 100)
        scene.wait(400)
        scene.glide(MAGNET, 200, 300)
        scene.wait(REST_MS)
        scene.glide(A_FIELD_AWAY, 0, 200)
        as_instructed(scene)
        as_instructed(scene)

    signal = signal_of(moves, Build(polarity=polarity), start_mm)
    assert zero_mt(calibrated(signal)) == pytest.approx(0, abs=0.3)


@pytest.mark.parametrize("speed_mm_s", [30, 300])
def test_a_user_who_only_ever_rests_beside_the_magnet_is_refused(speed_mm_s):
    signal = signal_of(visits(speed_mm_s, speed_mm_s, BESIDE), Build(), BESIDE)
    assert "beside the magnet" in refusal(signal)


def stay(scene):
    scene.wait(2000)


def fidget(scene):
    scene.push([MAGNET, BESIDE] * 10, 300)


def hover(scene):
    scene.glide(MAGNET, 200, 0)
    for lift_mm in (200, 6, 200):
        scene.glide(MAGNET, lift_mm, 300)
        scene.wait(REST_MS)


def break_the_wire(scene):
    scene.wait(500)
    scene.set_fault("sensor-open")
    scene.wait(50)
    scene.set_fault("none")
    as_instructed(scene)


@pytest.mark.parametrize(
    ("moves", "build", "at_mm", "reason"),
    [
        (stay, Build(), A_FIELD_AWAY, "no magnet changed the reading"),
        (stay, Build(), BESIDE, "no magnet changed the reading"),
        (stay, Build(), MAGNET, "which is no zero"),
        (fidget, Build(), BESIDE, "never steady"),
        (as_instructed, Build(gap_mm=20), A_FIELD_AWAY, "too weak: 4."),
        (as_instructed, Build(noise_mt=2), A_FIELD_AWAY, "is too much for a signal"),
        (as_instructed, Build(gap_mm=1), A_FIELD_AWAY, "reversed field"),
        (visits("carry", "carry"), NEODYMIUM, A_FIELD_AWAY, "slide him on the board"),
        (visits("carry", "carry"), Build(), BESIDE, "he was beside"),
        (hover, Build(), A_FIELD_AWAY, "slide him on the board"),
        (break_the_wire, Build(), A_FIELD_AWAY, "edgar doctor"),
    ],
)
def test_a_refusal_says_why_and_stores_nothing(moves, build, at_mm, reason):
    assert reason in refusal(signal_of(moves, build, at_mm))


@pytest.mark.parametrize("table_mt", [1.5, 4, 15])
def test_a_first_rest_in_the_air_over_a_table_of_steel_does_not_become_the_zero(table_mt):
    steel = VARIANTS["steel"]
    table_counts = round(table_mt * steel.sensor.counts_per_mt)
    in_the_air = signal_of(stay, Build.of(steel))
    on_the_table = signal_of(as_instructed, Build.of(steel)) + table_counts
    signal = np.concatenate([in_the_air, on_the_table, on_the_table])
    dragon, told = following(signal, settings=steel.settings), []
    stored = calibrate(client_of(dragon), len(signal), told.append, sleep_of(dragon))
    assert "once more" in told[0]
    assert stored["zero_counts"] == pytest.approx(in_the_air.mean() + table_counts, abs=2)


def test_thresholds_that_were_taught_do_not_rise_by_half_on_one_trip():
    signal = signal_of(as_instructed, NEODYMIUM)
    assert "a second one agrees" in refusal(signal, settings={"on_counts": 290})


def test_a_sensor_that_is_turned_round_is_named():
    assert "turned round" in refusal(noisy(3600)[:2000])


@pytest.mark.parametrize(
    ("name", "verdict"), [("reference", "will work: "), ("thick board", "only with good aim")]
)
def test_it_ends_by_saying_whether_the_build_will_work(name, verdict):
    signal, told = signal_of(visits(300, 300), BUILDS[name]), []
    dragon = following(signal, settings={"learn": 1})
    calibrate(client_of(dragon), len(signal), told.append, sleep_of(dragon))
    assert verdict in told[-1]
    assert client_of(dragon).settings()["learn"] == 0


def test_a_glitch_is_not_a_magnet():
    signal = np.full(2000, MID_SCALE_COUNTS)
    signal[1000:1002] = 3500
    assert "no magnet" in refusal(signal)


def test_dropped_samples_start_the_measurement_afresh():
    once = signal_of(as_instructed, Build())
    dragon, told = following(np.tile(once, 3)), []
    stalls = iter([0.1] * 5 + [2.1])
    calibrate(
        client_of(dragon), 3 * len(once), told.append, lambda s: sleep_of(dragon)(next(stalls, s))
    )
    assert "begin again" in told[0]
    assert "(north)" in told[-3]


@pytest.mark.slow
def test_the_command_needs_no_terminal_and_keeps_the_other_settings():
    signal = signal_of(as_instructed, Build(zero_mt=1.5, polarity="south"))
    with served_model(signal, settings={"volume": 7}) as port:
        assert "(south)" in edgar("calibrate", "--port", port).stdout
        (stored,) = edgar_json("settings", "--port", port)
        refused = edgar("calibrate", "--port", port, "--seconds", 1, exits=1)
        assert edgar_json("settings", "--port", port) == [stored]
    assert (zero_mt(stored), stored["volume"]) == (pytest.approx(1.5, abs=0.3), 7)
    assert "nothing was stored" in refused.stderr


@pytest.mark.parametrize("command", ["calibrate", "monitor"])
@pytest.mark.parametrize("seconds", ["nan", "0", "1e9"])
def test_absurd_seconds_are_refused_before_a_port_is_opened(command, seconds, tmp_path):
    result = edgar(command, "--seconds", seconds, "--port", tmp_path / "absent", exits=2)
    assert "--seconds" in result.stderr
