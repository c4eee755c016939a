"""Outputs, inputs, pulls, and the pins that a bus takes."""

from machine import I2C, SPI, UART, Pin

led = Pin("LED", Pin.OUT, value=1)
print(led, led.value(), led is Pin(25))
for change in (led.off, led.on, led.toggle, led.toggle, led.low, led.high):
    change()
    print(led(), end=" ")
led(0)
print(Pin(25).value())
button = Pin(14, Pin.IN, Pin.PULL_UP)
print(button, button.value(), Pin(13, mode=Pin.IN, pull=Pin.PULL_DOWN).value())
button.init(Pin.OUT, value=0)
print(button.value())
line = Pin(12, Pin.OPEN_DRAIN, Pin.PULL_UP)
print(line.value(), line.off(), line.value())
print(Pin("GPIO24") is Pin.cpu.GPIO24, hasattr(Pin.board, "GP24"), hasattr(Pin.cpu, "GP3"))
for bad in (30, "TAIL", "GP24", "GP03"):
    try:
        Pin(bad)
    except ValueError as error:
        print(error)


def taken_by(bus, *arguments, **keywords):
    for gpio in range(20):
        Pin(gpio, Pin.OUT)
    bus(*arguments, **keywords)
    print([gpio for gpio in range(20) if "OUT" not in str(Pin(gpio))])


taken_by(SPI, 0, miso=None)
taken_by(SPI, 0)
taken_by(SPI, 0, 1000, sck=Pin(2), miso=Pin(4))
taken_by(UART, 1, 9600, tx=Pin(8))
taken_by(I2C, 1, sda=Pin(2))
taken_by(I2C, 1)
