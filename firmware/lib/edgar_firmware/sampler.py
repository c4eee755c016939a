"""Read the sensor: awake, on a timer and into a queue; asleep, between two naps.

`_on_timer` is the only code that interrupts the main loop.
"""

from collections import deque

from edgar_firmware import const
from edgar_firmware.board import Board, add_ms, ms_since, now_ms, sleep_us
from edgar_firmware.drivers import SENSOR_SETTLE_MS
from edgar_firmware.play import SAMPLE_MS

_QUEUE_LENGTH = const(1024)  # two seconds; after that the watchdog ends a stall anyway
_DEAD_AFTER_MS = const(200)
# Two readings must fall on a magnet, and a weak one passes in 15 ms at 1 m/s and 5 mm off centre.
_POLL_ASLEEP_MS = const(10)


class Sampler:
    def __init__(self, board: Board) -> None:
        self._board = board
        self.readings: deque[int] = deque((), _QUEUE_LENGTH)  # in counts, the oldest first
        self.has_overflowed = False
        self.error: BaseException | None = None  # for the main loop to raise
        self._newest_ms = now_ms()
        self._first_poll_ms = now_ms()
        self._callback = self._on_timer  # bound now, since binding a method allocates

    def _on_timer(self, _timer: object) -> None:
        try:
            if len(self.readings) == _QUEUE_LENGTH:
                self.has_overflowed = True  # appending drops the oldest
            self._newest_ms = now_ms()
            self.readings.append(self._board.sensor.read())
        except (Exception, KeyboardInterrupt) as error:
            self.error = error  # MicroPython would only print it, and carry on

    def start(self) -> None:
        self._newest_ms = now_ms()
        self._board.start_timer(SAMPLE_MS, self._callback)

    def stop(self) -> None:
        """Readings that have not been taken are dropped."""
        self._board.stop_timer()
        while self.readings:
            self.readings.popleft()

    def is_alive(self) -> bool:
        return ms_since(self._newest_ms) < _DEAD_AFTER_MS

    def taken_at_ms(self) -> int:
        """When the sensor gave the reading that the main loop took last."""
        return add_ms(self._newest_ms, -SAMPLE_MS * len(self.readings))

    def read_after_nap(self, may_nap: bool) -> int:
        """For sleep, when the timer stands. Polls keep to a grid, so their own time is no delay."""
        self._board.sensor.power_down()
        began_ms = now_ms()
        # The sensor needs a moment after the nap, so the nap ends that much before the poll.
        past_grid_ms = (ms_since(self._first_poll_ms) + SENSOR_SETTLE_MS) % _POLL_ASLEEP_MS
        nap_ms = _POLL_ASLEEP_MS - past_grid_ms if past_grid_ms else 0
        while may_nap and (left_ms := nap_ms - ms_since(began_ms)) > 0:  # a nap can end early
            self._board.lightsleep(left_ms)
        self._board.sensor.power_up()
        return self._board.sensor.read()

    def read_again(self) -> int:
        sleep_us(1000 * SAMPLE_MS)
        return self._board.sensor.read()
