"""Read a text file however an editor or a spreadsheet saved it."""

import codecs
import unicodedata
from pathlib import Path

from edgar_hardware.errors import InputError

_BY_MARK = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
# Looked for one by one, which in a long trace is several times faster than a pattern.
_CONTROL_CHARACTERS = [chr(code) for code in (*range(0x09), *range(0x0E, 0x20))]
_PLAIN_FORMS = {"\u00a0": " ", "\u2007": " ", "\u202f": " ", "\r\n": "\n", "\r": "\n"}


def read_text(path: Path, limit_bytes: int) -> str:
    """The file's text with plain spaces and LF line ends."""
    try:
        if path.is_dir():
            raise InputError(f"{path}: this is a folder; name a file in it")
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
    text = _decode(data).rstrip("\x1a")  # DOS tools end a file with Ctrl-Z
    del data  # a long trace is large
    if any(character in text for character in _CONTROL_CHARACTERS):
        raise InputError(f"{path}: this is a binary or damaged file; save it as plain UTF-8 text")
    if not text or text.isspace():
        raise InputError(f"{path}: the file is empty; check that it was saved")
    for odd, plain in _PLAIN_FORMS.items():
        if odd[0] in text:
            text = text.replace(odd, plain)
    return unicodedata.normalize("NFC", text.lstrip("\ufeff"))


def _decode(data: bytes) -> str:
    for encoding in _likely_encodings(data):
        try:
            return data.decode(encoding)
        except UnicodeDecodeError:
            continue
    return "\x00"


def _likely_encodings(data: bytes) -> tuple[str, ...]:
    for mark, encoding in _BY_MARK:
        if data.startswith(mark):
            return (encoding,)
    # Our formats open with an ASCII character, so UTF-16 without a mark shows in its zero byte.
    if data[1:2] == b"\x00":
        return ("utf-16-le",)
    if data[:1] == b"\x00":
        return ("utf-16-be",)
    return ("utf-8", "cp1252")
