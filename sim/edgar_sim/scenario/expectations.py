"""Check a run against its expectations.

They are judged afterwards, from the timeline, so that a target need not stop to be looked at.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence

from edgar_hardware.errors import quoted
from edgar_hardware.firmware import BUILD_FILE
from edgar_sim.harness.flames import RIGHT_AFTER_MS, flame_errors
from edgar_sim.harness.probe import Event, Probe
from edgar_sim.physics import hand
from edgar_sim.scenario.report import Failure
from edgar_sim.scenario.route import Route, poses_of
from edgar_sim.scenario.setup import Setup
from edgar_sim.scenario.steps import (
    Expect,
    ExpectConsole,
    ExpectEvent,
    ExpectHz,
    ExpectMagnets,
    ExpectPin,
    Place,
    Slide,
    Step,
    Switch,
)

NOT_READ = "the sensor was not read"

# expectation: the output, whether it should be on, and what to say if it is not so
_OUTPUTS = {
    "fire": ("flame", True, "the flame was dark"),
    "dark": ("flame", False, "the flame was lit"),
    "sound": ("sound", True, "the piezo was silent"),
    "silence": ("sound", False, "the piezo was sounding"),
}


def failures(
    steps: Sequence[Step],
    starts_ms: Sequence[int],
    events_by_step: Sequence[Sequence[Event]],
    probe: Probe,
    setup: Setup,
) -> Iterator[Failure]:
    judge = _Judge(probe, setup)
    for number, (step, now_ms) in enumerate(zip(steps, starts_ms, strict=True), 1):
        for event in events_by_step[number - 1]:
            judge.see(event)
        if message := judge.failure_message(step, now_ms):
            yield Failure(number, message)
        judge.follow(step)


class _Judge:
    def __init__(self, probe: Probe, setup: Setup) -> None:
        self._probe = probe
        self._setup = setup
        self._outputs = setup.conditions.outputs
        # Since the flames were last judged, or the switch was worked:
        self._poses = [Route(setup).pose]
        self._events: list[Event] = []
        self._was_lit = False
        self._moved_ms = 0.0  # when the last move began
        self._read_until_ms = 0  # the console
        self._on_since_ms: int | None = None
        self._last_change: dict[str, Event] = {}
        self._times_ms: dict[str, list[float]] = defaultdict(list)
        self._counted: dict[tuple[type, str], int] = defaultdict(int)

    def see(self, event: Event) -> None:
        self._last_change[event.event.rpartition("_")[0]] = event
        self._times_ms[event.event].append(event.t_ms)
        self._events.append(event)

    def follow(self, step: Step) -> None:
        if isinstance(step, Slide | Place):
            self._moved_ms = self._poses[-1].t_ms
        self._poses += poses_of(step, self._poses[-1], self._setup)[1:]

    def failure_message(self, step: Step, now_ms: int) -> str | None:
        match step:
            case Switch(switch="off"):
                self._on_since_ms = None
            case Switch() if self._on_since_ms is None:
                self._on_since_ms = now_ms
                self._begin_flames()
            case Expect(expect="right-flames"):
                return self._flames()
            case Expect(expect="a-sound"):
                return self._sound_since_move()
            case ExpectConsole():
                return self._console(step.expect_console, now_ms)
            case Expect():
                return self._output(step.expect)
            case ExpectMagnets():
                return self._count(step, "magnet_found", step.expect_magnets)
            case ExpectEvent():
                return self._count(step, step.expect_event, step.count)
            case ExpectPin():
                duty = self._value(self._probe.duty_changes(step.expect_pin, self._outputs), now_ms)
                if (duty > 0) != step.level:
                    return (
                        f"expected GP{step.expect_pin} at {step.level}, but its duty was {duty:.3g}"
                    )
            case ExpectHz(expect_hz=[lowest, highest]):
                hz = self._value(self._probe.sound_changes, now_ms)
                if not lowest <= hz <= highest:
                    found = f"at {hz:.0f} Hz" if hz else "silent"
                    return f"expected {lowest:g} to {highest:g} Hz, but the piezo was {found}"
        return None

    def _output(self, expected: str) -> str | None:
        output, wanted, otherwise = _OUTPUTS[expected]
        change = self._last_change.get(output)
        if wanted == self._is_on(output):
            return None
        since = f"since {change.t_ms:.0f} ms" if change else "from the beginning"
        return f"expected {expected}, but {otherwise} {since}{self._hint(output)}"

    def _is_on(self, output: str) -> bool:
        change = self._last_change.get(output)
        return change is not None and change.event.endswith("_on")

    def _begin_flames(self) -> None:
        self._poses, self._events = self._poses[-1:], []
        self._was_lit = self._is_on("flame")

    def _flames(self) -> str | None:
        """What the flame does in the boot is not judged: it may be a greeting."""
        poses, events, was_lit = self._poses, self._events, self._was_lit
        self._begin_flames()
        if self._on_since_ms is None:
            return "expected right flames, but the dragon is switched off"
        from_ms = self._on_since_ms + self._setup.conditions.boot_ms
        if poses[0].t_ms < from_ms:
            poses = hand.from_moment(poses, from_ms)
            early = [name for t_ms, name in events if t_ms < from_ms and name.startswith("flame")]
            was_lit = early[-1] == "flame_on" if early else was_lit
            events = [event for event in events if event.t_ms >= from_ms]
        errors = flame_errors(poses, self._setup.magnets_mm, events, was_lit)
        if not errors:
            return None
        t_ms, _, message = errors[0]
        if slept_ms := [at_ms for at_ms, name in events if name == "sleep"]:
            message += f"; the firmware fell asleep at {slept_ms[-1]:.0f} ms"
        return message + (self._blindness(t_ms) or self._hint("flame"))

    def _blindness(self, t_ms: float) -> str:
        spans_ms = self._probe.blind_spans_ms
        near_ms = [
            span for span in spans_ms if t_ms - RIGHT_AFTER_MS < span[1] and span[0] < t_ms + 50
        ]
        if not near_ms:
            return ""
        from_ms, to_ms = max(near_ms, key=lambda span: span[1] - span[0])
        return f"; {NOT_READ} for {to_ms - from_ms:.0f} ms from {from_ms:.0f} ms on"

    def _sound_since_move(self) -> str | None:
        change = self._last_change.get("sound")
        if self._is_on("sound") or (change and change.t_ms > self._moved_ms):
            return None
        silent = f"there was none since {self._moved_ms:.0f} ms"
        return f"expected a sound, but {silent}{self._hint('sound')}"

    def _console(self, text: str, now_ms: int) -> str | None:
        from_ms, self._read_until_ms = self._read_until_ms, now_ms
        printed = "".join(part for t_ms, part in self._probe.printed if from_ms <= t_ms < now_ms)
        if text in printed:
            return None
        found = f"ended in {quoted(printed[-50:])}" if printed else "was silent"
        return f"expected {quoted(text)} on the console, but since {from_ms} ms it {found}"

    def _hint(self, output: str) -> str:
        """Why an output may never have been on in this run."""
        probe, conditions = self._probe, self._setup.conditions
        if conditions.firmware.is_edgar or self._times_ms[f"{output}_on"]:
            return ""
        if probe.adc_was_read is False and not (conditions.hall_switch or conditions.parts):
            return (
                f"; the sensor on GP{conditions.all_settings['sensor_pin']} was never read. "
                f"If you use another pin, a hall_switch or a part, say so in {BUILD_FILE}"
            )
        if others := probe.pins_ever_on:
            return (
                f"; GP{self._outputs[output]} was never on, but GP{others[0]} was. If that is the "
                f"{output}, write settings = {{ {output}_pin = {others[0]} }} in {BUILD_FILE}"
            )
        return ""

    def _count(self, step: Step, event: str, expected: int) -> str | None:
        """Check how often `event` occurred since the last step of this kind that counted it."""
        found = self._times_ms[event][self._counted[type(step), event] :]
        self._counted[type(step), event] += len(found)
        if len(found) == expected:
            return None
        times = ", ".join(f"{t_ms:.0f}" for t_ms in found[:8]) + ", ..." * (len(found) > 8)
        counted = f"expected {expected} {event}, but counted {len(found)}"
        if found:
            return f"{counted} (at {times} ms)"
        return counted + self._hint("flame") if event == "magnet_found" else counted

    def _value(self, changes: Sequence[tuple[float, ...]], now_ms: int) -> float:
        """The value just before `now_ms`, from changes of the form (t_ms, ..., value)."""
        before = bisect_left(changes, float(now_ms), key=lambda change: change[0])
        powered = self._on_since_ms is not None and self._on_since_ms < now_ms
        return changes[before - 1][-1] if powered and before else 0.0
