"""A scenario's keys: the cave's arrangement, the build and the initial state."""

from collections.abc import Mapping
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from edgar_firmware.config.schema import HIGHEST_PIN
from edgar_hardware.boards import board_named
from edgar_hardware.errors import InputError, match_name, prefix_errors
from edgar_hardware.files.toml import (
    FORMAT_VERSION,
    AcceptTuple,
    Format,
    Section,
    check_section,
    keyword,
    match_keys,
    read_toml,
)
from edgar_hardware.firmware import Firmware, load_firmware
from edgar_hardware.rp2040 import TICKS_PERIOD
from edgar_hardware.schemas import Schema, schema_of
from edgar_hardware.settings import DEFAULT_SETTINGS, Settings, check_settings, check_value
from edgar_hardware.variants import Variant, variant_named, variant_of
from edgar_sim.cave.file import load_cave
from edgar_sim.cave.layout import ROTATIONS, SIDES, START, Arrangement, Cave, Point
from edgar_sim.harness.buses import checked_parts
from edgar_sim.harness.findings import KINDS, Rules
from edgar_sim.harness.scene import Scene
from edgar_sim.harness.target import Conditions, Target
from edgar_sim.physics.build import POLARITIES, Build, check_range, ranges
from edgar_sim.physics.hall_switch import HallSwitch
from edgar_sim.scenario.parts_file import part_classes

_Names = Annotated[list[str], AcceptTuple]


class _SteelSection(Section):
    diameter_mm: float | None = None
    height_mm: float | None = None


class _MagnetSection(_SteelSection):
    remanence_mt: float | None = None


class _DeadlinesSection(Section):
    gap_ms: float | None = Field(default=None, gt=0)
    flame_ms: float | None = Field(default=None, gt=0)


class _HallSwitchSection(Section):
    pin: int = Field(ge=0, le=HIGHEST_PIN)
    on_mt: float = Field(gt=0, le=1000)
    off_mt: float = Field(gt=0, le=1000)
    pull_up: bool = False


class _SetupSection(Section):
    format: Format = FORMAT_VERSION
    side: Annotated[str, keyword(*SIDES)] = SIDES[0]
    left: str | None = None
    turned: _Names = Field(default_factory=list)
    rotation: int = 0
    magnets: _Names | None = None
    variant: str | None = None
    board: str | None = None
    magnet: _MagnetSection | None = None
    steel: _SteelSection | None = None
    polarity: Annotated[str, keyword(*POLARITIES)] = Build.polarity
    gap_mm: float | None = None
    tilt_deg: float = 0
    zero_mt: float = Field(0, ge=-50, le=50)
    noise_mt: float | None = Field(None, ge=0, le=50)
    settings: dict[str, Any] = Field(default_factory=dict)
    usb_power: bool = False
    ticks_ms: int = Field(0, ge=0, lt=TICKS_PERIOD)
    flame_pixels: int | None = Field(None, ge=0, le=HIGHEST_PIN)
    allow: Annotated[list[Annotated[str, keyword(*KINDS)]], AcceptTuple] = Field(
        default_factory=list
    )
    deadlines: _DeadlinesSection = _DeadlinesSection()
    hall_switch: _HallSwitchSection | None = None


SETUP_KEYS = tuple(_SetupSection.model_fields)
_MERGED_TABLES = ("settings", "deadlines")
_WIRED_PINS = ("sensor_pin", "flame_pin", "sound_pin")


@dataclass(frozen=True)
class Setup:
    cave: Cave
    side: str
    arrangement: Arrangement | None  # None for a free pattern of magnets
    magnets_mm: tuple[Point, ...]
    build: Build
    conditions: Conditions
    given_keys: frozenset[str] = frozenset()  # by the scenario
    built_keys: frozenset[str] = frozenset()  # by edgar.toml
    built_with: Mapping[str, int | None] = field(default_factory=dict)  # its settings

    @property
    def burning(self) -> frozenset[str]:
        return frozenset(filter(None, map(self.cave.gem_field_at, self.magnets_mm)))

    def strict(self) -> "Setup":
        """The same, where a notice fails the run too."""
        rules = replace(self.conditions.rules, strict=True)
        return replace(self, conditions=replace(self.conditions, rules=rules))

    def scene(self, target: Target, seed: int) -> Scene:
        return Scene(target, self.magnets_mm, self.build, self.cave.fields[START].at_mm, seed)


def parse_setup(cave: Cave, data: dict[str, Any], firmware: Firmware | None = None) -> Setup:
    """`data` are a scenario's keys. The firmware's edgar.toml gives their defaults."""
    firmware = firmware or load_firmware()
    defaults = _read_build_file(firmware.build_file) if firmware.build_file else {}
    with prefix_errors(firmware.build_file) if defaults else nullcontext():
        built = _parse(cave, defaults, firmware)
    given = match_keys(data, (*SETUP_KEYS, "parts"))
    setup = _parse(cave, _merged(defaults, given), firmware) if given else built
    return replace(
        setup,
        given_keys=frozenset(given),
        built_keys=frozenset(defaults),
        built_with=built.conditions.settings,
    )


def as_built(firmware: Firmware) -> Setup:
    """By its edgar.toml alone, for a command that has no scenario."""
    return parse_setup(load_cave(), {}, firmware)


def _read_build_file(path: Path) -> dict[str, Any]:
    data = read_toml(path)
    with prefix_errors(path):
        if "steps" in data:
            raise InputError("steps: this file describes the build; move them into a scenario")
        keys: dict[str, Any] = match_keys(data, (*SETUP_KEYS, "parts"))
        with prefix_errors("parts"):
            return keys | {"parts": part_classes(keys.get("parts", []), path.parent)}


