"""Firmware that is broken on purpose, to show that a check can fail."""

from edgar_hardware.firmware import firmware_sources

BROKEN_DETECTORS = {
    "blind to south poles": ("zero - on_counts + 1", "0"),
    "twice the threshold": ("settings[schema.ON_COUNTS]", "settings[schema.ON_COUNTS] * 2"),
    "half the threshold": ("settings[schema.ON_COUNTS]", "settings[schema.ON_COUNTS] // 2"),
    "never lets go": ("zero + holds_counts", "0"),
}


def mutated(file, old, new):
    """`file` is relative to the firmware's package."""
    sources = firmware_sources()
    path = f"lib/edgar_firmware/{file}"
    assert sources[path].count(old.encode()) == 1, f"{old!r} is not once in {file}"
    sources[path] = sources[path].replace(old.encode(), new.encode())
    return sources


def broken_sources(fault):
    return mutated("play/detector.py", *BROKEN_DETECTORS[fault])
