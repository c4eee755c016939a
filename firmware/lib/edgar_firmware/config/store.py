"""Store the settings in flash: versioned, checksummed, and safe against power cuts."""

import os
from binascii import crc32

from edgar_firmware import const
from edgar_firmware.config.schema import COUNTS, DEFAULTS, KEYS, LEARN, VARIANT, first_broken

# In a folder of their own: each save lengthens its folder's log, and every import reads the root's.
_FOLDER = "/settings"
FILE = "/settings/current"
_SCRATCH = "/settings/next"
_HEADER = b"edgar-settings 1\n"
_LONGEST_BYTES = const(1024)
# By variant: the counts that a dragon who was never calibrated stored before there was `learn`.
_UNTAUGHT = {2: [2048, 91, 57], 3: [3212, 60, 30]}
_ENOENT = const(2)
_EEXIST = const(17)


def encode(values: list[int]) -> bytes:
    lines = [f"{key}={value}\n" for key, value in zip(KEYS, values)]
    body = _HEADER + "".join(lines).encode()
    return body + _checksum_line(body)


def decode(data: bytes) -> list[int]:
    """Raises ValueError for damage. A missing key has its default; an unknown one is skipped."""
    body = data[: -len(_checksum_line(b""))]
    if not body.startswith(_HEADER) or data != body + _checksum_line(body):
        raise ValueError
    stored = dict(line.split("=") for line in body[len(_HEADER) :].decode().split())
    values = [int(stored.get(key, default)) for key, default in zip(KEYS, DEFAULTS)]
    if "learn" not in stored:
        values[LEARN] = int([values[key] for key in COUNTS] == _UNTAUGHT.get(values[VARIANT]))
    if first_broken(values) >= 0:
        raise ValueError
    return values


def _checksum_line(body: bytes) -> bytes:
    return f"crc32={crc32(body):08x}\n".encode()


class Store:
    """Reads at switch-on and writes only on request, so a dying battery cannot corrupt it."""

    def __init__(self) -> None:
        self.values = list(DEFAULTS)
        self.state = "damaged"
        try:
            with open(FILE, "rb") as file:
                self.values = decode(file.read(_LONGEST_BYTES))
            self.state = "stored"
        except OSError as error:
            if error.errno == _ENOENT:
                self.state = "default"
        except ValueError:
            pass

    def is_damaged(self) -> bool:
        return self.state == "damaged"

    def save(self, values: list[int]) -> None:
        """Write the settings atomically. On OSError the old ones are kept."""
        try:
            os.mkdir(_FOLDER)
        except OSError as error:
            if error.errno != _EEXIST:
                raise
        with open(_SCRATCH, "wb") as file:
            file.write(encode(values))
        os.rename(_SCRATCH, FILE)  # atomic in littlefs
        self.values = list(values)
        self.state = "stored"
