"""`edgar emulate` from its options to Ctrl-C."""

from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from pathlib import Path

from edgar_hardware.choices import Choices
from edgar_hardware.errors import match_name
from edgar_hardware.firmware import Firmware, rig_firmware
from edgar_host.device.image.combined import build_image
from edgar_host.device.image.runtime import load_runtime
from edgar_host.testing.emulator import bench
from edgar_host.testing.emulator.server import Server
from edgar_host.testing.emulator.terminal import require_pseudo_terminals
from edgar_host.testing.targets.kinds import choose_target
from edgar_host.testing.targets.rig.circuit import WIRES
from edgar_host.testing.targets.rig.emulated import EmulatedRig
from edgar_sim.cave.file import load_cave
from edgar_sim.rp2040.pico import Pico
from edgar_sim.scenario.file import Scenario, load_scenario
from edgar_sim.scenario.setup import as_built, parse_setup
from edgar_sim.scenario.support import check_scenario


def emulate(
    runtime: Path | None,
    blank: bool,
    scenario_file: Path | None,
    firmware: Firmware,
    board: str | None,
    announce: Callable[[str], None],
    choices: Choices,
) -> None:
    """`announce` gets the port once it accepts connections."""
    require_pseudo_terminals()
    scenario = load_scenario(scenario_file, load_cave(), firmware) if scenario_file else None
    setup = parse_setup(load_cave(), {"board": board} if board else {}, firmware)
    conditions = (scenario.setup if scenario else setup).conditions
    conditions = conditions.storing(choices)
    if scenario:
        check_scenario(choose_target("chip").profile, scenario)
    image = load_runtime(runtime)
    if not blank:
        image = build_image(image, conditions.stored_files, firmware)
    _serve(bench.plugged_in_pico(image, conditions), scenario, announce)


def emulate_rig(
    runtime: Path | None,
    blank: bool,
    firmware: Firmware,
    cut: Sequence[str],
    announce: Callable[[str], None],
    choices: Choices,
) -> None:
    """`firmware` and `choices` are the dragon's. A `blank` rig has none."""
    require_pseudo_terminals()
    wires = [match_name("wire", wire.replace("-", " "), WIRES) for wire in cut]
    built = as_built(firmware).conditions
    store = built.storing(choices).stored_files
    micropython = load_runtime(runtime)
    image = micropython if blank else build_image(micropython, firmware=rig_firmware())
    dragon_image = build_image(micropython, store, firmware)
    _serve(EmulatedRig(image, dragon_image, wires, pins=built.all_settings), None, announce)


def _serve(pico: Pico, scenario: Scenario | None, announce: Callable[[str], None]) -> None:
    with closing(Server(pico)) as server:
        server.boot()
        with suppress(KeyboardInterrupt):  # the only way to end it
            announce(server.port)
            if scenario:
                bench.move_for_ever(server, scenario)
            bench.stand_still(server)
