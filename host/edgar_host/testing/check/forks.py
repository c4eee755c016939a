"""The checks of what Edgar's firmware does besides the game, and so its forks."""

import re
from itertools import product
from typing import Any

from edgar_hardware.rp2040 import TICKS_PERIOD
from edgar_hardware.settings import format_assignments
from edgar_hardware.variants import variant_of
from edgar_host.testing.check.bench import Bench, Skipped, Step, brightest_duty
from edgar_host.testing.check.moves import (
    A_SOUND,
    OFF,
    POLES,
    event,
    passes,
    place,
    rest,
    slide,
    wait,
)
from edgar_sim.cave.layout import START
from edgar_sim.harness.capabilities import Capability
from edgar_sim.harness.flames import FASTEST_MM_S
from edgar_sim.physics.envelope import GAP_TOLERANCE_MM, REMANENCE_TOLERANCE
from edgar_sim.scenario.runner import Run

_SOON = {"idle_s": 2}
_ASLEEP_BY_MS = 3300  # with that setting, after a snore
_WAKES_WITHIN_MS = 600
_SLEEP_SAVES_SHARE = 0.25  # of the power, at least
_LOW_V, _USED_V = 1.9, 2.4
_WARNS_WITHIN_MS = 2600
_FAULT_WITHIN_MS = 600
_DARK: Step = {"expect": "dark"}
_FIRE: Step = {"expect": "fire"}
_SILENCE: Step = {"expect": "silence"}


def tolerances(bench: Bench) -> str:
    """No two builds are alike: the gap, the magnets and the sensor's zero all vary."""
    bench.needs_the_model()
    variant, build = variant_of(bench.conditions.all_settings), bench.setup.build
    if variant.needs_calibration:
        raise Skipped(f"a {variant.name} dragon is calibrated; try `edgar margin --calibrated`")
    zero_mt = variant.sensor.zero_tolerance_mt
    for (name, sign), pole in product((("weakest", -1), ("strongest", 1)), POLES):
        sizes = {"diameter_mm": build.diameter_mm, "height_mm": build.height_mm}
        remanence_mt = round(build.remanence_mt * (1 + sign * REMANENCE_TOLERANCE))
        bench.play(
            f"{variant.offset_mm:g} mm off centre, on the {name} build",
            passes(bench, ["A3"], FASTEST_MM_S, 8, variant.offset_mm),
            magnets=["A3"],
            polarity=pole,
            gap_mm=build.gap_mm - sign * GAP_TOLERANCE_MM,
            magnet={**sizes, "remanence_mt": remanence_mt},
            zero_mt=-zero_mt if pole == "north" else zero_mt,
        )
    return "the weakest build and the strongest"


def sleep(bench: Bench) -> str:
    bench.needs(Capability.SLEEP, Capability.SETTINGS)
    is_asleep = [event("sleep"), *_all_off(bench)]
    asleep = [wait(_ASLEEP_BY_MS), *is_asleep]
    woken = [wait(_WAKES_WITHIN_MS), event("wake")]
    if (power_gpio := bench.conditions.all_settings["sensor_power_pin"]) is not None:
        woken.append({"expect_pin": power_gpio, "level": 0})  # the sensor is on again
    steps = [*bench.boot(), wait(1000), event("sleep", 0), wait(_ASLEEP_BY_MS - 1500), *is_asleep]
    steps += [slide("D5"), *woken, _FIRE, A_SOUND]
    if bench.is_quick:
        steps += [*asleep, slide(START), *woken, _DARK, *asleep, wait(30_000), event("wake", 0)]
        steps += [place("D5"), *woken, _FIRE, slide("E6"), wait(300), _DARK]
        steps += [slide("D5", START, speed_mm_s=FASTEST_MM_S), wait(300), {"expect_magnets": 3}]
    for pole in POLES if bench.is_quick else POLES[:1]:
        what = "falling asleep and waking"
        run = bench.play(
            what, steps, magnets=["D5"], polarity=pole, settings=_SOON, usb_power=False
        )
        _check_sensor_is_off(bench, run)
    if not bench.is_quick:
        return "it sleeps, and a magnet wakes it"
    _stays_awake(bench)
    steps = bench.boot()
    for phase_ms, end in enumerate(["E6", START] * 5):
        steps += [
            wait(_ASLEEP_BY_MS + phase_ms),
            slide("D5", end, speed_mm_s=FASTEST_MM_S),
            *rest(),
        ]
    bench.play("a pass from sleep", steps, magnets=["D5"], settings=_SOON, usb_power=False)
    steps = [{"battery_v": _LOW_V}, *bench.boot(), wait(10_000), event("sleep"), *_all_off(bench)]
    bench.play("asleep on empty cells", steps, magnets=[], settings={"idle_s": 5}, usb_power=False)
    awake_mw, asleep_mw = (_mean_mw(bench, idle_s) for idle_s in (600, 2))
    if asleep_mw > awake_mw * (1 - _SLEEP_SAVES_SHARE):
        bench.fail(f"asleep it draws {asleep_mw:.0f} mW, and awake {awake_mw:.0f} mW (estimated)")
    return f"{asleep_mw:.0f} mW asleep, {awake_mw:.0f} mW awake (estimated)"


