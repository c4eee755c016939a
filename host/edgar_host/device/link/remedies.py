"""Error messages for serial ports, each with its remedy on this operating system."""

import platform
import re
import sys
from collections.abc import Iterable

from edgar_hardware.errors import DeviceError, quoted

# On battery, pulling the cable does not reset the chip, so BOOTSEL would not be read.
_POWER_DOWN = "switch the dragon off and unplug him"
PLUG_IN_AGAIN = f"{_POWER_DOWN}, then plug him in and try again"
ENTER_BOOTSEL = f"{_POWER_DOWN}, hold BOOTSEL while you plug him in"
BOOTSEL_STEPS = f"{ENTER_BOOTSEL}, then run `edgar flash`, which erases all files and settings"
_BOOT_PY_HANGS = "a boot.py that never ends keeps USB from starting"


def no_board() -> DeviceError:
    if "microsoft" in platform.release().lower():
        return DeviceError(
            "no board found. Under WSL, Windows keeps USB devices for itself: hand the board over "
            "with `usbipd attach --wsl`. For a board in BOOTSEL mode you can instead run `sudo "
            "mount -t drvfs E: /mnt/e`, with its drive's letter, and give `--drive /mnt/e`"
        )
    return DeviceError(
        "no board found; plug it in with a USB cable that carries data (many only charge), and "
        f"look for it {_where_ports_show()}. A new board has no port yet, and on a used one "
        f"{_BOOT_PY_HANGS}; for either, {BOOTSEL_STEPS}"
    )


def absent(port: str) -> DeviceError:
    return DeviceError(
        f"{port}: there is no such serial port; plug the board in and look for its name "
        f"{_where_ports_show()}, or let Edgar be found by his USB id"
    )


def several_boards(boards: Iterable[str]) -> DeviceError:
    example = _for_this_os(linux="/dev/ttyACM0", macos="/dev/cu.usbmodem101", windows="COM3")
    return DeviceError(
        f"more than one board is plugged in: {', '.join(boards)}; unplug all but one, or choose "
        f"by naming its port, as in `--port {example}` (for `edgar run`: `--target {example}`)"
    )


def busy(port: str) -> DeviceError:
    return DeviceError(
        f"{port}: the port is busy; close the program that holds it {_holder_hint(port)}"
    )


def shared_port(port: object) -> str:
    """Advice for a port shared with a terminal that takes no lock but consumes the replies."""
    return f"another program may hold the port and take the answers: close it {_holder_hint(port)}"


def when_silent(port: object) -> str:
    return f"{shared_port(port)}. Otherwise {PLUG_IN_AGAIN}"


def denied(port: str) -> DeviceError:
    remedy = _for_this_os(
        linux="join its group with `sudo usermod -aG dialout $USER` (on Arch: uucp), "
        "then log out and in again",
        macos="use its /dev/cu.* name, and allow the accessory in System Settings, "
        "Privacy & Security",
        windows="ask your administrator to allow USB serial devices, and check the port's driver "
        "in the Device Manager",
    )
    return DeviceError(f"{port}: permission denied; {remedy}")


def is_the_rig(port: str) -> DeviceError:
    return DeviceError(
        f"{port}: this board is the test rig; name the dragon's own port, or test him through "
        f"the rig with `edgar run --target rig:{port}`"
    )


def other_version(port: str) -> DeviceError:
    return DeviceError(
        f"{port}: the dragon's firmware is too old or too new for these tools; run `edgar flash` "
        "to give him this version's, which keeps his settings"
    )


def would_replace_the_rig(port: str) -> DeviceError:
    return DeviceError(
        f"{port}: this board is the test rig. To flash the dragon, unplug the rig and plug him in. "
        "To update the rig, run `edgar flash --rig`. To make this board a dragon, name it with "
        f"`--port {port}`"
    )


