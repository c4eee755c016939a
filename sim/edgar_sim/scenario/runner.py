"""Carry out steps on any target, and report what happened."""

import math
from bisect import bisect_left, bisect_right
from contextlib import suppress

from edgar_hardware.errors import FirmwareCrash
from edgar_sim.harness.capabilities import MODEL, Profile
from edgar_sim.harness.probe import Event
from edgar_sim.harness.target import Target
from edgar_sim.scenario.expectations import failures
from edgar_sim.scenario.file import Scenario
from edgar_sim.scenario.report import Failure, Report
from edgar_sim.scenario.route import perform
from edgar_sim.scenario.setup import Setup
from edgar_sim.scenario.steps import Expectation, ExpectHz, ExpectPin, Step, Switch


class Run:
    """The steps so far, with the time at which each began."""

    def __init__(self, target: Target, profile: Profile, setup: Setup, seed: int) -> None:
        self.target = target
        self.profile = profile
        self.setup = setup
        self.seed = seed
        self.scene = setup.scene(target, seed)
        self.steps: list[Step] = []
        self.starts_ms: list[int] = []
        target.probe.files_left_out = setup.conditions.firmware.left_out
        for path, message in setup.conditions.firmware.clashes.items():
            target.probe.warn(0, "file-left-out", message, path)

    def do(self, step: Step) -> None:
        """Record and perform a step that `Route.take` has accepted."""
        self.steps.append(step)
        self.starts_ms.append(self.scene.now_ms)
        perform(step, self.setup, self.scene)
        if isinstance(step, ExpectPin):
            self.look_at_pin(step.expect_pin)

    def look_at_pin(self, gpio: int) -> None:
        """Flame, sound and wired pins are always watched. Others must be asked for."""
        if gpio not in (*self.setup.conditions.outputs.values(), *self.profile.wired_gpios):
            self.target.sync_pins()

    def report(self, name: str) -> Report:
        """Build the report. After a crash it covers the run up to the crash."""
        probe = self.target.probe
        crash = probe.crash
        end_ms = math.floor(crash.t_ms) + 1 if crash else self.scene.now_ms
        starts_ms = self.starts_ms[: bisect_right(self.starts_ms, crash.t_ms) if crash else None]
        steps = self.steps[: len(starts_ms)]
        events: list[list[Event]] = [[] for _ in steps]
        for event in probe.timeline():
            t_ms = math.floor(event.t_ms * 1000 + 1e-6) / 1000
            events[self._step_index(event)].append(Event(t_ms, event.event))
        failed = list(failures(steps, starts_ms, events, probe, self.setup))
        return Report(
            name,
            self.profile.name,
            end_ms,
            events,
            [*failed, Failure(len(steps), str(crash))] if crash else failed,
            starts_ms,
            input=self.profile.input,
            energy=probe.energy,
            firmware_build=probe.firmware_build,
            printed=list(probe.printed),
            sends=list(probe.sends),
            crashed=crash is not None,
            warnings=probe.timed_warnings,
            timing=probe.timing,
            checks=sum(isinstance(step, Expectation) for step in steps),
            restarts=probe.restarts,
            misses=list(probe.misses),
        ).judged(self.setup.conditions.rules)

    def _step_index(self, event: Event) -> int:
        if event in self.target.probe.cut_off:
            return self.steps.index(Switch(switch="off"), bisect_left(self.starts_ms, event.t_ms))
        # Of the steps that start at one instant, only the last takes any time.
        return bisect_right(self.starts_ms, event.t_ms) - 1


def run_on(target: Target, scenario: Scenario, seed: int, profile: Profile = MODEL) -> Report:
    """A crash of the firmware ends the run, and is part of the report."""
    if any(isinstance(step, ExpectPin | ExpectHz) for step in scenario.steps):
        target.probe.keeps_changes = True
    run = Run(target, profile, scenario.setup, seed)
    with suppress(FirmwareCrash):
        for step in scenario.steps:
            run.do(step)
        target.finish()
    return run.report(scenario.name)
