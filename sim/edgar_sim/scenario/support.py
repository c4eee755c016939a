"""Which capability each key and step needs, so that a target refuses it before anything runs."""

from edgar_hardware.errors import UnsupportedError, prefix_errors
from edgar_sim.harness.capabilities import Capability, Profile
from edgar_sim.scenario.file import Scenario
from edgar_sim.scenario.setup import Setup
from edgar_sim.scenario.steps import (
    Battery,
    ExpectConsole,
    ExpectEvent,
    ExpectPin,
    Glitch,
    Press,
    SetPin,
    Step,
)

NEEDS_CONSOLE = (
    "a port needs Edgar's console, which only his firmware and its forks have. Test other "
    "firmware on the target chip, or on a board through the rig, with `--target rig:PORT`"
)
_INPUTS_ON_THE_BOARD = ("battery_pin", "usb_pin")
_SEEN_FROM_OUTSIDE = ("flame_", "sound_", "magnet_")


def check_scenario(profile: Profile, scenario: Scenario) -> None:
    with prefix_errors(scenario.name):
        check_setup(profile, scenario.setup)
        check_duration(profile, scenario.setup, scenario.duration_ms)
        for number, step in enumerate(scenario.steps, 1):
            with prefix_errors(f"step {number}"):
                check_step(profile, scenario.setup, step)


def check_setup(profile: Profile, setup: Setup) -> None:
    if profile.input == "injected" and not setup.conditions.firmware.is_edgar:
        raise UnsupportedError(f"{profile.name}: {NEEDS_CONSOLE}")
    if "ticks_ms" in setup.given_keys:
        profile.require(Capability.SET_CLOCK, "ticks_ms")
    if setup.conditions.board.has_radio:
        profile.require(Capability.REWIRE, "board")
    if setup.conditions.own_clips and Capability.REWIRE not in profile.can:
        raise UnsupportedError("--roar: a board gets its roar from `edgar flash --roar`; remove it")
    if setup.conditions.parts and "parts" in setup.given_keys:  # a board has the real ones
        profile.require(Capability.PARTS, "parts")
    if setup.conditions.hall_switch:
        profile.require(Capability.DRIVE_PINS, "hall_switch")
    if setup.conditions.flame_pixels is not None:
        profile.require(Capability.READ_PINS, "flame_pixels")
    if setup.conditions.usb_power:
        profile.require(Capability.USB_POWER, "usb_power")
    for key, value in setup.conditions.changed_settings.items():
        if value == setup.built_with.get(key) and profile.input != "adc":
            continue  # a board is built as its edgar.toml says
        is_pin = key in setup.conditions.schema.pin_keys
        profile.require(Capability.REWIRE if is_pin else Capability.SETTINGS, f"settings: {key}")
        if key in _INPUTS_ON_THE_BOARD and value is not None:
            profile.require(Capability.REWIRE_BOARD, f"settings: {key}")


def check_duration(profile: Profile, setup: Setup, duration_ms: float) -> None:
    """Require SLEEP if the scenario sets `idle_s` and runs for longer than that."""
    idle_s = setup.conditions.changed_settings.get("idle_s")
    if idle_s and idle_s * 1000 < duration_ms and not setup.conditions.usb_power:
        profile.require(Capability.SLEEP, "settings: idle_s")


def check_step(profile: Profile, setup: Setup, step: Step) -> None:
    match step:
        case Battery():
            profile.require(Capability.BATTERY_VOLTAGE, "battery_v")
        case SetPin():
            profile.require(Capability.DRIVE_PINS, "set_pin")
        case Glitch():
            profile.require(Capability.GLITCH, "glitch_counts")
        case ExpectConsole():
            profile.require(Capability.CONSOLE, "expect_console")
        case Press():
            profile.require(Capability.BUTTON, "press_ms")
        case ExpectPin():
            check_pin(profile, setup, step.expect_pin)
        case ExpectEvent():
            check_event(profile, setup, step.expect_event)


def check_pin(profile: Profile, setup: Setup, gpio: int) -> None:
    if gpio not in (*setup.conditions.outputs.values(), *profile.wired_gpios):
        profile.require(Capability.READ_PINS, f"GP{gpio}")


def check_event(profile: Profile, setup: Setup, event: str) -> None:
    """Refuse an event that this target cannot report or cause."""
    if not event.startswith(_SEEN_FROM_OUTSIDE):
        profile.require(Capability.EVENTS, event)
    if event in ("sleep", "wake") and not setup.conditions.usb_power:
        profile.require(Capability.SLEEP, event)
