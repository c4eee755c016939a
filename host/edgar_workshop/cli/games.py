"""`edgar games`: bots play whole games, headless."""

import json
import sys
from dataclasses import replace
from typing import Annotated

import typer

from edgar_firmware.config.schema import HIGHEST_PIN
from edgar_host.cli.options import EXIT_CHECK_FAILED, AsJson, CaveFile, FirmwareFolder, Seed

_MOST_GAMES = 100_000
_MOST_PROBLEMS = 20  # that are printed; the summary counts them all
_TARGETS = ("model", "chip")


def command(
    players: Annotated[
        int | None,
        typer.Option(min=2, max=4, metavar="N", help="Seats; else one for each bot, or two."),
    ] = None,
    bots: Annotated[
        str,
        typer.Option(
            metavar="KIND,...", help="random, forgetful or memory: one for each seat, or for all."
        ),
    ] = "memory",
    count: Annotated[
        int,
        typer.Option(
            min=1, max=_MOST_GAMES, metavar="N", help="How many games. On chip each takes minutes."
        ),
    ] = 100,
    side: Annotated[str, typer.Option(metavar="light|dark", help="The board's side.")] = "light",
    breaks: Annotated[
        float,
        typer.Option(min=0, max=1, metavar="SHARE", help="Of the turns that find Edgar asleep."),
    ] = 0,
    cave_file: CaveFile = None,
    seed: Seed = 0,
    as_json: AsJson = False,
    firmware_folder: FirmwareFolder = None,
    target: Annotated[
        str, typer.Option(metavar="model|chip", help="On chip, a game takes several minutes.")
    ] = "model",
    flame_pixels: Annotated[
        int | None,
        typer.Option(
            min=0, max=HIGHEST_PIN, metavar="GPIO", help="The NeoPixels on this pin are the flame."
        ),
    ] = None,
) -> None:
    """Let bots play whole games, with the firmware deciding every fire."""
    from edgar_hardware.errors import match_name
    from edgar_hardware.firmware import load_firmware
    from edgar_host.cli.progress import with_progress
    from edgar_sim.cave.file import load_playable_cave
    from edgar_sim.cave.layout import SIDES
    from edgar_sim.parallel import in_parallel
    from edgar_workshop.game.series import Summary, seat_bots, setups
    from edgar_workshop.game.whole_game import play_game

    seats, side = seat_bots(bots.split(","), players), match_name("side", side, SIDES)
    target = match_name("target", target, _TARGETS)
    series = setups(load_playable_cave(cave_file), side, seats, count, seed)
    firmware = load_firmware(firmware_folder) if firmware_folder else None
    series = [
        replace(setup, breaks=breaks, firmware=firmware, flame_pixels=flame_pixels, target=target)
        for setup in series
    ]
    summary = Summary(side, seats, target)
    told = 0
    for result in with_progress(in_parallel(play_game, series), count, "Playing"):
        summary.add(result)
        if as_json:
            print(json.dumps(result.as_json()))
        for problem in result.problems[: _MOST_PROBLEMS - told]:
            print(f"game {summary.games} ({result.arrangement}): {problem}", file=sys.stderr)
            told += 1
    if not as_json:
        print(summary)
    if summary.disagreements and firmware_folder:
        print(f"To learn why, run `edgar check --firmware {firmware_folder}`.", file=sys.stderr)
    if summary.failures:
        raise typer.Exit(EXIT_CHECK_FAILED)
