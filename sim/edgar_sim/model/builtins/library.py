"""The modules that touch no hardware. Each has the names that the chip has, and no others."""

from collections import OrderedDict, deque, namedtuple
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from importlib import import_module
from types import ModuleType

from edgar_sim.model.builtins import module, require_int
from edgar_sim.model.builtins.formats import re_module, struct_module
from edgar_sim.model.builtins.types import array

_FROM_CPYTHON = {
    "binascii": "a2b_base64 b2a_base64 crc32 hexlify unhexlify",
    "cmath": "cos e exp log log10 phase pi polar rect sin sqrt",
    "hashlib": "sha1 sha256",
    "heapq": "heapify heappop heappush",
    "io": "BytesIO IOBase StringIO",
    "json": "dump dumps load loads",
    "math": """acos acosh asin asinh atan atan2 atanh ceil copysign cos cosh degrees e erf erfc exp
        expm1 fabs factorial floor fmod frexp gamma inf isclose isfinite isinf isnan ldexp lgamma
        log log10 log2 modf nan pi pow radians sin sinh sqrt tan tanh tau trunc""",
}
# Linux's numbers, whatever the host's are.
_ERRNO = {
    **{"EPERM": 1, "ENOENT": 2, "EIO": 5, "EBADF": 9, "EAGAIN": 11, "ENOMEM": 12, "EACCES": 13},
    **{"EEXIST": 17, "ENODEV": 19, "EISDIR": 21, "EINVAL": 22, "EOPNOTSUPP": 95, "EADDRINUSE": 98},
    **{"ECONNABORTED": 103, "ECONNRESET": 104, "ENOBUFS": 105, "ENOTCONN": 107, "ETIMEDOUT": 110},
    **{"ECONNREFUSED": 111, "EHOSTUNREACH": 113, "EALREADY": 114, "EINPROGRESS": 115},
}
_WORD = 0xFFFF_FFFF
_FRACTION_BITS = 23


class _Random:
    """Ilya Levin's Yasmarang, as on the chip, so that one seed gives the same numbers on both."""

    def __init__(self) -> None:
        self.seed()

    def seed(self, seed: int | None = None, /) -> None:
        """Seed the generator. For None the chip uses noise, and the model a constant."""
        self._state = (0xED6A4 if seed is None else require_int(seed, "seed") & _WORD, 69, 233, 0)

    def getrandbits(self, bits: int, /) -> int:
        if not 0 <= require_int(bits, "bits") <= 32:
            raise ValueError("bits must be 32 or less")
        return self._next() & ((1 << bits) - 1) if bits else 0

    def choice(self, items: Sequence[object], /) -> object:
        if not items:
            raise IndexError
        while (index := self.getrandbits(len(items).bit_length())) >= len(items):
            pass
        return items[index]

    def randrange(self, *bounds: int) -> object:
        if not range(*bounds):
            raise ValueError
        return self.choice(range(*bounds))

    def randint(self, lowest: int, highest: int, /) -> object:
        return self.randrange(lowest, highest + 1)

    def random(self) -> float:
        return self.getrandbits(_FRACTION_BITS) / (1 << _FRACTION_BITS)

    def uniform(self, lowest: float, highest: float, /) -> float:
        return lowest + (highest - lowest) * self.random()

    def _next(self) -> int:
        pad, n, d, byte = self._state
        pad = (pad + byte + d * n) & _WORD
        pad = (pad << 3 | pad >> 29) & _WORD
        d = (d ^ ((pad << 31) + (pad >> 1))) & _WORD
        byte = (byte ^ pad ^ d >> 8 ^ 1) & 0xFF
        self._state = pad, pad | 2, d, byte
        return (pad ^ d << 5 ^ pad >> 18 ^ byte << 1) & _WORD


def _random() -> ModuleType:
    generator = _Random()
    names = [name for name in vars(_Random) if not name.startswith("_")]
    return module("random", **{name: getattr(generator, name) for name in names})


def _deque(items: Iterable[object], most: int, /) -> deque[object]:
    """MicroPython's `deque`, whose maximum length is a required argument."""
    return deque(items, most)


def _subset(name: str, members: str) -> ModuleType:
    whole_module = import_module(name)
    return module(name, **{member: getattr(whole_module, member) for member in members.split()})


LIBRARY: dict[str, Callable[[], object]] = {
    **{name: partial(_subset, name, members) for name, members in _FROM_CPYTHON.items()},
    "array": lambda: module("array", array=array),
    "collections": lambda: module(
        "collections", OrderedDict=OrderedDict, deque=_deque, namedtuple=namedtuple
    ),
    "errno": lambda: module(
        "errno", errorcode={code: name for name, code in _ERRNO.items()}, **_ERRNO
    ),
    # The model has no heap to collect, or to measure.
    "gc": lambda: module(
        "gc",
        "isenabled mem_alloc mem_free",
        threshold=lambda _bytes: None,
        **dict.fromkeys(("collect", "disable", "enable"), lambda: None),
    ),
    "random": _random,
    "re": re_module,
    "struct": struct_module,
}
