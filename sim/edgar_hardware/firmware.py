"""The firmware's files, as both the model and a board get them: ours, or a fork's."""

import ast
import codecs
import hashlib
import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from types import ModuleType

import edgar_firmware
from edgar_hardware.errors import InputError
from edgar_hardware.firmware_folder import RECEIPT_FILE, Contents, contents_of

MAIN_FILE = "main.py"
BUILD_FILE = "edgar.toml"
PACKAGE_FOLDER = "lib/edgar_firmware"
EVENTS_FILE = "lib/edgar_firmware/events.py"
# The ring carries these for a host that injects samples. They are states of pins, not events.
PIN_READINGS = ("flame_duty", "sound_duty", "sound_hz")

# The fork that a running pytest was told to test, if any. Its plugin sets this.
FOLDER_UNDER_TEST: ContextVar[str | None] = ContextVar("folder_under_test", default=None)

_HASH_DIGITS = 12
_MPY_HEADER = b"M\x06"  # of MicroPython 1.19 and later


@dataclass(frozen=True)
class Firmware:
    """The mappings are by path on the chip. The sources are stamped with `build`, a hash of all."""

    build: str
    sources: Mapping[str, bytes] = field(repr=False, compare=False)
    files: Mapping[str, Path] = field(repr=False, compare=False)
    package: str = "edgar_firmware"  # its __init__.py holds the stamp
    name: str = "edgar"  # as it answers on the serial port
    data: Mapping[str, bytes] = field(default_factory=dict, repr=False, compare=False)
    left_out: Sequence[str] = field(default=(), repr=False, compare=False)  # as in `Contents`
    clashes: Mapping[str, str] = field(default_factory=dict, repr=False, compare=False)
    build_file: Path | None = field(default=None, compare=False)  # its edgar.toml

    @property
    def is_edgar(self) -> bool:
        """Whether it is Edgar's or a fork of it, and so logs events and has settings."""
        return bool(self.event_names)

    @property
    def copied(self) -> dict[str, bytes]:
        """The files that go onto the chip as they are: all but the package's modules."""
        package = f"lib/{self.package}/"
        code = {path: text for path, text in self.sources.items() if not path.startswith(package)}
        return {**self.data, **code}

    @property
    def on_model(self) -> dict[str, bytes]:
        """The files as a board lists them, except that the package's folder holds no bytecode."""
        has_package = f"{PACKAGE_FOLDER}/__init__.py" in self.sources
        stand_in = {f"{PACKAGE_FOLDER}/__init__.mpy": b""} if has_package else {}
        return with_receipt(self.copied | stand_in)

    @property
    def event_names(self) -> dict[int, str]:
        """Event names by code, parsed from NAMES in its events.py."""
        return _event_names(self.sources.get(EVENTS_FILE, b""))


def load_firmware(folder: str | Path | None = None) -> Firmware:
    """The firmware in this folder, as it is now; with None, the installed one."""
    if folder is None:
        return _installed()
    root = Path(folder).absolute()
    try:
        if not (root / MAIN_FILE).is_file():
            cause = f"it holds no {MAIN_FILE}" if root.is_dir() else "there is no such folder"
            raise InputError(f"{folder}: {cause}; name the folder that holds your {MAIN_FILE}")
        if (root / "boot.py").exists():
            raise InputError(f"{folder}: boot.py is not supported; move its lines into {MAIN_FILE}")
        firmware = _unless_too_old(_read(contents_of(root)), folder)
        return replace(firmware, build_file=_build_file(root))
    except OSError as error:
        raise InputError(
            f"{error.filename}: cannot read it ({error.strerror}); check its permissions"
        ) from None


def _build_file(root: Path) -> Path | None:
    """In any letter case, as on Windows and macOS. Notepad may have added .txt."""
    names = (BUILD_FILE, f"{BUILD_FILE}.txt")
    return min((file for file in root.iterdir() if file.name.lower() in names), default=None)


def _unless_too_old(firmware: Firmware, folder: str | Path) -> Firmware:
    """No firmware before c97c18b logs the event `learned`."""
    if firmware.event_names and "learned" not in firmware.event_names.values():
        raise InputError(
            f"{folder}: this is a fork of a firmware that is too old for these tools; "
            "make your changes again in a copy of this version's firmware/"
        )
    return firmware


def with_receipt(files: Mapping[str, bytes]) -> dict[str, bytes]:
    """These files of a board, and their receipt, unless it is the standard one."""
    receipt = {path: digest(data) for path, data in files.items() if not is_package_module(path)}
    if receipt == standard_receipt():
        return dict(files)
    return {**files, RECEIPT_FILE: json.dumps(receipt).encode()}


def standard_receipt() -> dict[str, str]:
    """The installed firmware's receipt, which is assumed if a board has no receipt file."""
    return {MAIN_FILE: digest(_installed().sources[MAIN_FILE])}


def is_package_module(path: str) -> bool:
    return path.startswith(f"{PACKAGE_FOLDER}/") and path.endswith(".mpy")


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def firmware_sources() -> dict[str, bytes]:
    """Of the installed firmware."""
    return dict(_installed().sources)


def build_hash() -> str:
    """Of the installed firmware."""
    return _installed().build


@cache
def rig_firmware() -> Firmware:
    """What runs on the test rig's own Pico."""
    import edgar_rig

    return _read(_installed_files(edgar_rig), edgar_rig.__name__, edgar_rig.NAME)


@cache
def _installed() -> Firmware:
    return _read(_installed_files(edgar_firmware))


def _installed_files(module: ModuleType) -> Contents:
    package = Path(module.__path__[0])
    in_wheel = package.with_name(f"{package.name}_root") / MAIN_FILE
    contents = contents_of(package, f"lib/{package.name}/")
    contents.sources[MAIN_FILE] = in_wheel if in_wheel.exists() else package.parents[1] / MAIN_FILE
    return contents


def _read(
    contents: Contents, package: str = Firmware.package, name: str = Firmware.name
) -> Firmware:
    files = contents.sources
    data = {path: file.read_bytes() for path, file in contents.data.items()}
    for path, content in data.items():
        if path.endswith(".mpy") and not (content.startswith(_MPY_HEADER) and content[3:]):
            raise InputError(
                f"{contents.data[path]}: it was not compiled for this MicroPython; "
                "use its .py, or compile that with mpy-cross 1.25"
            )
    sources = {path: _plain(files[path].read_bytes()) for path in sorted(files)}
    hashed = hashlib.sha256()
    for path, source in (sources | data).items():
        hashed.update(f"{path} {len(source)}\n".encode() + source)
    build = hashed.hexdigest()[:_HASH_DIGITS]
    if (stamped := f"lib/{package}/__init__.py") in sources:
        unstamped = edgar_firmware.BUILD.encode()
        sources[stamped] = sources[stamped].replace(unstamped, build.encode())
    return Firmware(build, sources, files, package, name, data, contents.left_out, contents.clashes)


def _plain(source: bytes) -> bytes:
    """As saved on Windows it is the same build. MicroPython would stumble over the BOM."""
    return source.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n")


@cache
def _event_names(source: bytes) -> dict[int, str]:
    with suppress(SyntaxError, ValueError):  # running the firmware reports it better
        for statement in ast.parse(source).body:
            match statement:
                case ast.Assign([ast.Name("NAMES")], value):
                    names = enumerate(ast.literal_eval(value))
                    return {code: name for code, name in names if name not in ("", *PIN_READINGS)}
    return {}
