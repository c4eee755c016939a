"""The firmware's files as they lie on a board."""

from edgar_hardware.compiler import check_compiles, compile_module
from edgar_hardware.firmware import Firmware, load_firmware, with_receipt

# littlefs keeps a file up to this size in its folder's log, which every import reads: two such
# modules made the boot 40 ms longer.
_INLINE_BYTES = 512


def firmware_bundle(firmware: Firmware | None = None) -> dict[str, bytes]:
    """Contents by path on the chip. The package is compiled, since source would slow the boot."""
    firmware = firmware or load_firmware()
    check_compiles(firmware.sources)
    bundle = firmware.copied
    for path in sorted(firmware.sources.keys() - bundle.keys()):
        compiled = compile_module(path, firmware.sources[path])
        # MicroPython ignores the padding.
        bundle[path.removesuffix(".py") + ".mpy"] = compiled.ljust(_INLINE_BYTES + 1, b"\0")
    return with_receipt(bundle)


def stamp_file(package: str) -> str:
    """The path on the board of the file that holds the build hash."""
    return f"lib/{package}/__init__.mpy"