def _merged(defaults: dict[str, Any], given: dict[str, Any]) -> dict[str, Any]:
    merged = defaults | given
    for name in _MERGED_TABLES:
        if name in defaults and isinstance(given.get(name), dict):
            named = {str(key).strip().lower() for key in given[name]}
            kept = {key: value for key, value in defaults[name].items() if key.lower() not in named}
            merged[name] = kept | given[name]
    return merged


def _parse(cave: Cave, data: dict[str, Any], firmware: Firmware) -> Setup:
    parts = checked_parts(data.get("parts", ()))
    table = check_section(_SetupSection, {key: data[key] for key in data if key != "parts"})
    if START not in cave.fields:
        raise InputError("the cave has no field named start, where Edgar begins; add one")
    arrangement = _arrangement(cave, table)
    if table.magnets is None:
        magnets_mm = cave.magnets_mm(arrangement)
    else:
        with prefix_errors("magnets"):
            names = dict.fromkeys(map(cave.field_named, table.magnets))
        magnets_mm = [cave.fields[name].at_mm for name in names]
    schema = schema_of(firmware)
    variant = _variant(table, schema)
    with prefix_errors("board"):
        board = board_named(table.board)
    # Where variant and board change nothing, a fork's own defaults hold.
    stored = dict((variant.settings | board.settings).items() - DEFAULT_SETTINGS.items())
    with prefix_errors("settings"):
        if firmware.is_edgar:
            settings = check_settings(table.settings, stored, schema)
        else:
            settings = _wiring(table.settings, stored, schema)
    conditions = Conditions(
        settings,
        table.usb_power,
        table.ticks_ms,
        firmware,
        board,
        table.flame_pixels,
        parts,
        rules=Rules(frozenset(table.allow), table.deadlines.gap_ms, table.deadlines.flame_ms),
    )
    return Setup(
        cave,
        table.side,
        arrangement if table.magnets is None else None,
        tuple(magnets_mm),
        _build(table, variant),
        _with_hall_switch(conditions, table.hall_switch),
    )


def _wiring(given: dict[str, Any], stored: Mapping[str, int | None], schema: Schema) -> Settings:
    """Other firmware has no settings, so they only say how it is wired. Edgar's rules are void."""
    given = match_keys(given, schema.rows, "setting")
    checked = {key: check_value(key, value, schema) for key, value in given.items()}
    settings = {**schema.defaults, **stored, **checked}
    owners: dict[int | None, str] = {}
    for key in _WIRED_PINS:
        owner = owners.setdefault(settings[key], key)
        if owner != key:
            raise InputError(f"{key}: GP{settings[key]} is also the {owner}; give each its own pin")
    taken = [key for key in schema.pin_keys if key not in _WIRED_PINS and settings[key] in owners]
    return settings | dict.fromkeys(taken)


def _with_hall_switch(conditions: Conditions, table: _HallSwitchSection | None) -> Conditions:
    if table is None:
        return conditions
    if table.off_mt >= table.on_mt:
        raise InputError("hall_switch: off_mt is not below on_mt; it lets go at the lower field")
    for name, gpio in conditions.outputs.items():
        if gpio == table.pin:
            raise InputError(
                f"hall_switch: GP{gpio} is the {name}'s pin; move one, as with "
                f"settings = {{ {name}_pin = ... }}"
            )
    return replace(conditions, hall_switch=HallSwitch(**table.model_dump()))


def _variant(table: _SetupSection, schema: Schema) -> Variant:
    """The variant named by the key `variant` or by `settings`; the two must agree."""
    with prefix_errors("settings"):
        stored = match_keys(table.settings, schema.rows, "setting")
        in_settings = variant_of({"variant": check_value("variant", stored.get("variant", 0))})
    if table.variant is None:
        return in_settings
    with prefix_errors("variant"):
        variant = variant_named(table.variant)
        if "variant" in stored and in_settings is not variant:
            raise InputError(f"{variant.name} is not the {in_settings.name} in settings; keep one")
    return variant


def _build(table: _SetupSection, variant: Variant) -> Build:
    if table.steel and not variant.senses_steel:
        raise InputError(f'steel: a {variant.name} dragon cannot sense it; add variant = "steel"')
    if table.magnet and variant.senses_steel:
        raise InputError("magnet: this variant's plates hold steel; give its size with `steel`")
    discs = table.steel or table.magnet
    sizes = discs.model_dump(exclude_none=True) if discs else {}
    with prefix_errors("steel" if table.steel else "magnet"):
        _check_ranges(sizes, variant)
    placing = table.model_dump(include={"gap_mm", "tilt_deg"}, exclude_none=True)
    _check_ranges(placing, variant)
    sensing = table.model_dump(include={"polarity", "zero_mt", "noise_mt"}, exclude_none=True)
    return replace(Build.of(variant), **sizes, **placing, **sensing)


def _check_ranges(numbers: dict[str, float], variant: Variant) -> None:
    for key, value in numbers.items():
        with prefix_errors(key):
            check_range(value, ranges(variant)[key])


def _arrangement(cave: Cave, table: _SetupSection) -> Arrangement:
    if table.rotation not in ROTATIONS:
        raise InputError(f"rotation: {table.rotation} is not possible; use 0, 90, 180 or 270")
    with prefix_errors("left"):
        left = next(iter(cave.plates)) if table.left is None else table.left
        left = match_name("plate", left, cave.plates)
    with prefix_errors("turned"):
        turned = {match_name("plate", name, cave.plates) for name in table.turned}
    return Arrangement(left, tuple(name for name in cave.plates if name in turned), table.rotation)
