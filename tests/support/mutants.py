"""Drivers that are broken on purpose, to show that a check can fail. Each is for `fork`."""

from tests.support.forks import forked_sources, on_event, on_flame, on_reading, wrapped


def _sticks_at(condition):
    """The first reading that meets the condition is the last."""
    return "stuck = []\n" + on_reading(f"""
        if not stuck and {condition}:
            stuck.append(counts)
        counts = stuck[0] if stuck else counts
    """)


def stale_in_sleep(for_ms):
    """Asleep, the sensor's driver repeats each reading for so long."""
    return "\n".join(
        [
            "class Sleep:\n    since_ms = None\n    counts = 0",
            on_event("sleep", "Sleep.since_ms = time.ticks_ms()"),
            on_event("wake", "Sleep.since_ms = None"),
            on_reading(f"""
                if Sleep.since_ms is None:
                    Sleep.counts = counts
                elif time.ticks_diff(time.ticks_ms(), Sleep.since_ms) >= {for_ms}:
                    Sleep.since_ms = time.ticks_ms()
                    Sleep.counts = counts
                counts = Sleep.counts
            """),
        ]
    )


BROKEN_DETECTORS = {
    "blind to south poles": on_reading("counts = max(counts, 2048)"),
    "twice the threshold": on_reading("counts = 1024 + counts // 2"),
    "half the threshold": on_reading("counts = min(max(2 * counts - 2048, 400), 3700)"),
    "never lets go": _sticks_at("abs(counts - 2048) > 400"),
}
NEVER_RECOVERS = _sticks_at("counts in (0, 4095)")
NEVER_WAKES = stale_in_sleep(100_000_000)
NEVER_DARK = on_flame("duty = duty or self.duty()")
FLAME_ON_GP14 = wrapped(
    "app.make_drivers",
    "settings",
    """
    settings = list(settings)
    settings[schema.FLAME_PIN] = 14
    return stock(settings)
    """,
)


def broken_sources(fault):
    return forked_sources(BROKEN_DETECTORS[fault])
