"""The one loop: its scheduler, and that slow code costs no magnet."""

import pytest

from edgar_firmware.play.scheduler import Scheduler
from edgar_hardware.errors import FirmwareCrash
from edgar_host import open_dragon
from edgar_sim import Dragon
from tests.support.dragons import NORTH, QUIET, switch_on
from tests.support.forks import fork, on_flame, wrapped
from tests.support.runtime import runtime_path

SLOW_DRIVERS = {
    "light": on_flame("time.sleep_ms(100)"),
    "sound": wrapped("drivers.Piezo.set", "self, hz, duty", "time.sleep_ms(100)"),
}


def run_for(scheduler, duration_ms):
    for _ in range(duration_ms // 2):
        scheduler.now_ms += 2
        if scheduler.now_ms >= scheduler.next_due_ms:
            scheduler.run_due_jobs()


def test_jobs_keep_their_pace_while_the_clock_stays_small():
    scheduler, runs = Scheduler(), []
    often = scheduler.add(lambda: runs.append("often") or often.run_in(24))
    often.run_in(24)
    scheduler.add(lambda: runs.append("once")).run_in(150_000)
    scheduler.add(lambda: runs.append("never"))
    run_for(scheduler, 240_010)
    assert (runs.count("often"), runs.index("once"), len(runs)) == (10_000, 6250, 10_001)
    assert scheduler.now_ms <= 60_024  # beyond 2**30, each reading would allocate


def test_a_job_can_be_moved_and_cancelled():
    scheduler, runs = Scheduler(), []
    moved, cancelled = (scheduler.add(lambda name=name: runs.append(name)) for name in "ab")
    for job, delay_ms in ((moved, 2), (cancelled, 2), (moved, 10)):
        job.run_in(delay_ms)
    cancelled.cancel()
    run_for(scheduler, 8)
    assert runs == []
    run_for(scheduler, 100)
    assert runs == ["a"]


@pytest.mark.parametrize(
    ("target", "driver"),
    [("model", "light"), ("model", "sound"), pytest.param("chip", "light", marks=pytest.mark.chip)],
)
def test_with_a_driver_that_takes_100_ms_every_pass_is_found_at_its_time(target, driver, tmp_path):
    runtime = runtime_path() if target == "chip" else None
    folder = fork(tmp_path / "fork", SLOW_DRIVERS[driver])
    with open_dragon(target, runtime=runtime, firmware=folder, allow=["deadline"]) as dragon:
        switch_on(dragon, settle_ms=800)
        dragon.feed(([NORTH] * 14 + [QUIET] * 136) * 5)
        dragon.wait(300 if driver == "light" else 1500)
        found_ms = [803 + 150 * index for index in range(5)]
        assert dragon.times_ms("magnet_found") == pytest.approx(found_ms, abs=2)
        if driver == "light":
            assert "the flame came" in dragon.warnings[0].message


def test_a_slow_driver_never_leaves_the_loop_behind_on_a_long_fire(tmp_path):
    folder = fork(tmp_path / "fork", *SLOW_DRIVERS.values())
    dragon = switch_on(Dragon(firmware=folder, allow=["deadline"]), NORTH, 30_000)
    dragon.feed(QUIET, 800)
    assert (dragon.fire, dragon.times_ms("readings_lost")) == (False, [])


def test_a_full_queue_is_reported(tmp_path):
    folder = fork(tmp_path / "fork", on_flame("time.sleep_ms(2200 if duty > 65000 else 0)"))
    dragon = switch_on(Dragon(firmware=folder, allow=["deadline"]))
    dragon.feed([NORTH] * 10 + [QUIET] * 2400)
    assert len(dragon.times_ms("readings_lost")) == 1


def test_a_pwm_on_a_slice_that_is_taken_is_refused(tmp_path):
    servo = "made = stock(settings)\ndrivers.Pwm(17, 50)\nreturn made"
    dragon = Dragon(
        firmware=fork(tmp_path / "fork", wrapped("app.make_drivers", "settings", servo))
    )
    dragon.switch_on()
    with pytest.raises(FirmwareCrash, match="GP17 shares a PWM slice with GP16"):
        dragon.wait(500)


def test_a_flame_that_is_late_still_burns_its_shortest_time(tmp_path):
    stall = wrapped(
        "drivers.Piezo.set", "self, hz, duty", "time.sleep_ms(500 if hz == 3400 else 0)"
    )
    dragon = switch_on(
        Dragon(firmware=fork(tmp_path / "fork", stall), allow=["deadline"]), QUIET, 400
    )
    dragon.feed([NORTH] * 40 + [QUIET] * 1000)
    (on_ms,), (off_ms,) = dragon.times_ms("flame_on"), dragon.times_ms("flame_off")
    assert (on_ms, off_ms - on_ms) == (pytest.approx(700, abs=5), pytest.approx(170, abs=10))
