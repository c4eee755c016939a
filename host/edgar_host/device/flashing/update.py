"""Update the files of a board that runs MicroPython, whatever an earlier project left on it."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress

from rich.console import Console
from rich.progress import track

from edgar_hardware.choices import Choices
from edgar_hardware.compiler import imported_names
from edgar_hardware.errors import DeviceError, InputError
from edgar_hardware.firmware import Firmware, rig_firmware, standard_receipt
from edgar_hardware.firmware_folder import RECEIPT_FILE
from edgar_hardware.schemas import has_settings, schema_of
from edgar_host.device.flashing import plan as planning
from edgar_host.device.flashing import scripts
from edgar_host.device.flashing.plan import Plan, Survey
from edgar_host.device.flashing.remote import RawRepl
from edgar_host.device.image.bundle import (
    firmware_bundle,
    stamp_file,
)
from edgar_host.device.link import remedies
from edgar_host.device.link.ports import SerialDevice
from edgar_host.device.settings import files_for_update

_BOOT_FILE = "boot.py"

Say = Callable[[str], None]


def update_files(
    device: SerialDevice,
    firmware: Firmware,
    choices: Choices,
    say: Say,
    *,
    was_named: bool,
) -> SerialDevice:
    """Update the files, store the choices and restart. The returned port may have a new name.

    A rig becomes a dragon only if its port `was_named` by the user.
    """
    bundle = firmware_bundle(firmware)
    with closing(RawRepl(device)) as repl:
        plan = _prepare(repl, firmware, bundle, choices, say, was_named)
        with advising_on_ctrl_c(say):
            for path, spare in plan.set_aside.items():
                say(_kept_as(path, spare))
            if plan.write or plan.remove or plan.set_aside:
                console = Console(stderr=True)
                quiet = not console.is_terminal
                steps = scripts.update(plan)
                for step in track(
                    steps, "Updating", console=console, transient=True, disable=quiet
                ):
                    repl.run(step)
            written = len(plan.write.keys() & bundle)
            kept = "other " if planning.SETTINGS_FILE in plan.write else ""
            say(f"Wrote {written} of {len(bundle)} files; the {kept}settings are kept.")
            repl.restart()
        return repl.device


@contextmanager
def advising_on_ctrl_c(say: Say) -> Iterator[None]:
    """On Ctrl-C inside the block, tell the user how to finish the interrupted update."""
    try:
        yield
    except KeyboardInterrupt:
        say("Interrupted before the end. To finish, run the same `edgar flash` again.")
        raise


def _prepare(
    repl: RawRepl,
    firmware: Firmware,
    bundle: dict[str, bytes],
    choices: Choices,
    say: Say,
    was_named: bool,
) -> Plan:
    """Get an interpreter in which none of the user's code has run, and plan the update there.

    `bundle` gains the clips, if he is to play them. No receipt lists those, so they stay.
    If that fails or is interrupted, the board is put back as it was.
    """
    halted, boot_spare = False, None
    try:
        repl.halt()
        halted = True
        planning.check_runtime(bundle, **repl.query(scripts.RUNTIME)[-1])
        if _BOOT_FILE in (names := repl.query(scripts.BOOT_FILES)[-1]):
            boot_spare = planning.spare_name(_BOOT_FILE, names)
            say(_kept_as(_BOOT_FILE, boot_spare))
            repl.run(scripts.rename_boot_file(_BOOT_FILE, boot_spare))
        repl.reset_to_prompt()
        found = repl.query(scripts.SETTINGS)[-1]
        stored = None if found is None else bytes.fromhex(found)
        notes: list[str] = []
        if has_settings(firmware):
            bundle |= files_for_update(stored, choices, notes.append, schema_of(firmware))
        settings = bundle.pop(planning.SETTINGS_FILE, None)
        survey, rig = _survey(repl, firmware, bundle), rig_firmware()
        if survey.holds(rig) and firmware != rig and not was_named:
            raise remedies.would_replace_the_rig(repl.device.port)
        plan = planning.make_plan(survey, bundle, stamp_file(firmware.package), settings)
        for note in notes:  # only now that nothing can refuse the update
            say(note)
        return plan
    except KeyboardInterrupt:
        say("Interrupted. Putting the board back as it was.")
        _restore_board(repl, boot_spare, say)
        raise
    except (DeviceError, InputError):
        if halted:
            _restore_board(repl, boot_spare, say)
        raise


def _survey(repl: RawRepl, firmware: Firmware, bundle: Mapping[str, bytes]) -> Survey:
    listed = repl.query(scripts.RECEIPT)[-1]
    receipt = listed if listed and isinstance(listed, dict) else standard_receipt()
    files = {*bundle, *receipt, RECEIPT_FILE}
    imported = imported_names(firmware.sources.values())
    *rows, free_bytes = repl.query(scripts.survey(files, planning.needed_folders(files), imported))
    entries = {path: content for path, content, _, _ in rows}
    hiding = [path for path, _, hides, _ in rows if hides]
    return Survey(entries, hiding, receipt, free_bytes, {path: size for path, _, _, size in rows})


def _restore_board(repl: RawRepl, boot_spare: str | None, say: Say) -> None:
    with suppress(DeviceError):
        repl.halt()
        if boot_spare and _BOOT_FILE not in repl.query(scripts.BOOT_FILES)[-1]:
            repl.run(scripts.rename_boot_file(boot_spare, _BOOT_FILE))
            say(f"Your /{_BOOT_FILE} is back in its place.")
        repl.restart()
        say("Nothing was changed, and the board's program was started again.")
        return
    say("The board could not be started again; switch it off and unplug it to restart it.")


def _kept_as(path: str, spare: str) -> str:
    return f"Your /{path} is in the way, and is kept as /{spare}."
