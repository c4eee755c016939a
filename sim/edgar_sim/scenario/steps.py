"""The steps of a scenario, as users write them."""

from typing import Annotated, Any, Literal

from pydantic import Field, field_validator

from edgar_firmware.config.schema import HIGHEST_PIN
from edgar_hardware import limits
from edgar_hardware.errors import InputError, quoted
from edgar_hardware.files.toml import AcceptTuple, Pair, Section, check_section, keyword, match_keys
from edgar_hardware.rp2040 import ADC_CODES, SUPPLY_V
from edgar_sim.physics.sensor import FAULTS

_Offset = Annotated[list[Annotated[float, Field(ge=-200, le=200)]], Pair, AcceptTuple]
_Gpio = Annotated[int, Field(ge=0, le=HIGHEST_PIN)]
_Level = Annotated[int, Field(ge=0, le=1)]


class Switch(Section):
    switch: Annotated[Literal["on", "off"], keyword("on", "off")]


class Slide(Section):
    slide: list[str] = Field(min_length=1)
    speed_mm_s: float = Field(300, ge=1, le=10_000)
    offset_mm: _Offset = Field(default_factory=lambda: [0.0, 0.0])


class Place(Section):
    place: str
    offset_mm: _Offset = Field(default_factory=lambda: [0.0, 0.0])


class Wait(Section):
    wait_ms: float = Field(ge=0)


class Fault(Section):
    fault: Annotated[str, keyword(*FAULTS)]


class Glitch(Section):
    glitch_counts: int = Field(ge=0, lt=ADC_CODES)


class Battery(Section):
    battery_v: float = Field(ge=0, le=5.5)


class SetPin(Section):
    set_pin: _Gpio
    level: _Level | None = None
    volts: float | None = Field(None, ge=0, le=SUPPLY_V)


class Press(Section):
    press_ms: float = Field(gt=0)


class Expect(Section):
    expect: Annotated[str, keyword("fire", "dark", "sound", "silence", "right-flames", "a-sound")]


class ExpectConsole(Section):
    expect_console: str = Field(min_length=1)


class ExpectMagnets(Section):
    expect_magnets: int = Field(ge=0, le=limits.SIMULATED_MS)


class ExpectPin(Section):
    expect_pin: _Gpio
    level: _Level


class ExpectHz(Section):
    expect_hz: Annotated[list[Annotated[float, Field(ge=0)]], Pair, AcceptTuple]

    @field_validator("expect_hz")
    @classmethod
    def _rising(cls, bounds: list[float]) -> list[float]:
        if bounds[0] > bounds[1]:
            raise InputError("no frequency lies in this range; write the lower one first")
        return bounds


class ExpectEvent(Section):
    expect_event: str
    count: int = Field(1, ge=0, le=limits.SIMULATED_MS)


Expectation = Expect | ExpectMagnets | ExpectPin | ExpectHz | ExpectEvent | ExpectConsole
Step = Switch | Slide | Place | Wait | Fault | Glitch | Battery | SetPin | Press | Expectation

_KINDS: tuple[type[Step], ...] = Step.__args__
_BY_ACTION = {next(iter(kind.model_fields)): kind for kind in _KINDS}
_KEYS = list(dict.fromkeys(key for kind in _KINDS for key in kind.model_fields))


def parse_step(data: Any) -> Step:
    if not isinstance(data, dict):
        raise InputError(f"{quoted(data)} should be a table, such as {{ wait_ms = 100 }}")
    table = match_keys(data, _KEYS)
    actions = [key for key in table if key in _BY_ACTION]
    if not actions:
        raise InputError(f"this step does nothing; give it one of {', '.join(_BY_ACTION)}")
    if len(actions) > 1:
        raise InputError(f"{' and '.join(actions)} are in one step; give each a step of its own")
    kind = _BY_ACTION[actions[0]]
    for key in table:
        if key not in kind.model_fields:
            raise InputError(f"{key} does not go with {actions[0]}; remove it")
    return check_section(kind, table)


def describe(step: Step) -> str:
    """A step as one line of text, for the timeline."""
    match step:
        case Slide():
            words = f"slide {' → '.join(step.slide)} at {step.speed_mm_s:g} mm/s"
        case Place():
            words = f"place on {step.place}"
        case Wait():
            return f"wait {step.wait_ms:.10g} ms"
        case Press():
            return f"press BOOTSEL for {step.press_ms:.10g} ms"
        case ExpectHz(expect_hz=[lowest, highest]):
            return f"expect_hz {lowest:g} to {highest:g}"
        case ExpectConsole():
            return f"expect_console {quoted(step.expect_console)}"
        case _:
            given = step.model_dump(exclude_none=True)
            return ", ".join(f"{key} {value}" for key, value in given.items())
    x_mm, y_mm = step.offset_mm
    return f"{words}, off centre by [{x_mm:g}, {y_mm:g}] mm" if x_mm or y_mm else words
