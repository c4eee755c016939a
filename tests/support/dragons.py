"""Habits of these tests, as functions of the public `Dragon`."""

from dataclasses import replace

from edgar_hardware.firmware import load_firmware
from edgar_host.device.link.client import Client
from edgar_sim import Dragon

QUIET, NORTH, SOUTH = 2048, 3300, 800  # ADC counts


def switch_on(dragon, counts=QUIET, settle_ms=500):
    """With a steady reading. Unless `settle_ms` is short, his greeting is over afterwards."""
    target_of(dragon).probe.keeps_changes = True
    dragon.switch_on()
    dragon.feed(counts, settle_ms)
    return dragon


def power_cycle(dragon):
    dragon.switch_off()
    dragon.switch_on()
    dragon.wait(500)


def outputs_low(dragon):
    return not (dragon.fire or dragon.sound)


def say(dragon, data, wait_ms=4):
    """Type bytes, and return what comes back."""
    dragon.serial.write(data)
    dragon.wait(wait_ms)
    return dragon.serial.read_all()


def client_of(dragon):
    return Client(dragon.serial, timeout_s=60)  # the emulator is slow on a busy machine


def status(dragon):
    return client_of(dragon).ask("status").fields


def sleep_of(dragon):
    """`time.sleep` in his time."""
    return lambda seconds: dragon.wait(round(seconds * 1000))


def target_of(dragon):
    """For what users cannot do: looking inside the simulator, and planting faults there."""
    return dragon._run.target


def altered_dragon(sources=None, flash=None, survives_crashes=False, **keys):
    """On the model, with other firmware `sources`, or with this image in his flash."""
    if sources:
        keys["firmware"] = replace(load_firmware(), sources=sources)
    dragon = Dragon(**keys)
    target_of(dragon).survives_crashes = survives_crashes
    if flash:
        target_of(dragon).flash.buffer[:] = flash
    return dragon
