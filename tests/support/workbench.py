"""A dragon whom a hand moves while a diagnostic command talks to him."""

import os
import select
import subprocess
import threading
import tty
from contextlib import contextmanager

import numpy as np

from edgar_sim.harness.probe import Probe
from edgar_sim.harness.scene import Scene
from edgar_sim.model.target import ModelTarget
from tests.support.cli import EDGAR
from tests.support.dragons import altered_dragon, say, switch_on, target_of

WAIT_S = 120
MAGNET, A_FIELD_AWAY = (0, 0), (-72, 0)

REST_MS = 1150  # a little more than a lesson needs

_MS_BETWEEN_FETCHES = 180


def signal_of(moves, build, at_mm=A_FIELD_AWAY, magnets_mm=(MAGNET,), seed=0):
    """The counts, one a millisecond, while `moves(scene)` runs."""
    probe = Probe(record=True)
    moves(Scene(ModelTarget(probe), list(magnets_mm), build, at_mm, seed))
    return np.concatenate(probe.signal)


def as_instructed(scene, speed_mm_s=150):
    """The steps that `edgar calibrate` prints."""
    home_mm = scene.at_mm
    scene.wait(REST_MS)
    scene.push([MAGNET], speed_mm_s)
    scene.wait(200)
    scene.push([home_mm], 2 * speed_mm_s)
    scene.wait(REST_MS)


def noisy(counts, rms_counts=5):
    """A sensor that rests at this level."""
    return counts + np.random.default_rng(0).normal(0, rms_counts, 20_000).round().astype(int)


def following(signal, **keys):
    """A dragon on USB. After his greeting his ADC follows `signal`, whose last value holds."""
    signal = np.atleast_1d(signal)
    dragon = switch_on(altered_dragon(**{"usb_power": True, **keys}), signal[0])
    dragon.feed(signal, 0)
    return dragon


@contextmanager
def pseudo_terminal():
    """Yields the far end's descriptor, the port's name, and a function that pulls the cable."""
    far, near = os.openpty()
    tty.setraw(near)
    with open(far, "rb", buffering=0) as cable, open(near, "rb", buffering=0):
        yield far, os.ttyname(near), cable.close


@contextmanager
def served(serve):
    """A port whose far end is `serve(descriptor, stop)`, in a thread. Its return unplugs it."""
    stop = threading.Event()
    with pseudo_terminal() as (far, port, unplug):

        def serve_and_unplug():
            serve(far, stop)
            unplug()

        thread = threading.Thread(target=serve_and_unplug, daemon=True)
        thread.start()
        try:
            yield port
        finally:
            stop.set()
            thread.join(WAIT_S)


def served_model(signal=2048, unplug_at_ms=float("inf"), **options):
    """`following` on a port. His time passes only with requests, so load cannot change a test."""

    def serve(far, stop):
        dragon = following(signal, **options)  # a model stays on one thread
        while not stop.is_set() and dragon.now_ms < unplug_at_ms:
            if select.select([far], [], [], 0.05)[0]:
                request = os.read(far, 4096)
                # A change of pins takes longest: he feels for an amplifier.
                os.write(far, say(dragon, request, wait_ms=10 if b"_pin=" in request else 2))
                if b"samples" in request:
                    dragon.wait(_MS_BETWEEN_FETCHES)
        target_of(dragon).finish()

    return served(serve)


@contextmanager
def edgar_running(*arguments, stdin=subprocess.DEVNULL):
    """`edgar` in the background. It is killed after a deadline, so no read of it can hang."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*EDGAR, *map(str, arguments)], stdin=stdin, **pipes) as process:
        kill_timer = threading.Timer(3 * WAIT_S, process.kill)
        kill_timer.start()
        try:
            yield process
        finally:
            kill_timer.cancel()
            process.kill()
