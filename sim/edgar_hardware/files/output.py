"""Write a file completely or not at all."""

import io
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from edgar_hardware.errors import InputError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch file that becomes `path` if the block ends well, and vanishes otherwise.

    Enter it before slow work: a place that cannot be written is refused on entry.
    """
    with writing(path):
        if path.exists() and not path.is_file():
            raise InputError(f"{path}: this is a folder or a device; name a file to write")
        if path.exists() and not os.access(path, os.W_OK):
            raise InputError(f"{path}: the file is write-protected; choose another name")
        final = Path(os.path.realpath(path))
        # Writers go by the suffix, and a link's target may have another.
        scratch = final.with_name(f".edgar-{secrets.token_hex(4)}{path.suffix}")
        try:
            scratch.touch(exist_ok=False)
            yield scratch
            if final.exists():
                shutil.copymode(final, scratch)
            scratch.replace(final)
        finally:
            scratch.unlink(missing_ok=True)


class GrowingFile(io.StringIO):
    """Each `flush` adds what was written to `path`, so that not even a kill loses a recording.

    The first one replaces the file. A place that cannot be written is refused at once.
    """

    def __init__(self, path: Path) -> None:
        super().__init__()
        self._path = path
        self._unplaced = ExitStack()
        self._file = self._unplaced.enter_context(replacing(path))

    def flush(self) -> None:
        with writing(self._path), self._file.open("ab") as file:
            file.write(self.getvalue().encode())
        self._unplaced.close()
        self._file = self._path
        self.seek(0)
        self.truncate()

    def __exit__(self, *error: Any) -> None:
        self._unplaced.__exit__(*error)


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turn an OSError from the block into an InputError that names `path`."""
    try:
        yield
    except OSError as error:
        raise InputError(
            f"{path}: cannot write it ({error.strerror or error}); "
            "choose a folder that exists, is writable and has room"
        ) from None


def refuse_overlap(outputs: list[Path], inputs: list[Path]) -> None:
    """Refuse an output that would replace an input or another output."""
    taken = {os.path.realpath(path) for path in inputs}
    for path in outputs:
        if os.path.realpath(path) in taken:
            raise InputError(f"{path}: this command already uses that file; choose another name")
        taken.add(os.path.realpath(path))
