"""The firmware's files as they lie on a board."""

import hashlib
import json

from edgar_hardware.compiler import compile_module
from edgar_hardware.firmware import MAIN_FILE, Firmware, load_firmware
from edgar_hardware.firmware_folder import RECEIPT_FILE

PACKAGE_FOLDER = "lib/edgar_firmware"
# littlefs keeps a file up to this size in its folder's log, which every import reads: two such
# modules made the boot 40 ms longer.
_INLINE_BYTES = 512


def firmware_bundle(firmware: Firmware | None = None) -> dict[str, bytes]:
    """Contents by path on the chip. Modules are compiled, since source would slow the boot."""
    firmware = firmware or load_firmware()
    bundle = dict(firmware.data)
    for path, source in sorted(firmware.sources.items()):
        if path == MAIN_FILE:  # MicroPython starts only from source
            bundle[path] = source
        else:
            # MicroPython ignores the padding.
            padded = compile_module(path, source).ljust(_INLINE_BYTES + 1, b"\0")
            bundle[path.removesuffix(".py") + ".mpy"] = padded
    receipt = {path: digest(data) for path, data in bundle.items() if not is_package_module(path)}
    if receipt != standard_receipt():
        bundle[RECEIPT_FILE] = json.dumps(receipt).encode()
    return bundle


def is_package_module(path: str) -> bool:
    return path.startswith(f"{PACKAGE_FOLDER}/") and path.endswith(".mpy")


def stamp_file(package: str) -> str:
    """The path on the board of the file that holds the build hash."""
    return f"lib/{package}/__init__.mpy"


def standard_receipt() -> dict[str, str]:
    """The installed firmware's receipt, which is assumed if a board has no receipt file."""
    return {MAIN_FILE: digest(load_firmware().sources[MAIN_FILE])}


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
