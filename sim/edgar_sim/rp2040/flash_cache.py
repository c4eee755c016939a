"""The 16 KB cache through which the RP2040 runs code from flash. rp2040py has none."""

from collections.abc import Callable

from rp2040py.rp2040 import RP2040

from edgar_hardware.uf2 import FLASH_ADDRESS

# The size is the data sheet's. The cost of a miss, and replacing the less recent way, are assumed.
MISS_CYCLES = 60
_LINE_BYTES = 8
_SETS = 16 * 1024 // _LINE_BYTES // 2
_CACHED_END = FLASH_ADDRESS + 0x100_0000


def charge_misses(mcu: RP2040, stall: Callable[[int], None]) -> None:
    """From now on `stall(cycles)` is called for each miss. Emulation is some times slower."""
    recent, other = [-1] * _SETS, [-1] * _SETS

    def through_cache(read: Callable[[RP2040, int], int]) -> Callable[[int], int]:
        def cached_read(address: int) -> int:
            if FLASH_ADDRESS <= address < _CACHED_END:
                line = address // _LINE_BYTES
                at = line % _SETS
                if recent[at] != line:
                    if other[at] != line:
                        stall(MISS_CYCLES)
                    other[at], recent[at] = recent[at], line
            return read(mcu, address)

        return cached_read

    for name in ("read_uint8", "read_uint16", "read_uint32"):
        setattr(mcu, name, through_cache(getattr(RP2040, name)))
