"""What can go wrong around a dragon. Each disturbance ends with the world in order again."""

from edgar_hardware.flash_files import read_files
from edgar_sim.harness.target import READY_AFTER_MS
from tests.support.power_cuts import flash_at_every_cut

_CHATTER = [b"AT\r", b"/", b"\r", b"/inject\r", b"/start\r", b"/record\r", b"/feed 0000oooo\r"]
_CHATTER += [b"/flame\r", b"/sound\r", b"/status\r", b"/set volume=101\r", b"x" * 600]


def power_cut(case):
    case.target.switch(False)
    assert case.target.probe.flame_duty == case.target.probe.sound_duty == 0
    case.play(case.rng.uniform(0, 300))
    case.switch_on()


def power_cut_while_saving(case):
    case.scene.wait(300)
    new = {**case.settings, "volume": (case.settings["volume"] + 1) % 101}
    cuts = list(flash_at_every_cut(case.target.flash, lambda: case.client().store(new)))
    case.target.switch(False)
    case.target.flash.buffer[:] = case.rng.choice(cuts)
    case.switch_on()
    case.scene.wait(300)
    survivor = case.client().settings()
    assert survivor in (case.settings, new)
    case.settings, case.files = survivor, read_files(case.target.flash.buffer)


def bouncing_switch(case):
    for _ in range(case.rng.randint(2, 8)):
        case.target.switch(False)
        case.scene.wait(case.rng.uniform(0, 5))
        case.switch_on()
        case.scene.wait(case.rng.choice([1, 5, READY_AFTER_MS - 1, READY_AFTER_MS + 3]))


def loose_sensor_wire(case):
    for _ in range(case.rng.randint(1, 6)):
        case.scene.set_fault(case.rng.choice(["sensor-open", "sensor-short", "none"]))
        case.play(case.rng.choice([3, 40, 150, 900]) * case.rng.random())
    case.scene.set_fault("none")


def drifting_zero(case):
    for _ in range(5):
        case.scene.sensor.zero_mt = case.rng.uniform(-2, 2)  # it stays where it ends
        case.play(100)


def noise_burst(case):
    quiet_mt, case.scene.sensor.noise_mt = case.scene.sensor.noise_mt, case.rng.uniform(1, 40)
    case.play(case.rng.uniform(2, 500))
    case.scene.sensor.noise_mt = quiet_mt


def sagging_battery(case):
    case.target.set_battery(case.rng.uniform(1.8, 2.1))
    case.play(case.rng.uniform(10, 2500))
    case.target.set_battery(2.4)


def stalls(case):
    for _ in range(case.rng.randint(1, 5)):
        case.target.boot.core.stalled_until_ms = case.scene.now_ms + 20
        case.play(case.rng.uniform(20, 120))


def early_wakes(case):
    case.target.naps.longest_ms = case.rng.randint(5, 200)  # they stay early
    case.scene.wait(case.rng.uniform(3000, 4000))


def usb_plugged_or_pulled(case):
    if case.target.circuit.usb_power:
        case.play(700)  # so that he has seen it, even from a nap or behind an unread reply
        case.boot = "reset"
    elif case.has_slept():
        case.boot = "reset"
    case.target.circuit.usb_power = not case.target.circuit.usb_power
    case.play(case.rng.uniform(700, 1000) if case.boot == "reset" else case.rng.uniform(0, 300))


def garbage(rng):
    """All but Ctrl-C, which is meant to stop him."""
    return rng.choice([rng.randbytes(rng.randint(0, 60)).replace(b"\x03", b""), *_CHATTER])


def serial_garbage(case):
    case.target.cable.host_reads = case.rng.random() < 0.7
    for _ in range(case.rng.randint(1, 12)):
        case.target.write(garbage(case.rng))
        case.play(case.rng.uniform(0, 60))
    case.target.cable.host_reads = True


DISTURBANCES = [
    power_cut,
    power_cut_while_saving,
    bouncing_switch,
    loose_sensor_wire,
    drifting_zero,
    noise_burst,
    sagging_battery,
    stalls,
    early_wakes,
    usb_plugged_or_pulled,
    serial_garbage,
]
