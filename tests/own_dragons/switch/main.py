"""A dragon with a Hall switch on GP15, who does everything in its interrupt."""

import time

from machine import PWM, Pin

switch = Pin(15, Pin.IN, Pin.PULL_UP)
flame = Pin(16, Pin.OUT)
piezo = PWM(Pin(18), freq=3000, duty_u16=0)


def follow(_pin):
    on_a_magnet = not switch.value()
    flame.value(on_a_magnet)
    piezo.duty_u16(30000 if on_a_magnet else 0)


switch.irq(follow)
follow(switch)  # he may have been switched on over a magnet
while True:
    time.sleep(60)
