"""The settings that a firmware has, by its own config/schema.py: ours, or a fork's."""

import builtins
from collections.abc import Mapping
from functools import cache
from types import ModuleType
from typing import Any, NamedTuple

from edgar_firmware.config import schema, store
from edgar_hardware.errors import InputError
from edgar_hardware.firmware import Firmware, load_firmware

_FILES = ("lib/edgar_firmware/config/schema.py", "lib/edgar_firmware/config/store.py")


class Setting(NamedTuple):
    """A row of the firmware's schema."""

    key: str
    default: int
    lowest: int
    highest: int
    optional: bool
    meaning: str = ""


class Schema:
    """`rules` and `store` are the firmware's two modules."""

    def __init__(self, rules: Any, store: Any) -> None:
        self.rules = rules
        self.store = store
        self.rows = {row[0]: Setting(*row) for row in rules.SCHEMA}
        self.defaults: Mapping[str, int | None] = {
            key: None if row.default == rules.NO_PIN else row.default
            for key, row in self.rows.items()
        }
        self.pin_keys: tuple[str, ...] = tuple(rules.KEYS[rules.FIRST_PIN :])


OUR_SCHEMA = Schema(schema, store)


def has_settings(firmware: Firmware) -> bool:
    """Whether it reads Edgar's store. The rig's firmware and a user's own do not."""
    return all(path in firmware.sources for path in _FILES)


def schema_of(firmware: Firmware) -> Schema:
    """The firmware's own schema, or the installed one if it has none."""
    if not has_settings(firmware):
        return OUR_SCHEMA
    return OUR_SCHEMA if firmware == load_firmware() else _load(firmware)


@cache
def _load(firmware: Firmware) -> Schema:
    """All that the two modules import from their package is the fork's own too."""
    file_name = ""

    @cache
    def run(path: str) -> ModuleType:
        nonlocal file_name
        module, importer, file_name = ModuleType(path), file_name, str(firmware.files[path])
        vars(module)["__builtins__"] = {**vars(builtins), "__import__": import_own}
        exec(compile(firmware.sources[path], file_name, "exec"), vars(module))
        file_name = importer or file_name
        return module

    def import_own(name: str, *rest: Any) -> ModuleType:
        path = f"lib/{name.replace('.', '/')}.py"
        return run(path) if path in firmware.sources else builtins.__import__(name, *rest)

    try:
        return Schema(*map(run, _FILES))
    except Exception as error:
        raise InputError(
            f"{file_name}: it does not run on this computer ({type(error).__name__}: {error}); "
            "correct it, and keep `machine` out of it"
        ) from None
