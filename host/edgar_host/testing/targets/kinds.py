"""Every kind of target: its name, what it can do, and how it is opened. A new one is one row."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, replace
from difflib import get_close_matches
from pathlib import Path
from pkgutil import resolve_name

from edgar_firmware.config.schema import TEST_POINT_GPIO
from edgar_hardware.errors import InputError, match_name
from edgar_sim.harness.capabilities import MODEL, Capability, Profile
from edgar_sim.harness.target import Connection, MakeTarget
from edgar_sim.model.target import ModelTarget


@dataclass(frozen=True)
class Choice:
    """A target as the user asked for it. Nothing is opened until `connect`."""

    profile: Profile
    opener: str
    port: str | None  # which only one program can hold at a time
    runtime: Path | None
    flash_cache: bool

    @contextmanager
    def connect(self) -> Iterator[Connection]:
        opener: Callable[[Choice], AbstractContextManager[MakeTarget]] = resolve_name(self.opener)
        with opener(self) as make_target:
            yield Connection(self.profile, make_target)


def open_model(_choice: Choice) -> AbstractContextManager[MakeTarget]:
    return nullcontext(ModelTarget)


def _can(*capabilities: Capability) -> frozenset[Capability]:
    return frozenset(capabilities)


_PORT = "PORT"

# A name may end in PORT, which stands for a serial port, a pyserial URL or `usb`. The first that
# fits is taken. Openers are named and not imported, since the emulator and pyserial load slowly.
TARGETS = {
    MODEL: "edgar_host.testing.targets.kinds:open_model",
    Profile(
        "chip",
        frozenset(Capability) - {Capability.SET_CLOCK, Capability.REWIRE_BOARD},
        input="adc",
    ): "edgar_host.testing.targets.chip:open_chip",
    Profile(
        f"rig:{_PORT}",
        _can(Capability.SLEEP),
        input="pins",
        wired_gpios=(TEST_POINT_GPIO,),
    ): "edgar_host.testing.targets.rig.target:open_rig",
    Profile(
        _PORT,
        _can(
            Capability.EVENTS,
            Capability.CONSOLE,
            Capability.READ_PINS,
            Capability.GLITCH,
            Capability.SETTINGS,
            Capability.USB_POWER,
        ),
        input="injected",
    ): "edgar_host.testing.targets.port:open_port",
}


def choose_target(name: str, runtime: Path | None = None, flash_cache: bool = False) -> Choice:
    """`name` is what `--target` takes."""
    name = _without_typo(name)
    row = next(row for row in TARGETS if _fits(row.name, name))
    port = name.removeprefix(row.name.removesuffix(_PORT)) if row.name.endswith(_PORT) else None
    if port == "":
        raise InputError(f"the target {name} lacks its port; write it as in {name}/dev/ttyACM0")
    profile = replace(row, name=name)
    if flash_cache:
        profile.require(Capability.FLASH_CACHE, "--flash-cache")
    return Choice(profile, TARGETS[row], port, runtime, flash_cache)


def _fits(pattern: str, name: str) -> bool:
    if pattern.endswith(_PORT):
        return name.startswith(pattern.removesuffix(_PORT))
    return name == pattern


def _without_typo(name: str) -> str:
    """Suggest the nearest target name instead of opening a typo as a port."""
    words = [row.name.replace(_PORT, "usb") for row in TARGETS]
    if not name.strip() or (name.isalpha() and get_close_matches(name.lower(), words, cutoff=0.6)):
        return match_name("target", name, words)
    return name
