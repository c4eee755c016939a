"""The checks of any firmware, by what the game needs. Each returns its figure."""

from collections import Counter
from collections.abc import Sequence
from itertools import product
from random import Random
from typing import Any

from edgar_hardware.rp2040 import TICKS_PERIOD
from edgar_host.testing.check.bench import Bench, Failed, Skipped, brightest_duty
from edgar_host.testing.check.moves import (
    A_SOUND,
    OFF,
    POLES,
    ROW,
    event,
    passes,
    place,
    rest,
    slide,
    wait,
)
from edgar_host.testing.check.sound import SILENT_WITHIN_MS, SOUND_WITHIN_MS
from edgar_sim.cave.layout import START
from edgar_sim.cave.playability import MOVE_LENGTHS
from edgar_sim.harness.capabilities import Capability
from edgar_sim.harness.flames import FASTEST_MM_S, OFF_CENTRE_MM
from edgar_sim.physics.envelope import draw_offset_mm
from edgar_sim.scenario.runner import Run

_FAINTEST_FLAME = 0.02  # as a duty
_GLITCH_IN_THRESHOLDS = 3  # nearly as strong as a magnet
_WRAP_EVERY_MS = 50
_MOVES_OF_A_GAME = 150
_DIAGONAL_MM = 3.5  # in x and y, it is 5 mm


def start(bench: Bench) -> str:
    steps = [*bench.boot(), *rest(3000 if bench.is_quick else 300), *bench.counted(0)]
    run = bench.play("switched on, with no magnet near", steps, magnets=[])
    bench.reads_adc = run.target.probe.adc_was_read is not False
    switch, pulled_up = bench.conditions.hall_switch, run.target.probe.pulled_up_pins
    if bench.is_quick and switch and not (switch.pull_up or switch.pin in pulled_up):
        bench.fail(
            f"GP{switch.pin} has no pull-up, so it floats while the hall_switch is open",
            "Give it Pin.PULL_UP. For a module with its own, add pull_up = true to hall_switch.",
        )
    return "it runs, and is dark"


def fire(bench: Bench) -> str:
    steps = bench.boot()
    for _ in range(3 if bench.is_quick else 1):
        steps += [slide("D5"), *rest(), slide(START), *rest(), *bench.counted(1)]
    run = bench.play("onto a magnet and off again", steps, magnets=["D5"])
    brightest = brightest_duty(run)
    if brightest < _faintest_duty(bench):
        message = f"the flame is too faint to see: its duty is at most {brightest:.2%}"
        bench.fail(message, "duty_u16 runs from 0 to 65535.")
    return "lit on a magnet, and dark off it"


def poles(bench: Bench) -> str:
    steps = [*bench.boot(), slide("D5"), *rest(), slide(START), *rest(), *bench.counted(1)]
    bench.play("with the south pole up", steps, magnets=["D5"], polarity="south")
    return "north and south"


def speed(bench: Bench) -> str:
    speeds_mm_s = (50, 150, 400, 700, FASTEST_MM_S) if bench.is_quick else (FASTEST_MM_S,)
    for speed_mm_s, pole in product(speeds_mm_s, _poles(bench)):
        count = 2 if speed_mm_s < 400 or not bench.is_quick else 16
        steps = passes(bench, ["A3"], speed_mm_s, count)
        bench.play(f"passing at {speed_mm_s} mm/s", steps, magnets=["A3"], polarity=pole)
    return f"up to {FASTEST_MM_S} mm/s"


def aim(bench: Bench) -> str:
    speeds_mm_s = (200, FASTEST_MM_S) if bench.is_quick else (FASTEST_MM_S,)
    for speed_mm_s, pole in product(speeds_mm_s, _poles(bench)):
        count = 24 if speed_mm_s == FASTEST_MM_S and bench.is_quick else 2
        steps = passes(bench, ["A3"], speed_mm_s, count, OFF_CENTRE_MM)
        what = f"passing {OFF_CENTRE_MM} mm off centre at {speed_mm_s} mm/s"
        bench.play(what, steps, magnets=["A3"], polarity=pole)
    return f"{OFF_CENTRE_MM} mm off centre"


def neighbours(bench: Bench) -> str:
    """A firmware that is busy with one magnet must not miss the next."""
    speeds_mm_s = (50, 100, 150, 200, 300, 450, 700, FASTEST_MM_S) if bench.is_quick else (700,)
    for speed_mm_s in speeds_mm_s:
        steps = passes(bench, ROW, speed_mm_s, count=4 if bench.is_quick else 1)
        bench.play(f"passing three magnets at {speed_mm_s} mm/s", steps, magnets=ROW)
        if bench.is_quick:
            what = f"passing three magnets of mixed poles at {speed_mm_s} mm/s"
            bench.play(what, steps, magnets=ROW, polarity="mixed")
    return "three magnets in a row"


