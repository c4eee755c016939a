"""What MicroPython's built-in types lack. The compiled firmware calls these checks."""

import array as host_array
from collections import OrderedDict, deque
from collections.abc import Callable, Generator
from types import CoroutineType, coroutine
from typing import Any, NoReturn, TypeVar

from edgar_sim.model.builtins import refuse

_T = TypeVar("_T")


class array(host_array.array):  # type: ignore[type-arg]  # not subscriptable before Python 3.12
    """With the chip's `long` of four bytes."""

    def __new__(cls, code: str, items: Any = (), /) -> "array":
        return super().__new__(cls, {"l": "i", "L": "I"}.get(code, code), items)


_TEXT = """center count endswith find format index isalpha isdigit islower isspace isupper join
    lower lstrip partition replace rfind rindex rpartition rsplit rstrip split splitlines
    startswith strip upper"""
_DICT = "clear copy fromkeys get items keys pop popitem setdefault update values"
_SET = "copy difference intersection isdisjoint issubset issuperset symmetric_difference union"
# As `dir` gives them on the chip; a test holds the two together.
MEMBERS: dict[type, str] = {
    str: f"{_TEXT} encode",
    bytes: f"{_TEXT} decode fromhex hex",
    bytearray: f"{_TEXT} append decode extend fromhex hex",
    int: "from_bytes to_bytes",
    float: "",
    list: "append clear copy count extend index insert pop remove reverse sort",
    tuple: "count index",
    dict: _DICT,
    OrderedDict: _DICT,
    frozenset: _SET,
    set: f"""{_SET} add clear difference_update discard intersection_update pop remove
        symmetric_difference_update update""",
    memoryview: "hex",
    array: "append extend",
    deque: "append appendleft extend pop popleft",
}
_LACKS = {
    kind: {name for name in dir(kind) if not name.startswith("_")} - set(members.split())
    for kind, members in (MEMBERS | {host_array.array: MEMBERS[array]}).items()
}
DOUBTFUL_NAMES = frozenset().union(*_LACKS.values())
_METHODS_WITH_KEYWORDS = ("format", "sort", "splitlines", "update")
_FUNCTIONS_WITHOUT_KEYWORDS = (int, str, bytes, bytearray, sum, zip, round, pow)


def having(owner: _T, name: str) -> _T:
    kind: Any = owner if type(owner) is type else type(owner)
    if name in _LACKS.get(kind, ()):
        raise _as_on_the_chip(AttributeError(f"'{kind.__name__}' object has no attribute '{name}'"))
    return owner


def taking_keywords(function: _T) -> _T:
    owner = getattr(function, "__self__", None)
    is_method = (owner if type(owner) is type else type(owner)) in _LACKS
    if any(function is each for each in _FUNCTIONS_WITHOUT_KEYWORDS) or (
        is_method and getattr(function, "__name__", "") not in _METHODS_WITH_KEYWORDS
    ):
        raise _as_on_the_chip(TypeError("function doesn't take keyword arguments"))
    return function


class Stepped:
    """Stands for a sequence in `sequence[a:b:step]`. Only a list or range can be read so."""

    def __init__(self, sequence: Any) -> None:
        self._sequence = sequence

    def __getitem__(self, part: slice) -> Any:
        return (self._sequence if type(self._sequence) is list else self._checked(part))[part]

    def __setitem__(self, part: slice, values: Any) -> None:
        self._checked(part)[part] = values

    def __delitem__(self, part: slice) -> None:
        del self._checked(part)[part]

    def _checked(self, part: slice) -> Any:
        if type(self._sequence) in _LACKS and part.step not in (None, 1):
            error = NotImplementedError("only slices with step=1 (aka None) are supported")
            raise _as_on_the_chip(error)
        return self._sequence


@coroutine
def awaitable(thing: Any) -> Generator[Any, Any, Any]:
    """To MicroPython `await` is `yield from`: it calls `__iter__`, and never `__await__`."""
    return (yield from thing)


def iterable(thing: Any) -> Any:
    """A coroutine is a generator there."""
    return awaitable(thing) if type(thing) is CoroutineType else thing


def refuse_emitter(name: str) -> NoReturn:
    refuse(f"@micropython.{name}")


def _getattr(owner: object, name: str, /, *default: object) -> object:
    try:
        return getattr(having(owner, name), name)
    except AttributeError:
        if default:
            return default[0]
        raise


def _hasattr(owner: object, name: str, /) -> bool:
    return _getattr(owner, name, _hasattr) is not _hasattr


def _as_on_the_chip(error: Exception) -> Exception:
    error.add_note("CPython allows this, and MicroPython does not.")
    return error


def hook_name(hook: Callable[..., object]) -> str:
    return f"__{hook.__name__}__"


_HOOKS: tuple[Callable[..., object], ...] = (
    having,
    taking_keywords,
    Stepped,
    awaitable,
    iterable,
    refuse_emitter,
)
BUILTINS: dict[str, object] = {
    **{hook_name(hook): hook for hook in _HOOKS},
    **{"getattr": _getattr, "hasattr": _hasattr},
}