def _all_off(bench: Bench) -> list[Step]:
    gpios = (bench.conditions.all_settings[f"{part}_pin"] for part in ("led", "amplifier", "ember"))
    pins = [{"expect_pin": gpio, "level": 0} for gpio in gpios if gpio is not None]
    return [_DARK, _SILENCE, *pins]


def _check_sensor_is_off(bench: Bench, run: Run) -> None:
    """Its power pin goes high between two polls."""
    gpio, probe = bench.conditions.all_settings["sensor_power_pin"], run.target.probe
    if gpio is not None and bench.reads_adc and gpio not in probe.pins_ever_on:
        bench.fail(f"the sensor stays powered in sleep: its power pin, GP{gpio}, never goes high")


def _stays_awake(bench: Bench) -> None:
    steps = bench.boot()
    for _ in range(3):
        steps += [slide("D5", "E6"), *rest(900), slide("D5", START), *rest(900)]
    keys: dict[str, Any] = {"magnets": ["D5"], "settings": _SOON}
    bench.play("played without a pause", [*steps, event("sleep", 0)], usb_power=False, **keys)
    if bench.conditions.all_settings["usb_pin"] is not None:
        steps = [*bench.boot(), wait(6000), event("sleep", 0)]
        bench.play("on USB power", steps, usb_power=True, **keys)


def _mean_mw(bench: Bench, idle_s: int) -> float:
    steps = [*bench.boot(), wait(40_000)]
    run = bench.play("left alone", steps, magnets=[], settings={"idle_s": idle_s}, usb_power=False)
    assert run.target.probe.energy
    return run.target.probe.energy.mean_mw


def sensor_faults(bench: Bench) -> str:
    bench.needs_adc()
    has_events = Capability.EVENTS in bench.profile.can
    warned = [event("sensor_fault")] if has_events else []
    for fault in ("sensor-open", "sensor-short") if bench.is_quick else ("sensor-open",):
        broken: list[Step] = [{"fault": fault}, wait(_FAULT_WITHIN_MS), _DARK, *warned]
        mended: list[Step] = [{"fault": "none"}, wait(_FAULT_WITHIN_MS)]
        steps = [*bench.boot(), slide(START), *broken, A_SOUND, {"expect_magnets": 0}, *mended]
        steps += [slide("D5", speed_mm_s=FASTEST_MM_S), wait(100), _FIRE]
        if bench.is_quick:
            steps += [wait(15_000), *broken, *mended, _FIRE]
        bench.play(f"with the fault {fault}", steps, magnets=["D5"])
    return "a broken wire warns, and is no fire"


def battery(bench: Bench) -> str:
    bench.needs(Capability.BATTERY_VOLTAGE)
    if bench.conditions.all_settings["battery_pin"] is None:
        raise Skipped("this board cannot measure its cells")
    steps: list[Step] = [{"battery_v": _LOW_V}, *bench.boot(), slide(START)]
    if bench.is_quick:
        steps = [{"battery_v": _USED_V}, *bench.boot(), wait(10_000), event("battery_low", 0)]
        steps += [{"battery_v": _LOW_V}, wait(300), {"battery_v": _USED_V}, wait(5000)]
        steps += [event("battery_low", 0), slide(START), {"battery_v": _LOW_V}]
    steps += [wait(_WARNS_WITHIN_MS), event("battery_low"), A_SOUND]
    if bench.is_quick:
        steps += [slide("D5"), *rest(), slide(START), *rest(10_000), event("battery_low", 0)]
    bench.play("as the cells run down", steps, magnets=["D5"], usb_power=False)
    return f"it warns at {_LOW_V} V"


