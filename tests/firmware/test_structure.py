"""The firmware's own rules: the scheduler, and who may change the dragon."""

import pytest

from edgar_firmware.play import NEVER_MS
from edgar_firmware.play.scheduler import Scheduler
from edgar_hardware.errors import FirmwareCrash
from edgar_hardware.firmware import firmware_sources
from edgar_sim import Dragon
from tests.support.dragons import (
    NORTH,
    QUIET,
    altered_dragon,
    client_of,
    switch_on,
)
from tests.support.forks import fork, wrapped


def run_for(scheduler, duration_ms):
    for _ in range(duration_ms // 2):
        scheduler.now_ms += 2
        if scheduler.now_ms >= scheduler.next_due_ms:
            scheduler.run_next()


def test_jobs_keep_their_pace_while_the_clock_stays_small():
    scheduler, runs = Scheduler(), []
    scheduler.add(lambda: runs.append("often") or 25, 25)
    scheduler.add(lambda: runs.append("once") or NEVER_MS, 150_000)
    scheduler.add(lambda: runs.append("never") or 0)
    run_for(scheduler, 200_010)
    assert (runs.count("often"), runs.index("once"), len(runs)) == (8000, 6000, 8001)
    assert scheduler.now_ms <= 60_000  # beyond 2**30, each sample would allocate


def test_one_job_runs_for_each_sample_and_the_older_goes_first():
    scheduler, runs = Scheduler(), []
    jobs = [scheduler.add(lambda name=name: runs.append(name) or NEVER_MS) for name in "abc"]
    for job, delay_ms in zip(jobs, (2, 0, NEVER_MS), strict=True):
        scheduler.run_in(job, delay_ms)
    run_for(scheduler, 2)
    assert runs == ["a"]
    run_for(scheduler, 100)
    assert runs == ["a", "b"]


def test_a_pwm_on_a_slice_that_is_taken_is_refused(tmp_path):
    servo = "made = stock(settings)\ndrivers.Pwm(17, 50)\nreturn made"
    dragon = Dragon(
        firmware=fork(tmp_path / "fork", wrapped("app.make_drivers", "settings", servo))
    )
    dragon.switch_on()
    with pytest.raises(FirmwareCrash, match="GP17 shares a PWM slice with GP16"):
        dragon.wait(500)


# In place of main.py. It fails if the main loop assigns to a part of the dragon between samples.
WATCHED_MAIN = """
from edgar_firmware import app
from edgar_firmware.play import detector, dragon, flame, health, scheduler, voice

sample = app.Sampler._sample
def watched_sample(self, timer):
    global in_sample
    in_sample = True
    sample(self, timer)
    in_sample = False
def watched_assignment(self, name, value):
    assert in_sample or running.sampler.held or not running.sampler.running, name
    self.__dict__[name] = value

in_sample, app.Sampler._sample = False, watched_sample
running = app.App()
for kind in (detector.Detector, dragon.Dragon, flame.Flame, health.SensorHealth,
             health.BatteryWatch, scheduler.Scheduler, voice.Voice):
    kind.__setattr__ = watched_assignment
app.App = lambda: running
app.run()
"""


def serve_every_request(sources):
    sources["main.py"] = WATCHED_MAIN.encode()
    dragon = switch_on(altered_dragon(settings={"idle_s": 2}, sources=sources))
    for counts in (NORTH, QUIET):
        dragon.feed(counts, 3000)
        requests = [
            "set volume=5",
            "set led_pin=3",
            *client_of(dragon).ask("help").words,
            "defaults",
        ]
        for request in requests:
            client_of(dragon).ask_unchecked(request)


def test_the_main_loop_changes_the_dragon_only_while_samples_are_held_off():
    serve_every_request(firmware_sources())
