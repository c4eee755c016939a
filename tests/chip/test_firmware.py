"""What only real MicroPython on the chip can show. All times are the emulator's own."""

import pytest

from edgar_firmware.config import store
from edgar_hardware.settings import stored_files
from edgar_host.device.link.protocol import pack_samples
from tests.support.desk import NORTH, QUIET
from tests.support.on_chip import FLAME_GPIO, SOUND_GPIO, Bench, heap_bytes
from tests.support.repl import Repl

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


def test_neither_play_nor_any_request_but_saving_allocates():
    def everything(bench):
        bench.hold(700, NORTH)
        bench.hold(100, QUIET)
        bench.hold(420, 0)
        requests = (
            "id|pins|help|status|events|get|set volume=999|set x=1|set volume=60|nonsense|flame|"
        )
        requests += (
            f"sound|record|samples|inject volume=5|feed {pack_samples([QUIET] * 9)}|feed !!|"
        )
        for request in (requests + "start|events|release").split("|"):
            bench.client.ask_unchecked(request)
        bench.write(b"x" * 600 + b"\r")

    held_bytes, allocated_bytes = heap_bytes(everything)
    assert allocated_bytes == 0
    assert held_bytes < 64 * 1024


@pytest.mark.parametrize("host", ["quiet", "floods", "does not read"])
def test_whatever_the_host_does_the_flame_is_lit_within_6_ms(host):
    bench = Bench(usb_power=True, settle_ms=400)
    bench.pico.console.set_reading(host != "does not read")
    for _ in range(3):
        if host != "quiet":
            bench.write(b"/status\r/get\r" * 2 + b"\xff" * 40 + b"/set volu")
            bench.pico.run(3)
        assert 2 < bench.flame_delay_ms() <= 6
    if host == "does not read":
        assert bench.pico.console.read() == b""
        bench.pico.run(2500)
        assert bench.pico.watchdog_resets == 0


def test_saved_settings_outlast_the_switch_and_do_not_slow_the_boot():
    bench = Bench(settle_ms=300)
    for volume in range(1, 5):
        bench.client.store({"volume": volume})
    flash = bench.pico.flash
    bench.pico.power_off()
    bench.pico.power_on()
    bench.hold(500, NORTH)
    assert bench.client.drain_events()[0].ticks_ms <= 300
    assert bench.client.settings()["volume"] == 4
    assert bench.pico.flash == flash
    assert store.decode(bench.pico.files()[store.FILE.lstrip("/")])[0] == 4


def test_damaged_settings_mean_defaults():
    ((path, good),) = stored_files({"volume": 1}).items()
    bench = Bench({path: good[:-5] + b"\xff\xfe"}, settle_ms=300)
    assert [event.name for event in bench.client.drain_events()][:2] == [
        "ready",
        "settings_damaged",
    ]
    assert bench.client.settings()["volume"] == 60


def test_ctrl_c_at_any_moment_leaves_both_pins_low_and_the_prompt_stays():
    bench = Bench(counts=NORTH, settle_ms=0)
    for tenths_ms in range(0, 20, 4):  # across one sample, so that some land inside it
        bench.pico.run(260 + tenths_ms / 10)
        assert bench.outputs()[0] > 0
        bench.write(b"\x03")
        bench.pico.run(0.1)
        bench.write(b"\x03")
        Repl(bench.pico).until(b">>> ")
        bench.pico.run(3000)
        assert bench.outputs() == (0, 0)
        assert bench.pico.watchdog_resets == 0
        bench.pico.power_off()
        bench.pico.power_on()


def test_asleep_all_is_off_the_watchdog_stays_fed_and_he_wakes_at_his_slow_clock():
    bench = Bench(stored_files({"idle_s": 2}), NORTH, settle_ms=2400, usb_host=False)
    bench.changes.clear()
    bench.hold(6010, NORTH)
    assert bench.outputs() == (0, 0)
    assert not [change for change in bench.changes if change[1] in (FLAME_GPIO, SOUND_GPIO)]
    assert bench.pico.output(SENSOR_GATE_GPIO).duty == 1
    bench.hold(300, QUIET)
    assert bench.pico.clock_hz == 48e6
    assert bench.flame_delay_ms() <= 6
    assert bench.pico.output(SENSOR_GATE_GPIO).duty == bench.pico.watchdog_resets == 0


def test_what_follows_a_ctrl_c_that_lands_in_a_sample_is_left_for_the_repl():
    bench = Bench(main_with("raise KeyboardInterrupt"), settle_ms=250, usb_power=True)
    bench.hold(4, 3000)
    bench.write(b"\r\x01")  # how mpremote asks for the raw REPL
    assert b"KeyboardInterrupt" in Repl(bench.pico).until(b"raw REPL", 200)
