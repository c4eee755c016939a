"""The USB drive that an RP2040 shows in BOOTSEL mode."""

import os
import re
import string
import sys
from contextlib import suppress
from pathlib import Path

from edgar_hardware.errors import DeviceError, InputError

_INFO_FILE = "INFO_UF2.TXT"
_IMAGE_FILE = "EDGAR.UF2"
_RP2040_ID = "RPI-RP2"
_RP2350_ID = "RP2350"
_LINUX_MOUNTS = Path("/proc/mounts")
_LINUX_USB_DEVICES = Path("/sys/bus/usb/devices")
_BOOTSEL_USB_ID = "PRODUCT=2e8a/3/"


def mounted_drives() -> list[Path]:
    """The mounted BOOTSEL drives of RP2040 and RP2350 chips; other UF2 drives are ignored."""
    return [path for path in _volumes() if _board_id(path) in (_RP2040_ID, _RP2350_ID)]


def waits_unmounted() -> bool:
    """Whether Linux sees the boot ROM's USB id. Other systems mount the drive themselves."""
    return any(_BOOTSEL_USB_ID in _text(file) for file in _LINUX_USB_DEVICES.glob("*/uevent"))


def check_drive(drive: Path) -> None:
    if _board_id(drive) == _RP2350_ID:
        raise DeviceError(f"{drive}: this board has an RP2350 (Pico 2); Edgar needs an RP2040")
    if _board_id(drive) != _RP2040_ID:
        raise InputError(
            f"{drive}: this is not the drive of an RP2040 in BOOTSEL mode; name the one that is "
            f"called {_RP2040_ID} and holds {_INFO_FILE}"
        )


def copy_image(drive: Path, image: bytes) -> OSError | None:
    """Copy the image. Returns the error that interrupted the copy, which need not be a failure.

    The board restarts on the last block, often before the computer has closed the file.
    """
    try:
        file = (drive / _IMAGE_FILE).open("wb")
    except OSError as error:
        raise DeviceError(
            f"{drive}: cannot write to the drive ({error.strerror}); mount it writable for your "
            "user, or copy the file from `edgar image` onto it yourself"
        ) from None
    try:
        with file:
            file.write(image)
            file.flush()
            os.fsync(file.fileno())
    except OSError as error:
        return error
    return None


def _volumes() -> list[Path]:
    if sys.platform == "win32":
        return [Path(f"{letter}:/") for letter in string.ascii_uppercase[2:]]
    if sys.platform == "darwin":
        return sorted(Path("/Volumes").glob("*"))
    kinds = "vfat|msdos|9p|drvfs|virtiofs"  # WSL mounts a Windows drive as one of the last three
    mounts = re.findall(rf"^\S+ (\S+) (?:{kinds}) ", _text(_LINUX_MOUNTS), re.MULTILINE)
    return [Path(mount.replace("\\040", " ")) for mount in mounts]


def _board_id(drive: Path) -> str | None:
    found = re.search(r"Board-ID: (\S+)", _text(drive / _INFO_FILE))
    return found[1] if found else None


def _text(path: Path) -> str:
    with suppress(OSError):
        return path.read_text(errors="replace")
    return ""
