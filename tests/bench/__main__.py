"""Print the figures beside their goals. Exits 1 if one is missed.

An argument chooses one part: `measured`, `emulated` or `estimated`.
"""

import sys
import tempfile
from pathlib import Path

from tests.bench import host, own_dragons, side_by_side
from tests.support.endurance import hours_asleep, hours_of_play
from tests.support.on_chip import (
    BARE_MAIN,
    battery_timing,
    heap_bytes,
    on_chip,
    play,
    quiet_sample_us,
    stream,
)

ALL = {"voice": "clips", "amplifier_pin": 19, "ember_pin": 17}

missed = []


def row(what, value, unit, *, at_most=None, at_least=None):
    goal = ""
    if at_most is not None or at_least is not None:
        met = value >= at_least if at_most is None else value <= at_most
        goal = f"at least {at_least}" if at_most is None else f"at most {at_most}"
        if not met:
            missed.append(what)
            goal += "  MISSED"
    decimals = 0 if value >= 100 else 1 if value >= 20 else 2
    print(f"  {what:<52}{value:>8.{decimals}f} {unit:<14}{goal}", flush=True)


def measured():
    print("Measured on this machine")
    # First, while this process is small: a child's peak memory starts from its parent's.
    with tempfile.TemporaryDirectory() as folder:
        short, long = (host.run_cost(duration_s, Path(folder)) for duration_s in (360, 3600))
    row("an hour against six minutes: time", long[0] / short[0], "×", at_most=11)
    row("an hour against six minutes: memory", long[1] / short[1], "×", at_most=1.5)
    today, release = side_by_side.paces()
    row("model, firmware and physics, moving", today["model"], "× real time")
    row("  against the release", today["model"] / release["model"], "×", at_least=0.5)
    row("emulated chip, moving", today["chip"], "× real time")
    row("  against the release", today["chip"] / release["chip"], "×", at_least=0.8)
    for command in ("--help", "run"):
        row(f"edgar {command}, as a process", today[command], "s")
        row("  against the release", today[command] / release[command], "×", at_most=1.2)
    with tempfile.TemporaryDirectory() as folder:
        with_a_part = host.model_pace_with_a_part(Path(folder))
    row("model, with a TMAG5273 on I2C", with_a_part, "× real time")
    row("  against the stock sensor", with_a_part / today["model"], "×", at_least=0.08)
    for name in own_dragons.KEYS:
        pace = own_dragons.pace(name)
        row(f"model, a small dragon: {name}", pace, "× real time", at_least=own_dragons.LEAST_PACE)


def emulated():
    for voice, settings in (("beeps", {"volume": 100}), ("clips, amplifier and amber LED", ALL)):
        print(f"Emulated RP2040 on battery, with the flash cache and {voice}")
        timing = battery_timing(passes=20, settings=settings)
        row("clock", timing.clock_hz / 1e6, "MHz", at_most=48)
        row("switch-on to ready", timing.ready_ms, "ms", at_most=300)
        row("between two readings, longest", timing.longest_gap_ms, "ms", at_most=4)
        row("threshold to flame pin, worst", timing.flame_delay_ms, "ms", at_most=10)
        at_an_end_ms = timing.flame_delay_at_a_sounds_end_ms
        row("  to a new blaze, just as a roar is cut", at_an_end_ms, "ms", at_most=15)
        row("allocated in play", heap_bytes(play, settings=settings)[1], "bytes", at_most=0)
    print("Emulated RP2040 at 125 MHz, without the flash cache")
    row("a quiet reading, with its share of the loop", quiet_sample_us(), "µs")
    row("a bare timer callback", quiet_sample_us({"main.py": BARE_MAIN}), "µs")
    row("samples and events lost when streaming", stream(on_chip(usb_power=True)), "", at_most=0)


def estimated():
    print("Estimated from the model and published currents")
    for bound, hours in zip(
        ("least", "most"), hours_of_play(figure="battery_hours_range"), strict=True
    ):
        row(f"play on two AAA cells, at {bound}", hours, "h")
    row(
        "against the core left at 125 MHz", hours_of_play() / hours_of_play(True), "×", at_least=1.6
    )
    row("sleep on two AAA cells", hours_asleep(), "h")


if __name__ == "__main__":
    for part in (measured, emulated, estimated):
        if part.__name__ in (sys.argv[1:] or [part.__name__]):
            part()
    sys.exit(bool(missed))
