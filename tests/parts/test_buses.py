"""One class of part serves the model and the chip."""

import traceback

import pytest

from edgar_host import open_dragon
from edgar_sim import Dragon, InputError
from edgar_sim.parts import I2CPart, SPIPart, UARTPart


class Memory(I2CPart):
    address = 0x50

    def __init__(self):
        self.calls = []

    def write(self, data):
        self.calls.append(data)

    def read(self, count):
        self.calls.append(count)
        return bytes(range(1, min(count, 30) + 1))


class Inverter(SPIPart):
    select_pin = 13

    def __init__(self):
        self.calls = []

    def exchange(self, data):
        self.calls.append(data)
        return bytes(byte ^ 0xFF for byte in data)

    def deselect(self):
        self.calls.append("end")


class Echo(UARTPart):
    number = 1

    def receive(self, data):
        self.send(data.upper())


def test_an_i2c_part_gets_whole_transfers_and_a_missing_one_does_not_answer(run):
    code = """
        from machine import I2C, Pin
        bus = I2C(1, sda=Pin(2), scl=Pin(3))
        print(bus.scan(), bus.writeto(0x50, b"abc"), bus.writeto(0x50, b""))
        print(bus.readfrom(0x50, 1), bus.readfrom_mem(0x50, 0x1234, 3, addrsize=16))
        print(bus.readfrom(0x50, 2, False), bus.readfrom(0x50, 32)[28:])
        bus.writeto_mem(0x50, 7, b"z")
        for bad in (
            lambda: bus.writeto(0x51, b"a"),
            lambda: bus.readfrom(0x51, 2),
            lambda: bus.writeto(0x51, b""),
            lambda: I2C(0, sda=Pin(2), scl=Pin(1)),
        ):
            try:
                bad()
            except (OSError, ValueError) as error:
                print(error.args[0])
        print(bus.readfrom(0x50, 2))
    """
    part = Memory()
    assert run(code, parts=[part]).console.splitlines()[:-1] == [
        "[80] 3 0",
        r"b'\x01' b'\x01\x02\x03'",
        r"b'\x01\x02' b'\x1d\x1e\xff\xff'",
        *("5", "5", "19", "bad SDA pin"),
        r"b'\x01\x02'",
    ]
    assert part.calls == [b"abc", 1, b"\x12\x34", 3, 2, 32, b"\x07z", 2]


def test_an_spi_part_gets_whole_calls_while_it_is_selected(run):
    code = """
        from machine import SPI, Pin
        select = Pin(13, Pin.OUT, value=1)
        bus = SPI(1, 2_000_000, sck=Pin(10), mosi=Pin(11), miso=Pin(12))
        print(bus.read(2, 1))
        select(0)
        bus.write(b"abc")
        print(bus.read(1), bus.read(20, 0xF0)[-1])
        answer = bytearray(40)
        bus.write_readinto(bytes(range(40)), answer)
        select(1)
        print(answer[0], answer[-1])
    """
    part = Inverter()
    assert run(code, parts=[part]).console.startswith("b'\\x00\\x00'\nb'\\xff' 15\n255 216\n")
    assert part.calls == ["end", b"abc", b"\0", b"\xf0" * 20, bytes(range(40)), "end"]


def test_a_uart_part_answers_at_the_baud_rate_and_a_test_can_send(run):
    code = """
        import time
        from machine import UART, Pin
        uart = UART(1, 38400, tx=Pin(4), rx=Pin(5), timeout=50)
        began = time.ticks_ms()
        uart.write("roar" * 12 + "\\n")
        print(uart.any(), uart.readline()[-5:], (time.ticks_ms() - began) // 5)
        while uart.any() < 2:
            time.sleep_ms(5)
        print(uart.read(2), UART(0).read())
    """
    part = Echo()
    dragon = run(code, until_the_end=False, parts=[part])
    dragon.wait(400)
    part.send(b"hi")
    dragon.wait(20)
    assert dragon.console.startswith("0 b'ROAR\\n' 5\nb'hi' None\n")
    assert (dragon.uart(0), dragon.uart(1)) == (b"", b"roar" * 12 + b"\n")


@pytest.mark.parametrize(
    "target", [pytest.param("chip", marks=[pytest.mark.chip, pytest.mark.slow])]
)
def test_bus_time_counts_on_the_chip_and_i2c_follows_the_clock(run):
    code = """
        import machine, time
        i2c, spi = machine.I2C(0, freq=100_000), machine.SPI(1, 100_000)
        def took_us(call, *arguments):
            began = time.ticks_us()
            call(*arguments)
            print(time.ticks_diff(time.ticks_us(), began))
        for hz in (125_000_000, 62_500_000):
            machine.freq(hz)
            took_us(i2c.readfrom_into, 0x50, bytearray(29))
        took_us(machine.SPI(1, 100_000).write, bytes(25))
    """
    times_us = list(map(int, run(code, parts=[Memory]).console.split()[:3]))
    assert times_us == pytest.approx([30 * 90, 30 * 180, 25 * 80], rel=0.1)


def test_an_exception_in_a_part_fails_the_test_even_if_the_firmware_catches_all(run):
    class Broken(Memory):
        def read(self, count):
            return 1 // 0

    code = """
        import machine
        try:
            machine.I2C(0).readfrom(0x50, 1)
        except BaseException:
            pass
    """
    with pytest.raises(ZeroDivisionError) as raised:
        run(code, parts=[Broken])
    assert traceback.extract_tb(raised.tb)[-1].line == "return 1 // 0"


@pytest.mark.parametrize("target", ["model"])
def test_a_part_that_forgets_to_return_is_named(run):
    class Mute(Memory):
        def read(self, count):
            pass

    with pytest.raises(TypeError, match=r"Mute\.read returned .*None.*, not bytes"):
        run("import machine; machine.I2C(0).readfrom(0x50, 1)", parts=[Mute])


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        (Memory(), r"write parts=\[\.\.\.\]"),
        (["tmag"], "is no I2CPart"),
        ([Memory, Memory], "Memory and Memory have one address"),
        ([type("Wide", (Memory,), {"address": 0xA0})], "address of Wide to a 7-bit address"),
    ],
)
def test_wrong_parts_are_refused(parts, message):
    with pytest.raises(InputError, match=message):
        Dragon(parts=parts)


def test_a_board_refuses_parts_before_its_port_is_opened():
    refused = pytest.raises(InputError, match="cannot attach simulated parts")
    with refused, open_dragon("/dev/no-such-port", parts=[Memory]):
        pass
