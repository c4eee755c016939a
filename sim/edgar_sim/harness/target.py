"""The one interface behind which the firmware runs, whatever it runs on."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from edgar_firmware.config.schema import FIRST_ADC_PIN, HIGHEST_PIN
from edgar_hardware.boards import PICO, BoardType
from edgar_hardware.choices import Choices
from edgar_hardware.firmware import Firmware, load_firmware
from edgar_hardware.schemas import Schema, schema_of
from edgar_hardware.settings import DEFAULT_SETTINGS, Settings, stored_files
from edgar_sim.harness.buses import Buses, Part
from edgar_sim.harness.capabilities import Profile
from edgar_sim.harness.findings import Rules
from edgar_sim.harness.outputs import Outputs
from edgar_sim.harness.probe import Probe
from edgar_sim.physics.hall_switch import HallSwitch
from edgar_sim.physics.sensor import Counts

GOOD_BATTERY_V = 2.8
# From switch-on to `ready`. The emulated chip takes a little less, and with stored settings a
# little more; a test holds the two together.
READY_AFTER_MS = 200
# From switch-on until play may begin. Other firmware is given time for a longer greeting.
_EDGARS_BOOT_MS, _OTHER_BOOT_MS = 500, 2000
HANG = "it hung, until its watchdog ran out"
NO_SECOND_CORE = "neither simulator has one, so use asyncio or a Timer, or test a board on the rig"
RESTARTS = {"reset": "machine.reset()", "soft reset": "a soft reset", "watchdog": "his watchdog"}


@dataclass(frozen=True)
class Conditions:
    """The initial state of a run: settings, supply, clock and firmware."""

    settings: Mapping[str, int | None] = field(default_factory=dict)  # others are defaults
    usb_power: bool = False
    ticks_ms: int = 0
    firmware: Firmware = field(default_factory=load_firmware)
    board: BoardType = PICO
    flame_pixels: int | None = None
    parts: tuple[Part, ...] = ()
    own_clips: Mapping[str, bytes] = field(default_factory=dict)  # by path on the chip
    rules: Rules = field(default_factory=Rules)
    hall_switch: HallSwitch | None = None

    def storing(self, choices: Choices) -> "Conditions":
        settings = {**self.settings, **choices.changes()}
        return replace(self, settings=settings, own_clips=choices.own_clips)

    @property
    def schema(self) -> Schema:
        return schema_of(self.firmware)

    @cached_property
    def all_settings(self) -> Settings:
        return {**DEFAULT_SETTINGS, **self.schema.defaults, **self.settings}

    @cached_property
    def changed_settings(self) -> Settings:
        """The settings that differ from the firmware's defaults."""
        defaults = self.schema.defaults
        return {key: value for key, value in self.settings.items() if value != defaults.get(key)}

    @property
    def stored_files(self) -> dict[str, bytes]:
        if not self.firmware.is_edgar:
            return {}
        return stored_files(self.settings, self.schema, self.own_clips)

    @property
    def boot_ms(self) -> int:
        return _EDGARS_BOOT_MS if self.firmware.is_edgar else _OTHER_BOOT_MS

    @property
    def outputs(self) -> dict[str, int | None]:
        """The GPIOs that every target watches."""
        gpios = {name: self.all_settings[f"{name}_pin"] for name in ("flame", "sound")}
        return gpios if self.flame_pixels is None else gpios | {"flame": self.flame_pixels}

    @property
    def free_adc_gpios(self) -> list[int]:
        taken = [self.all_settings[key] for key in self.schema.pin_keys]
        taken += [self.flame_pixels, self.hall_switch and self.hall_switch.pin]
        return [gpio for gpio in range(FIRST_ADC_PIN, HIGHEST_PIN + 1) if gpio not in taken]

    @property
    def event_names(self) -> list[str]:
        edges = [f"{name}_{edge}" for name in self.outputs for edge in ("on", "off")]
        logged = self.firmware.event_names.values() or ("magnet_found", "magnet_lost")
        return [*logged, *edges]


class Target(ABC):
    """It begins switched off, at 0 ms, and reports to its probe. Only `feed` lets time pass.

    Any method may raise what `Probe.crashed` returns.
    """

    probe: Probe
    outputs: Outputs  # with RECORD_SENT
    buses: Buses | None = None  # with PARTS
    hall_switch: HallSwitch | None = None  # with DRIVE_PINS
    survives_crashes = False  # True leaves a crash or hang to the firmware's watchdog

    @abstractmethod
    def switch(self, on: bool) -> None: ...

    @abstractmethod
    def feed(self, counts: Counts) -> None:
        """Put each value on the sensor pin for one millisecond, advancing time."""

    def sync(self) -> None:  # noqa: B027 - most targets never lag
        """Bring the probe up to now, and be ready to go on. Until then it may lag behind."""

    def conclude(self) -> None:
        """As `sync`, when no step is to follow: a target may then test whether he still runs."""
        self.sync()

    def finish(self) -> None:
        """Bring the probe up to now, and end the run."""
        self.sync()

    # Each of the rest is called only if the target's profile has its capability.

    def sync_pins(self) -> None:
        """READ_PINS: as `sync`, for every GPIO. Over serial, a pin is seen only when asked for."""
        self.sync()

    def glitch(self, counts: int) -> None:
        """The next reading of the sensor gives this, and no other does."""
        raise NotImplementedError

    def set_battery(self, vsys_v: float) -> None:
        raise NotImplementedError

    def set_input(self, gpio: int, level: int) -> None:
        raise NotImplementedError

    def set_voltage(self, gpio: int, volts: float) -> None:
        raise NotImplementedError

    def drive_switch_pin(self, gpio: int, level: int) -> None:
        """As `set_input`, but it is the magnet's doing and no request of the test's."""
        raise NotImplementedError

    def set_button(self, down: bool) -> None:
        raise NotImplementedError

    def write(self, data: bytes) -> None:
        """CONSOLE: type these bytes."""
        raise NotImplementedError

    def unread(self) -> bytearray:
        """CONSOLE: what has come back. The caller deletes from it what it has read."""
        raise NotImplementedError


MakeTarget = Callable[[Probe, Conditions], Target]


class Connection(NamedTuple):
    """An opened target. `make_target` gives a fresh dragon for each run."""

    profile: Profile
    make_target: MakeTarget