def button(bench: Bench) -> str:
    bench.needs(Capability.BUTTON)
    bench.needs_the_model()
    volume = bench.conditions.all_settings["volume"]
    pressed: list[Step] = [*bench.boot(), slide(START), {"press_ms": 200}, wait(500), A_SOUND]
    kept = _stored(bench, "a short press", [*pressed, OFF, wait(100), *bench.boot()])["volume"]
    if kept == volume:
        bench.fail(f"a short press stores no new volume: after a restart `/get` still gives {kept}")
    steps = [*bench.boot(), {"press_ms": 1500}, wait(500), event("learning", 0)]
    steps += [{"press_ms": 3300}, wait(500), event("learning"), {"press_ms": 200}, wait(500)]
    steps += [{"expect_magnets": 0}, slide("D5"), *rest(), {"expect_magnets": 1}]
    for wrap_ms in (TICKS_PERIOD, 1000, 4000):
        bench.play("a long press", steps, magnets=["D5"], ticks_ms=TICKS_PERIOD - wrap_ms)
    return "a press steps the volume and stores it; a long one begins a lesson"


def lesson(bench: Bench) -> str:
    bench.needs(Capability.BUTTON)
    bench.needs_the_model()
    steps = [place("A2"), *bench.boot(), {"press_ms": 3300}, wait(4000)]
    for fields in (("A3", "A5"), ("A3", "A2")):
        steps += [slide(*fields, speed_mm_s=150), wait(4000)]
    steps += [event("learned"), OFF, wait(100), *bench.boot(), slide("A3", "A5"), *rest()]
    learnt = _stored(bench, "a lesson", steps, magnets=["A3"], zero_mt=0.5)
    before = bench.conditions.all_settings
    if all(learnt[key] == before[key] for key in ("zero_counts", "on_counts")):
        bench.fail("what the lesson has found is gone after switching off, as `/get` shows")
    return f"it learns a threshold of {learnt['on_counts']} counts, and keeps it"


def settings(bench: Bench) -> str:
    bench.needs(Capability.SETTINGS)
    landing = [*bench.boot(), slide("D5", speed_mm_s=FASTEST_MM_S), wait(300)]
    muted = [*landing, _FIRE, event("sound_on", 0)]
    stored = {"volume": 0, "brightness": 30}
    dim = bench.play("with stored settings", muted, magnets=["D5"], settings=stored)
    if not bench.is_quick:
        return "a stored volume holds"
    bright = bench.play("", landing, magnets=["D5"], settings={"brightness": 100})
    if brightest_duty(dim) >= brightest_duty(bright):
        bench.play("with stored settings", muted, magnets=["D5"], settings=stored)
        bench.fail("the flame is as bright with brightness = 30 as with 100")
    deaf = {"on_counts": 1800, "off_counts": 1700}
    bench.play("with a stored threshold", [*landing, _DARK], magnets=["D5"], settings=deaf)
    if bench.reads_adc:
        _check_stored_zero(bench)
    typed = {"volume": 40, "brightness": 70, "idle_s": 900}
    line = f"/set {format_assignments(typed)}"
    kept = _stored(bench, "a typed setting", bench.boot(), f"{line}\r".encode())
    if lost := [key for key in typed if kept.get(key) != typed[key]]:
        bench.fail(f"after `{line}` and a restart, {lost[0]} is {kept.get(lost[0])}")
    return "they take effect, and outlast the switch"


def _check_stored_zero(bench: Bench) -> None:
    """With the sensor's zero off by more than the threshold, and that zero stored."""
    usual = bench.conditions.all_settings
    off_counts = -(usual["on_counts"] or 0) * 5 // 4
    steps = [*bench.boot(), *rest(), slide("D5"), *rest(), slide(START), *rest()]
    bench.play(
        "with a stored zero",
        steps,
        magnets=["D5"],
        zero_mt=round(off_counts / bench.setup.build.sensor.counts_per_mt, 1),
        settings={"zero_counts": (usual["zero_counts"] or 0) + off_counts},
    )


def _stored(
    bench: Bench, what: str, steps: list[Step], *typed: bytes, **keys: object
) -> dict[str, int]:
    """The stored settings after these steps and lines."""
    keys = {"magnets": [], "usb_power": True, **keys}
    run = bench.play(what, steps, then_type=[*typed, b"/get\r"], **keys)
    reply = run.target.unread().decode(errors="replace")
    if "volume=" not in reply:
        bench.fail(f"{what}: the console does not answer `/get`")
    return {key: int(value) for key, value in re.findall(r"(\w+)=(\d+)", reply)}
