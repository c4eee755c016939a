"""Check the rig's wiring: power the dragon, simulate a magnet, and identify each input's signal.

From outside, a missing wire and firmware that never uses it look the same. So both are named.
"""

import secrets
from collections.abc import Mapping, Sequence
from contextlib import closing

import numpy as np

from edgar_firmware.config.schema import TEST_POINT_GPIO
from edgar_hardware.errors import DeviceError
from edgar_hardware.rp2040 import MID_SCALE_COUNTS
from edgar_hardware.settings import DEFAULT_SETTINGS
from edgar_host.testing.targets.rig.lines import Change, PwmLine
from edgar_host.testing.targets.rig.link import RigLink
from edgar_host.testing.targets.rig.playback import Playback
from edgar_host.testing.targets.rig.signatures import SignedLine
from edgar_rig.spec import INPUT_GPIOS, INPUT_NAMES
from edgar_sim.harness.audio import CLIP_DUTY

MAGNET_COUNTS = 400  # beyond the threshold of every variant, and no sensor fault
SLOW_BOOT_MS = 1500  # the longest that the rig waits for his greeting

_BOOT_MS = 360  # the greeting has begun
_MAGNET_MS = 110  # his puff is over
_AT_ONCE_MS = 50  # his sensor has power from reset on, long before any program runs
_THIS_PROGRAM = secrets.token_hex(4)
_PINS = {
    "flame": f"GP{DEFAULT_SETTINGS['flame_pin']}",
    "sound": f"GP{DEFAULT_SETTINGS['sound_pin']}",
    "test point": f"GP{TEST_POINT_GPIO}",
    "sensor supply": "sensor's VCC",
}
_OTHER_CAUSES = {
    "flame": "his firmware does not light it on that pin",
    "sound": "his volume is 0, or his firmware does not use that pin",
    "test point": "his firmware does not drive it",
    "sensor supply": "his sensor has no wire from 3V3",
}


def check_once(link: RigLink, silent: bool) -> None:
    """Run the self-check once for each process and rig. `silent` skips the sound wire."""
    if link.ask("id").text("note") != _THIS_PROGRAM:
        if problem := _check(link, silent):
            raise _failed(link, problem)
        link.ask(f"note {_THIS_PROGRAM}")


def check_power(link: RigLink) -> None:
    """All that can be checked with a firmware whose signals the rig cannot recognise."""
    with closing(Playback(link, {name: PwmLine() for name in INPUT_NAMES})) as playback:
        playback.play(np.zeros(1, np.uint16), powered=False)
    if "1" in link.ask("id").text("levels"):
        raise _failed(
            link, "he has power while the rig gives him none; take out his cells and unplug his USB"
        )


def _failed(link: RigLink, problem: str) -> DeviceError:
    return DeviceError(f"{link.port.port}: the rig's self-check failed: {problem}")


def _check(link: RigLink, silent: bool) -> str | None:
    check_power(link)
    seen = _watch(link, _BOOT_MS)
    if set(seen.values()) == {"sensor supply", None}:  # he has power, and may still be booting
        seen = _watch(link, SLOW_BOOT_MS)
    return diagnose(seen, silent)


def _watch(link: RigLink, boot_ms: int) -> dict[str, str | None]:
    lines = {name: SignedLine(PwmLine()) for name in INPUT_NAMES}
    counts = np.repeat(
        np.array([MID_SCALE_COUNTS, MAGNET_COUNTS], np.uint16), [boot_ms, _MAGNET_MS]
    )
    with closing(Playback(link, lines)) as playback:
        on_ms = playback.play(counts)
    end_ms = on_ms + len(counts)
    return {name: recognise([*line.take_changes(end_ms)], on_ms) for name, line in lines.items()}


def recognise(changes: Sequence[Change], on_ms: float) -> str | None:
    """Identify a signal from its changes between switch-on and a magnet; None if it is idle."""
    if not changes:
        return None
    if any(change[1:] == (CLIP_DUTY, 0) for change in changes):
        return "sound"
    pitches_hz = [change.hz for change in changes if change.hz]
    if pitches_hz:
        burns = changes[-1].duty and max(pitches_hz) < 1.2 * min(pitches_hz)
        return "flame" if burns else "sound"
    if not changes[-1].duty:
        return None
    return "sensor supply" if changes[0].t_ms < on_ms + _AT_ONCE_MS else "test point"


def diagnose(seen: Mapping[str, str | None], silent: bool = False) -> str | None:
    """Describe the wiring fault, if any, from the signal that was recognised at each input."""
    if not any(seen.values()):
        return (
            "he shows no sign of life; check the power wire and the ground wire, "
            "and that his own switch is on"
        )
    strays = [
        f"the {signal} wire arrives at the rig's {_input(name)}, the input for {name}, "
        f"and belongs on {_input(signal)}"
        for name, signal in seen.items()
        if signal and signal != name and seen[signal] != signal
    ]
    if strays:
        return "wires are swapped: " + "; ".join(strays)
    missing = [name for name in INPUT_NAMES if not (seen[name] or (silent and name == "sound"))]
    if "sensor supply" in missing:
        missing = ["sensor supply"]  # without it, he cannot find the magnet
    elif "flame" in missing and "test point" in missing:
        return (
            "he does not react to a magnet; check the sensor wire, from the rig's R14 to his R1. "
            "If it is in place, his firmware does not read the sensor, or fails on battery"
        )
    return (
        "; ".join(
            f"the {name} wire carries nothing; check it, from his {_PINS[name]} to the rig's "
            f"{_input(name)}. If it is in place, {_OTHER_CAUSES[name]}"
            for name in missing
        )
        or None
    )


def _input(name: str) -> str:
    return f"GP{INPUT_GPIOS[INPUT_NAMES.index(name)]}"
