"""Sign each boot on the test point, so that a test rig sees a restart, and which build runs.

The pin goes high, and then changes after each of 13 times: a long one, and one for each of the
build's first 12 bits, the highest first. A long time is a 1. It all takes 3 to 7 ms.
"""

import time

from edgar_firmware import BUILD

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

DIGITS = 3  # of the build, in hexadecimal
SHORT_US = 200
LONG_US = 500


def sign(set_test_point: "Callable[[bool], None]") -> None:
    if BUILD == "unstamped":  # copied by hand, so there is no build to tell
        return
    bits = bin(int("1" + BUILD[:DIGITS], 16))[2:]
    level = True
    set_test_point(level)
    due_us = time.ticks_us()
    for bit in bits:
        due_us = time.ticks_add(due_us, LONG_US if bit == "1" else SHORT_US)
        time.sleep_us(time.ticks_diff(due_us, time.ticks_us()))
        level = not level
        set_test_point(level)
