# ruff: noqa: F821 - the compiler knows `const` and `micropython`
import re
import struct
from array import array

_HIDDEN = const(4)
SHOWN = const(_HIDDEN << 1)
print(SHOWN, "_HIDDEN" in globals(), "SHOWN" in globals())


@micropython.native
def twice(number):
    return 2 * number


def attempt(*actions):
    for action in actions:
        try:
            print(action())
        except (AttributeError, NotImplementedError, TypeError, ValueError) as error:
            print(type(error).__name__)


print(twice(_HIDDEN), hasattr("", "zfill"), getattr(1, "real", None), len(bytes(array("l", [1]))))
attempt(lambda: "7".zfill(2), lambda: (5).bit_length(), lambda: bytearray(2).clear())
attempt(lambda: "ab"[::-1], lambda: [1, 2][::-1], lambda: b"ab"[::1], lambda: array("B").tolist())
attempt(lambda: (5).to_bytes(2, byteorder="big"), lambda: int("10", base=2))
attempt(lambda: sorted([1, 2], reverse=True), lambda: "{a}".format(a=1))  # noqa: UP032
attempt(lambda: struct.calcsize("bl"), lambda: struct.pack("?", 1), lambda: struct.pack("b b"))
attempt(lambda: struct.unpack("B", b"ab"), lambda: struct.unpack("<H", b"a"))
print(re.match("a$", "a\n"), re.match("a.", "a\n").group(0) == "a\n", re.sub("a+", "b", "caat"))
print(re.search(r"([\d$]+)-(?:x)", "a1$-x").groups(), re.compile(",").split("a,b"))
attempt(lambda: re.match("a", "a").groupdict(), lambda: re.compile("a").findall("a"))
