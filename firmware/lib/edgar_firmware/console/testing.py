"""All that only tests and diagnostics use. It is loaded by the first such command.

Play knows nothing of it: it wraps the drivers, and swaps sampler and store.
"""

import gc
import time
from collections import deque

import uctypes

from edgar_firmware import const, events
from edgar_firmware.board import Board, ms_since
from edgar_firmware.config import schema
from edgar_firmware.config.store import Store
from edgar_firmware.console import HOST_GONE_MS, QUEUE_SAMPLES, SAMPLE_BASE, SAMPLES_PER_LINE
from edgar_firmware.console.assignments import parse_settings
from edgar_firmware.console.lines import Refusal
from edgar_firmware.control import PARKED, Control
from edgar_firmware.play import SAMPLE_MS
from edgar_firmware.sampler import Sampler

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from edgar_firmware.drivers import Light, Sensor, Sound

_COLLECT_EVERY_LINES = const(12)  # whose requests and replies leave well under the heap's room
_IO_BANK = uctypes.bytearray_at(0x40014000, 240)
_PWM = uctypes.bytearray_at(0x40050000, 160)
_FUNCTION_PWM = const(4)


class TestHooks:
    def __init__(self, control: Control, store: Store) -> None:
        self._control = control
        self._board = control.board
        self._store = store
        self._sampler = control.sampler
        self._sensor = HostSensor()
        self._lockstep = LockstepSampler(control.board, self._sensor)
        self._drivers: tuple[Sensor, Light, Sound] | None = None  # the real ones, while wrapped
        self._heard_ms = 0
        self._lines_fed = 0
        self.is_injecting = False

    def watch_host(self) -> None:
        """Stay awake for the host, until it has gone."""
        if self._drivers:
            self._control.dragon.stay_awake()
            if ms_since(self._heard_ms) > HOST_GONE_MS:
                self.release()

    def inject(self, arguments: list[str]) -> str:
        """Stored calibration does not apply, since it is not this sensor that will be read."""
        settings = parse_settings(arguments, schema.DEFAULTS, schema.KEYS[: schema.FIRST_PIN])
        settings[schema.FIRST_PIN :] = self._store.values[schema.FIRST_PIN :]
        settings[schema.LOW_RIPPLE] = self._store.values[schema.LOW_RIPPLE]
        self._park(RunStore(settings))
        self._wrap_sensor()
        self._board.light = LoggedLight(self._board.light, self._log)
        self._board.sound = LoggedSound(self._board.sound, self._log)
        self._sensor.injected = deque((), QUEUE_SAMPLES)
        self._sensor.starved = 0
        self._lockstep.reset()
        self.is_injecting = True
        return self.feed([])

    def feed(self, arguments: list[str]) -> str:
        self._expect(self.is_injecting, "not_injecting")
        if arguments:
            self._queue(_unpack(" ".join(arguments)))
        queued = self._queued()
        return f"queued={queued} room={QUEUE_SAMPLES - queued} starved={self._sensor.starved}"

    def _queue(self, samples: list[int]) -> None:
        if len(samples) > QUEUE_SAMPLES - self._queued():
            raise Refusal("no_room")
        self._lines_fed += 1
        if self._lines_fed >= _COLLECT_EVERY_LINES and self._time_stands_still():
            self._collect()  # or the test's own garbage would cause a gap in the readings
        assert self._sensor.injected is not None
        self._sensor.injected.extend(samples)

    def _queued(self) -> int:
        """In lockstep a sample counts until the main loop has taken it."""
        return len(self._sensor.injected or ()) + len(self._lockstep.readings)

    def _time_stands_still(self) -> bool:
        return self._control.sampler is self._lockstep and not self._queued()

    def _collect(self) -> None:
        self._lines_fed = 0
        self._lockstep.pause()
        gc.collect()

    def lockstep(self) -> str:
        self._expect(self.is_injecting and self._control.mode == PARKED, "not_parked")
        self._control.sampler = self._lockstep
        return ""

    def start(self) -> str:
        self._expect(self.is_injecting and self._control.mode == PARKED, "not_parked")
        self._control.enter(self._control.usual_mode())
        return ""

    def timing(self) -> str:
        self._expect(self.is_injecting, "not_injecting")
        worst = self._lockstep
        gap = f"gap_us={worst.gap_us} gap_at_ms={worst.gap_at_ms}"
        return f"{gap} flame_us={worst.flame_us} flame_at_ms={worst.flame_at_ms}"

    def heap(self) -> str:
        self._expect(self._control.sampler is self._lockstep, "not_in_lockstep")
        self._collect()
        return f"bytes={gc.mem_alloc()} starts={self._lockstep.starts}"

    def pins(self) -> str:
        words = []
        for gpio in range(schema.HIGHEST_PIN + 1):
            high_steps, steps = pin_steps(gpio)
            if steps:
                words.append(f"{gpio}:{high_steps}:{steps}")
        return " ".join(words)

    def record(self) -> str:
        self._control.wake()
        self._wrap_sensor()
        self._sensor.recorded = deque((), QUEUE_SAMPLES)
        self._sensor.dropped = 0
        return ""

    def samples(self) -> str:
        recorded = self._sensor.recorded
        self._expect(recorded is not None, "not_recording")
        assert recorded is not None
        dropped = self._sensor.dropped
        samples = [recorded.popleft() for _ in range(min(len(recorded), SAMPLES_PER_LINE))]
        return f"dropped={dropped} {_pack(samples)}"

    def release(self) -> str:
        self._sensor.recorded = None
        if self.is_injecting:
            self._park(self._store)
            self._control.enter(self._control.usual_mode())
        self._unwrap()
        self._control.dragon.stay_awake()
        return ""

    def _park(self, store: Store) -> None:
        control = self._control
        control.park(control.settings)  # while the outputs are still logged
        self._unwrap()
        self.is_injecting = False
        self._sensor.injected = None
        control.sampler = self._sampler
        control.store = store
        control.park(store.values)

    def _wrap_sensor(self) -> None:
        board = self._board
        self._heard_ms = time.ticks_ms()
        if not self._drivers:
            self._drivers = board.sensor, board.light, board.sound
            self._sensor.driver = board.sensor
            board.sensor = self._sensor

    def _unwrap(self) -> None:
        if self._drivers:
            self._board.sensor, self._board.light, self._board.sound = self._drivers
            self._drivers = None

    def _log(self, event: int, value: int) -> None:
        if event == events.FLAME_DUTY and self._control.sampler is self._lockstep:
            self._lockstep.flame_was_set(value)
        self._control.log(event, value)

    def _expect(self, condition: bool, code: str) -> None:
        if not condition:
            raise Refusal(code)
        self._heard_ms = time.ticks_ms()


