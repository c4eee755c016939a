"""MicroPython runs this file when the rig is plugged in."""

from edgar_rig.server import run

run()
