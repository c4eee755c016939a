"""The public Python API: a dragon on any target, and replay, for your own tests."""

import math
from collections.abc import Sequence
from contextlib import suppress
from copy import copy
from pathlib import Path
from typing import Any
from warnings import warn

import numpy as np

from edgar_hardware.errors import EdgarWarning, InputError, match_name, quoted
from edgar_hardware.firmware import FOLDER_UNDER_TEST, Firmware, load_firmware
from edgar_hardware.rp2040 import ADC_CODES
from edgar_sim.cave.file import load_cave
from edgar_sim.cave.layout import ON_CENTRE_MM, ROUNDING_MM
from edgar_sim.harness.audio import RATE_HZ
from edgar_sim.harness.capabilities import MODEL, Capability
from edgar_sim.harness.findings import RunWarning, Timing, raise_as_python_warning
from edgar_sim.harness.outputs import PinChange
from edgar_sim.harness.probe import Event, Probe
from edgar_sim.harness.serial import Serial
from edgar_sim.harness.target import Connection
from edgar_sim.harness.wiring import check_gpio
from edgar_sim.model.target import ModelTarget
from edgar_sim.physics.field import Floats
from edgar_sim.physics.sensor import Counts
from edgar_sim.scenario import support
from edgar_sim.scenario.route import Route
from edgar_sim.scenario.runner import Run
from edgar_sim.scenario.setup import parse_setup
from edgar_sim.scenario.steps import Step, Wait, parse_step
from edgar_sim.trace.file import load_trace
from edgar_sim.trace.replay import Replay

_ON_THE_MODEL = Connection(MODEL, ModelTarget)


def start_run(
    cave: str | Path | None = None,
    seed: int = 0,
    firmware: str | Path | Firmware | None = None,
    _connection: Connection = _ON_THE_MODEL,
    _record: bool = False,
    _strict: bool = False,
    **keys: Any,
) -> Run:
    """What a `Dragon` drives. The host makes it first, and keeps it to end and report the run."""
    if not isinstance(seed, int) or seed < 0:
        raise InputError(f"seed: {quoted(seed)} is not possible; use a whole number from 0")
    setup = parse_setup(load_cave(cave), keys, _chosen(firmware))
    setup = setup.strict() if _strict else setup
    profile, make_target = _connection
    support.check_setup(profile, setup)
    return Run(make_target(Probe(_record), setup.conditions), profile, setup, seed)


def _chosen(firmware: str | Path | Firmware | None) -> Firmware:
    if firmware is None and (folder := FOLDER_UNDER_TEST.get()):
        warn(
            f"this runs the installed firmware, and not --edgar-firmware {folder}; take the dragon "
            "from the fixture new_dragon, or name the firmware with firmware=",
            EdgarWarning,
            stacklevel=2,
        )
    return firmware if isinstance(firmware, Firmware) else load_firmware(firmware)


