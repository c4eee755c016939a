"""Print the figures beside their goals. Exits 1 if one is missed."""

import sys
import tempfile
from pathlib import Path

from tests.bench import host
from tests.support.endurance import hours_asleep, hours_of_play
from tests.support.on_chip import (
    BARE_MAIN,
    battery_timing,
    heap_bytes,
    on_chip,
    play,
    quiet_sample_us,
    ready_after_ms,
    stream,
)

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
    whole, ready_made = host.model_paces()
    row("model, firmware and physics, moving", whole, "× real time", at_least=1200)
    row("the same firmware on ready-made samples", ready_made, "× real time")
    row("the first as a share of the second", whole / ready_made, "", at_least=0.34)
    with tempfile.TemporaryDirectory() as folder:
        with_a_part = host.model_pace_with_a_part(Path(folder))
    row("model, with a TMAG5273 on I2C", with_a_part, "× real time", at_least=100)
    ours, bare = host.chip_paces()
    row("emulated chip, moving", ours, "× real time")
    row("the same as a share of a bare timer loop", ours / bare, "", at_least=0.2)
    row("edgar --help", host.command_s("--help"), "s", at_most=0.3)
    row("the tour", host.command_s("run"), "s", at_most=2)


def emulated():
    print("Emulated RP2040 on battery, with the flash cache")
    timing = battery_timing()
    row("clock", timing.clock_hz / 1e6, "MHz", at_most=48)
    row("threshold to flame pin, worst", timing.flame_delay_ms, "ms", at_most=5.0)
    row("a sample, worst", timing.worst_sample_ms, "ms", at_most=1.8)
    row("between two samples, longest", timing.longest_gap_ms, "ms", at_most=2.5)
    row("switch-on to ready", ready_after_ms(flash_cache=True), "ms")
    print("Emulated RP2040 at 125 MHz, without the flash cache")
    row("a quiet sample", quiet_sample_us(), "µs")
    row("a bare timer callback", quiet_sample_us({"main.py": BARE_MAIN}), "µs")
    row("samples and events lost when streaming", stream(on_chip(usb_power=True)), "", at_most=0)
    held_bytes, allocated_bytes = heap_bytes(play)
    row("allocation in play", allocated_bytes, "bytes", at_most=0)
    row("heap in use", held_bytes / 1024, "KB")
    row("switch-on to ready", ready_after_ms(), "ms", at_most=300)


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
    measured()
    emulated()
    estimated()
    sys.exit(bool(missed))
