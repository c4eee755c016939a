"""Stand-ins for MicroPython's built-in modules. What is not written here ends the run."""

from collections.abc import Callable
from contextvars import ContextVar
from types import ModuleType
from typing import Any, NoReturn

# Ends the run with a message. Each boot sets it, in the greenlet that runs its firmware.
END_RUN: ContextVar[Callable[[str], NoReturn]] = ContextVar("end_run")


def refuse(what: str, remedy: str = "run this firmware with --target chip") -> NoReturn:
    """It raises nothing that the firmware could catch, and so take another path than the chip."""
    END_RUN.get()(f"the model lacks {what}; {remedy}")


class Missing:
    """Base of a stand-in class. `_lacks` names the members that only the chip has."""

    _lacks = ""

    def __getattr__(self, name: str) -> Any:
        if name in self._lacks.split():
            refuse(f"{type(self).__name__}.{name}")
        raise AttributeError(f"'{type(self).__name__}' object has no attribute '{name}'")


def module(name: str, lacks: str = "", /, **members: object) -> ModuleType:
    """`lacks` names the members that only the chip has."""

    def missing(member: str) -> NoReturn:
        if member in lacks.split():
            refuse(f"{name}.{member}")
        raise AttributeError(f"'module' object has no attribute '{member}'")

    made = ModuleType(name)
    vars(made).update(members, __getattr__=missing)
    return made


def os_error(code: int) -> OSError:
    """MicroPython has no subclasses of OSError, and the code is its only argument."""
    error = OSError(code)
    error.errno = code
    return error


def require_int(value: object, name: str) -> int:
    """Raise TypeError for anything but an integer, as MicroPython does."""
    if not isinstance(value, int):
        raise TypeError(f"{name}: can't convert {type(value).__name__} to int")
    return value