class Dragon:
    """The firmware under test: on the model, or on the target of `open_dragon` or the fixture.

    He begins on the start field, switched off. `keys` are a scenario's keys, and each method is
    one of its steps. What a scenario would refuse raises InputError.
    """

    def __init__(
        self,
        cave: str | Path | None = None,
        *,
        seed: int = 0,
        firmware: str | Path | None = None,
        _run: Run | None = None,
        **keys: Any,
    ) -> None:
        self._run = _run or start_run(cave, seed, firmware, **keys)
        self._setup, self._profile = self._run.setup, self._run.profile
        self._route = Route(self._setup)

    def switch_on(self) -> None:
        """Switch on. Boot takes up to 300 ms, and the greeting ends by 500 ms."""
        self._do(switch="on")

    def switch_off(self) -> None:
        self._do(switch="off")

    def slide(
        self, *fields: str, speed_mm_s: float = 300, offset_mm: Sequence[float] = (0, 0)
    ) -> None:
        self._do(slide=list(fields), speed_mm_s=speed_mm_s, offset_mm=offset_mm)

    def place(self, field: str, *, offset_mm: Sequence[float] = (0, 0)) -> None:
        self._do(place=field, offset_mm=offset_mm)

    def wait(self, ms: float) -> None:
        self._do(wait_ms=ms)

    def fault(self, kind: str) -> None:
        self._do(fault=kind)

    def battery(self, volts: float) -> None:
        self._do(battery_v=volts)

    def set_pin(self, gpio: int, level: int | None = None, *, volts: float | None = None) -> None:
        """Hold an input at 0 or 1, as a button does; or a free ADC pin at `volts`, as a knob."""
        self._do(set_pin=gpio, level=int(level) if isinstance(level, bool) else level, volts=volts)

    def press(self, ms: float) -> None:
        """Hold the BOOTSEL button for so long."""
        self._do(press_ms=ms)

    def feed(self, counts: int | Sequence[int] | None, ms: float | None = None) -> None:
        """Give his ADC these readings in place of the sensor's, one a millisecond, for `ms`.

        `ms` defaults to their number. The last one holds from then on, until `feed(None)`.
        """
        fed = None if counts is None else _readings(counts)
        if ms is None:
            ms = 0 if fed is None else len(fed)
        self._check(wait_ms=ms)
        self._run.scene.fed = fed
        if ms:
            self.wait(ms)

    @property
    def serial(self) -> Serial:
        """His console, to type at and read from."""
        self._profile.require(Capability.CONSOLE, "serial")
        wait = self._wait_on if self._profile.input == "adc" else None
        return Serial(self._profile.name, self._run.target, wait)

    @property
    def fire(self) -> bool:
        return self.flame_duty > 0

    @property
    def sound(self) -> bool:
        return self._synced_probe().sound_duty > 0

    @property
    def flame_duty(self) -> float:
        """The flame's PWM duty, from 0 to 1."""
        return self._synced_probe().flame_duty

    @property
    def sound_hz(self) -> float:
        """The piezo's frequency; 0 while it is silent."""
        return self._synced_probe().sound_hz

    def pin(self, gpio: int) -> float:
        """The duty that he drives this GPIO with, from 0 to 1. A steady pin is 0 or 1."""
        support.check_pin(self._profile, self._setup, check_gpio(gpio))
        if Capability.RECORD_SENT in self._profile.can:
            return self._run.target.outputs.duty_and_hz(gpio)[0]
        self._run.look_at_pin(gpio)
        return self._synced_probe().duty(gpio, self._setup.conditions.outputs)

    def pin_hz(self, gpio: int) -> float:
        """The frequency of this GPIO's PWM; 0 while the pin is steady."""
        self._profile.require(Capability.RECORD_SENT, "pin_hz")
        return self._run.target.outputs.duty_and_hz(check_gpio(gpio))[1]

    def history(self, gpio: int) -> list[PinChange]:
        """All changes of this GPIO, each with its `t_ms`, `duty` and `hz`."""
        self._profile.require(Capability.RECORD_SENT, "history")
        return self._run.target.outputs.history(check_gpio(gpio))

    def uart(self, number: int = 0) -> bytes:
        """What the firmware has written to this UART so far."""
        self._profile.require(Capability.RECORD_SENT, "uart")
        if number not in (0, 1):
            raise InputError(f"uart: {quoted(number)} is no UART of an RP2040; use 0 or 1")
        return b"".join(self._sent(f"UART{number}"))

    def pixels(self, gpio: int) -> list[tuple[int, ...]]:
        """The colours that were last written to the NeoPixels on this GPIO."""
        self._profile.require(Capability.RECORD_SENT, "pixels")
        return list([[], *self._sent(f"GP{check_gpio(gpio)}")][-1])

    def audio(self) -> tuple[int, Floats]:
        """The sample rate, and all sound so far, from -1 to 1."""
        return RATE_HZ, np.concatenate([np.zeros(0), *self._synced_probe().audio(self.now_ms)])

    @property
    def console(self) -> str:
        """What the firmware has printed so far."""
        self._profile.require(Capability.CONSOLE, "console")
        return "".join(text for _, text in self._synced_probe().printed)

    @property
    def now_ms(self) -> float:
        return float(self._run.scene.now_ms)

    @property
    def events(self) -> list[Event]:
        return self._synced_probe().timeline()

    def times_ms(self, event: str) -> list[float]:
        """The times at which this event has occurred. An unknown name raises InputError."""
        wanted = match_name("event", event, self._setup.conditions.event_names)
        support.check_event(self._profile, self._setup, wanted)
        return [t_ms for t_ms, name in self.events if name == wanted]

    @property
    def warnings(self) -> list[RunWarning]:
        """What has gone wrong or was not seen, each with its `kind` and `message`."""
        return self._synced_probe().warnings

    @property
    def timing(self) -> Timing:
        return self._synced_probe().timing

    def burns(self, field: str) -> bool:
        """Whether a magnet lies below this field. The firmware has no part in the answer."""
        cave = self._setup.cave
        at_mm, within_mm = cave.fields[cave.field_named(field)].at_mm, ON_CENTRE_MM + ROUNDING_MM
        return any(math.dist(at_mm, magnet) <= within_mm for magnet in self._setup.magnets_mm)

    def __repr__(self) -> str:
        return f"<Dragon on {self._profile.name}: {self._route.field}, {self.now_ms:.0f} ms>"

    def _wait_on(self, ms: float) -> None:
        """Lengthen the last wait, so that polling does not fill a failure's timeline."""
        self.wait(ms)
        match self._run.steps[-2:]:
            case [Wait(wait_ms=earlier_ms), _]:
                self._run.steps[-2:] = [Wait(wait_ms=earlier_ms + ms)]
                self._run.starts_ms.pop()

    def _synced_probe(self) -> Probe:
        self._run.target.sync()
        return self._run.target.probe

    def _sent(self, line: str) -> list[Any]:
        return [sent.data for sent in self._synced_probe().sends if sent.line == line]

    def _check(self, **written: object) -> tuple[Route, Step]:
        route = copy(self._route)  # a refused step changes nothing
        step = route.take(parse_step(written))
        support.check_step(self._profile, self._setup, step)
        support.check_duration(self._profile, self._setup, route.pose.t_ms)
        return route, step

    def _do(self, **written: object) -> None:
        self._route, step = self._check(**written)
        self._run.do(step)


def _readings(counts: int | Sequence[int]) -> Counts:
    with suppress(ValueError):  # ragged or empty
        fed = np.array(counts, ndmin=1)
        if fed.ndim == 1 and fed.dtype.kind in "iu" and 0 <= fed.min() <= fed.max() < ADC_CODES:
            return fed.astype(np.uint16)
    raise InputError(
        f"feed: {quoted(counts)} is no ADC reading; use whole numbers from 0 to {ADC_CODES - 1}"
    )


def replay(
    trace: str | Path,
    *,
    firmware: str | Path | None = None,
    time: str | None = None,
    signal: str | None = None,
    rate_hz: float | None = None,
) -> list[Event]:
    """The events that the firmware gives for a log. The options are those of `edgar replay`."""
    loaded = load_trace(Path(trace), _chosen(firmware), time, signal, rate_hz)
    played = Replay(loaded)
    events = list(played.events())
    raise_as_python_warning(played.probe.warnings, loaded.conditions.rules)
    return events
