"""Read a text file however an editor or a spreadsheet saved it."""

import unicodedata
from pathlib import Path

from charset_normalizer import from_bytes

from edgar_hardware.errors import InputError

_NARROW_ENCODINGS = ["utf_8", "cp1252"]
_WIDE_ENCODINGS = ["utf_16", "utf_16_le", "utf_16_be", "utf_32"]
_ANY_MESS = 100  # the library's default is made for prose, and refuses a table of numbers
_PLAIN_FORMS = {"\u00a0": " ", "\u2007": " ", "\u202f": " ", "\r\n": "\n", "\r": "\n"}


def read_text(path: Path, limit_bytes: int) -> str:
    """The file's text with plain spaces and LF line ends."""
    data = _read_bytes(path, limit_bytes)
    # Left to itself, the library takes some short UTF-8 files for Chinese in UTF-16.
    encodings = _WIDE_ENCODINGS if b"\0" in data[:4] else _NARROW_ENCODINGS
    decoded = from_bytes(data, cp_isolation=encodings, threshold=_ANY_MESS).best()
    if decoded is None or "\0" in str(decoded):
        raise InputError(f"{path}: this is a binary or damaged file; save it as plain UTF-8 text")
    text = str(decoded).lstrip("\ufeff").rstrip("\x1a")  # DOS tools end a file with Ctrl-Z
    del data, decoded  # a long trace is large
    if not text or text.isspace():
        raise InputError(f"{path}: the file is empty; check that it was saved")
    for odd, plain in _PLAIN_FORMS.items():
        text = text.replace(odd, plain)
    return unicodedata.normalize("NFC", text)


def _read_bytes(path: Path, limit_bytes: int) -> bytes:
    if path.is_dir():
        raise InputError(f"{path}: this is a folder; name a file in it")
    try:
        with path.open("rb") as file:
            data = file.read(limit_bytes + 1)
    except OSError as error:
        raise InputError(
            f"{path}: cannot read it ({error.strerror}); check the name and its permissions"
        ) from None
    if len(data) > limit_bytes:
        raise InputError(
            f"{path}: larger than the limit of {limit_bytes // 2**20} MiB; split or shorten it"
        )
    return data
