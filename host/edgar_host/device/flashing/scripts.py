"""The short programs that an update runs on the board.

They import only names that no file can shadow: `uos` is always the built-in `os`.
"""

import base64
from collections.abc import Collection, Iterator

from edgar_hardware.firmware import PACKAGE_FOLDER
from edgar_hardware.firmware_folder import RECEIPT_FILE
from edgar_hardware.rp2040 import BOOT_CLOCK_HZ
from edgar_host.device.flashing.plan import FOLDER, SETTINGS_FILE, Plan

_CHUNK_BYTES = 3072
_MOST_BYTES_IN_RAM = 16 * _CHUNK_BYTES
_SCRATCH = ".edgar-upload"
_MOST_LOG_ENTRIES = 16  # pages in a block

# The next three run in the interpreter as the board's own program left it. That may have redefined
# any built-in function, and mounted the flash read-only, elsewhere or not at all.
RUNTIME = """
import sys, uos
it = sys.implementation
report({"machine": uos.uname().machine, "version": it.version[:2],
    "mpy": it._mpy if it.version >= (1, 19) else 0})
"""

BOOT_FILES = """
import uos, vfs, _rp2
try:
    flash = vfs.VfsLfs2(_rp2.Flash(), progsize=256)
except OSError:
    flash = uos
report([entry[0] for entry in flash.ilistdir("/") if entry[0].startswith("boot.py")])
"""

# Only as a last resort through the second mount, which knows nothing of the first's open files.
_RENAME_BOOT_FILE = """
try:
    uos.rename({0!r}, {1!r})
except OSError:
    flash.rename({0!r}, {1!r})
"""

RECEIPT = f"""
import ujson
try:
    with open({"/" + RECEIPT_FILE!r}) as file:
        report(ujson.load(file))
except (OSError, ValueError):
    report({{}})
"""

SETTINGS = f"""
import ubinascii
try:
    with open({"/" + SETTINGS_FILE!r}, "rb") as file:
        report(ubinascii.hexlify(file.read(4096)).decode())
except OSError:
    report(None)
"""

# The clock is the one thing that a soft reset leaves and that could slow the update.
_SURVEY = f"""
import sys, ubinascii, uhashlib, umachine, uos
umachine.freq({BOOT_CLOCK_HZ})
def digest(path):
    sha = uhashlib.sha256()
    with open(path, "rb") as file:
        while chunk := file.read(1024):
            sha.update(chunk)
    return ubinascii.hexlify(sha.digest()).decode()
def can_import(name, *search_path):
    sys.path[:] = search_path
    try:
        __import__(name)
        return True
    except ImportError:
        return False
def visit(folder):
    for name, kind, _, size in uos.ilistdir("/" + folder):
        path, is_folder = folder + name, kind == 0x4000
        matters = path in wanted or path in folders or name.endswith("py") or ".bak" in name
        if not (is_folder or matters):
            continue
        module = name.split(".")[0]
        hides = module and folder in ("", "lib/") and (
            can_import("u" + module)
            or not folder and module in imported and can_import(module, ".frozen"))
        content = FOLDER if is_folder else digest(path) if path in wanted else ""
        report((path, content, bool(hides), size))
        if is_folder and (path in folders or path.startswith(PACKAGE + "/") and "." not in name):
            visit(path + "/")
visit("")
room = uos.statvfs("/")
report(room[0] * room[3])
"""

_PREPARE = """
import ubinascii, uos
for path in {remove!r}:
    uos.remove(path)
for path, spare in {set_aside!r}.items():
    uos.rename(path, spare)
for path in {folders!r}:
    uos.mkdir(path)
chunks = []
def add(text):
    chunks.append(ubinascii.a2b_base64(text))
def put(path, mode="wb"):
    with open(path, mode) as file:
        while chunks:
            file.write(chunks.pop(0))
"""

# A littlefs folder is a log, which every import reads to its end. MicroPython has no call to
# compact one, but littlefs does it when the log is full: so add to each, by touching a file, until
# it asks to erase a block (ioctl 6).
_COMPACT = """
import vfs, _rp2
flash = _rp2.Flash()
class Watched:
    readblocks, writeblocks = flash.readblocks, flash.writeblocks
    def ioctl(self, request, argument):
        self.erased |= request == 6
        return flash.ioctl(request, argument)
watched = Watched()
watched.erased = False
try:
    files = vfs.VfsLfs2(watched, progsize=256)
except OSError:
    files = None
for path in {paths!r} if files else ():
    watched.erased = False
    for _ in range({most_entries}):
        files.open(path, "ab").close()
        if watched.erased:
            break
"""


def rename_boot_file(name: str, new_name: str) -> str:
    """The script that renames a boot file. BOOT_FILES must have run before it."""
    return _RENAME_BOOT_FILE.format("/" + name, "/" + new_name)


def survey(files: Collection[str], folders: Collection[str], imported: Collection[str]) -> str:
    """Reports (path, SHA-256 or FOLDER, hides a module, size) for each entry, then the room.

    Only `files` are hashed. `import ufoo` works exactly if a file can shadow the built-in `foo`.
    """
    given = (set(files), set(folders), set(imported), FOLDER, PACKAGE_FOLDER)
    return f"wanted, folders, imported, FOLDER, PACKAGE = {given!r}{_SURVEY}"


def update(plan: Plan) -> list[str]:
    prepare = _PREPARE.format(remove=plan.remove, set_aside=plan.set_aside, folders=plan.folders)
    puts = [script for path, data in plan.write.items() for script in _put(path, data)]
    return [prepare, *puts, _COMPACT.format(paths=plan.compact, most_entries=_MOST_LOG_ENTRIES)]


def _put(path: str, data: bytes) -> Iterator[str]:
    """Scripts that upload a file. It appears only after all data has arrived."""
    if len(data) <= _MOST_BYTES_IN_RAM:
        yield from _put_from_ram(path, data, "wb")
        return
    for at in range(0, len(data), _MOST_BYTES_IN_RAM):
        yield from _put_from_ram(_SCRATCH, data[at : at + _MOST_BYTES_IN_RAM], "ab" if at else "wb")
    yield f"uos.rename({_SCRATCH!r}, {path!r})"


def _put_from_ram(path: str, data: bytes, mode: str) -> Iterator[str]:
    for at in range(0, len(data) or 1, _CHUNK_BYTES):
        add = f"add({base64.b64encode(data[at : at + _CHUNK_BYTES])!r})"
        yield add if at + _CHUNK_BYTES < len(data) else f"{add};put({path!r}, {mode!r})"
