"""Edgar's firmware."""

# Stamped with a hash of all sources on the way to a board or into the model.
BUILD = "unstamped"

# Each boot is signed on the test point with so many hexadecimal digits of the build, in pulses of
# these two lengths: see `Board.sign`.
SIGNED_DIGITS = 3
SHORT_US = 200
LONG_US = 460
SIGNING_MS = 6


def const(value: int) -> int:
    """MicroPython's compiler folds `NAME = const(n)` into the code. CPython calls this."""
    return value
