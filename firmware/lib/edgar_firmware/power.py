"""Save power: a slow clock on battery, and lightsleep when idle."""

import time

from edgar_firmware import const
from edgar_firmware.board import BATTERY_CLOCK_HZ, USB_CLOCK_HZ, Board, ms_since
from edgar_firmware.drivers import SENSOR_SETTLE_MS
from edgar_firmware.play import SAMPLE_MS

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from edgar_firmware.play.dragon import Dragon
    from edgar_firmware.sampler import Sampler

# How often a sleeping dragon reads his sensor. Two readings must fall on a magnet, and a weak one
# passes in 15 ms at 1 m/s and 5 mm off centre.
_POLL_MS = const(10)


class Power:
    def __init__(self, board: Board, dragon: "Dragon", sampler: "Sampler") -> None:
        self._board = board
        self._dragon = dragon
        self._sampler = sampler
        self._may_sleep = False
        self._started_ms = self._next_poll_ms = 0

    def start(self) -> None:
        self.follow_supply()
        self._started_ms = time.ticks_ms()

    def follow_supply(self) -> None:
        board = self._board
        on_battery = board.read_usb_power() == 0  # without a USB pin, assume USB power
        if on_battery and board.had_usb_power:
            # MicroPython never learns of an unplug, and would keep the USB clock running in
            # lightsleep, which more than doubles the current. Only a reset makes it forget.
            board.reset()
        self._may_sleep = on_battery and not self._sampler.read_for_host
        if not self._may_sleep:
            with self._sampler:
                self._dragon.reset_idle_timer()
        if not self._dragon.asleep:
            board.set_clock(BATTERY_CLOCK_HZ if on_battery else USB_CLOCK_HZ)

    def poll_asleep(self, host_is_talking: bool) -> None:
        """While asleep: poll the sensor if that is due, or else lightsleep until it is."""
        if not self._dragon.asleep:  # a request woke him
            return
        if self._sampler.running:
            self._begin_sleep()
        elif not self._may_sleep:
            self.wake()
        elif (remaining_ms := -ms_since(self._next_poll_ms)) <= 0:
            self._board.sensor.power_up()
            self._wake_or_sleep_on(self._board.sensor.read())
        elif not host_is_talking:
            self._board.lightsleep(remaining_ms)  # it may end early

    def wake(self) -> None:
        if self._dragon.asleep:
            self._sampler.stop()
            self._board.sensor.power_up()
            self._wake_dragon()
            self._sampler.start()

    def _begin_sleep(self) -> None:
        self._sampler.stop()
        if self._dragon.asleep:
            self._wake_or_sleep_on(self._dragon.counts)
        else:  # a last sample woke him
            self._sampler.start()

    def _plan_poll(self) -> None:
        # Align polls to a fixed grid from the start, so that wake-up time does not accumulate.
        self._board.sensor.power_down()
        wait_ms = -(ms_since(self._started_ms) + SENSOR_SETTLE_MS) % _POLL_MS
        self._next_poll_ms = time.ticks_add(time.ticks_ms(), wait_ms)

    def _wake_or_sleep_on(self, first: int) -> None:
        """Wake if this reading and the next both call for it; otherwise schedule a poll."""
        dragon = self._dragon
        if dragon.should_wake(first):
            time.sleep_us(SAMPLE_MS * 1000)
            second = self._board.sensor.read()
            if dragon.should_wake(second):
                self._wake_dragon()
                dragon.detector.feed(first)  # by the next sample he may be over another magnet
                if event := dragon.detector.feed(second):
                    dragon.react(event)
                self._sampler.start()
                return
        self._plan_poll()

    def _wake_dragon(self) -> None:
        self._dragon.wake()
        self.follow_supply()
