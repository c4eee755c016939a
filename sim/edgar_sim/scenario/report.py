"""The outcome of a run, and its JSON."""

from bisect import bisect_right
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from edgar_sim.harness.energy import Energy
from edgar_sim.harness.findings import Kind, Miss, Rules, TimedWarning, Timing
from edgar_sim.harness.probe import Event, Printed, Sent


class Failure(NamedTuple):
    step: int
    message: str


@dataclass(frozen=True)
class Report:
    scenario: str
    target: str
    duration_ms: float
    events_by_step: list[list[Event]]
    failures: list[Failure]
    step_starts_ms: list[int]
    input: str = "adc"
    energy: Energy | None = None  # only the model estimates it
    firmware_build: str | None = None  # of the firmware that really ran, if the target can tell
    printed: list[Printed] = field(default_factory=list)
    sends: list[Sent] = field(default_factory=list)
    crashed: bool = False  # then the last failure is the crash
    warnings: list[TimedWarning] = field(default_factory=list)
    timing: Timing = field(default_factory=Timing)
    checks: int = 0  # the steps that expect something
    restarts: int = 0
    misses: list[Miss] = field(default_factory=list)
    failed_kinds: list[Kind] = field(default_factory=list)  # of the first failures

    @property
    def events(self) -> list[Event]:
        return [event for events in self.events_by_step for event in events]

    @property
    def ok(self) -> bool:
        return not self.failures

    def step_at(self, t_ms: float) -> int:
        return max(bisect_right(self.step_starts_ms, t_ms), 1)

    def judged(self, rules: Rules) -> "Report":
        """The same, with each warning that fails the run as a failure too."""
        failing = [each for each in self.warnings if rules.fails(each.warning.kind)]
        added = [Failure(self.step_at(t_ms), str(warning)) for t_ms, warning in failing]
        kinds = [warning.kind for _, warning in failing]
        return replace(self, failures=added + self.failures, failed_kinds=kinds)

    def as_json(self) -> dict[str, object]:
        result: dict[str, object] = {
            "scenario": self.scenario,
            "target": self.target,
            "ok": self.ok,
            "duration_ms": float(self.duration_ms),
            "events": [
                {"t_ms": t_ms, "step": step, "event": event}
                for step, events in enumerate(self.events_by_step, 1)
                for t_ms, event in events
            ],
            "failures": [failure._asdict() for failure in self.failures],
            "input": self.input,
            "firmware_build": self.firmware_build,
            "console": "".join(text for _, text in self.printed),
            "crashed": self.crashed,
            "warnings": [warning._asdict() for _, warning in self.warnings],
            "timing": self.timing._asdict(),
        }
        if self.energy:
            result["estimated_energy"] = {
                "used_mwh": round(self.energy.used_mwh, 6),
                "mean_mw": round(self.energy.mean_mw, 2),
                "battery_hours": round(self.energy.battery_hours, 1),
                "battery_hours_range": [round(each, 1) for each in self.energy.battery_hours_range],
            }
        return result
