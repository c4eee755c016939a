"""Decide what to change on a board that runs MicroPython."""

import posixpath
import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from itertools import count

from edgar_firmware.config import store
from edgar_hardware.errors import DeviceError, quoted
from edgar_hardware.firmware import MAIN_FILE, Firmware, digest, is_package_module
from edgar_hardware.firmware_folder import RECEIPT_FILE
from edgar_hardware.flash_files import BLOCK_BYTES, BLOCKS_A_FOLDER, blocks_for
from edgar_host.device.image.bundle import stamp_file
from edgar_host.device.image.checks import OLDEST_VERSION, OLDEST_VERSION_TEXT
from edgar_host.device.link.remedies import BOOTSEL_STEPS

STAMP_FILE = stamp_file(Firmware.package)
SETTINGS_FILE = store.FILE.lstrip("/")
FOLDER = "folder"
_CLIP_FILES = r"clips/(own-)?(piezo|speaker)"  # replaced when written, and never removed


@dataclass(frozen=True)
class Survey:
    """What is on a board. Paths have no leading slash."""

    entries: Mapping[str, str]  # FOLDER, or a file's SHA-256 ("" if it was not asked for)
    named_like_modules: Collection[str]  # entries with the name of one of MicroPython's modules
    receipt: Mapping[str, str]  # the SHA-256 of what was installed, but for the package's code
    free_bytes: int
    file_bytes: Mapping[str, int] = field(default_factory=dict)

    def is_ours(self, path: str) -> bool:
        """Whether the file can be replaced or removed without losing anything of the user's."""
        found = self.entries[path]
        unedited = found == self.receipt.get(path)
        return found != FOLDER and (is_package_module(path) or unedited or path == RECEIPT_FILE)

    def holds(self, firmware: Firmware) -> bool:
        """Whether any of this firmware's package is installed, of whatever build."""
        return any(path.startswith(f"lib/{firmware.package}/") for path in self.entries)

    def is_importable(self, path: str) -> bool:
        name = posixpath.basename(path)
        pattern = r"[^.]+" if self.entries.get(path) == FOLDER else r"[^.]+\.m?py"
        return path in self.entries and re.fullmatch(pattern, name) is not None


@dataclass(frozen=True)
class Plan:
    """The changes to make on a board, in the order of these fields."""

    remove: list[str]
    set_aside: dict[str, str]
    folders: list[str]
    write: dict[str, bytes]
    compact: list[str]  # one of the firmware's files in each folder that changes


def make_plan(
    survey: Survey,
    bundle: Mapping[str, bytes],
    stamp: str = STAMP_FILE,
    settings: bytes | None = None,
) -> Plan:
    """Plan an update. The stamp is removed first and written last, so half an update has none.

    `settings` replace the stored ones before any code is written, so that it never starts on
    another board's pins.
    """
    write = {p: data for p, data in bundle.items() if survey.entries.get(p) != digest(data)}
    in_the_way = sorted(
        path
        for path in _obstacles(survey, bundle, write)
        if not (survey.is_ours(path) or re.fullmatch(_CLIP_FILES, path))
    )
    set_aside = {path: spare_name(path, survey.entries) for path in in_the_way}
    staying = [path for path in survey.entries if set_aside.keys().isdisjoint(_with_parents(path))]
    remove = [path for path in staying if path not in bundle and survey.is_ours(path)]
    if settings is not None:
        write = {SETTINGS_FILE: settings, **write}
    if (write or remove or set_aside) and stamp in bundle:
        write.pop(stamp, None)
        write[stamp] = bundle[stamp]
        if stamp in staying:
            remove.insert(0, stamp)
    changed = {posixpath.dirname(path) for path in [*remove, *set_aside, *write]}
    one_a_folder = {posixpath.dirname(path): path for path in bundle}
    compact = [path for folder, path in one_a_folder.items() if folder in changed]
    plan = Plan(remove, set_aside, sorted(folders_of(write) - set(staying)), write, compact)
    _check_room(survey, plan)
    return plan


def needed_folders(files: Iterable[str]) -> set[str]:
    """The folders that these files need, plus the settings folder."""
    return folders_of([*files, STAMP_FILE, SETTINGS_FILE])


