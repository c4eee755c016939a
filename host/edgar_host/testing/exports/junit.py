"""Runs as JUnit XML, which CI services show as a table of tests."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from xml.etree import ElementTree

from edgar_hardware.errors import DeviceError, printable
from edgar_hardware.files.output import replacing, writing
from edgar_host.testing.exports.terminal import step_lines
from edgar_sim.scenario.file import Scenario
from edgar_sim.scenario.report import Report


@contextmanager
def junit_file(path: Path | None, target: str, names: list[str]) -> Iterator["JUnit"]:
    """If the board is lost, the scenarios that did not end are written as errors."""
    if path is None:
        yield JUnit(target, [])
        return
    cases, failure = JUnit(target, names), None
    with replacing(path) as scratch:
        try:
            yield cases
        except DeviceError as error:
            cases.add_errors(str(error))
            failure = error
        with writing(path):
            cases.write(scratch)
    if failure:
        raise failure


class JUnit:
    """A test case for each scenario or check. Times are simulated, so the file is reproducible."""

    def __init__(self, target: str, names: list[str]) -> None:
        self._waiting = list(names)
        self._name = printable(f"edgar.{target}")
        self._cases: list[ElementTree.Element] = []

    def add(self, scenario: Scenario, report: Report) -> None:
        if not self._waiting:
            return
        case = self._next_case(report.duration_ms)
        if report.failures:
            text = "\n".join(f"step {step}: {message}" for step, message in report.failures)
            _child(case, "error" if report.crashed else "failure", text, summary=True)
        _child(case, "system-out", "\n".join(line.plain for line in step_lines(scenario, report)))
        if report.warnings:
            _child(case, "system-err", "\n".join(f"warning, {w}" for _, w in report.warnings))

    def add_check(self, verdict: str, message: str) -> None:
        if self._waiting:
            tag = {"failed": "failure", "skipped": "skipped"}.get(verdict, "system-out")
            _child(self._next_case(0), tag, message, summary=verdict != "passed")

    def add_errors(self, message: str) -> None:
        while self._waiting:
            _child(self._next_case(0), "error", message, summary=True)

    def write(self, path: Path) -> None:
        root = ElementTree.Element("testsuites")
        suite = ElementTree.SubElement(
            root, "testsuite", name=self._name, tests=str(len(self._cases))
        )
        suite.extend(self._cases)
        for tag in ("failure", "error"):
            suite.set(f"{tag}s", str(len(suite.findall(f"*/{tag}"))))
        suite.set("skipped", str(len(suite.findall("*/skipped"))))
        suite.set("time", f"{sum(float(case.attrib['time']) for case in self._cases):.3f}")
        ElementTree.indent(root)
        ElementTree.ElementTree(root).write(path, encoding="utf-8", xml_declaration=True)

    def _next_case(self, duration_ms: float) -> ElementTree.Element:
        name = self._waiting.pop(0)
        case = ElementTree.Element(
            "testcase", classname=self._name, name=printable(name), time=f"{duration_ms / 1000:.3f}"
        )
        self._cases.append(case)
        return case


def _child(case: ElementTree.Element, tag: str, text: str, summary: bool = False) -> None:
    lines = [printable(line) for line in text.split("\n")]  # XML cannot hold control characters
    child = ElementTree.SubElement(case, tag, {"message": lines[0]} if summary else {})
    child.text = "\n".join(lines)
