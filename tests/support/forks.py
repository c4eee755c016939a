"""Firmware other than the installed one.

A fork is the stock firmware with a main.py of its own, which wraps drivers before it runs the
app. So no test depends on how the firmware is worded.
"""

import shutil
import textwrap
from dataclasses import replace
from pathlib import Path

from edgar_hardware.firmware import MAIN_FILE, firmware_sources, load_firmware

_FIRMWARE = Path(__file__).parents[2] / "firmware"
OWN_DRAGONS = Path(__file__).parents[1] / "own_dragons"  # three that are no forks
SCHEMA_FILE = "lib/edgar_firmware/config/schema.py"

_IMPORTS = """\
import time
import machine
from edgar_firmware import app, drivers, events
from edgar_firmware.config import schema
"""
_WRAPPER = """\
def wrap(stock):
    def wrapper({parameters}):
{body}
    return wrapper
{function} = wrap({function})
"""


def wrapped(function, parameters, body):
    """Lines of main.py that put `body` in the function's place. It may call `stock`."""
    body = textwrap.indent(textwrap.dedent(body).strip("\n"), " " * 8)
    return _WRAPPER.format(function=function, parameters=parameters, body=body)


def on_reading(lines):
    """They run for each reading of the sensor, and may change `counts`."""
    body = f"counts = stock(self)\n{textwrap.dedent(lines)}\nreturn counts"
    return wrapped("drivers.HallSensor.read", "self", body)


def on_flame(lines):
    """They run before each change of the flame, and may change `duty`."""
    return wrapped("drivers.Led.set", "self, duty", f"{textwrap.dedent(lines)}\nstock(self, duty)")


def on_event(name, line):
    """It runs when the firmware has logged this event."""
    body = f"stock(self, ticks_ms, code, value)\nif code == events.{name.upper()}:\n    {line}"
    return wrapped("events.EventRing.add", "self, ticks_ms, code, value=0", body)


def on_leaving(line):
    return on_event("magnet_lost", line)


PRINTS_FOUND = on_event("magnet_found", 'print("found")')
CRASHES_ON_LEAVING = on_leaving("1 // 0")


def _main(changes):
    return "\n".join([_IMPORTS, *changes, "app.run()\n"])


def write_main(folder, *changes):
    (folder / MAIN_FILE).write_text(_main(changes))


def fork(folder, *changes):
    """A copy of firmware/. A change is lines for main.py, or further files as {path: text}."""
    shutil.copytree(_FIRMWARE, folder, ignore=shutil.ignore_patterns("__pycache__"))
    if lines := [change for change in changes if isinstance(change, str)]:
        write_main(folder, *lines)
    for files in (change for change in changes if isinstance(change, dict)):
        for path, text in files.items():
            (folder / path).write_text(text)
    return folder


def forked_sources(*changes):
    """As `fork`, without a folder."""
    return firmware_sources() | {MAIN_FILE: _main(changes).encode()}


def add_setting(folder, line):
    """Where the manual says that it goes: above the pins."""
    schema = folder / SCHEMA_FILE
    numbers, first_pin, pins = schema.read_text().partition("\nFIRST_PIN =")
    schema.write_text(f"{numbers}\n{line}{first_pin}{pins}")
    return folder


def program(folder, code):
    """A firmware that is only this main.py."""
    folder.mkdir(exist_ok=True)
    (folder / MAIN_FILE).write_text(textwrap.dedent(code), encoding="utf-8")
    return folder


def pretend_installed(monkeypatch, sources):
    firmware = replace(load_firmware(), sources=sources)
    monkeypatch.setattr("edgar_hardware.firmware._installed", lambda: firmware)