def landings(bench: Bench) -> str:
    corners_mm = product((_DIAGONAL_MM, -_DIAGONAL_MM), repeat=2)
    offsets_mm = [(0.0, 0.0), *corners_mm] if bench.is_quick else [(_DIAGONAL_MM, -_DIAGONAL_MM)]
    stay_ms = 3000 if bench.is_quick else 300
    for offset_mm, pole in product(offsets_mm, _poles(bench)):
        steps = [*bench.boot(), place("A2", offset_mm), *rest(stay_ms), *bench.counted(1)]
        steps += [slide("A3", speed_mm_s=FASTEST_MM_S, offset_mm=offset_mm), *rest()]
        steps += [place("A5"), *rest(), *bench.counted(1)]
        bench.play("landing on and off magnets", steps, magnets=["A2", "A3"], polarity=pole)
    if bench.is_quick:
        for speed_mm_s in (100, 200, 400, FASTEST_MM_S):
            steps = [place("A1"), *bench.boot()]
            for fields in (("A2", "A3"), ("A2", "A1")):
                steps += [slide(*fields, speed_mm_s=speed_mm_s), *rest(1000)]
            what = "stopping just after a magnet"
            bench.play(what, steps, magnets=["A2"])
            bench.play(what, steps, magnets=["A2", "A3"])
    return "right after 300 ms"


def edge(bench: Bench) -> str:
    """Where the field is near the threshold, noise must not begin the fire again and again.

    Flicker and tunes begin many times too. So the measure is a quick visit that lasts as long.
    """
    bench.needs_the_model()
    begin = [place("D5", (30, 0)), *bench.boot()]
    quick = [slide("D5"), wait(60_000), slide("D5", offset_mm=(-30, 0)), wait(2000)]
    slow = [slide("D5", speed_mm_s=1), slide("D5", speed_mm_s=1, offset_mm=(-30, 0)), *rest(2000)]
    beginnings = {"flame_on": "flames", "sound_on": "sounds", "magnet_found": "magnets"}
    for pole in POLES:
        usual, crept = (
            _events(bench.play("over a magnet", [*begin, *steps], magnets=["D5"], polarity=pole))
            for steps in (quick, slow)
        )
        for name, things in beginnings.items():
            if crept[name] > usual[name]:
                counts = f"{crept[name]} {things} since switch-on, and a quick visit {usual[name]}"
                bench.fail(f"creeping over one magnet at 1 mm/s gives {counts}")
    return "one fire at 1 mm/s"


def _events(run: Run) -> Counter[str]:
    return Counter(name for _, name in run.target.probe.events)


def beside(bench: Bench) -> str:
    """Around a magnet its field is weak and reversed. That must not pass for the other pole."""
    bench.needs_the_model()
    for away_mm, pole in product((18, 21), POLES):
        steps = [*bench.boot(), place("D5", (away_mm, 0)), wait(1000), {"expect": "dark"}]
        bench.play(f"{away_mm} mm beside a magnet", steps, magnets=["D5"], polarity=pole)
    return "dark from 18 mm on"


def resting(bench: Bench) -> str:
    """A firmware that follows the sensor's zero takes a lasting field for it."""
    bench.needs_the_model()
    for away_mm, pole in product((0, 13, 20), POLES):
        steps = [*bench.boot(), place("A3", (0, away_mm)), *rest(45_000), slide("A5"), *rest(1000)]
        steps += [slide("A3", "A2", speed_mm_s=FASTEST_MM_S), *rest(), slide("A3"), *rest()]
        where = f"{away_mm} mm beside" if away_mm else "on"
        run = bench.play(f"resting {where} a magnet", steps, magnets=["A3"], polarity=pole)
        if bench.is_edgar and not away_mm:
            _check_glow(bench, run, from_ms=30_000, to_ms=45_000)
    steps = [*bench.boot(), *rest(90_000), slide("D5", "E6", speed_mm_s=FASTEST_MM_S), *rest()]
    bench.play("after a long pause", steps, magnets=["D5"])
    return "45 s on and beside a magnet"


def _check_glow(bench: Bench, run: Run, from_ms: int, to_ms: int) -> None:
    """Edgar's flame sinks to a glow on a magnet, which a child must still see."""
    changes = run.target.probe.flame_changes
    duties = [duty for t_ms, duty in changes if t_ms <= from_ms][-1:]
    duties += [duty for t_ms, duty in changes if from_ms < t_ms < to_ms]
    glow = max(duties)
    if 0 < glow < _faintest_duty(bench):
        bench.fail(
            f"after {from_ms // 1000} s on a magnet the flame's duty is at most {glow:.3%}",
            "That is too faint to see. Look at the glow's level in play/flame.py.",
        )


def _faintest_duty(bench: Bench) -> float:
    return _FAINTEST_FLAME * (bench.conditions.all_settings["brightness"] or 100) / 100


