"""Hours from two AAA cells, estimated from what the firmware does on the model."""

from edgar_sim import Dragon
from edgar_sim.harness.energy import Energy
from tests.support.dragons import (
    NORTH,
    QUIET,
    altered_dragon,
    switch_on,
    target_of,
)
from tests.support.forks import forked_sources, wrapped

_KEEPS_THE_CLOCK = wrapped("machine.freq", "hz=None", "return stock()")


def hours_of_play(full_clock=False, figure="battery_hours"):
    """The flame is lit a quarter of the time: five seconds on a magnet, fifteen off."""
    sources = forked_sources(_KEEPS_THE_CLOCK) if full_clock else None
    dragon = switch_on(altered_dragon(sources=sources))
    for _ in range(3):
        dragon.feed(NORTH, 5000)
        dragon.feed(QUIET, 15_000)
    return getattr(target_of(dragon).energy(), figure)


def hours_asleep(counts=QUIET, **settings):
    return hours_from_now(
        switch_on(Dragon(settings={"idle_s": 2, **settings}), counts, settle_ms=3000)
    )


def hours_from_now(dragon):
    before = target_of(dragon).energy()
    dragon.wait(10_000)
    after = target_of(dragon).energy()
    return Energy(after.used_mwh - before.used_mwh, after.on_ms - before.on_ms).battery_hours
