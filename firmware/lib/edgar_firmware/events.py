"""Event codes, and the ring buffer that holds time-stamped events until they are read."""

from array import array

from edgar_firmware import const

NAMES = (
    "",
    "ready",
    "magnet_found",
    "magnet_lost",
    "sensor_fault",
    "sensor_ok",
    "battery_low",
    "sleep",
    "wake",
    "settings_damaged",
    "learning",
    "learned",
    "learn_failed",
    "readings_lost",
    # PWM state as read back from the hardware. These carry a value, and are logged only for a
    # host that injects samples, since it has no other way to see the pins.
    "flame_duty",
    "sound_duty",
    "sound_hz",
)
READY, MAGNET_FOUND, MAGNET_LOST, SENSOR_FAULT, SENSOR_OK, BATTERY_LOW = range(1, 7)
SLEEP, WAKE, SETTINGS_DAMAGED, LEARNING, LEARNED, LEARN_FAILED, READINGS_LOST = range(7, 14)
FLAME_DUTY, SOUND_DUTY, SOUND_HZ = range(14, 17)

CAPACITY = const(128)
# The ring is one block that begins with these words, so that a debugger can find it in RAM.
MARKER = (0x21676445, 0x21747645)
_COUNT_MASK = const(0xFFFFFFF)


class EventRing:
    """Overwrites the oldest event when full, so the writer never waits for a reader."""

    def __init__(self) -> None:
        words = memoryview(array("I", bytes(4 * (4 + 3 * CAPACITY))))
        words[0], words[1] = MARKER
        words[2] = CAPACITY
        self.written = words[3:4]
        self.ticks_ms = words[4:]
        self.codes = words[4 + CAPACITY :]
        self.values = words[4 + 2 * CAPACITY :]

    def add(self, ticks_ms: int, code: int, value: int = 0) -> None:
        written = self.written[0]
        slot = written % CAPACITY
        self.ticks_ms[slot] = ticks_ms
        self.codes[slot] = code
        self.values[slot] = value
        self.written[0] = (written + 1) & _COUNT_MASK


class EventReader:
    def __init__(self, ring: EventRing) -> None:
        self.ring = ring
        self.lost = 0
        self._read = 0

    def waiting(self) -> int:
        return (self.ring.written[0] - self._read) & _COUNT_MASK

    def next_slot(self) -> int:
        """The slot of the oldest unread event, or -1."""
        waiting = self.waiting()
        if not waiting:
            return -1
        skipped = max(0, waiting - CAPACITY)
        self.lost = (self.lost + skipped) & _COUNT_MASK
        slot = (self._read + skipped) % CAPACITY
        self._read = (self._read + skipped + 1) & _COUNT_MASK
        return slot
