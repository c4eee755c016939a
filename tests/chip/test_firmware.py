"""What only real MicroPython on the chip can show. All times are the emulator's own."""

import pytest

from edgar_firmware.config import store
from edgar_hardware.settings import stored_files
from tests.support.dragons import NORTH, QUIET, client_of, outputs_low, say, target_of
from tests.support.on_chip import heap_bytes, on_chip, pico_of
from tests.support.tiers import count, sample

pytestmark = pytest.mark.chip

SENSOR_GATE_GPIO = 22


def main_with(fault):
    """The firmware, but a reading of 3000 counts runs `fault` in the middle of a sample."""
    return {
        "main.py": f"""
from edgar_firmware.app import run
from edgar_firmware.drivers import HallSensor
read_sensor = HallSensor.read
def faulty(self):
    if read_sensor(self) == 3000:
        {fault}
    return read_sensor(self)
HallSensor.read = faulty
run()
""".encode()
    }


def flame_delay_ms(dragon):
    """Set a magnet down, time the flame pin, and take the magnet away until it is dark."""
    reached_ms = dragon.now_ms
    dragon.feed(NORTH, 12)
    delay_ms = dragon.times_ms("flame_on")[-1] - reached_ms
    dragon.feed(QUIET, 181)  # an odd time moves the next magnet against the sampling
    assert not dragon.fire
    return delay_ms


def test_play_allocates_nothing():
    def everything(dragon):
        dragon.feed(NORTH, 700)
        dragon.feed(QUIET, 100)
        dragon.feed(0, 420)

    assert heap_bytes(everything)[1] == 0


@pytest.mark.parametrize("host", sample(["quiet", "floods", "does not read"], "floods"))
def test_whatever_the_host_does_the_flame_is_lit_within_10_ms(host):
    dragon = on_chip(usb_power=True, settle_ms=400)
    client_of(dragon).ask("id")  # which loads the console
    pico_of(dragon).console.set_reading(host != "does not read")
    if host == "does not read":  # MicroPython then waits once, for half a second
        say(dragon, b"/status\r" * 3, 600)
    for _ in range(3):
        if host != "quiet":
            dragon.serial.write(b"/status\r/get\r" * 2 + b"\xff" * 40 + b"/set volu")
            dragon.wait(3)
        assert 2 < flame_delay_ms(dragon) <= 10
    if host == "does not read":
        assert dragon.serial.read_all() == b""
        dragon.wait(2500)
        assert pico_of(dragon).watchdog_resets == 0


def test_saved_settings_outlast_the_switch_and_do_not_slow_the_boot():
    dragon = on_chip(settle_ms=300)
    for volume in range(1, 5):
        client_of(dragon).store({"volume": volume})
    flash = pico_of(dragon).flash
    dragon.switch_off()
    dragon.switch_on()
    dragon.feed(NORTH, 500)
    assert client_of(dragon).drain_events()[0].ticks_ms <= 300
    assert client_of(dragon).settings()["volume"] == 4
    assert pico_of(dragon).flash == flash
    assert store.decode(pico_of(dragon).files()[store.FILE.lstrip("/")])[0] == 4


def test_damaged_settings_mean_defaults():
    ((path, good),) = stored_files({"volume": 1}).items()
    dragon = on_chip({path: good[:-5] + b"\xff\xfe"}, settle_ms=300)
    assert [event.name for event in client_of(dragon).drain_events()][:2] == [
        "ready",
        "settings_damaged",
    ]
    assert client_of(dragon).settings()["volume"] == 80


def test_ctrl_c_at_any_moment_leaves_both_pins_low_and_the_prompt_stays():
    dragon = on_chip(counts=NORTH, settle_ms=0)
    for tenths_ms in range(0, 20, count(8, 4)):  # across one sample, so that some land inside it
        dragon.wait(260)
        pico_of(dragon).run(tenths_ms / 10)  # a Dragon's time has whole milliseconds
        assert dragon.fire
        dragon.serial.write(b"\x03")
        pico_of(dragon).run(0.1)
        dragon.serial.write(b"\x03")
        dragon.serial.read_until(b">>> ")
        dragon.wait(3000)
        assert outputs_low(dragon)
        assert pico_of(dragon).watchdog_resets == 0
        dragon.switch_off()
        dragon.switch_on()
        dragon.serial.read_all()


@pytest.mark.soak_only("CI runs `edgar check`'s sleep on the chip")
def test_asleep_all_is_off_the_watchdog_stays_fed_and_he_wakes_at_his_slow_clock():
    dragon = on_chip(counts=NORTH, settle_ms=2400, settings={"idle_s": 2}, usb_host=False)
    events = dragon.events
    dragon.feed(NORTH, count(2610, 6010))  # longer than the watchdog allows
    assert outputs_low(dragon)
    assert dragon.events == events
    sensor_is_off = []
    for _ in range(10):  # from one poll to the next
        dragon.wait(1)
        sensor_is_off.append(dragon.pin(SENSOR_GATE_GPIO))
    assert 8 <= sum(sensor_is_off) < 10
    dragon.feed(QUIET, 300)
    assert pico_of(dragon).clock_hz == 48e6
    assert 0 < flame_delay_ms(dragon) <= 10
    assert dragon.pin(SENSOR_GATE_GPIO) == pico_of(dragon).watchdog_resets == 0


def test_what_follows_a_ctrl_c_that_lands_in_a_sample_is_left_for_the_repl():
    dragon = on_chip(main_with("raise KeyboardInterrupt"), settle_ms=300, usb_power=True)
    target_of(dragon).survives_crashes = True  # this Ctrl-C was not typed
    dragon.feed(3000, 4)
    dragon.serial.write(b"\r\x01")  # how mpremote asks for the raw REPL
    assert b"KeyboardInterrupt" in dragon.serial.read_until(b"raw REPL", 200)
