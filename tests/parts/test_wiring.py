"""A Hall switch, a knob, and parts that have pins."""

import pytest

from edgar_hardware.errors import FirmwareCrash
from edgar_sim import Dragon, InputError
from edgar_sim.parts import I2CPart, SPIPart, UARTPart
from tests.support.forks import OWN_DRAGONS, program

SWITCH = {"pin": 15, "on_mt": 10, "off_mt": 7}


class Player(UARTPart):
    """An MP3 module, with its busy line on GP10."""

    number, pins, baud = 1, (8, 9, 10), 9600

    def receive(self, data):
        self.set_pin(10, 0)
        self.send(b"ok")


class Display(SPIPart):
    """GP12 tells data from commands. It has no MISO."""

    select_pin, pins = 13, (2, 3, 12, 13)

    def __init__(self):
        self.heard = []

    def exchange(self, data):
        self.heard.append((self.pin(12), data))
        return b""


class Clock(I2CPart):
    address, pins = 0x68, (6, 7)

    def write(self, data):
        pass

    def read(self, count):
        return b"\x07"


def test_a_magnet_works_a_switch_at_its_two_fields(run):
    code = (OWN_DRAGONS / "switch/main.py").read_text()
    dragon = run(code, until_the_end=False, hall_switch=SWITCH, magnets=["D5"], polarity="south")
    dragon.wait(300)
    dragon.slide("D5", "E6", speed_mm_s=300)
    scene = dragon._run.scene
    (on_ms,), (off_ms,) = dragon.times_ms("flame_on"), dragon.times_ms("flame_off")

    def field_mt(t_ms):
        return -scene._path.vector_mt(t_ms)[2]

    assert field_mt(on_ms - 1.5) < 10 <= field_mt(on_ms)
    assert field_mt(off_ms - 1.5) > 7 >= field_mt(off_ms)


def test_a_switch_is_on_when_he_starts_over_a_magnet_and_excuses_no_restart(tmp_path):
    dragon = Dragon(firmware=OWN_DRAGONS / "switch", hall_switch=SWITCH, magnets=["D5"])
    dragon.place("D5")
    dragon.switch_on()
    dragon.wait(300)
    assert dragon.fire
    code = "import machine\nmachine.Pin(15).irq(lambda _: machine.reset())"
    dragon = Dragon(firmware=program(tmp_path, code), hall_switch=SWITCH, magnets=["D5"])
    dragon.switch_on()
    dragon.place("D5")
    assert [kind for kind, _ in dragon.warnings] == ["restart"]


def test_a_knob_turns_and_parts_read_and_drive_pins(run):
    code = """
        import time
        from machine import ADC, I2C, SPI, UART, Pin
        busy, uart = Pin(10, Pin.IN, Pin.PULL_UP), UART(1, 9600, tx=Pin(8), rx=Pin(9))
        busy.irq(lambda pin: print("busy"), Pin.IRQ_FALLING)
        uart.write(b"play track")
        for _ in range(2):
            time.sleep_ms(8)
            print(busy.value())
        print(uart.read())
        select, is_data = Pin(13, Pin.OUT, value=0), Pin(12, Pin.OUT)
        spi = SPI(0, sck=Pin(2), mosi=Pin(3))
        for level in (0, 1):
            is_data.value(level)
            spi.write(b"x")
        print(I2C(0).scan(), I2C(1).scan(), I2C(1).readfrom(0x68, 1))
        Pin(14, Pin.IN).irq(lambda _: print(round(ADC(27).read_u16() * 3.3 / 65535, 1)))
    """
    display = Display()
    dragon = run(code, parts=[Player, display, Clock])
    said = ["1", "busy", "0", "b'ok'", r"[] [104] b'\x07'", "the end"]
    assert dragon.console.splitlines() == said
    assert display.heard == [(0, b"x"), (1, b"x")]
    for turn, how in enumerate([{"volts": 1.2}, {"volts": 3}, {"level": 0}, {"level": 1}], 1):
        dragon.set_pin(27, **how)
        dragon.set_pin(14, turn % 2)
        dragon.wait(10)
    assert dragon.console.split()[-4:] == ["1.2", "3.0", "0.0", "3.3"]


MISWIRED = {
    "UART(1, 115200, tx=8, rx=9).write(b'a')": "Player talks at 9600 baud.*firmware at 115200",
    "UART(1, 9600).write(b'a')": "Player is wired to GP8, GP9, GP10.*TX of UART1 on GP4",
    "UART(1, 9600, tx=8).write(b'a')": "Player .*RX of UART1 on GP5",
    "UART(0, 9600).write(b'a')": "Player .*TX of UART0 on GP0",
    "SPI(0, sck=2).write(b'a')": "Display .*MOSI of SPI0 on GP19",
    "I2C(0).readfrom(0x68, 1)": "Clock .*SDA of I2C0 on GP4",
}


@pytest.mark.parametrize("line", MISWIRED)
def test_other_pins_or_another_baud_rate_fail_the_test(run, line):
    code = f"from machine import *\nimport time\n{line}\ntime.sleep_ms(20)"
    with pytest.raises(FirmwareCrash, match=MISWIRED[line]):
        run(code, parts=[Player, Display, Clock])


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"hall_switch": SWITCH | {"off_mt": 10}}, "off_mt is not below on_mt"),
        ({"hall_switch": SWITCH | {"pin": 16}}, "GP16 is the flame's pin"),
        ({"hall_switch": {"pin": 15}}, "on_mt"),
        ({"parts": [type("Odd", (Player,), {"number": 0})]}, "Odd: none of its pins .* UART0"),
        ({"parts": [type("Odd", (Player,), {"baud": "9600"})]}, "Odd: baud"),
        ({"parts": [type("Odd", (Clock,), {"pins": 4})]}, "Odd: pins: 4 is no list"),
        ({"parts": [type("Odd", (Clock,), {"pins": (4, 31)})]}, "31 is no GPIO"),
    ],
)
def test_wrong_wiring_is_refused(keys, message):
    with pytest.raises(InputError, match=message):
        Dragon(**keys)


@pytest.mark.parametrize(
    ("gpio", "how", "message"),
    [
        (26, {"volts": 1}, "GP26 is no free ADC pin.*GP27 or GP28"),
        (14, {"volts": 1}, "GP14 is no free ADC pin"),
        (27, {"volts": 3.4}, "volts"),
        (27, {"volts": 1, "level": 1}, "either level"),
        (27, {}, "either level"),
        (15, {"level": 0}, "the hall_switch drives GP15"),
    ],
)
def test_a_pin_that_cannot_be_set_so_is_refused(gpio, how, message):
    with pytest.raises(InputError, match=message):
        Dragon(hall_switch=SWITCH).set_pin(gpio, **how)
