"""What a check works with: it plays scenarios on the target, and ends at the first that fails."""

import json
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any, NoReturn

from edgar_hardware.errors import FirmwareCrash
from edgar_hardware.firmware import Firmware
from edgar_sim.cave.file import load_cave
from edgar_sim.harness.capabilities import MODEL, Capability
from edgar_sim.harness.probe import ANSWER_WITHIN_MS, Probe
from edgar_sim.harness.target import Connection
from edgar_sim.scenario.expectations import NOT_READ
from edgar_sim.scenario.file import parse_scenario
from edgar_sim.scenario.report import Report
from edgar_sim.scenario.runner import Run
from edgar_sim.scenario.setup import parse_setup

Step = Mapping[str, object]  # as a scenario writes it
Steps = Sequence[Step]

_MEND_CRASH = "Mend this error first."
_KEEP_READING = "Read the sensor every few milliseconds, also while a sound or a flame goes on."


class Skipped(Exception):
    """The target or the firmware cannot serve this check. The message says why."""


class Failed(Exception):
    """The message says what went wrong. `scenario` is the text of a file that shows it again."""

    def __init__(self, message: str, scenario: str, step: int = 0, advice: str = "") -> None:
        super().__init__(message)
        self.advice = advice  # if the cause is better known than by the check alone
        self.step = step  # from 1; 0 if no one step has failed
        self.scenario = scenario


class Bench:
    def __init__(self, connection: Connection, firmware: Firmware, keys: dict[str, Any]) -> None:
        """`keys` are given to every scenario."""
        self.profile, self._make_target = connection
        self.cave = load_cave()
        self.setup = parse_setup(self.cave, keys, firmware)
        self.conditions = self.setup.conditions
        self.is_edgar = firmware.is_edgar
        self.reads_adc = True  # as far as is known
        self.reports: list[Report] = []
        # These may show in any scenario, and have checks of their own.
        self.side_faults: dict[str, Failed] = {}
        self._keys = keys
        self._last_scenario = ""

    @property
    def is_quick(self) -> bool:
        """The model is hundreds of times as fast as the emulated chip, so it tries more cases."""
        return self.profile.name == MODEL.name

    def needs(self, *capabilities: Capability) -> None:
        for capability in capabilities:
            if capability not in self.profile.can:
                raise Skipped(f"the target {self.profile.name} cannot {capability.value}")

    def needs_the_model(self) -> None:
        if not self.is_quick:
            raise Skipped("it would take minutes here; the target model runs it")

    def needs_adc(self) -> None:
        if not self.reads_adc:
            raise Skipped("this firmware does not read an analog sensor")

    def boot(self) -> list[Step]:
        return [{"switch": "on"}, {"wait_ms": self.conditions.boot_ms}]

    def counted(self, magnets: int) -> list[Step]:
        """Only a firmware that logs events can be asked to tell two magnets in one flame apart."""
        return [{"expect_magnets": magnets}] if self.is_edgar else []

    def play(self, what: str, steps: Steps, then_type: Sequence[bytes] = (), **keys: Any) -> Run:
        """`what` names the case in a failure.

        After the steps come the lines of `then_type`, with a restart between each two.
        """
        keys = {**self._keys, "side": "light", "polarity": "north", **keys}
        self._last_scenario = as_toml(keys, steps)
        data = {**keys, "steps": [dict(step) for step in steps]}
        scenario = parse_scenario("check", data, self.cave, self.conditions.firmware)
        probe = Probe()
        probe.keeps_changes = True
        target = self._make_target(probe, scenario.setup.conditions)
        run = Run(target, self.profile, scenario.setup, seed=0)
        with suppress(FirmwareCrash):
            for step in scenario.steps:
                run.do(step)
            for number, line in enumerate(then_type):
                if number:
                    target.switch(False)
                    target.switch(True)
                    run.scene.wait(self.conditions.boot_ms)
                target.unread().clear()
                target.write(line)
                run.scene.wait(ANSWER_WITHIN_MS)
            target.finish()
        self.reports.append(report := run.report(what))
        self._judge(report, keys, steps)
        return run

    def holds(self, steps: Steps, **keys: Any) -> bool:
        try:
            self.play("", steps, **keys)
        except Failed:
            return False
        return True

    def fail(self, message: str, advice: str = "") -> NoReturn:
        """For what the last scenario has shown, and no step can expect."""
        raise Failed(message, self._last_scenario, advice=advice)

    def _judge(self, report: Report, keys: dict[str, Any], steps: Steps) -> None:
        own = []
        for failure in report.failures:
            if topic := _side_topic(failure.message):
                message = failure.message.partition(": ")[2]
                self.side_faults.setdefault(topic, Failed(message, self._last_scenario))
            else:
                own.append(failure)
        if own:
            step, message = own[-1] if report.crashed else min(own)
            advice = _MEND_CRASH if report.crashed else _KEEP_READING * (NOT_READ in message)
            raise Failed(f"{report.scenario}: {message}", as_toml(keys, steps[:step]), step, advice)


def brightest_duty(run: Run) -> float:
    return max((duty for _, duty in run.target.probe.flame_changes), default=0)


def _side_topic(message: str) -> str | None:
    if message.startswith("heap: "):
        return "garbage" if "garbage" in message else "leaks"
    return "timing" if message.startswith("deadline: ") else None


def as_toml(keys: Mapping[str, object], steps: Iterable[Step]) -> str:
    lines = [f"{key} = {_inline(value)}" for key, value in keys.items()]
    return "\n".join([*lines, "steps = [", *(f"  {_inline(step)}," for step in steps), "]"])


def _inline(value: object) -> str:
    if isinstance(value, Mapping):
        return "{ " + ", ".join(f"{key} = {_inline(each)}" for key, each in value.items()) + " }"
    return json.dumps(value)
