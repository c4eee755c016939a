"""Run seeded passes over the envelope around a design, and count the errors."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from itertools import product
from random import Random
from typing import Protocol, TypeVar

from edgar_firmware.config import schema
from edgar_hardware.calibration import Refusal
from edgar_hardware.settings import Settings
from edgar_sim.cave.layout import START, Point
from edgar_sim.harness.flames import FASTEST_MM_S
from edgar_sim.harness.scene import Scene
from edgar_sim.parallel import in_parallel
from edgar_sim.physics import envelope
from edgar_sim.physics.build import POLARITIES, Build
from edgar_sim.physics.hand import CARRY_HEIGHT_MM
from edgar_sim.trials.calibration import calibrated
from edgar_sim.trials.judge import Errors, judge
from edgar_sim.trials.margin.design import Design
from edgar_sim.trials.motion import carry_out, switched_on
from edgar_sim.trials.passes import Passes

# Gap, remanence, sensitivity and zero, each at an edge of its tolerance; the weakest comes first.
CORNERS = list(product((1, -1), (-1, 1), (-1, 1), (-1, 1)))

_BATCH_PASSES = 20
HARSH_PASSES = 2 * len(CORNERS) * _BATCH_PASSES
_CORNER_EVERY = 3
_WORTH_THE_CORES = 4000  # passes
_SETTLE_MS = 20
_HOP_MS = 100
# A build that finds no magnet must not also be blamed for falling asleep.
_STAY_AWAKE = {"idle_s": schema.SCHEMA[schema.IDLE_S][3]}


Item = TypeVar("Item")


class Progress(Protocol):
    def __call__(self, items: Iterable[Item], total: int, doing: str) -> Iterable[Item]:
        """Yield the items, and show progress."""


def silently(items: Iterable[Item], total: int, doing: str) -> Iterable[Item]:
    return items


@dataclass(frozen=True)
class Batch:
    """Some passes with one build over one arrangement."""

    design: Design
    seed: int
    number: int
    passes: int = _BATCH_PASSES
    harsh: bool = False  # corner builds only, at top speed and the full offset
    exact_gap: bool = False


@dataclass(frozen=True)
class Tally:
    passes: int = 0
    failed: int = 0  # passes with any error
    errors: Errors = Errors()  # noqa: RUF009 - it is frozen
    least_failing_offset_mm: float = math.inf
    refused: int = 0  # failed passes of dragons that calibration refused

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(
            self.passes + other.passes,
            self.failed + other.failed,
            self.errors + other.errors,
            min(self.least_failing_offset_mm, other.least_failing_offset_mm),
            self.refused + other.refused,
        )


def batches(design: Design, passes: int, seed: int, harsh: bool = False) -> list[Batch]:
    return [
        Batch(design, seed, number, min(_BATCH_PASSES, passes - done), harsh)
        for number, done in enumerate(range(0, passes, _BATCH_PASSES))
    ]


def survey(design: Design, passes: int, seed: int, progress: Progress = silently) -> Tally:
    work = batches(design, passes, seed)
    tallies = in_parallel(run_batch, work) if passes >= _WORTH_THE_CORES else map(run_batch, work)
    return sum(progress(tallies, len(work), "Passing over magnets"), Tally())


def first_failure(design: Design, passes: int, seed: int, harsh: bool = False) -> Tally | None:
    """The first batch with an error. No later one is run."""
    tallies = map(run_batch, batches(design, passes, seed, harsh))
    return next((tally for tally in tallies if tally.failed), None)


def run_batch(batch: Batch) -> Tally:
    design, cave = batch.design, batch.design.cave
    rng = Random(f"{batch.seed} {batch.number}")
    arrangement = rng.choice(cave.arrangements())
    fastest_mm_s = envelope.FASTEST_STRAIGHT_MM_S if design.knows_thresholds else FASTEST_MM_S
    passes = Passes(cave, arrangement, design.offset_mm, batch.harsh, rng, fastest_mm_s)
    tally = Tally()
    try:
        build, settings = draw_dragon(batch, rng)
    except Refusal:  # he cannot be calibrated, so he cannot play
        return Tally(batch.passes, batch.passes, Errors(missed=batch.passes), 0, batch.passes)
    with switched_on(
        cave.magnets_mm(arrangement),
        build,
        cave.fields[START].at_mm,
        rng.getrandbits(32),
        {**settings, **_STAY_AWAKE},
        firmware=design.firmware,
    ) as scene:
        for _ in range(batch.passes):
            drawn = passes.draw()
            _hop(scene, drawn.origin_mm)
            scene.wait(_SETTLE_MS + rng.random() * 2)  # any phase against the 2 ms between samples
            errors = judge(carry_out(scene, drawn.motion), drawn.expected)
            tally += Tally(1, 1, errors, round(drawn.offset_mm, 6)) if errors else Tally(1)
    return tally


def draw_dragon(batch: Batch, rng: Random) -> tuple[Build, Settings]:
    """The build as it plays, and what it has stored. Raises Refusal."""
    design = batch.design
    corner, inside = divmod(batch.number, 1 if batch.harsh else _CORNER_EVERY)

    def share() -> float:
        """Of a tolerance that CORNERS leaves out."""
        return rng.uniform(-1, 1) if inside else rng.choice((-1, 1))

    bought = _draw_parts(design, share) if design.awaits_calibration else design.as_built()
    if inside:
        build = envelope.draw_build(rng, bought, design.tolerances)
    else:
        edges = CORNERS[corner % len(CORNERS)]
        build = envelope.vary_build(bought, *edges, rng.choice(POLARITIES), design.tolerances)
    if batch.exact_gap:
        build = replace(build, gap_mm=bought.gap_mm)
    if build.tilt_deg and (inside or build.gap_mm < bought.gap_mm):
        # Leaning widens the gap. So a wide one gets all of it, and a narrow one may get none.
        build = replace(build, tilt_deg=build.tilt_deg * (1 + share()) / 2)
    settings = dict(design.settings)
    if design.awaits_calibration:
        # On the very board that he plays on, or on one that has since worn or warped.
        gap_mm = rng.choice((build.gap_mm, bought.gap_mm))
        then = replace(bought, gap_mm=gap_mm, polarity=build.polarity)
        settings |= {**calibrated(then, design.variant, rng.getrandbits(32)), "learn": 0}
    return build, settings


def _draw_parts(design: Design, share: Callable[[], float]) -> Build:
    """One sensor out of its spread, and over steel one bias magnet."""
    parts = envelope.part_tolerances(design.variant, design.settings)
    remanence = share() if design.build.bias else 0
    return envelope.vary_build(design.build, 0, remanence, share(), share(), "north", parts)


def _hop(scene: Scene, to_mm: Point) -> None:
    """Move Edgar to the start of a pass. This is not judged, so it is quicker than a flight."""
    scene.glide(scene.at_mm, CARRY_HEIGHT_MM, 0)
    scene.glide(to_mm, CARRY_HEIGHT_MM, 0)
    scene.wait(_HOP_MS)
    scene.glide(to_mm, 0, 0)
