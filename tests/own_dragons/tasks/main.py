"""A dragon of asyncio tasks: one watches the sensor, and starts another for each roar."""

import asyncio

from machine import ADC, PWM, Pin

sensor = ADC(Pin(26))
flame = Pin(16, Pin.OUT)
piezo = PWM(Pin(18), freq=3000, duty_u16=0)


async def roar():
    try:
        piezo.duty_u16(30000)
        for hz in range(3600, 2400, -200):
            piezo.freq(hz)
            await asyncio.sleep_ms(30)
    finally:
        piezo.duty_u16(0)


def field():
    return abs((sensor.read_u16() >> 4) - 2048)


async def watch():
    while True:
        while field() < 300:
            await asyncio.sleep_ms(4)
        flame.on()
        roaring = asyncio.create_task(roar())
        while field() > 220:
            await asyncio.sleep_ms(4)
        flame.off()
        roaring.cancel()


asyncio.run(watch())
