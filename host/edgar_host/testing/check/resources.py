"""The checks of time and memory. They run last, since any scenario may have shown their faults."""

from edgar_host.testing.check.bench import Bench, Skipped
from edgar_host.testing.check.moves import FASTEST_MM_S, rest, slide, wait
from edgar_sim.cave.layout import START

_RING = ["E3", "E4", "D5", START]  # the cave's shortest round trip
_LAPS = 18
_LAP_SPEED_MM_S = 2 * FASTEST_MM_S
_FLAMES = 40


def timing(bench: Bench) -> str:
    _pass_on(bench, "timing")
    gap_ms = max(report.timing.worst_gap_ms or 0 for report in bench.reports)
    flame_ms = max(report.timing.worst_flame_ms or 0 for report in bench.reports)
    figures = [f"{gap_ms:g} ms between readings"] if gap_ms else []
    figures += [f"{flame_ms:g} ms to the flame"] if flame_ms else []
    if not figures:
        where = "code takes no time on the model" if bench.is_quick else "nothing could be timed"
        raise Skipped(where + "; use the target chip" * bench.is_quick)
    return "at most " + ", ".join(figures)


def garbage(bench: Bench) -> str:
    """Edgar's firmware makes none. Others are judged at the pace of a game, and not of a test."""
    if bench.is_quick or bench.profile.input != "adc":
        raise Skipped("only the target chip shows garbage")
    if not bench.is_edgar:
        bench.side_faults.pop("garbage", None)
        steps = bench.boot()
        for _ in range(2):
            steps += [slide("D5"), wait(2000), slide(START), wait(2000)]
        bench.play("at the pace of a game", steps, magnets=["D5"])
    _pass_on(bench, "garbage")
    return "no collection within ten minutes"


def leaks(bench: Bench) -> str:
    """So many magnets that a list with one number for each has outgrown what is harmless."""
    if all(report.timing.heap_growth_bytes is None for report in bench.reports):
        raise Skipped(f"the target {bench.profile.name} cannot see the heap; use the target chip")
    _pass_on(bench, "leaks")
    steps = bench.boot()
    if bench.is_edgar:
        steps += [slide(*_RING * _LAPS, speed_mm_s=_LAP_SPEED_MM_S), *rest()]
        magnets, count = _RING[:3], 3 * _LAPS
    else:
        for _ in range(_FLAMES // 2):
            for end in ("E6", START):
                steps += [slide("D5", end, speed_mm_s=FASTEST_MM_S), wait(200)]
        magnets, count = ["D5"], _FLAMES
    run = bench.play(f"over {count} magnets", steps, magnets=magnets)
    _pass_on(bench, "leaks")
    return f"{run.target.probe.timing.heap_growth_bytes} bytes after {count} magnets"


def _pass_on(bench: Bench, topic: str) -> None:
    if fault := bench.side_faults.get(topic):
        raise fault
