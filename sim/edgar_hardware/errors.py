"""The error types that users see, and helpers for messages that name cause and remedy."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches

_LONGEST_QUOTE = 60


class InputError(ValueError):
    """A file, value or option is wrong. The command line exits 2."""


class DeviceError(RuntimeError):
    """The device is missing or has failed. The command line exits 3."""


class UnsupportedError(InputError):
    """The chosen target cannot do this. Under pytest it is a skip."""


class EdgarWarning(UserWarning):
    """A run has not proved all that it seems to. `--edgar-strict` makes it a failure."""


class EdgarFault(EdgarWarning):
    """A run has shown the firmware to be broken. Under pytest it is a failure."""


class FirmwareCrash(DeviceError):
    def __init__(self, message: str, t_ms: float = 0) -> None:
        super().__init__(message)
        self.t_ms = t_ms


@contextmanager
def prefix_errors(place: object) -> Iterator[None]:
    """Prefix the message of any InputError from the block with `place`."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def quoted(value: object) -> str:
    """A user's value for a message: short, and with control characters spelled out."""
    try:
        text = repr(value)
    except ValueError:  # an integer too long for Python to print
        return "a number of thousands of digits"
    return text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "..."


def printable(name: str) -> str:
    """Replace unprintable characters with "?", for a terminal, a plot or XML."""
    return "".join(character if character.isprintable() else "?" for character in name)


def _unknown(kind: str, name: str, known: Iterable[str]) -> str:
    """Say that `name` is no known `kind`, with the nearest match or else the choices."""
    by_folded = {choice.casefold(): choice for choice in known}
    nearest = get_close_matches(name.casefold()[:_LONGEST_QUOTE], by_folded, n=1, cutoff=0.5)
    if nearest:
        return f"unknown {kind} {quoted(name)}; did you mean {by_folded[nearest[0]]!r}?"
    return f"unknown {kind} {quoted(name)}; use one of {', '.join(map(repr, by_folded.values()))}"


def match_name(kind: str, name: str, known: Iterable[str]) -> str:
    """The known spelling of `name`, whatever its letter case and surrounding spaces."""
    choices = list(known)
    if name in choices:
        return name
    folded = name.strip().casefold()
    for choice in choices:
        if choice.casefold() == folded:
            return choice
    raise InputError(_unknown(kind, name, choices))
