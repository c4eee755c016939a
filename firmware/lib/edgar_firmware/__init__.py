"""Edgar's firmware."""

# Stamped with a hash of all sources on the way to a board or into the model.
BUILD = "unstamped"


def const(value: int) -> int:
    """MicroPython's compiler folds `NAME = const(n)` into the code. CPython calls this."""
    return value
