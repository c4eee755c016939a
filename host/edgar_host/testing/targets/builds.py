"""Hold the build that a board runs against the firmware that the test is about."""

from edgar_hardware.errors import DeviceError, printable
from edgar_hardware.firmware import Firmware, load_firmware
from edgar_sim.harness.probe import Probe


def compare_build(probe: Probe, firmware: Firmware, found: str, target_name: str) -> None:
    """`found` may be only the first digits. Against a firmware that was named, it is an error."""
    if firmware.build.startswith(found):
        return
    shown = printable(found) + "..." * (len(found) < len(firmware.build))
    message = (
        f"the dragon on {target_name} runs build {shown}, and the firmware here is build "
        f"{firmware.build}, so the results are not of this firmware; "
        "run `edgar flash`, and give both commands the same --firmware"
    )
    if firmware is not load_firmware():
        raise DeviceError(message)
    probe.warn(0, "build", message)
