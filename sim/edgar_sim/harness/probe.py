"""The record of a run: the firmware's events, pin changes and prints."""

import math
import posixpath
import re
from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from edgar_hardware.errors import FirmwareCrash, printable
from edgar_hardware.firmware_folder import HOW_TO_INCLUDE
from edgar_sim.harness.audio import CLIP_DUTY, Levels, seconds_of
from edgar_sim.harness.energy import Energy
from edgar_sim.harness.findings import Kind, Miss, RunWarning, TimedWarning, Timing
from edgar_sim.physics.field import Floats
from edgar_sim.physics.sensor import Counts

_MOST_PRINTS = 200_000  # the oldest go, so that a print in every sample cannot fill the memory
_MOST_MISSES = 1000
_MOST_LISTED_RESTARTS = 10
ANSWER_WITHIN_MS = 1000  # what the firmware does so soon after the test has asked, it was asked for


class Event(NamedTuple):
    t_ms: float
    event: str


class Printed(NamedTuple):
    t_ms: float
    text: str


class Sent(NamedTuple):
    t_ms: float
    line: str  # as "UART0", or "GP2" for NeoPixels
    data: bytes | list[tuple[int, ...]]


class Probe:
    """A target reports to it. With `record` it keeps whole waveforms, for exports."""

    def __init__(self, record: bool = False) -> None:
        self.record = record
        self.keeps_changes = record
        self.events: list[Event] = []
        self.unjudged: list[Event] = []  # the gauge takes them from here
        self.cut_off: set[Event] = set()  # the outputs' ends that the power switch caused
        self.printed: deque[Printed] = deque(maxlen=_MOST_PRINTS)
        self.sends: deque[Sent] = deque(maxlen=_MOST_PRINTS)
        self.flame_duty = 0.0
        self.sound_duty = 0.0
        self.sound_hz = 0.0
        self.pin_duties: dict[int, float] = {}  # of the other GPIOs
        self.pins_ever_on: list[int] = []  # likewise
        self.flame_changes: list[tuple[float, float]] = []  # t_ms, duty
        self.sound_changes: list[tuple[float, float, float]] = []  # t_ms, duty, hz
        self.pin_changes: dict[int, list[tuple[float, float]]] = defaultdict(list)  # t_ms, duty
        self.sampled_sound: list[Levels] = []
        self.signal: list[Counts] = []  # one value a millisecond
        self.flame_stands_for_magnets = False  # for firmware that logs no events
        self.crash: FirmwareCrash | None = None
        self.asked_ms = -math.inf  # when the test last typed at him, or pressed a button
        self.restarts = 0  # that the test did not ask for
        self.misses: list[Miss] = []
        self.shown_offset_ms = 0.0  # for messages: a replay speaks in its trace's time
        self._warnings: dict[tuple[Kind, str], TimedWarning] = {}
        # These stay as they are on a target that cannot tell.
        self.timing = Timing()
        self.firmware_build: str | None = None
        self.pulled_up_pins: set[int] = set()
        self.blind_spans_ms: deque[tuple[float, float]] = deque(maxlen=_MOST_PRINTS)  # no reading
        self.adc_was_read: bool | None = None  # at the sensor's pin
        self.energy: Energy | None = None
        self.files_left_out: Sequence[str] = ()  # of the firmware's folder
        self.transcript: Callable[[], str] = str  # of the serial link

    def warn(self, t_ms: float, kind: Kind, message: str, topic: str = "") -> None:
        """It replaces an earlier warning of this kind and topic. The message names the moment."""
        self._warnings[kind, topic] = TimedWarning(t_ms, RunWarning(kind, message))

    def missed_file(self, t_ms: float, path: str) -> None:
        """The firmware has looked for this file or folder in vain."""
        path = posixpath.normpath(path).lstrip("/")
        for name in self.files_left_out:
            if f"{name}/".startswith(f"{path}/") or (name[-1] == "/" and path.startswith(name)):
                message = f"{printable(path)} is not on the chip; {HOW_TO_INCLUDE}"
                self.warn(t_ms, "file-left-out", message, path)

    def withdraw(self, kind: Kind, topic: str = "") -> None:
        self._warnings.pop((kind, topic), None)

    def moment(self, t_ms: float) -> str:
        return f"{t_ms + self.shown_offset_ms:.0f} ms"

    def restarted(self, t_ms: float, how: str) -> None:
        if t_ms - self.asked_ms <= ANSWER_WITHIN_MS:
            self.asked_ms = -math.inf  # a second restart was not asked for
            return
        self.restarts += 1
        message = f"the firmware restarted at {self.moment(t_ms)}, unasked, by {how}"
        if self.restarts > 1:
            message += f"; that makes {self.restarts} restarts"
        self.warn(t_ms, "restart", message, str(min(self.restarts, _MOST_LISTED_RESTARTS)))

    def missed(self, miss: Miss) -> None:
        """A gap that is still open comes again, longer."""
        if self.misses and self.misses[-1].from_ms == miss.from_ms:
            self.misses[-1] = miss
        elif len(self.misses) < _MOST_MISSES:
            self.misses.append(miss)

    @property
    def timed_warnings(self) -> list[TimedWarning]:
        return sorted(self._warnings.values())

    @property
    def warnings(self) -> list[RunWarning]:
        return [warning for _, warning in self.timed_warnings]

    def event(self, t_ms: float, name: str) -> None:
        self.events.append(Event(float(t_ms), name))
        self.unjudged.append(self.events[-1])

    def flame(self, t_ms: float, duty: float) -> None:
        if duty == self.flame_duty:
            return
        if not (duty and self.flame_duty):
            if self.flame_stands_for_magnets:
                self.event(t_ms, "magnet_found" if duty else "magnet_lost")
            self.event(t_ms, "flame_on" if duty else "flame_off")
        self.flame_duty = duty
        if self.keeps_changes:
            self.flame_changes.append((t_ms, duty))

    def sound(self, t_ms: float, duty: float, hz: float) -> None:
        hz = hz if duty else 0.0
        if (duty, hz) == (self.sound_duty, self.sound_hz):
            return
        if not (duty and self.sound_duty):
            self.event(t_ms, "sound_on" if duty else "sound_off")
        self.sound_duty, self.sound_hz = duty, hz
        self.sound_changes.append((t_ms, duty, hz))

    def resume_sound(self, end: Event) -> None:
        """Take back the last `sound_off`, which was only a gap within a clip."""
        if end in (latest := self.events[-20:]):
            del self.events[latest.index(end) - len(latest)]
            del self.sound_changes[-1:]
            self.sound_duty = CLIP_DUTY

    def audio(self, duration_ms: float) -> Iterator[Floats]:
        return seconds_of(self.sound_changes, self.sampled_sound, duration_ms)

    def pin(self, t_ms: float, gpio: int, duty: float) -> None:
        """Any GPIO but the flame's and the piezo's."""
        if duty != self.pin_duties.get(gpio, 0.0):
            self.pin_duties[gpio] = duty
            if gpio not in self.pins_ever_on:
                self.pins_ever_on.append(gpio)
            if self.keeps_changes:
                self.pin_changes[gpio].append((t_ms, duty))

    def pin_is_driven(self, gpio: int) -> None:
        """Register an output, so that exports show it even if it never went high."""
        self.pin_duties.setdefault(gpio, 0.0)

    def sent(self, t_ms: float, line: str, data: bytes | list[tuple[int, ...]]) -> None:
        self._warn_if_full(self.sends, "writes to a UART or to NeoPixels")
        self.sends.append(Sent(t_ms, line, data))

    def print(self, t_ms: float, text: str) -> None:
        """The text need not be whole lines."""
        if text := text.replace("\r", ""):
            self._warn_if_full(self.printed, "prints")
            self.printed.append(Printed(t_ms, text))

    def _warn_if_full(self, log: deque[Printed] | deque[Sent], what: str) -> None:
        if len(log) == log.maxlen:
            t_ms = log[0].t_ms
            dropped = f"the firmware's {what} up to {t_ms:.0f} ms were dropped"
            self.warn(t_ms, "output-dropped", f"{dropped}; a run keeps the last {len(log)}", what)

    def power_cut(self, t_ms: float) -> None:
        earlier = len(self.events)
        self.flame(t_ms, 0.0)
        self.sound(t_ms, 0.0, 0.0)
        self.cut_off.update(self.events[earlier:])
        for gpio in self.pin_duties:
            self.pin(t_ms, gpio, 0.0)

    def crashed(self, t_ms: float, message: str) -> FirmwareCrash:
        """Record a crash, drop all that came after `t_ms`, and return the error to raise."""
        records: list[list[Any]] = [self.events, self.flame_changes, self.sound_changes]
        for record in (*records, *self.pin_changes.values()):
            record[:] = [entry for entry in record if entry[0] <= t_ms]
        for log in (self.printed, self.sends):
            while log and log[-1].t_ms > t_ms:
                log.pop()
        if self.files_left_out and re.search(r"OSError: (2|\[Errno 2\] ENOENT)$", message, re.M):
            names = printable(", ".join(self.files_left_out[:20]))
            message = f"{message.rstrip()}\nNot on the chip: {names}; {HOW_TO_INCLUDE}"
        self.crash = FirmwareCrash(message, t_ms)
        return self.crash

    def duty(self, gpio: int, outputs: Mapping[str, int | None]) -> float:
        """The current duty of any GPIO. `outputs` gives the pins of flame and sound."""
        named = {outputs["flame"]: self.flame_duty, outputs["sound"]: self.sound_duty}
        return named.get(gpio, self.pin_duties.get(gpio, 0.0))

    def duty_changes(
        self, gpio: int, outputs: Mapping[str, int | None]
    ) -> list[tuple[float, float]]:
        if gpio == outputs["sound"]:
            return [(t_ms, duty) for t_ms, duty, _ in self.sound_changes]
        return self.flame_changes if gpio == outputs["flame"] else self.pin_changes.get(gpio, [])

    def timeline(self) -> list[Event]:
        """The events by time; at equal times the firmware's come before the pins that follow."""
        pins = ("flame_", "sound_")
        return sorted(
            self.events, key=lambda e: (e.t_ms, e not in self.cut_off, e.event.startswith(pins))
        )
