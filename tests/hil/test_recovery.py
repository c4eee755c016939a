"""Ctrl-C, a crash and a hang, on each target that can show them."""

import pytest

from edgar_host.device.link.protocol import pack_samples
from edgar_host.testing.targets.kinds import choose_target
from edgar_sim.harness.capabilities import Capability
from tests.support.dragons import NORTH, QUIET, client_of, outputs_low, status, switch_on, target_of

LONGER_THAN_THE_WATCHDOG_MS = 3000
FAULT_COUNTS = 17
WAIT_MS = 180_000  # the emulator on a busy machine can be a hundred times slower than a board

on_usb = pytest.mark.edgar(usb_power=True)


@pytest.fixture(autouse=True)
def _running(request, dragon, edgar_target):
    if request.node.get_closest_marker("on_battery"):
        choose_target(edgar_target).profile.require(Capability.SLEEP, "the supply")
    target_of(dragon).survives_crashes = True
    client_of(switch_on(dragon, settle_ms=0)).identify()


def set_sensor(dragon, counts):
    """A board gets it by injection, in which the last sample holds."""
    feed = f"feed {pack_samples([counts])}"
    if dragon.serial.port in ("model", "chip"):
        dragon.feed(counts, 0)
    elif status(dragon)["source"] == "host":
        dragon.serial.write(f"/{feed}\r".encode())  # he may not live to reply
    else:
        for command in ("inject", feed, "start"):
            client_of(dragon).ask(command)


def roar(dragon):
    """Flame and piezo are both on afterwards."""
    set_sensor(dragon, NORTH)
    client_of(dragon).ask("sound")
    duties = (map(status(dragon).get, ("flame_duty", "sound_duty")) for _ in range(1000))
    assert any("0" not in both for both in duties), "he does not roar"


def restart_with(dragon, fault):
    """Until his next reset, a sample of FAULT_COUNTS evaluates the expression `fault`."""
    client_of(dragon).interrupt()
    dragon.serial.write(
        "from edgar_firmware import app; from edgar_firmware.play.detector import Detector; "
        "sense = Detector.feed; Detector.feed = "
        f"lambda d, counts: counts == {FAULT_COUNTS} and {fault} or sense(d, counts); "
        "app.run()\r".encode()
    )
    dragon.serial.read_until(b"app.run()\r\n", WAIT_MS)
    client_of(dragon).ask("id")


def assert_safe_at_a_repl_that_stays(dragon, settings):
    """Read from the registers, since a new PWM object reports 0 whatever its pin does."""
    said = client_of(dragon).run_at_repl(
        f"import time; time.sleep_ms({LONGER_THAN_THE_WATCHDOG_MS}); "
        "from edgar_firmware.console.testing import pin_steps; "
        "print('high', *[n for n in range(30) if all(pin_steps(n))])"
    )
    assert "\nhigh" in said
    high = set(map(int, said.partition("\nhigh")[2].partition("\n")[0].split()))
    assert not high & {settings["flame_pin"], settings["sound_pin"]}
    assert client_of(dragon).identify()["name"] == "edgar"


def check_ctrl_c(dragon):
    settings = client_of(dragon).settings()
    roar(dragon)
    client_of(dragon).interrupt()
    assert_safe_at_a_repl_that_stays(dragon, settings)


@on_usb
def test_ctrl_c_leaves_the_outputs_low_and_the_repl_stays(dragon):
    check_ctrl_c(dragon)


@pytest.mark.on_battery
@pytest.mark.soak_only("CI sends Ctrl-C on battery in tests/chip")
def test_ctrl_c_on_battery_does_so_too(dragon):
    check_ctrl_c(dragon)


@on_usb
def test_on_usb_a_crash_shows_its_traceback_and_stays(dragon):
    settings = client_of(dragon).settings()
    restart_with(dragon, "1 // 0")
    roar(dragon)
    set_sensor(dragon, FAULT_COUNTS)
    assert b"ZeroDivisionError" in dragon.serial.read_until(b">>> ", WAIT_MS)
    assert_safe_at_a_repl_that_stays(dragon, settings)


@pytest.mark.on_battery
@pytest.mark.filterwarnings("ignore::edgar_hardware.errors.EdgarWarning")  # he is made to restart
def test_on_battery_a_crash_leaves_both_pins_low_and_he_is_back_within_3_s(dragon):
    restart_with(dragon, "1 // 0")
    roar(dragon)
    dragon.feed(FAULT_COUNTS, 110)
    assert outputs_low(dragon)
    dragon.feed(NORTH, 2890)
    assert not outputs_low(dragon)
    dragon.serial.read_all()  # the prompt from before the restart
    assert status(dragon)["boot"] == "reset"


@pytest.mark.on_battery
@pytest.mark.filterwarnings("ignore::edgar_hardware.errors.EdgarWarning")  # he is made to restart
def test_on_battery_a_hang_is_over_within_3_s(dragon):
    # It idles as it hangs only because a spinning core is slow to emulate.
    restart_with(dragon, "__import__('time').sleep(100)")
    roar(dragon)
    dragon.feed(FAULT_COUNTS, 10)
    dragon.feed(QUIET, 2990)
    assert status(dragon).items() >= {"boot": "reset", "state": "playing", "magnet": "0"}.items()
