"""Check a run against its expectations.

They are judged afterwards, from the timeline, so that a target need not stop to be looked at.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence

from edgar_sim.harness.probe import Event, Probe
from edgar_sim.harness.target import Conditions
from edgar_sim.scenario.report import Failure
from edgar_sim.scenario.steps import (
    Expect,
    ExpectEvent,
    ExpectHz,
    ExpectMagnets,
    ExpectPin,
    Step,
    Switch,
)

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
    conditions: Conditions,
) -> Iterator[Failure]:
    judge = _Judge(probe, conditions)
    for number, (step, now_ms) in enumerate(zip(steps, starts_ms, strict=True), 1):
        for event in events_by_step[number - 1]:
            judge.see(event)
        if message := judge.failure_message(step, now_ms):
            yield Failure(number, message)


class _Judge:
    def __init__(self, probe: Probe, conditions: Conditions) -> None:
        self._probe = probe
        self._outputs = conditions.outputs
        self._on_since_ms: int | None = None
        self._last_change: dict[str, Event] = {}
        self._times_ms: dict[str, list[float]] = defaultdict(list)
        self._counted: dict[tuple[type, str], int] = defaultdict(int)

    def see(self, event: Event) -> None:
        self._last_change[event.event.rpartition("_")[0]] = event
        self._times_ms[event.event].append(event.t_ms)

    def failure_message(self, step: Step, now_ms: int) -> str | None:
        match step:
            case Switch(switch="off"):
                self._on_since_ms = None
            case Switch() if self._on_since_ms is None:
                self._on_since_ms = now_ms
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
        if wanted == (change is not None and change.event.endswith("_on")):
            return None
        since = f"since {change.t_ms:.0f} ms" if change else "from the beginning"
        return f"expected {expected}, but {otherwise} {since}"

    def _count(self, step: Step, event: str, expected: int) -> str | None:
        """Check how often `event` occurred since the last step of this kind that counted it."""
        found = self._times_ms[event][self._counted[type(step), event] :]
        self._counted[type(step), event] += len(found)
        if len(found) == expected:
            return None
        times = ", ".join(f"{t_ms:.0f}" for t_ms in found[:8]) + ", ..." * (len(found) > 8)
        counted = f"expected {expected} {event}, but counted {len(found)}"
        return f"{counted} (at {times} ms)" if found else counted

    def _value(self, changes: Sequence[tuple[float, ...]], now_ms: int) -> float:
        """The value just before `now_ms`, from changes of the form (t_ms, ..., value)."""
        before = bisect_left(changes, float(now_ms), key=lambda change: change[0])
        powered = self._on_since_ms is not None and self._on_since_ms < now_ms
        return changes[before - 1][-1] if powered and before else 0.0