def not_micropython(port: str, traceback: bytes) -> DeviceError:
    return DeviceError(
        f"{port}: this board runs a Python that is not MicroPython, perhaps CircuitPython (it "
        f"raised {quoted(_last_line(traceback))}). Nothing was changed. To install MicroPython, "
        f"copy your files off the board, {BOOTSEL_STEPS}"
    )


def no_firmware(port: str, transcript: str = "") -> DeviceError:
    if found := found_at_repl(transcript):
        return DeviceError(
            f"{port}: the board does not answer as Edgar: it has {found}; run `edgar flash` to "
            "install the firmware, which keeps your files"
        )
    drive = _for_this_os(
        linux="mount the RPI-RP2 drive if your desktop does not",
        macos="RPI-RP2 shows in the Finder",
        windows="RPI-RP2 shows in the Explorer",
    )
    return DeviceError(
        f"{port}: the board does not answer as Edgar; {shared_port(port)}. Otherwise run "
        f"`edgar flash` to install the firmware. If that fails, {BOOTSEL_STEPS} ({drive})"
    )


def found_at_repl(transcript: str) -> str | None:
    """What a client's transcript shows of a board that is at MicroPython's prompt."""
    banners = re.findall(r"< (MicroPython \S+) on [^;\n]*; (.*)", transcript)
    if not banners:
        return None
    runtime = "{} ({})".format(*banners[-1])
    since_restart = transcript.rpartition("soft reboot")[2]
    if crashes := re.findall(r'File "(.*?)", line (\d+).*\n  < (\w.*)', since_restart):
        file, line, error = crashes[-1]
        return f"{runtime}, and a program that stops in {file}, line {line}, with {error}"
    return f"{runtime}, and no program that keeps running"


def no_prompt(port: str, heard: bytes) -> DeviceError:
    if heard.count(b"soft reboot") > 1:
        cause = "Its boot.py or main.py exits at once, and MicroPython starts it over and over"
    elif last_line := _last_line(heard):
        cause = (
            f"It last printed {quoted(last_line)}, so its program catches or ignores Ctrl-C, or "
            "it is not MicroPython"
        )
    else:
        cause = (
            f"It prints nothing: {_BOOT_PY_HANGS}, a program may catch or ignore Ctrl-C, or "
            "this is another device's port"
        )
    return DeviceError(
        f"{port}: MicroPython does not answer Ctrl-C on this port. {cause}. "
        f"Or {when_silent(port)}. If the program cannot be stopped, {BOOTSEL_STEPS}"
    )


def broke_off(port: str, cause: str) -> DeviceError:
    return DeviceError(
        f"{port}: the update broke off ({cause}); {shared_port(port)}. Otherwise check the cable. "
        "Then run `edgar flash` again to finish"
    )


def script_failed(port: str, traceback: bytes) -> DeviceError:
    return DeviceError(
        f"{port}: the update broke off, because MicroPython raised "
        f"{quoted(_last_line(traceback))}; run `edgar flash` again. If it fails again, the file "
        f"system may be full or damaged: copy your files off it, {BOOTSEL_STEPS}"
    )


def _last_line(output: bytes) -> str:
    """The last complete line, or the partial one if there is no other."""
    text = output.decode(errors="replace")
    return (text.rpartition("\n")[0] or text).strip().rpartition("\n")[2]


def _holder_hint(port: object) -> str:
    hint = _for_this_os(
        linux=f"`fuser -v {port}` names it, and ModemManager lets go after half a minute",
        macos=f"`lsof {port}` names it",
        windows="Windows lets one program at a time use a port, so look in the Task Manager too",
    )
    return f"(Thonny, mpremote, a terminal, another `edgar`; {hint})"


def _where_ports_show() -> str:
    return _for_this_os(
        linux="with `ls /dev/ttyACM*`",
        macos="with `ls /dev/cu.usbmodem*`",
        windows="under Ports (COM & LPT) in the Device Manager",
    )


def _for_this_os(*, linux: str, macos: str, windows: str) -> str:
    return {"darwin": macos, "win32": windows}.get(sys.platform, linux)
