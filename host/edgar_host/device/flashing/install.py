"""Install through the BOOTSEL drive or the serial port, then check the build that answers."""

import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

import serial

from edgar_hardware.choices import Choices
from edgar_hardware.errors import DeviceError, quoted
from edgar_hardware.firmware import PACKAGE_FOLDER, Firmware, load_firmware
from edgar_hardware.schemas import has_settings, schema_of
from edgar_hardware.settings import format_assignments, with_names
from edgar_host.device import settings
from edgar_host.device.flashing import drive as bootsel
from edgar_host.device.flashing.update import Say, advising_on_ctrl_c, update_files
from edgar_host.device.image.bundle import firmware_bundle, stamp_file
from edgar_host.device.image.combined import build_image
from edgar_host.device.image.runtime import load_runtime
from edgar_host.device.link import ports, remedies
from edgar_host.device.link.client import Client, connect

_ANSWER_S = 90  # the computer may still be writing out its cache, or be running the emulator
_RETRY_S = 0.2
_NO_CHOICES = Choices()

Reopen = Callable[[float], serial.Serial]


def install(
    port: str | None,
    drive: Path | None,
    runtime: Path | None,
    say: Say,
    firmware: Firmware | None = None,
    choices: Choices = _NO_CHOICES,
) -> None:
    """Flash and confirm. `port` and `drive` are found if None; the board answers on `port`."""
    firmware = firmware or load_firmware()
    can_answer = stamp_file(firmware.package) in firmware_bundle(firmware)
    if port == ports.FIND_BY_USB_ID:
        port = None
    if drive is None and port is None:
        drive = _find_drive()
    if drive is not None:
        reopen, outcome = _copy_image(drive, port, runtime, firmware, choices, say)
    else:
        if runtime:
            load_runtime(runtime)
            say("The board keeps its MicroPython; --runtime is used only in BOOTSEL mode.")
        found = ports.find_board(port)
        device = update_files(found, firmware, choices, say, was_named=port is not None)
        reopen, outcome = partial(ports.open_again, device), "its files were written"
    if not can_answer:
        say(f"This firmware has no {PACKAGE_FOLDER}, so it cannot confirm that it runs: {outcome}.")
        return
    with advising_on_ctrl_c(say):
        answered_on = _confirm(reopen, outcome, firmware)
        say(f"{firmware.name.capitalize()} answers on {answered_on} with build {firmware.build}.")
        if has_settings(firmware):
            # The firmware is confirmed, so a fork that cannot list its settings is no failure.
            with suppress(DeviceError), connect(answered_on) as client:
                has = settings.apply(client, _NO_CHOICES, False, say, schema_of(firmware))
                if chosen := {key: has[key] for key in choices.changes()}:
                    say(f"He has {format_assignments(with_names(chosen))}")


def _find_drive() -> Path | None:
    drives, boards = bootsel.mounted_drives(), ports.plugged_in()
    if not drives:
        if bootsel.waits_unmounted():
            raise DeviceError(
                "a board waits in BOOTSEL mode, but its drive is not mounted; run `udisksctl "
                "mount -b /dev/disk/by-label/RPI-RP2`, then `edgar flash` again"
            )
        return None
    if len(drives) + len(boards) > 1:
        waiting = [f"{drive} (in BOOTSEL mode: name it with --drive)" for drive in drives]
        raise remedies.several_boards(waiting + [board.port for board in boards])
    return drives[0]


def _copy_image(
    drive: Path,
    port: str | None,
    runtime: Path | None,
    firmware: Firmware,
    choices: Choices,
    say: Say,
) -> tuple[Reopen, str]:
    """Returns how to open the board afterwards, and how the copy went."""
    bootsel.check_drive(drive)
    # In the image, so that his first start already uses this board's pins.
    store = {}
    if has_settings(firmware):
        store = settings.files_for_new_board(choices, say, schema_of(firmware))
    image = build_image(load_runtime(runtime), store, firmware)
    if port is None:
        reopen = partial(ports.open_new_board, ports.plugged_in())
    else:
        reopen = partial(ports.open_again, ports.SerialDevice(port))
    say(f"Copying MicroPython and the firmware to {drive}; this replaces all files and settings.")
    with advising_on_ctrl_c(say):
        interruption = bootsel.copy_image(drive, image)
    outcome = f"the copy ended early ({interruption.strerror})" if interruption else "it was copied"
    return reopen, outcome


def _confirm(reopen: Reopen, outcome: str, firmware: Firmware) -> str:
    deadline = time.monotonic() + _ANSWER_S
    while True:
        client = None
        try:
            with reopen(deadline - time.monotonic()) as port:
                client = Client(port)
                name, build = port.port, client.identify(firmware.name).get("build")
            break
        except (DeviceError, OSError) as error:
            if client and (found := remedies.found_at_repl(client.transcript())):
                raise client.device_error(
                    f"the firmware is not confirmed: {outcome}, but it does not keep running: "
                    f"the board has {found}. If it is your own firmware, correct it; if not, "
                    f"then to replace MicroPython, {remedies.BOOTSEL_STEPS}"
                ) from None
            if time.monotonic() > deadline:
                raise DeviceError(
                    f"the firmware is not confirmed: {outcome}, but "
                    f"{firmware.name.capitalize()} does not answer. {error}"
                ) from None
        time.sleep(_RETRY_S)
    if build != firmware.build:
        raise DeviceError(
            f"{name}: {firmware.name.capitalize()} answers with build {quoted(build)}, "
            f"not {firmware.build}; {remedies.BOOTSEL_STEPS}"
        )
    return str(name)
