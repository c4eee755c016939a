"""`re` and `struct`, whose little languages are smaller on the chip."""

import re
import struct
from collections.abc import Callable
from types import ModuleType, SimpleNamespace
from typing import Any

from edgar_sim.model.builtins import module, refuse

# An escape, a whole set, a count, an extension, a possessive repeat, or the end.
_TOKEN = re.compile(r"\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|\{\d*,?\d*\}|\(\?[^:]|[*+?]\+|\$", re.S)
_ESCAPE = re.compile(r"\\(.)", re.S)
_FORMAT = re.compile(r"[@<>!]?(?:\d*[bBhHiIlLqQsPefdx])*")


class _Pattern:
    def __init__(self, pattern: str | bytes, /, flags: int = 0) -> None:
        if flags:
            refuse("flags in re, which MicroPython ignores")
        text = pattern if isinstance(pattern, str) else pattern.decode("latin-1")
        self._text = _TOKEN.sub(_as_micropython_reads_it, text)

    def match(self, text: Any, /) -> object:
        return _match(self._for(text).match(text))

    def search(self, text: Any, /) -> object:
        return _match(self._for(text).search(text))

    def split(self, text: Any, most: int = 0, /) -> object:
        pattern = self._for(text)
        if pattern.groups or pattern.match(text[:0]):
            refuse("re's split at a group or an empty match, which differs")
        return pattern.split(text, most)

    def sub(self, new: Any, text: Any, most: int = 0, /) -> object:
        pattern = self._for(text)
        if any(not found[0] for found in pattern.finditer(text)):
            refuse("re's sub of an empty match, which differs")
        return pattern.sub((lambda found: new(_match(found))) if callable(new) else new, text, most)

    def _for(self, text: Any) -> "re.Pattern[Any]":
        pattern = self._text if isinstance(text, str) else self._text.encode("latin-1")
        return re.compile(pattern, re.ASCII | re.DOTALL)


def _as_micropython_reads_it(token: re.Match[str]) -> str:
    text = token[0]
    odd_escape = any(each.isalnum() and each not in "dDsSwW" for each in _ESCAPE.findall(text))
    if odd_escape or text[0] in "{(*+?":
        refuse(f"{text} in a pattern, which MicroPython's re does not understand")
    return r"\Z" if text == "$" else text


def _match(found: "re.Match[Any] | None") -> object:
    if not found:
        return None
    return SimpleNamespace(
        group=lambda number, /: found.group(number),
        **{name: getattr(found, name) for name in ("groups", "span", "start", "end")},
    )


def re_module() -> ModuleType:
    def method(name: str) -> Callable[..., object]:
        def call(pattern: Any, /, *arguments: object) -> object:
            compiled = pattern if isinstance(pattern, _Pattern) else _Pattern(pattern)
            return getattr(compiled, name)(*arguments)

        return call

    methods = {name: method(name) for name in ("match", "search", "sub")}
    return module("re", compile=_Pattern, **methods)


def _for_the_host(layout: str | bytes) -> str:
    text = layout if isinstance(layout, str) else layout.decode()
    if not _FORMAT.fullmatch(text):
        raise ValueError("bad typecode")
    return text.translate(str.maketrans("lLP", "iII"))  # four bytes on the chip, in every mode


def _unpack_from(layout: str, buffer: Any, offset: int = 0, /) -> object:
    try:
        return struct.unpack_from(_for_the_host(layout), buffer, offset)
    except struct.error:
        raise ValueError("buffer too small") from None


def _packing(function: Callable[..., object]) -> Callable[..., object]:
    def pack(layout: str, /, *arguments: object) -> object:
        values = [each.encode() if isinstance(each, str) else each for each in arguments]
        try:
            return function(_for_the_host(layout), *values)
        except struct.error as error:
            refuse(f"struct's silent cutting and padding ({error})")

    return pack


def struct_module() -> ModuleType:
    return module(
        "struct",
        calcsize=lambda layout, /: struct.calcsize(_for_the_host(layout)),
        pack=_packing(struct.pack),
        pack_into=_packing(struct.pack_into),
        unpack=_unpack_from,  # MicroPython lets the buffer be longer
        unpack_from=_unpack_from,
    )