def spare_name(path: str, taken: Collection[str]) -> str:
    names = (f"{path}.bak{number if number > 1 else ''}" for number in count(1))
    return next(spare for spare in names if spare not in taken)


def check_runtime(
    bundle: Mapping[str, bytes], machine: str, version: Iterable[int], mpy: int
) -> None:
    """`machine`, `version` and `mpy` are what the board says about its MicroPython."""
    if "RP2040" not in machine:
        raise DeviceError(f"this board is {quoted(machine)}; Edgar needs an RP2040")
    modules = [content for path, content in bundle.items() if path.endswith(".mpy")]
    major, minor = version
    if re.search(r"Pico ?W\b", machine):
        raise DeviceError(
            "the board runs MicroPython for the Pico W, whose radio driver takes the pins for USB "
            "power and the battery. Edgar plays on a W with the plain Pico's MicroPython. Nothing "
            f"was changed; to replace it, {BOOTSEL_STEPS}"
        )
    if (major, minor) < OLDEST_VERSION:
        problem = f"Edgar needs {OLDEST_VERSION_TEXT} or later"
    elif not all(_can_load(mpy, module) for module in modules):
        problem = "it cannot load the firmware's .mpy files"
    else:
        return
    raise DeviceError(
        f"the board runs MicroPython {major}.{minor}, and {problem}. "
        f"Nothing was changed. To replace MicroPython, {BOOTSEL_STEPS}"
    )


def folders_of(files: Iterable[str]) -> set[str]:
    return {folder for path in files for folder in _with_parents(path)[1:]}


def _obstacles(survey: Survey, bundle: Mapping[str, bytes], write: Collection[str]) -> set[str]:
    """The entries that occupy a needed path, or would shadow a module on import."""
    entries = survey.entries
    # A cut-off upload can leave an empty file, which is not worth keeping.
    occupied = {path for path in write if entries.get(path, digest(b"")) != digest(b"")}
    occupied |= {path for path in needed_folders(bundle) if entries.get(path, FOLDER) != FOLDER}
    # `import x` takes the folder x, then x.py, then x.mpy; first in the top folder, then in /lib.
    shadows = set(survey.named_like_modules)
    for path in bundle:
        module, suffix = posixpath.splitext(path)
        if suffix in (".py", ".mpy") and path != MAIN_FILE:
            shadows |= {module, f"{module}.py"}
            if path.startswith("lib/"):
                top = module.split("/")[1]
                shadows |= {top, f"{top}.py", f"{top}.mpy"}
    shadows -= {*bundle, *folders_of(bundle)}
    return occupied | set(filter(survey.is_importable, shadows))


def _with_parents(path: str) -> list[str]:
    parts = path.split("/")
    return ["/".join(parts[:end]) for end in range(len(parts), 0, -1)]


def _can_load(runtime_mpy: int, module: bytes) -> bool:
    """Bytecode needs the same version; machine code also the same sub-version and processor."""
    version, native = module[1], module[2]
    return version == runtime_mpy & 0xFF and native in (0, runtime_mpy >> 8 & 0xFF)


def _check_room(survey: Survey, plan: Plan) -> None:
    new = {path: blocks_for(len(content)) for path, content in plan.write.items()}
    old = {
        path: blocks_for(survey.file_bytes.get(path, 0))
        for path in (survey.entries.keys() & new.keys()) - plan.set_aside.keys()
    }
    needed = (
        sum(max(size - old.get(path, 0), 0) for path, size in new.items())
        + max(old.values(), default=1)  # littlefs frees a file's old blocks last
        + len(plan.folders) * BLOCKS_A_FOLDER
        - sum(survey.file_bytes.get(path, 0) // BLOCK_BYTES for path in plan.remove)
    )
    if (lacking := needed * BLOCK_BYTES - survey.free_bytes) > 0:
        raise DeviceError(
            f"the board's file system is too full. Nothing was changed. Delete {lacking // 1024} "
            f"KB of your own files with Thonny or mpremote; or {BOOTSEL_STEPS}"
        )
