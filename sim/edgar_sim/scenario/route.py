"""Follow Edgar from step to step: check each against the cave, and carry it out on a scene."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from edgar_hardware import limits
from edgar_hardware.errors import InputError, match_name
from edgar_hardware.rp2040 import SUPPLY_V
from edgar_sim.cave.layout import START, Point
from edgar_sim.harness.scene import Scene
from edgar_sim.physics import hand
from edgar_sim.physics.hand import Pose
from edgar_sim.scenario.setup import Setup
from edgar_sim.scenario.steps import (
    Battery,
    ExpectEvent,
    Fault,
    Glitch,
    Place,
    Press,
    SetPin,
    Slide,
    Step,
    Switch,
    Wait,
)


class Route:
    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self.field = START
        self.pose = Pose(0, *setup.cave.fields[START].at_mm, 0)

    def take(self, step: Step) -> Step:
        """Check a step and advance; returns it with names normalised. On error nothing moves."""
        cave = self._setup.cave
        field = self.field
        match step:
            case Slide():
                names = {name: cave.field_named(name) for name in dict.fromkeys(step.slide)}
                step = step.model_copy(update={"slide": [names[name] for name in step.slide]})
                self._check_paths(step.slide)
                field = step.slide[-1]
            case Place():
                field = cave.field_named(step.place)
                step = step.model_copy(update={"place": field})
            case SetPin():
                self._check_input(step)
            case ExpectEvent():
                event = match_name("event", step.expect_event, self._setup.conditions.event_names)
                step = step.model_copy(update={"expect_event": event})
        pose = poses_of(step, self.pose, self._setup)[-1]
        if pose.t_ms > limits.SIMULATED_MS:
            key = {Wait: "wait_ms", Press: "press_ms"}.get(type(step), "this move")
            raise InputError(
                f"{key} takes the run past the limit of {limits.SIMULATED_MS // 3_600_000} hours "
                "of simulated time; shorten it"
            )
        self.field, self.pose = field, pose
        return step

    def _check_input(self, step: SetPin) -> None:
        conditions, gpio = self._setup.conditions, step.set_pin
        if (step.level is None) == (step.volts is None):
            raise InputError("set_pin: give it either level = 0 or 1, or volts")
        if conditions.hall_switch and gpio == conditions.hall_switch.pin:
            raise InputError(f"set_pin: the hall_switch drives GP{gpio}; move him onto a magnet")
        if step.volts is not None and gpio not in conditions.free_adc_gpios:
            free = " or ".join(f"GP{each}" for each in conditions.free_adc_gpios)
            remedy = f"use {free}" if free else "free one in settings"
            raise InputError(f"set_pin: GP{gpio} is no free ADC pin, as volts needs; {remedy}")

    def _check_paths(self, fields: list[str]) -> None:
        side = self._setup.side
        # A slide may name the field that it leaves, as a game's paths do.
        walk = fields if fields[0] == self.field else [self.field, *fields]
        for here, there in pairwise(walk):
            neighbours = self._setup.cave.neighbours[side][here]
            if there not in neighbours:
                raise InputError(
                    f"slide: no path runs from {here} to {there} on the {side} side; "
                    f"slide to {', '.join(neighbours) or 'no field from there'}, or use place"
                )


def poses_of(step: Step, origin: Pose, setup: Setup) -> list[Pose]:
    """Where the hand is during a step, from `origin` on."""
    match step:
        case Slide():
            return hand.push(origin, points_mm(setup, step), step.speed_mm_s)
        case Place():
            return hand.carry(origin, points_mm(setup, step)[0])
        case Wait(wait_ms=duration_ms) | Press(press_ms=duration_ms):
            return [origin, origin._replace(t_ms=origin.t_ms + duration_ms)]
    return [origin]


def points_mm(setup: Setup, step: Slide | Place) -> list[Point]:
    centres = (setup.cave.fields[name].at_mm for name in _fields(step))
    return [(x + step.offset_mm[0], y + step.offset_mm[1]) for x, y in centres]


def perform(step: Step, setup: Setup, scene: Scene) -> None:
    """Perform a step that `Route.take` and the target have accepted. Expectations are no-ops."""
    match step:
        case Switch():
            scene.target.switch(step.switch == "on")
        case Slide():
            scene.push(points_mm(setup, step), step.speed_mm_s)
        case Place():
            scene.carry(points_mm(setup, step)[0])
        case Wait():
            scene.wait(step.wait_ms)
        case Fault():
            scene.set_fault(step.fault)
        case Glitch():
            scene.target.glitch(step.glitch_counts)
        case Battery():
            scene.target.set_battery(step.battery_v)
        case Press():
            scene.target.set_button(True)
            scene.wait(step.press_ms)
            scene.target.set_button(False)
        case SetPin(volts=float(volts)):
            scene.target.set_voltage(step.set_pin, volts)
        case SetPin(level=int(level)):
            if step.set_pin in setup.conditions.free_adc_gpios:
                scene.target.set_voltage(step.set_pin, level * SUPPLY_V)
            scene.target.set_input(step.set_pin, level)


class Leg(NamedTuple):
    step: Slide | Place
    fields: list[str]  # the one that it leaves comes first

    @property
    def carried(self) -> bool:
        return isinstance(self.step, Place)


def legs(steps: Iterable[Step]) -> Iterator[Leg]:
    """The steps that move Edgar."""
    field = START
    for step in steps:
        if isinstance(step, Slide | Place):
            yield Leg(step, [field, *_fields(step)])
            field = _fields(step)[-1]


def _fields(step: Slide | Place) -> list[str]:
    return step.slide if isinstance(step, Slide) else [step.place]