class RunStore(Store):
    """A test's settings. What a lesson or the button stores holds for this run only."""

    def __init__(self, values: list[int]) -> None:
        self.values = values
        self.state = "stored"

    def save(self, values: list[int]) -> None:
        self.values = values


class HostSensor:
    """Gives the host's samples in place of the sensor's, or records either for it."""

    driver: "Sensor"

    def __init__(self) -> None:
        self.injected: deque[int] | None = None
        self.recorded: deque[int] | None = None
        self.starved = 0
        self.dropped = 0
        self._counts = 0

    def read(self) -> int:
        if self.injected is None:
            self._counts = self.driver.read()
        elif self.injected:
            self._counts = self.injected.popleft()
        else:
            self.starved += 1  # and the last sample is given again
        if self.recorded is not None:
            if len(self.recorded) < QUEUE_SAMPLES:
                self.recorded.append(self._counts)
            else:
                self.dropped += 1
        return self._counts

    def power_up(self) -> None:
        self.driver.power_up()

    def power_down(self) -> None:
        self.driver.power_down()


class LockstepSampler(Sampler):
    """Waits for each injected sample, counts time in samples, and keeps the worst delays."""

    def __init__(self, board: Board, sensor: HostSensor) -> None:
        super().__init__(board)
        self._sensor = sensor
        self.starts = 0
        self.reset()

    def reset(self) -> None:
        self.gap_us = 0
        self.gap_at_ms = 0
        self.flame_us = 0
        self.flame_at_ms = 0
        self._samples = 0
        self._read_us = 0  # when the newest sample was read
        self._is_lit = False
        self.pause()

    def pause(self) -> None:
        """The time until the next sample is no gap."""
        self._is_paused = True

    def start(self) -> None:
        self.starts += 1
        self.pause()
        super().start()

    def _on_timer(self, timer: object) -> None:
        now_us = time.ticks_us()
        gap_us = time.ticks_diff(now_us, self._read_us)
        if gap_us > self.gap_us and not self._is_paused:
            self.gap_us = gap_us
            self.gap_at_ms = self._samples * SAMPLE_MS
        self._is_paused = not self._sensor.injected
        if self._is_paused:
            self._newest_ms = time.ticks_ms()  # the timer is alive
        else:
            self._read_us = now_us
            self._samples += 1
            super()._on_timer(timer)

    def taken_at_ms(self) -> int:
        return (self._samples - len(self.readings)) * SAMPLE_MS

    def flame_was_set(self, duty: int) -> None:
        if duty and not self._is_lit:
            queued_us = 1000 * SAMPLE_MS * len(self.readings)
            delay_us = time.ticks_diff(time.ticks_us(), self._read_us) + queued_us
            if delay_us > self.flame_us:
                self.flame_us = delay_us
                self.flame_at_ms = self.taken_at_ms()
        self._is_lit = duty > 0