def switch_on(bench: Bench) -> str:
    for pole in _poles(bench):
        steps = [place("D5"), *bench.boot(), *rest(), slide("E6"), *rest(), slide("D5"), *rest()]
        if bench.is_quick:
            steps += [OFF, wait(100), *bench.boot(), *rest(), slide(START), *rest()]
        bench.play("switched on over a magnet", steps, magnets=["D5"], polarity=pole)
    return "over a magnet"


def glitch(bench: Bench) -> str:
    bench.needs(Capability.GLITCH)
    bench.needs_adc()
    settings = bench.conditions.all_settings
    zero_counts = settings["zero_counts"] or 0
    size_counts = (settings["on_counts"] or 0) * _GLITCH_IN_THRESHOLDS
    high, low = min(zero_counts + size_counts, 4095), max(zero_counts - size_counts, 0)
    steps = bench.boot()
    for counts in [high] * 8 + [low] * 8 if bench.is_quick else [high, high, low]:
        steps += [{"glitch_counts": counts}, *rest(300 if bench.is_quick else 50)]
    bench.play("one wrong reading", steps, magnets=[])
    if bench.is_edgar and bench.is_quick:
        steps = [*bench.boot(), slide("D5"), *rest(), {"glitch_counts": zero_counts}, *rest()]
        bench.play("one wrong reading on a magnet", [*steps, *bench.counted(1)], magnets=["D5"])
    return f"one reading, {size_counts} counts off"


def clock_wrap(bench: Bench) -> str:
    """`ticks_ms` begins again at 0 after 12 days, and `ticks_us` every 18 minutes."""
    bench.needs(Capability.SET_CLOCK)
    steps = [*bench.boot(), wait(200), slide("D5", "E6", speed_mm_s=700), *rest()]
    steps += [slide("D5", speed_mm_s=700), *rest(SOUND_WITHIN_MS), A_SOUND]
    steps += [slide(START, speed_mm_s=700), *rest(SILENT_WITHIN_MS), {"expect": "silence"}]
    steps += [slide("D5"), *rest(700), A_SOUND, *bench.counted(3)]
    if not bench.holds(steps, magnets=["D5"]):
        steps = [step for step in steps if step not in (A_SOUND, {"expect": "silence"})]
    if not bench.holds(steps, magnets=["D5"]):
        raise Skipped("its steps fail without a wrap too; mend the other checks first")
    boot_ms = bench.conditions.boot_ms
    moments_ms = [boot_ms // 2, *range(boot_ms + 100, boot_ms + 2700, _WRAP_EVERY_MS)]
    for wrap_ms in moments_ms:
        what = f"with ticks_ms() wrapping at {wrap_ms} ms"
        bench.play(what, steps, magnets=["D5"], ticks_ms=TICKS_PERIOD - wrap_ms)
    return f"at {len(moments_ms)} moments"


def game(bench: Bench) -> str:
    bench.needs_the_model()
    cave, rng = bench.cave, Random(0)
    burning = cave.burning(cave.arrangements()[0])
    steps, field, found = bench.boot(), START, 0
    moves = []  # the index of each one's first step, and the field that it leaves
    for _ in range(_MOVES_OF_A_GAME):
        moves.append((len(steps), field))
        offset_mm = [int(10 * mm) / 10 for mm in draw_offset_mm(rng, OFF_CENTRE_MM)]
        if rng.randrange(6):
            _, *walk = rng.choice(cave.walks("light", field, rng.choice(MOVE_LENGTHS)))
            speed_mm_s = rng.choice((100, 200, 300, 500, FASTEST_MM_S))
            steps.append(slide(*walk, speed_mm_s=speed_mm_s, offset_mm=offset_mm))
        else:
            walk = [rng.choice([name for name in cave.gem_fields if name != field])]
            steps.append(place(walk[0], offset_mm))
        field, magnets = walk[-1], len(burning.intersection(walk))
        steps += [*rest(rng.choice((300, 1000, 2500))), *bench.counted(magnets)]
        found += magnets
    if bench.is_edgar:
        steps += [event(name, 0) for name in ("sensor_fault", "battery_low", "sleep")]
    keys: dict[str, Any] = {"magnets": sorted(burning), "polarity": "mixed"}
    try:
        bench.play("in a game", steps, **keys)
    except Failed as failure:
        begun = [move for move in moves if move[0] < failure.step]
        if not begun:
            raise
        first, origin = begun[-2:][0]
        at_origin = [place(origin), *rest(), *bench.counted(int(origin in burning))]
        last_moves = [*at_origin, *steps[first : failure.step]]
        idle = wait(max(bench.reports[-1].step_starts_ms[first] - bench.conditions.boot_ms, 0))
        bench.play("in a game", [*bench.boot(), *last_moves], **keys)
        bench.play("only after a long time", [*bench.boot(), idle, *last_moves], **keys)
        failure.advice = (
            f"It goes wrong only after {len(begun)} moves: look for a count or a clock that grows."
        )
        raise
    return f"{_MOVES_OF_A_GAME} moves, {found} magnets"


def _poles(bench: Bench) -> Sequence[str]:
    return POLES if bench.is_quick else POLES[:1]
