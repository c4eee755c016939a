"""The checks of time and memory. They run last, since any scenario may have shown their faults."""

from edgar_host.testing.check.bench import Bench, Skipped
from edgar_host.testing.check.moves import slide, wait
from edgar_sim.cave.layout import START
from edgar_sim.harness.flames import FASTEST_MM_S
from edgar_sim.harness.heap import HARMLESS_BYTES
from edgar_sim.physics.envelope import FASTEST_STRAIGHT_MM_S

_RING = ["E3", "E4", "D5", START]  # the cave's shortest round trip
_MAGNETS = _RING[:3]
_LAPS = 23  # a list with one number for each magnet has then outgrown what is harmless


def timing(bench: Bench) -> str:
    if not any(report.timing.worst_flame_ms for report in bench.reports):
        steps = [*bench.boot(), slide("D5", "E6", speed_mm_s=FASTEST_MM_S), wait(200)]
        bench.play("passing a magnet", steps, magnets=["D5"])
    _pass_on(bench, "timing")
    if bench.is_quick:
        raise Skipped("code takes no time on the model; use the target chip")
    gap_ms = max(report.timing.worst_gap_ms or 0 for report in bench.reports)
    flame_ms = max(report.timing.worst_flame_ms or 0 for report in bench.reports)
    figures = [f"{gap_ms:g} ms between readings"] if gap_ms else []
    figures += [f"{flame_ms:g} ms to the flame"] if flame_ms else []
    if not figures:
        raise Skipped("no reading of an analog sensor was seen, so nothing could be timed")
    return "at most " + ", ".join(figures)


def garbage(bench: Bench) -> str:
    """Edgar's firmware makes none. Others are judged at the pace of a game, and not of a test."""
    if bench.is_quick or bench.profile.input != "adc":
        raise Skipped("only the target chip shows garbage")
    _skip_if_allowed(bench)
    if not bench.is_edgar:
        bench.side_faults.pop("garbage", None)
        steps = bench.boot()
        for _ in range(2):
            steps += [slide("D5"), wait(2000), slide(START), wait(2000)]
        bench.play("at the pace of a game", steps, magnets=["D5"])
    _pass_on(bench, "garbage")
    return "no collection within ten minutes"


def leaks(bench: Bench) -> str:
    if all(report.timing.heap_growth_bytes is None for report in bench.reports):
        raise Skipped(f"the target {bench.profile.name} cannot see the heap; use the target chip")
    _skip_if_allowed(bench)
    _pass_on(bench, "leaks")
    # Other firmware may load a module or make its objects at the first magnet.
    first_bytes = 0 if bench.is_edgar else _growth_bytes(bench, laps=1)
    grown_bytes = max(_growth_bytes(bench, _LAPS) - first_bytes, 0)
    _pass_on(bench, "leaks")
    figure = f"the heap has grown by {grown_bytes} bytes after {len(_MAGNETS) * _LAPS} magnets"
    if grown_bytes > HARMLESS_BYTES:
        bench.fail(figure)
    return figure


def _growth_bytes(bench: Bench, laps: int) -> int:
    speed_mm_s = FASTEST_STRAIGHT_MM_S if bench.is_edgar else FASTEST_MM_S
    steps = [*bench.boot(), slide(*_RING * laps, speed_mm_s=speed_mm_s)]
    steps.append(wait(200 if bench.is_edgar else 2000))  # for sounds and their tasks to end
    run = bench.play("over many magnets", steps, magnets=_MAGNETS)
    return run.target.probe.timing.heap_growth_bytes or 0


def _skip_if_allowed(bench: Bench) -> None:
    if "heap" in bench.conditions.rules.allow:
        raise Skipped("edgar.toml allows the heap to fill")


def _pass_on(bench: Bench, topic: str) -> None:
    if fault := bench.side_faults.get(topic):
        raise fault
