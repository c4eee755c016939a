"""Listen to the dragon as a parent would on a piezo: by the rhythm alone."""

GREETING, CALL, GO, GROAN, CHEER = ".", ".-", "-", "--", "..-..-"
SENSOR_FAULT, LOW_CELLS, DAMAGED_STORE = "...", "---", "-.."

_LONG_FROM_MS = 300
_NEXT_SIGNAL_FROM_MS = 200


def signals_heard(dragon, from_ms=0):
    """A string for each signal, with "." for a short sound and "-" for a long one."""
    signals, last_off_ms = [], float("-inf")
    for on_ms, off_ms in zip(
        dragon.times_ms("sound_on"), dragon.times_ms("sound_off"), strict=False
    ):
        if on_ms >= from_ms:
            if on_ms - last_off_ms >= _NEXT_SIGNAL_FROM_MS:
                signals.append("")
            signals[-1] += "-" if off_ms - on_ms >= _LONG_FROM_MS else "."
            last_off_ms = off_ms
    return signals