class LoggedLight:
    """Logs what the hardware then reads back, since the host cannot see the pins."""

    def __init__(self, driver: "Light", log: "Callable[[int, int], None]") -> None:
        self._driver = driver
        self._log = log

    def set(self, duty: int) -> None:
        self._driver.set(duty)
        self._log(events.FLAME_DUTY, self.duty())

    def duty(self) -> int:
        return self._driver.duty()


class LoggedSound:
    """The same for sound, where only changes are logged."""

    def __init__(self, driver: "Sound", log: "Callable[[int, int], None]") -> None:
        self._driver = driver
        self._log = log
        self._hz = 0
        self._duty = 0

    def play(self, name: str) -> int:
        return self._logged(self._driver.play(name))

    def step(self) -> int:
        return self._logged(self._driver.step())

    def stop(self) -> None:
        self._driver.stop()
        self._logged(0)

    def power_down(self) -> None:
        self._driver.power_down()
        self._logged(0)

    def _logged(self, wait_ms: int) -> int:
        duty = self._driver.duty()
        if duty and (self._driver.hz() != self._hz or not self._duty):
            self._hz = self._driver.hz()
            self._log(events.SOUND_HZ, self._hz)
        if bool(duty) != bool(self._duty):
            self._log(events.SOUND_DUTY, duty)
        self._duty = duty
        return wait_ms

    def refill(self) -> bool:
        return self._driver.refill()  # not by `__getattr__`, which allocates

    def __getattr__(self, name: str) -> "Any":
        return getattr(self._driver, name)


def pin_steps(gpio: int) -> tuple[int, int]:
    """A pin's PWM counter steps: those that are high, and all. `machine` cannot tell.

    A steady output has one step, and an input none.
    """
    if _IO_BANK[8 * gpio + 4] & 31 != _FUNCTION_PWM:
        status = _IO_BANK[8 * gpio + 1]
        return status >> 1 & 1, status >> 5 & 1  # OUTTOPAD, OETOPAD
    at = 20 * schema.pwm_slice(gpio)
    channel = gpio % 2
    steps = _pwm_half_word(at + 16) + 1  # TOP
    high_steps = min(_pwm_half_word(at + 12 + 2 * channel), steps)  # CC
    is_inverted = _PWM[at] >> (2 + channel) & 1
    return (steps - high_steps if is_inverted else high_steps), steps


def _pwm_half_word(at: int) -> int:
    return _PWM[at] | _PWM[at + 1] << 8


def _unpack(text: str) -> list[int]:
    codes = text.encode()
    if len(codes) % 2 or min(codes) < SAMPLE_BASE or max(codes) >= SAMPLE_BASE + 64:
        raise Refusal("bad_samples")
    return [
        (codes[at] - SAMPLE_BASE) << 6 | codes[at + 1] - SAMPLE_BASE
        for at in range(0, len(codes), 2)
    ]


def _pack(samples: list[int]) -> str:
    codes = bytearray()
    for counts in samples:
        codes.append(SAMPLE_BASE + (counts >> 6))
        codes.append(SAMPLE_BASE + (counts & 63))
    return codes.decode()
