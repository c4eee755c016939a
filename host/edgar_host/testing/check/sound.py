"""The check of any firmware's sound: when it comes and ends, and not which tune it is."""

from edgar_host.testing.check.bench import Bench, Skipped, Step
from edgar_host.testing.check.moves import A_SOUND, POLES, place, slide, wait
from edgar_sim.cave.layout import START
from edgar_sim.harness.flames import FASTEST_MM_S
from edgar_sim.scenario.runner import Run

SOUND_WITHIN_MS = 1500
SILENT_WITHIN_MS = 5000
_PAUSE_IN_A_TUNE_MS = 400
_FAINTEST_NOTE = 0.005  # as a duty
_LOWEST_NOTE_HZ = 50
_FAIR_VOLUME = 50


def sound(bench: Bench) -> str:
    if bench.is_edgar and not bench.conditions.all_settings["volume"]:
        raise Skipped("the volume is set to 0")
    if not bench.is_quick:
        steps = [*bench.boot(), slide("D5"), wait(SOUND_WITHIN_MS), A_SOUND]
        bench.play("landing on a magnet", steps, magnets=["D5"])
        return "a landing is heard"
    silent: list[Step] = [wait(SILENT_WITHIN_MS), {"expect": "silence"}]
    for pole in POLES:
        steps = [*bench.boot(), *silent]
        for landing in (slide("D5"), place("D5"), slide("D5", speed_mm_s=FASTEST_MM_S)):
            steps += [landing, wait(SOUND_WITHIN_MS), A_SOUND, slide(START), *silent]
        run = bench.play("landing on a magnet and leaving it", steps, magnets=["D5"], polarity=pole)
        _check_audible(bench, run)
    for stay_ms in (0, 50, 150, 400, 800):
        steps = [*bench.boot(), slide("D5", speed_mm_s=FASTEST_MM_S), wait(stay_ms)]
        steps += [slide("E6", speed_mm_s=FASTEST_MM_S), *silent]
        steps += [slide("D5"), wait(SOUND_WITHIN_MS), A_SOUND]
        bench.play(f"leaving a magnet after {stay_ms} ms", steps, magnets=["D5"])
    _no_late_sound(bench, silent)
    if bench.is_edgar and bench.is_quick:
        _roars(bench)
    return "each landing is heard, and the sound ends"


def _roars(bench: Bench) -> None:
    """Edgar's puff only says that he has met a magnet. The roar says that he stays on it."""
    steps = [*bench.boot(), slide("D5", speed_mm_s=FASTEST_MM_S), wait(SOUND_WITHIN_MS)]
    run = bench.play("staying on a magnet", steps, magnets=["D5"])
    probe, after_puff_ms = run.target.probe, run.starts_ms[len(steps) - 1] + _PAUSE_IN_A_TUNE_MS
    if not probe.sound_duty and probe.sound_changes[-1][0] < after_puff_ms:
        bench.fail(
            "the puff sounded, but no roar followed on the magnet",
            "Look at ROAR in play/voice.py, and at the job that plays it.",
        )


def _no_late_sound(bench: Bench, silent: list[Step]) -> None:
    """A tune may go on after a pass. A new one would tell of a magnet that is not there."""
    passing = [*bench.boot(), *silent, slide("D5", "E6", speed_mm_s=FASTEST_MM_S)]
    at_once = [A_SOUND] if bench.is_edgar else []  # Edgar's puff
    steps = [*passing, wait(100), *at_once, *silent]
    run = bench.play("passing a magnet", steps, magnets=["D5"])
    quiet_ms: float = run.starts_ms[len(passing)]  # since the landing, or the last sound
    for t_ms, name in run.target.probe.events:
        if name == "sound_off":
            quiet_ms = max(quiet_ms, t_ms)
        elif name == "sound_on" and t_ms > quiet_ms + _PAUSE_IN_A_TUNE_MS:
            bench.fail(f"after a pass, a sound began at {t_ms:.0f} ms, on a field with no magnet")


def _check_audible(bench: Bench, run: Run) -> None:
    if bench.is_edgar and (bench.conditions.all_settings["volume"] or 0) < _FAIR_VOLUME:
        return
    booted_ms, changes = bench.conditions.boot_ms, run.target.probe.sound_changes
    notes = [(duty, hz) for t_ms, duty, hz in changes if duty and t_ms > booted_ms]
    if notes and not any(_is_audible(duty, hz) for duty, hz in notes):
        duty, hz = notes[-1]
        bench.fail(
            f"a piezo is all but silent at {hz:.0f} Hz and a duty of {duty:.3%}",
            "It is loudest with duty_u16(32768), and from 3 to 5 kHz.",
        )


def _is_audible(duty: float, hz: float) -> bool:
    """Without a pitch it is a clip, or a steady level for a buzzer with a tone of its own."""
    return not hz or (hz >= _LOWEST_NOTE_HZ and min(duty, 1 - duty) >= _FAINTEST_NOTE)
