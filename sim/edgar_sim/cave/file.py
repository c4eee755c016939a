"""Read a cave file."""

from collections import Counter
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Annotated

import pydantic

from edgar_hardware import limits
from edgar_hardware.errors import InputError, match_name, prefix_errors, quoted
from edgar_hardware.files.toml import (
    FORMAT_VERSION,
    Format,
    Pair,
    Section,
    check_section,
    read_toml,
)
from edgar_sim.cave.layout import SIDES, START, Cave, Field, Point
from edgar_sim.cave.playability import each_problem

BUILT_IN_CAVE = Path(__file__).with_name("cave.toml")

_JOINERS = dict.fromkeys((0x200C, 0x200D))  # unprintable, but part of emoji and of some scripts


def _printable(name: str) -> str:
    visible = name.strip().translate(_JOINERS)
    if (
        not 0 < len(visible) <= len(name.strip()) <= limits.NAME_CHARACTERS
        or not visible.isprintable()
    ):
        raise InputError(
            f"{quoted(name)} is no usable name; "
            f"use 1 to {limits.NAME_CHARACTERS} printable characters"
        )
    return name.strip()


_Name = Annotated[str, pydantic.AfterValidator(_printable)]
_Spot = Annotated[list[Annotated[float, pydantic.Field(ge=-1000, le=1000)]], Pair]
_Paths = Annotated[list[Annotated[list[str], Pair]], pydantic.Field(max_length=limits.CAVE_PATHS)]


class _FieldSection(Section):
    at_mm: _Spot
    gem: _Name | None = None


class _PathsSection(Section):
    light: _Paths
    dark: _Paths


class _CaveSection(Section):
    format: Format = FORMAT_VERSION
    name: _Name = "Cave"
    size_mm: float = pydantic.Field(ge=40, le=2000)
    fields: dict[str, _FieldSection] = pydantic.Field(max_length=limits.CAVE_FIELDS)
    paths: _PathsSection
    plates: dict[str, Annotated[list[_Spot], pydantic.Field(max_length=limits.PLATE_MAGNETS)]]


def load_cave(path: str | Path | None = None) -> Cave:
    """A well-formed cave, playable or not. Without a path, the built-in one."""
    return _built_in_cave() if path is None else _read(Path(path))


def load_playable_cave(path: str | Path | None = None) -> Cave:
    cave = load_cave(path)
    if problem := next(each_problem(cave), None):
        raise InputError(
            f"{path}: this cave is not playable: {problem}. `edgar cave {path}` lists the problems"
        )
    return cave


@cache
def _built_in_cave() -> Cave:
    return _read(BUILT_IN_CAVE)


def _read(path: Path) -> Cave:
    data = read_toml(path)
    with prefix_errors(path):
        table = check_section(_CaveSection, data)
        fields = _fields(table)
        paths = {side: _paths(side, getattr(table.paths, side), fields) for side in SIDES}
        return Cave(table.name, table.size_mm, fields, paths, _plates(table))


def _distinct_names(key: str, names: Iterable[str]) -> list[str]:
    by_folded: dict[str, str] = {}
    for name in map(_printable, names):
        if name.casefold() in by_folded:
            raise InputError(
                f"{key}: {by_folded[name.casefold()]!r} and {name!r} differ only in letter case "
                "or spaces; rename one"
            )
        by_folded[name.casefold()] = name
    return list(by_folded.values())


def _fields(table: _CaveSection) -> dict[str, Field]:
    # One colour may be spelled in several letter cases: the commonest spelling stands.
    spellings = Counter(entry.gem for entry in table.fields.values() if entry.gem)
    colours = {gem.casefold(): gem for gem, _ in reversed(spellings.most_common())}
    fields = {}
    names = _distinct_names("fields", table.fields)
    for name, entry in zip(names, table.fields.values(), strict=True):
        is_start = name.casefold() == START
        if is_start and entry.gem:
            raise InputError(f"fields: {name}: the start field has no gem; remove its `gem`")
        if not is_start and not entry.gem:
            raise InputError(f'fields: {name}: `gem` is required; add one, such as gem = "red"')
        at_mm = _within(f"fields: {name}", entry.at_mm, table.size_mm, table.size_mm, "board")
        gem = colours[entry.gem.casefold()] if entry.gem else None
        fields[START if is_start else name] = Field(at_mm, gem)
    return fields


def _paths(
    side: str, pairs: list[list[str]], fields: dict[str, Field]
) -> tuple[tuple[str, str], ...]:
    paths: dict[frozenset[str], tuple[str, str]] = {}
    for number, pair in enumerate(pairs, 1):
        with prefix_errors(f"paths: {side}: item {number}"):
            a, b = (match_name("field", name, fields) for name in pair)
            if a == b:
                raise InputError(f"a path joins two different fields, not {a} to itself")
        paths.setdefault(frozenset((a, b)), (a, b))
    return tuple(paths.values())


def _plates(table: _CaveSection) -> dict[str, tuple[Point, ...]]:
    if len(table.plates) != 2:
        raise InputError(f"plates: a cave has two plates, not {len(table.plates)}; list two")
    names = _distinct_names("plates", table.plates)
    return {
        name: tuple(
            _within(f"plates: {name}", spot, table.size_mm / 2, table.size_mm, "plate")
            for spot in spots
        )
        for name, spots in zip(names, table.plates.values(), strict=True)
    }


def _within(key: str, spot: list[float], width_mm: float, height_mm: float, part: str) -> Point:
    x, y = spot
    if abs(x) > width_mm / 2 or abs(y) > height_mm / 2:
        raise InputError(
            f"{key}: [{x:g}, {y:g}] lies off the {part}, which is {width_mm:g} by {height_mm:g} "
            "mm around its centre; move it or raise size_mm"
        )
    return x, y
