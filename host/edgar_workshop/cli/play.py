"""`edgar play`: the game in a browser."""

import asyncio
import contextlib
import io
import sys
import threading
import webbrowser
from typing import Annotated

import typer

from edgar_hardware.errors import InputError
from edgar_host.cli.options import CaveFile, FirmwareFolder

_USUAL_PORT = 8642


def command(
    no_browser: Annotated[
        bool, typer.Option("--no-browser", help="Only print the address.")
    ] = False,
    cave: CaveFile = None,
    firmware_folder: FirmwareFolder = None,
    seed: Annotated[
        int | None,
        typer.Option(
            min=0,
            max=2**63 - 1,
            metavar="N",
            help="The same seed gives the same plates, cards and rolls; else new ones each time.",
        ),
    ] = None,
    lan: Annotated[
        bool,
        typer.Option("--lan", help="Serve a tablet in your home network, and print a QR code."),
    ] = False,
    host: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", help="As --lan, on this IP address of this computer."),
    ] = None,
    port: Annotated[
        int | None,
        typer.Option(
            min=0, max=65535, metavar="N", help=f"Serve on this port; else {_USUAL_PORT} or any."
        ),
    ] = None,
) -> None:
    """Play in a browser, with the firmware deciding every fire. An unfinished round goes on."""
    from edgar_hardware.firmware import load_firmware
    from edgar_sim.cave.file import load_playable_cave
    from edgar_workshop.art.gems import colour_warnings
    from edgar_workshop.table.address import LOOPBACK, lan_host, listen, new_secret, parse_host
    from edgar_workshop.table.figure import FIRMWARE, try_out
    from edgar_workshop.table.room import Room
    from edgar_workshop.table.server import keep_time, serving
    from edgar_workshop.table.store import Store, saved_round_path

    if lan and host is not None:
        raise InputError("--lan and --host both choose the address; give only one of them")
    if firmware_folder:
        FIRMWARE.set(firmware := load_firmware(firmware_folder))
        try_out(firmware)
    room = Room(load_playable_cave(cave), seed)
    secret = new_secret() if lan or host is not None else None
    ip = lan_host() if lan else LOOPBACK if host is None else parse_host(host)
    for warning in colour_warnings(room.cave.colours):
        _warn(f"{cave}: {warning}")
    # Before the store, so that a refused command sets no round aside.
    asked_for = None if port is None else listen([port], ip)
    store = Store(saved_round_path(), room, _warn)
    # Pages that are still open look for the table where it was.
    ports = [store.port or _USUAL_PORT, _USUAL_PORT]
    listener = asked_for or listen([*(ports if room.round else reversed(ports)), 0], ip)
    if not asked_for:
        store.port = listener.getsockname()[1]

    async def serve() -> None:
        async with serving(room, listener, secret) as address:
            print(address, flush=True)
            if secret:
                _print_qr_code(address)
            print("The table is open. Ctrl-C closes it.", file=sys.stderr)
            if not no_browser:
                # Some browsers do not return until they are closed.
                threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
            await keep_time(room, after_frame=store.save)

    with contextlib.suppress(KeyboardInterrupt):
        asyncio.run(serve())
    store.save()


def _warn(message: str) -> None:
    typer.echo(f"edgar: warning: {message}", err=True)


def _print_qr_code(address: str) -> None:
    import segno

    # Both colours are stated, so that a light terminal does not invert the code.
    code, drawing = segno.make_qr(address), io.StringIO()
    if "▀▄█".encode(sys.stderr.encoding, "ignore").decode(sys.stderr.encoding) == "▀▄█":
        code.terminal(drawing, compact=True)
        for line in drawing.getvalue().splitlines():
            typer.secho(line, fg="bright_white", bg="black", err=True)
    else:
        for row in code.matrix_iter():
            squares = (typer.style("  ", bg="black" if dark else "bright_white") for dark in row)
            typer.echo("".join(squares), err=True, color=True)
    typer.echo(
        "Scan this with the tablet's camera. Whoever has the address can play.\n"
        "It is plain HTTP: use it in your home network only.",
        err=True,
    )
